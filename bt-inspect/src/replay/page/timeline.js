// A lane for each action: a pale bar while it runs, and a solid cap for how the run ended.
// Only the lanes in view are drawn, and only when the window of ticks moves.

/** The height of `.row` in the style sheet. */
const LANE_HEIGHT = 24;
/** An ending stays this wide, so that one failure in 100,000 ticks can be seen. */
const MIN_CAP_WIDTH = 3;
const MIN_WINDOW_TICKS = 10;
const OPENING_WINDOW_TICKS = 1000;
const ENDINGS = [FAILED, HALTED, SKIPPED, SUCCEEDED];

class Timeline {
  #scroller = find("lanes", HTMLElement);
  #canvas = find("bars", HTMLCanvasElement);
  /** @type {{node: TreeNode, row: HTMLElement}[]} */
  #lanes = [];
  /** The first tick in view, and how many are. */
  #from;
  #span;
  #tick;
  #recording;
  #commands;

  /**
   * @param {Recording} recording
   * @param {Commands} commands
   */
  constructor(recording, commands) {
    this.#recording = recording;
    this.#commands = commands;
    this.#tick = this.#from = recording.first;
    this.#span = clamp(recording.last - recording.first + 1, 1, OPENING_WINDOW_TICKS);

    onClick("time-in", () => this.#zoom(1 / 2, this.#tick + 0.5));
    onClick("time-out", () => this.#zoom(2, this.#tick + 0.5));
    onClick("time-all", () => this.#setWindow(recording.first, Infinity));

    const plot = find("plot", HTMLElement);
    plot.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      plot.setPointerCapture(event.pointerId);
      this.#seekAt(event);
    });
    plot.addEventListener("pointermove", (event) => {
      if (plot.hasPointerCapture(event.pointerId)) this.#seekAt(event);
    });
    plot.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });

    this.#scroller.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.#scroller);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
  }

  /**
   * Gives a lane to the root, each subtree, each leaf that acts, and each folded node.
   * @param {TreeNode[]} visible
   */
  showLanes(visible) {
    const hasLane = visible.filter((node, position) => {
      const isTip = visible[position + 1]?.parent !== node;
      const acts = node.role !== "condition" && node.kind !== "success" && node.kind !== "failure";
      return !node.parent || node.role === "subtree" || (isTip && acts);
    });
    this.#lanes = hasLane.map((node) => ({ node, row: nodeRow(node, "", this.#commands) }));
    for (const { node, row } of this.#lanes) indent(row, node.subtrees.length);
    find("lane-names", HTMLElement).replaceChildren(...this.#lanes.map(({ row }) => row));
    this.#draw();
  }

  /** @param {number} tick */
  show(tick) {
    this.#tick = tick;
    if (tick < this.#from || tick >= this.#from + this.#span) {
      this.#setWindow(tick - this.#span / 2, this.#span);
    } else {
      this.#showTick();
    }
  }

  /**
   * Scrolls to the lane of `node`, if it has one.
   * @param {TreeNode | undefined} node
   */
  select(node) {
    this.#lanes.find((lane) => lane.node === node)?.row.scrollIntoView({ block: "nearest" });
  }

  /** @param {MouseEvent} event */
  #timeAt(event) {
    const { left, width } = this.#canvas.getBoundingClientRect();
    return this.#from + ((event.clientX - left) / width) * this.#span;
  }

  /** @param {PointerEvent} event */
  #seekAt(event) {
    this.#commands.seek(clamp(Math.floor(this.#timeAt(event)), this.#from, this.#from + this.#span - 1));
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey) {
      this.#zoom(event.deltaY > 0 ? 1.25 : 0.8, this.#timeAt(event));
    } else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
      const ticks = Math.ceil((Math.abs(sideways) / this.#canvas.clientWidth) * this.#span);
      this.#setWindow(this.#from + Math.sign(sideways) * ticks, this.#span);
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {number} factor
   * @param {number} anchor The time that stays where it is.
   */
  #zoom(factor, anchor) {
    const span = Math.max(MIN_WINDOW_TICKS, this.#span * factor);
    this.#setWindow(anchor - ((anchor - this.#from) * span) / this.#span, span);
  }

  /**
   * @param {number} from
   * @param {number} span
   */
  #setWindow(from, span) {
    const { first, last } = this.#recording;
    this.#span = Math.min(Math.round(span), last - first + 1);
    this.#from = clamp(Math.round(from), first, last + 1 - this.#span);
    this.#draw();
  }

  #lanesInView() {
    const { scrollTop, clientHeight } = this.#scroller;
    const first = Math.floor(scrollTop / LANE_HEIGHT);
    const lanes = this.#lanes.slice(first, Math.ceil((scrollTop + clientHeight) / LANE_HEIGHT));
    return lanes.map((lane, position) => ({ ...lane, top: (first + position) * LANE_HEIGHT - scrollTop }));
  }

  #showTick() {
    for (const { node, row } of this.#lanesInView()) paint(row, this.#recording.standing(node, this.#tick));
    const fraction = (this.#tick + 0.5 - this.#from) / this.#span;
    const playhead = find("playhead", HTMLElement);
    playhead.style.left = `${100 * fraction}%`;
    playhead.style.width = `${100 / this.#span}%`;
    playhead.hidden = fraction < 0 || fraction > 1;
  }

  #draw() {
    // As tall as the lanes in view, which the style sheet limits to the same share of the window.
    this.#canvas.style.height = `min(30vh, ${this.#lanes.length * LANE_HEIGHT}px)`;
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    const context = this.#canvas.getContext("2d");
    if (!context) return;
    context.scale(devicePixelRatio, devicePixelRatio);

    const style = getComputedStyle(this.#canvas);
    const colors = STATES.map((state) => style.getPropertyValue(`--${state}`));
    const lanes = this.#lanesInView();
    context.fillStyle = style.getPropertyValue("--rule");
    for (const x of this.#drawAxis(width)) context.fillRect(x, 0, 1, height);
    for (const { top } of lanes) context.fillRect(0, top, width, 1);
    const isCrowded = this.#span > 4 * width;
    for (const { node, top } of lanes) drawLane(context, this.#columns(node, width), { top, colors, isCrowded });
    this.#showTick();
  }

  /**
   * Labels round ticks, and returns where they are.
   * @param {number} width
   */
  #drawAxis(width) {
    const least = Math.max(1, (this.#span * 90) / Math.max(width, 1));
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const axis = find("axis", HTMLElement);
    axis.replaceChildren();
    const positions = [];
    for (let tick = Math.ceil(this.#from / step) * step; tick < this.#from + this.#span; tick += step) {
      const x = Math.floor(((tick - this.#from) * width) / this.#span);
      const label = formatNumber(tick);
      const hasRoom = x + 8 * label.length < width;
      if (hasRoom) axis.appendChild(element("span", "", label)).style.left = `${x}px`;
      positions.push(x);
    }
    return positions;
  }

  /**
   * For each column of pixels, a bit for each state that `node` had or reached in its ticks.
   * @param {TreeNode} node
   * @param {number} width
   */
  #columns({ marks, initialState }, width) {
    const columns = new Uint8Array(width);
    const [from, scale] = [this.#from, width / this.#span];
    const to = from + this.#span;
    /** @type {(start: number, end: number, states: number, minWidth: number) => void} */
    const cover = (start, end, states, minWidth) => {
      if (end <= from || start >= end) return;
      const left = clamp(Math.floor((start - from) * scale), 0, width - minWidth);
      const right = clamp(Math.floor((end - from) * scale), left + minWidth, width);
      for (let x = left; x < right; x++) columns[x] |= states;
    };

    let mark = Math.max(0, lastAtMost(marks.first, from));
    // A mark that begins at or before `from` leaves nothing in view for the initial state to cover.
    let [state, since] = [initialState, from];
    for (; mark < marks.first.length && marks.first[mark] < to; mark++) {
      if (state === RUNNING) cover(since, marks.first[mark], 1 << RUNNING, 1);
      state = marks.codes[mark] & STATE_MASK;
      since = marks.last[mark] + 1;
      const reached = marks.codes[mark] >> STATE_BITS;
      cover(marks.first[mark], since, reached, reached === 1 << RUNNING ? 1 : MIN_CAP_WIDTH);
    }
    if (state === RUNNING) cover(since, to, 1 << RUNNING, 1);
    return columns;
  }
}

/**
 * The endings in a column share its height, so that none hides another. Where many ticks share a
 * column, each ending keeps one band for the whole lane, which is easier to follow.
 * @param {CanvasRenderingContext2D} context
 * @param {Uint8Array} columns
 * @param {{top: number, colors: string[], isCrowded: boolean}} look The colours are by state.
 */
function drawLane(context, columns, { top, colors, isCrowded }) {
  const inLane = columns.reduce((all, states) => all | states, 0);
  for (let left = 0, right = 0; left < columns.length; left = right) {
    const states = columns[left];
    while (columns[right] === states) right++;
    if (states === 1 << RUNNING) {
      context.globalAlpha = 0.45;
      context.fillStyle = colors[RUNNING];
      context.fillRect(left, top + 7, right - left, LANE_HEIGHT - 13);
      context.globalAlpha = 1;
    }
    const bands = ENDINGS.filter((state) => (isCrowded ? inLane : states) & (1 << state));
    const height = (LANE_HEIGHT - 7) / bands.length;
    bands.forEach((state, position) => {
      context.fillStyle = colors[state];
      if (states & (1 << state)) context.fillRect(left, top + 4 + position * height, right - left, height);
    });
  }
}

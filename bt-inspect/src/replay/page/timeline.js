// The lanes, their axis, and the window of ticks that they show. Only the lanes in view are drawn.

import { callOf, clamp, element, find, formatNumber, indent, nodeRow, onClick, paint } from "./dom.js";
import { FOOT_TOP, LANE_HEIGHT, Lane } from "./lane.js";
import { isWork } from "./recording.js";
import { describeRun } from "./selection.js";
import { FAILED, STATES } from "./states.js";
import { formatTime } from "./time.js";
/** @import { Player } from "./player.js" */
/** @import { TreeNode } from "./recording.js" */

const MIN_WINDOW_TICKS = 10;
const OPENING_WINDOW_TICKS = 1000;
/** A press that moves fewer pixels than this is a click. */
const MIN_DRAG = 4;

export class Timeline {
  #scroller = find("lanes", HTMLElement);
  #canvas = find("bars", HTMLCanvasElement);
  /** @type {{node: TreeNode, row: HTMLElement, isFolded: boolean}[]} */
  #rows = [];
  /** @type {{node: TreeNode, top: number, lane: Lane, inside?: Lane}[]} A folded node has the failures inside it too. */
  #drawn = [];
  /** The first tick in view, and how many are. */
  #from = 0;
  #span = 1;
  /** The span that the window takes once a live recording is long enough. */
  #wantedSpan = OPENING_WINDOW_TICKS;
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;

    onClick("time-in", () => this.zoom(1 / 2));
    onClick("time-out", () => this.zoom(2));
    onClick("time-all", () => this.#setWindow(player.recording.first, Infinity));
    this.#listenToPointer(find("plot", HTMLElement));
    this.#scroller.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.#scroller);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
  }

  /**
   * Gives a lane to the root, each subtree, each leaf, and each folded node.
   * @param {TreeNode[]} visible
   */
  showLanes(visible) {
    const hasLane = visible.filter((node, position) => {
      const isTip = visible[position + 1]?.parent !== node;
      return !node.parent || node.role === "subtree" || isTip;
    });
    const unfolded = new Set(visible.map((node) => node.parent));
    this.#rows = hasLane.map((node) => {
      const isFolded = node.children.length > 0 && !unfolded.has(node);
      return { node, row: nodeRow(node, "", () => this.#player.choose(node)), isFolded };
    });
    for (const { node, row } of this.#rows) {
      indent(row, node.subtrees.length);
      // The arrow keys reach the same nodes, so Tab need not stop at each.
      row.tabIndex = -1;
      row.ariaCurrent = String(node === this.#player.chosen);
    }
    find("lane-names", HTMLElement).replaceChildren(...this.#rows.map(({ row }) => row));
    this.#setWindow(this.#from, this.#wantedSpan);
  }

  /** @param {boolean} isRecordingNew Whether ticks have come or gone since it was last shown. */
  show(isRecordingNew) {
    const { tick } = this.#player;
    const isInView = tick >= this.#from && tick < this.#from + this.#span;
    if (!isInView && (!isRecordingNew || this.#player.isFollowing)) {
      this.#setWindow(tick - this.#span / 2, this.#wantedSpan);
    } else if (isRecordingNew) {
      this.#setWindow(this.#from, this.#wantedSpan);
    } else {
      this.#showTick();
    }
  }

  /** Scrolls to the lane of the chosen node, if it has one. The page itself stays where it is. */
  showChoice() {
    this.#rows.forEach(({ node, row }, position) => {
      row.ariaCurrent = String(node === this.#player.chosen);
      if (node !== this.#player.chosen) return;
      const { scrollTop, clientHeight } = this.#scroller;
      this.#scroller.scrollTop = clamp(scrollTop, (position + 1) * LANE_HEIGHT - clientHeight, position * LANE_HEIGHT);
    });
  }

  /**
   * @param {number} factor
   * @param {number} anchor The time that stays where it is, if that leaves the chosen tick in view.
   */
  zoom(factor, anchor = this.#player.tick + 0.5) {
    const { tick } = this.#player;
    const span = Math.max(MIN_WINDOW_TICKS, Math.round(this.#span * factor));
    const from = Math.round(anchor - ((anchor - this.#from) * span) / this.#span);
    this.#setWindow(clamp(from, tick + 1 - span, tick), span);
  }

  /** @param {HTMLElement} plot */
  #listenToPointer(plot) {
    /** @type {number | undefined} Where the button went down, until the pointer is dragged away. */
    let pressX;
    plot.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      plot.setPointerCapture(event.pointerId);
      pressX = event.clientX;
      const { node, ending, failure } = this.#pointedAt(event);
      if (failure) return this.#player.chooseStep(failure);
      this.#player.seek(ending ?? this.#tickAt(event));
      if (ending !== undefined) this.#player.choose(node);
    });
    plot.addEventListener("pointermove", (event) => {
      if (!plot.hasPointerCapture(event.pointerId)) {
        const { node, ending, failure } = this.#pointedAt(event);
        if (failure) plot.title = `${failure.node.label || callOf(failure.node)} failed in it at tick ${formatNumber(failure.tick)}`;
        else plot.title = node ? describeRun(this.#player.recording, node, ending ?? this.#tickAt(event)) : "";
      } else if (pressX === undefined || Math.abs(event.clientX - pressX) >= MIN_DRAG) {
        pressX = undefined;
        this.#player.seek(this.#tickAt(event));
      }
    });
    plot.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
  }

  /** @param {MouseEvent} event */
  #pointedAt({ clientX, clientY }) {
    const area = this.#canvas.getBoundingClientRect();
    const [x, y] = [((clientX - area.left) / area.width) * this.#canvas.clientWidth, clientY - area.top];
    const hit = this.#drawn.find(({ top }) => y >= top && y < top + LANE_HEIGHT);
    if (!hit) return {};
    const ending = hit.lane.endingAt(x, y - hit.top);
    const tick = ending === undefined || y - hit.top >= FOOT_TOP ? hit.inside?.endingAt(x, 0) : undefined;
    /** @type {(node: TreeNode | undefined) => boolean} */
    const isInside = (node) => node !== undefined && (node === hit.node || isInside(node.parent));
    const steps = tick === undefined ? [] : this.#player.recording.contents(tick).steps;
    return { node: hit.node, ending, failure: steps.find(({ node, state }) => state === FAILED && isWork(node) && isInside(node)) };
  }

  /** @param {MouseEvent} event */
  #tickAt(event) {
    const { left, width } = this.#canvas.getBoundingClientRect();
    return this.#from + clamp(Math.floor(((event.clientX - left) / width) * this.#span), 0, this.#span - 1);
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    if (event.ctrlKey || event.metaKey) {
      this.zoom(event.deltaY > 0 ? 1.25 : 0.8, this.#tickAt(event) + 0.5);
    } else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
      const ticks = Math.ceil((Math.abs(sideways) / this.#canvas.clientWidth) * this.#span);
      this.#setWindow(this.#from + Math.sign(sideways) * ticks, this.#wantedSpan);
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {number} from
   * @param {number} span
   */
  #setWindow(from, span) {
    const { first, last } = this.#player.recording;
    this.#wantedSpan = span;
    this.#span = Math.min(span, last - first + 1);
    this.#from = clamp(Math.round(from), first, last + 1 - this.#span);
    this.#draw();
  }

  #rowsInView() {
    const { scrollTop, clientHeight } = this.#scroller;
    const first = Math.floor(scrollTop / LANE_HEIGHT);
    const rows = this.#rows.slice(first, Math.ceil((scrollTop + clientHeight) / LANE_HEIGHT));
    return rows.map((row, position) => ({ ...row, top: (first + position) * LANE_HEIGHT - scrollTop }));
  }

  #showTick() {
    const { tick } = this.#player;
    for (const { node, row } of this.#rowsInView()) paint(row, node.marks.standing(tick));
    const fraction = (tick + 0.5 - this.#from) / this.#span;
    const playhead = find("playhead", HTMLElement);
    playhead.style.left = `${100 * fraction}%`;
    playhead.style.width = `${100 / this.#span}%`;
    playhead.hidden = fraction < 0 || fraction > 1;
  }

  #draw() {
    this.#canvas.style.height = `min(var(--lanes-height), ${this.#rows.length * LANE_HEIGHT}px)`;
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    this.#canvas.width = width * devicePixelRatio;
    this.#canvas.height = height * devicePixelRatio;
    const context = this.#canvas.getContext("2d");
    if (!context) return;
    context.scale(devicePixelRatio, devicePixelRatio);

    const window = { from: this.#from, span: this.#span, width };
    this.#drawn = this.#rowsInView().map(({ node, top, isFolded }) => (
      { node, top, lane: new Lane(node.marks, window), inside: isFolded ? new Lane(node.failuresInside, window) : undefined }
    ));
    const style = getComputedStyle(this.#canvas);
    const colors = STATES.map((state) => style.getPropertyValue(`--${state}`));
    context.fillStyle = style.getPropertyValue("--rule");
    for (const x of this.#drawAxis(width)) context.fillRect(x, 0, 1, height);
    for (const { top } of this.#drawn) context.fillRect(0, top, width, 1);
    for (const { lane, top } of this.#drawn) lane.draw(context, top, colors);
    for (const { inside, top } of this.#drawn) inside?.drawAtFoot(context, top, colors[FAILED]);
    this.#showTick();
  }

  /**
   * Labels round ticks with their numbers and times, and returns where they are.
   * @param {number} width
   */
  #drawAxis(width) {
    const spacing = this.#player.recording.timeOf(this.#from) ? 95 : 65;
    const least = Math.max(1, (this.#span * spacing) / Math.max(width, 1));
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const axis = find("axis", HTMLElement);
    axis.replaceChildren();
    const positions = [];
    for (let tick = Math.ceil(this.#from / step) * step; tick < this.#from + this.#span; tick += step) {
      const x = Math.floor(((tick - this.#from) * width) / this.#span);
      const [number, time] = [formatNumber(tick), formatTime(this.#player.recording, this.#player.recording.timeOf(tick))];
      const lines = [number, time].filter((line) => line && x + 7 * (line.length + 1) < width);
      if (lines.length > 0) axis.appendChild(element("span", "", lines.join("\n"))).style.left = `${x}px`;
      positions.push(x);
    }
    return positions;
  }
}

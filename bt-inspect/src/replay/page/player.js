// Holds the chosen tick, and turns the scrubber, the buttons and the keys into changes of it.

const PAGE_TICKS = 100;

/** @implements {Commands} */
class Player {
  #scrubber = find("scrubber", HTMLInputElement);
  #tickField = find("tick", HTMLInputElement);
  #playButton = find("play", HTMLButtonElement);
  /** @type {number | undefined} The animation frame that playback waits for. */
  #playback;
  /** @type {number | undefined} */
  #addressTimer;
  #tick;
  #recording;
  #timeline;
  #parts;

  /** @param {Recording} recording */
  constructor(recording) {
    this.#recording = recording;
    this.#tick = recording.first;
    this.#describe();
    this.#timeline = new Timeline(recording, this);
    this.#parts = [new TreeView(recording, this), this.#timeline, new Sidebar(recording, this)];
    this.#listen();
    this.#show(this.#tickInAddress() ?? recording.first);
  }

  /** @param {number} tick */
  seek(tick) {
    this.#pause();
    this.#show(tick);
  }

  /**
   * @param {number[]} ticks
   * @param {number} direction
   */
  jump(ticks, direction) {
    const position = direction > 0 ? lastAtMost(ticks, this.#tick) + 1 : lastAtMost(ticks, this.#tick - 1);
    this.seek(ticks[position] ?? this.#tick);
  }

  /** @param {TreeNode | undefined} node */
  select(node) {
    for (const part of this.#parts) part.select(node);
  }

  /** @param {TreeNode[]} nodes */
  showLanes(nodes) {
    this.#timeline.showLanes(nodes);
  }

  #describe() {
    const { nodes, first, last } = this.#recording;
    const ticks = last === 0 ? 0 : last - first + 1;
    find("summary", HTMLElement).textContent = `${counted(nodes.length, "node")} · ${counted(ticks, "tick")}`;
    const dropped = find("dropped", HTMLElement);
    dropped.hidden = first <= 1;
    dropped.textContent = `The recorder dropped the oldest ${counted(first - 1, "tick")}`;
    for (const input of [this.#scrubber, this.#tickField]) {
      input.min = String(first);
      input.max = String(last);
    }
  }

  #listen() {
    const { changes } = this.#recording;
    onClick("previous-change", () => this.jump(changes, -1));
    onClick("previous", () => this.seek(this.#tick - 1));
    onClick("play", () => this.#togglePlay());
    onClick("next", () => this.seek(this.#tick + 1));
    onClick("next-change", () => this.jump(changes, 1));
    this.#scrubber.addEventListener("input", () => this.seek(this.#scrubber.valueAsNumber));
    this.#tickField.addEventListener("focus", () => this.#pause());
    this.#tickField.addEventListener("change", () => {
      this.seek(this.#tickField.value ? Math.round(this.#tickField.valueAsNumber) : this.#tick);
    });
    addEventListener("hashchange", () => this.seek(this.#tickInAddress() ?? this.#tick));
    addEventListener("keydown", (event) => this.#onKey(event));
    // A clicked button would keep the focus, and take the space bar from playback.
    addEventListener("mousedown", (event) => {
      if (event.target instanceof Element && event.target.closest("button")) event.preventDefault();
    });
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { target, key, shiftKey } = event;
    const isPress = key === " " && target instanceof Element && target.matches("button, select, #follow");
    if (event.ctrlKey || event.metaKey || event.altKey || isPress || target === this.#tickField) return;

    const { first, last, changes } = this.#recording;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: () => (shiftKey ? this.jump(changes, -1) : this.seek(this.#tick - 1)),
      ArrowRight: () => (shiftKey ? this.jump(changes, 1) : this.seek(this.#tick + 1)),
      PageUp: () => this.seek(this.#tick - PAGE_TICKS),
      PageDown: () => this.seek(this.#tick + PAGE_TICKS),
      Home: () => this.seek(first),
      End: () => this.seek(last),
      Escape: () => this.select(undefined),
      " ": () => this.#togglePlay(),
    };
    const action = actions[key];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  #togglePlay() {
    if (this.#playback !== undefined) return this.#pause();
    const { first, last } = this.#recording;
    if (this.#tick === last) this.#show(first);

    let [position, before] = [this.#tick, performance.now()];
    const advance = () => {
      // A hidden tab gets no frames, and should not leap ahead when it is shown again.
      const now = performance.now();
      const seconds = Math.min((now - before) / 1000, 0.25);
      before = now;
      position += seconds * Number(find("speed", HTMLSelectElement).value);
      if (Math.floor(position) !== this.#tick) this.#show(Math.floor(position));
      if (this.#tick === last) this.#pause();
      else this.#playback = requestAnimationFrame(advance);
    };
    this.#playback = requestAnimationFrame(advance);
    this.#playButton.ariaPressed = "true";
  }

  #pause() {
    if (this.#playback !== undefined) cancelAnimationFrame(this.#playback);
    this.#playback = undefined;
    this.#playButton.ariaPressed = "false";
  }

  /** @param {number} tick */
  #show(tick) {
    this.#tick = clamp(tick, this.#recording.first, this.#recording.last);
    this.#scrubber.value = this.#tickField.value = String(this.#tick);
    for (const part of this.#parts) part.show(this.#tick);

    // Browsers refuse a page that rewrites its address on every frame.
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => history.replaceState(null, "", `#tick=${this.#tick}`), 600);
  }

  #tickInAddress() {
    const digits = /^#tick=(\d+)$/.exec(location.hash)?.[1];
    return digits === undefined ? undefined : Number(digits);
  }
}

new Player(new Recording(find("node-table", HTMLTemplateElement), find("ticks", HTMLElement)));

// The chosen tick in words: the selected node, what is running, and the events in their order.

class Sidebar {
  /** @type {TreeNode | undefined} */
  #selected;
  #standing = element("span", "");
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
    this.#tick = recording.first;
  }

  /** @param {number} tick */
  show(tick) {
    this.#tick = tick;
    this.#showStanding();
    this.#showRunning();
    this.#showEvents();
  }

  /** @param {TreeNode | undefined} node */
  select(node) {
    this.#selected = node;
    const section = find("selection", HTMLElement);
    section.hidden = !node;
    if (!node) return;

    /** @type {(text: string, action: () => void) => HTMLElement} */
    const button = (text, action) => Object.assign(element("button", "", text), { onclick: action });
    section.replaceChildren(
      element("span", "quiet", whereabouts(node)),
      element("span", "label", node.label),
      element("code", "", node.pattern ? `${node.pattern} => ` : "", callOf(node)),
      element("code", "source", node.source),
      this.#standing,
      element("div", "toolbar",
        button("Previous change", () => this.#commands.jump(node.marks.first, -1)),
        button("Next change", () => this.#commands.jump(node.marks.first, 1)),
        button("Close", () => this.#commands.select(undefined)),
      ),
    );
    this.#showStanding();
    section.scrollIntoView({ block: "nearest" });
  }

  #showStanding() {
    if (!this.#selected) return;
    const { state, since } = this.#recording.standing(this.#selected, this.#tick);
    const when = state === RUNNING ? this.#since(since)
      : since === undefined ? `before tick ${formatNumber(this.#recording.first)}`
      : `at tick ${formatNumber(since)}`;
    this.#standing.textContent = state === IDLE ? "not started yet" : `${STATES[state]} ${when}`;
  }

  /** @param {number | undefined} tick */
  #since(tick) {
    return `since ${tick === undefined ? "before " : ""}tick ${formatNumber(tick ?? this.#recording.first)}`;
  }

  #showRunning() {
    /** @param {TreeNode} node */
    const standing = (node) => this.#recording.standing(node, this.#tick);
    /** @param {TreeNode} node */
    const isRunning = (node) => standing(node).state === RUNNING;
    const tips = this.#recording.nodes.filter((node) => isRunning(node) && !node.children.some(isRunning));
    fillList("running", tips, (node) => {
      const row = nodeRow(node, this.#since(standing(node).since), this.#commands);
      paint(row, standing(node));
      return row;
    });
  }

  #showEvents() {
    // A start that its own end follows at once says nothing more.
    const steps = this.#recording.steps(this.#tick)
      .filter(({ node, state }, position, all) => state !== RUNNING || all[position + 1]?.node !== node);
    const top = steps.reduce((depth, { node }) => Math.min(depth, node.depth), Infinity);
    fillList("events", steps.map(({ node }) => node), (node, position) => {
      const { state } = steps[position];
      const row = nodeRow(node, state === RUNNING ? "started" : STATES[state], this.#commands);
      indent(row, node.depth - top);
      paint(row, { state, fresh: true });
      return row;
    });
  }
}

/**
 * Fills a list with a row for each node, and a heading wherever they pass into another subtree.
 * @param {string} id
 * @param {TreeNode[]} nodes
 * @param {(node: TreeNode, position: number) => HTMLElement} rowOf
 */
function fillList(id, nodes, rowOf) {
  const rows = document.createDocumentFragment();
  nodes.forEach((node, position) => {
    const subtree = node.subtrees.at(-1);
    if (subtree !== nodes[position - 1]?.subtrees.at(-1)) {
      rows.append(element("li", "whereabouts name", subtree ? `in ${whereabouts(node)}` : "in the main tree"));
    }
    rows.append(rowOf(node, position));
  });
  find(id, HTMLElement).replaceChildren(rows);
}

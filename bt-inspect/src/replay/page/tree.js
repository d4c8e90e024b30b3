// The tree, with its root on the left and a row for each leaf. Drawn from the top down, a few
// hundred leaves would be too wide to read.

import { callOf, clamp, element, find, onClick, paint, tooltipOf } from "./dom.js";
import { isWork } from "./recording.js";
import { FAILED, HALTED, IDLE, RUNNING, SKIPPED, STATES, STOPPING, SUCCEEDED, includes, isInRun } from "./states.js";
/** @import { Player } from "./player.js" */
/** @import { TreeNode } from "./recording.js" */

const CARD_HEIGHT = 40;
const ROW_HEIGHT = 48;
const COLUMN_GAP = 32;
const MARGIN = 16;
/** A parent stays this near its first child, so that the two are on the screen together. */
const MAX_PARENT_DROP = 3 * ROW_HEIGHT;
/** A larger tree opens with its subtrees folded. */
const MAX_UNFOLDED_NODES = 60;
/** The tree opens no smaller than this, and scrolls instead. */
const MIN_LEGIBLE_ZOOM = 0.8;

/**
 * @typedef {object} Card
 * @property {HTMLElement} element
 * @property {HTMLElement | undefined} foldButton
 * @property {boolean} folded
 * @property {number} x
 * @property {number} y
 * @property {number} width
 */

export class TreeView {
  #pane = find("tree-pane", HTMLElement);
  #sheet = find("tree", HTMLElement);
  #follow = find("follow", HTMLInputElement);
  /** @type {Card[]} By the node's id. */
  #cards = [];
  /** @type {SVGPathElement[]} All the edges of one state are one path. */
  #edges = [];
  /** @type {TreeNode[]} */
  #visible = [];
  #size = { width: 0, height: 0 };
  #zoom = 1;
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;

    for (const state of [IDLE, SKIPPED, SUCCEEDED, HALTED, FAILED, STOPPING, RUNNING]) {
      const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
      path.dataset.state = STATES[state];
      this.#edges[state] = find("edges", SVGElement).appendChild(path);
    }

    onClick("fold-subtrees", () => this.#foldWhere(isSubtree));
    onClick("fold-inactive", () => this.#foldWhere((node) => !node.marks.standing(player.tick).fresh));
    onClick("unfold-all", () => this.#foldWhere(() => false));
    onClick("tree-in", () => this.#setZoom(this.#zoom * 1.25));
    onClick("tree-out", () => this.#setZoom(this.#zoom / 1.25));
    onClick("tree-fit", () => this.#setZoom(this.#fittingZoom()));
    this.#pane.addEventListener("scroll", () => this.#paint());
    new ResizeObserver(() => this.#paint()).observe(this.#pane);
    this.#pane.addEventListener("focus", () => {
      if (!player.chosen && this.#pane.matches(":focus-visible")) this.moveChoice(1);
    });
  }

  /**
   * Makes the cards for the recording's nodes, in place of any that there were.
   * @param {boolean} keepsView Whether the tree has only grown, so that the reader's folds and zoom still fit.
   */
  build(keepsView) {
    const { nodes } = this.#player.recording;
    const folds = keepsView ? this.#cards.map((card) => card.folded) : [];
    for (const card of this.#cards) card.element.remove();
    this.#cards = [];
    for (const node of nodes) this.#addCard(node);
    for (const card of this.#cards) card.width = card.element.offsetWidth;

    find("fold-subtrees", HTMLElement).hidden = !nodes.some(isSubtree);
    this.#foldWhere((node) => folds[node.id] ?? (isSubtree(node) && nodes.length > MAX_UNFOLDED_NODES));
    if (folds.length > 0) return;
    this.#setZoom(Math.max(MIN_LEGIBLE_ZOOM, this.#fittingZoom()));
    this.#pane.scrollTo(0, 0);
  }

  show() {
    const active = this.#paint();
    const isLost = active.length > 0 && !active.some((card) => this.#isInView(card));
    if (this.#follow.checked && !this.#player.chosen && isLost) this.#scrollTo(active[0]);
  }

  /**
   * Chooses the next node that no fold hides, or the one before.
   * @param {number} direction
   */
  moveChoice(direction) {
    let from = this.#player.chosen;
    while (from && this.#cards[from.id].element.hidden) from = from.parent;
    const position = from ? this.#visible.indexOf(from) + direction : 0;
    this.#player.choose(this.#visible[clamp(position, 0, this.#visible.length - 1)]);
  }

  /** @param {TreeNode} node */
  toggleFold(node) {
    const card = this.#cards[node.id];
    const before = card.y;
    card.folded = !card.folded;
    this.#layOut();
    this.#pane.scrollBy(0, (card.y - before) * this.#zoom);
  }

  /** @param {Set<TreeNode>} matches */
  highlight(matches) {
    for (const node of this.#player.recording.nodes) this.#cards[node.id].element.classList.toggle("match", matches.has(node));
  }

  /** Outlines the chosen node, after unfolding and scrolling to it. */
  showChoice() {
    const node = this.#player.chosen;
    this.#sheet.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    this.#pane.removeAttribute("aria-activedescendant");
    if (!node) return;
    const card = this.#cards[node.id];
    card.element.ariaSelected = "true";
    this.#pane.setAttribute("aria-activedescendant", card.element.id);
    if (card.element.hidden) {
      for (let above = node.parent; above; above = above.parent) this.#cards[above.id].folded = false;
      this.#layOut();
    }
    if (!this.#isInView(card)) this.#scrollTo(card);
  }

  /** @param {TreeNode} node */
  #addCard(node) {
    const [name, detail] = captionOf(node);
    const heading = element("span", "line", name);
    // A long score would push the name off the card. The tooltip has all of it.
    const pattern = node.pattern?.startsWith("|") && node.pattern.length > 12 ? `${node.pattern.slice(0, 11)}…` : node.pattern;
    if (pattern) heading.prepend(element("code", "pattern", `${pattern} => `));
    const lines = element("span", "lines", heading, element("code", "line", detail));
    const box = element("div", "card", element("b", "icon"), lines);
    Object.assign(box, { id: `node-${node.id}`, role: "treeitem", ariaLevel: node.depth + 1, title: tooltipOf(node) });
    box.dataset.role = node.role;
    paint(box, { state: IDLE, fresh: false, reached: 0 });
    box.addEventListener("click", () => this.#player.choose(this.#player.chosen === node ? undefined : node));

    const foldButton = node.children.length > 0 ? box.appendChild(element("button", "fold")) : undefined;
    // Enter folds the chosen node, so Tab need not stop at each of these.
    if (foldButton) foldButton.tabIndex = -1;
    foldButton?.addEventListener("click", (event) => {
      event.stopPropagation();
      this.toggleFold(node);
    });
    this.#cards[node.id] = { element: this.#sheet.appendChild(box), foldButton, folded: false, x: 0, y: 0, width: 0 };
  }

  /** @param {(node: TreeNode) => boolean} isFolded */
  #foldWhere(isFolded) {
    for (const node of this.#player.recording.nodes) this.#cards[node.id].folded = isFolded(node);
    this.#layOut();
    this.show();
  }

  #layOut() {
    this.#visible = [];
    this.#size = { width: 0, height: MARGIN };
    for (const card of this.#cards) card.element.hidden = true;
    for (const node of this.#player.recording.nodes) {
      if (!node.parent) this.#place(node, MARGIN);
    }
    this.#size.height += MARGIN - (ROW_HEIGHT - CARD_HEIGHT);
    this.#setZoom(this.#zoom);
    this.#player.showLanes(this.#visible);
  }

  /**
   * Puts `node` and what is below it in the next free rows, and returns its own top.
   * @param {TreeNode} node
   * @param {number} x
   * @returns {number}
   */
  #place(node, x) {
    const card = this.#cards[node.id];
    this.#visible.push(node);
    const right = x + card.width + COLUMN_GAP;
    const tops = card.folded ? [] : node.children.map((child) => this.#place(child, right));
    if (tops.length > 0) {
      card.y = tops[0] + Math.min((tops[tops.length - 1] - tops[0]) / 2, MAX_PARENT_DROP);
    } else {
      card.y = this.#size.height;
      this.#size.height += ROW_HEIGHT;
    }
    card.x = x;
    this.#size.width = Math.max(this.#size.width, card.folded && card.foldButton ? right + 2 * MARGIN : x + card.width + MARGIN);

    card.element.hidden = false;
    card.element.style.inset = `${card.y}px auto auto ${card.x}px`;
    if (card.foldButton) {
      card.foldButton.textContent = card.folded ? `+${node.descendants}` : "−";
      card.element.ariaExpanded = card.foldButton.ariaExpanded = String(!card.folded);
    }
    return card.y;
  }

  /** Colours the edges and the cards near the view, and returns the tips of the running branches. */
  #paint() {
    // Restyling a card is the costly part of showing a tick.
    const { scrollTop, clientHeight } = this.#pane;
    const [top, bottom] = [(scrollTop - clientHeight) / this.#zoom, (scrollTop + 2 * clientHeight) / this.#zoom];
    const paths = STATES.map(() => "");
    /** @type {Set<Card>} */
    const tips = new Set();
    for (const node of this.#visible) {
      const card = this.#cards[node.id];
      const standing = node.marks.standing(this.#player.tick);
      if (card.y >= top && card.y <= bottom) {
        paint(card.element, standing);
        paintFold(card, card.folded ? lastFailureInside(node, this.#player.tick) : "");
      }
      if (isInRun(standing.state)) tips.add(card);
      if (node.parent) {
        const parent = this.#cards[node.parent.id];
        if (isInRun(standing.state)) tips.delete(parent);
        paths[standing.fresh ? standing.state : IDLE] += elbow(parent, card);
      }
    }
    paths.forEach((path, state) => {
      if (this.#edges[state].getAttribute("d") !== path) this.#edges[state].setAttribute("d", path);
    });
    return [...tips];
  }

  #fittingZoom() {
    const { offsetWidth, offsetHeight } = this.#pane;
    return Math.min(1, (offsetWidth - 1) / this.#size.width, (offsetHeight - 1) / this.#size.height);
  }

  /**
   * Keeps the middle of the pane where it is.
   * @param {number} zoom
   */
  #setZoom(zoom) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#pane;
    const factor = clamp(zoom, 0.02, 2) / this.#zoom;
    this.#zoom *= factor;
    const { width, height } = this.#size;
    this.#sheet.style.cssText = `width: ${width}px; height: ${height}px; scale: ${this.#zoom}`;
    find("tree-extent", HTMLElement).style.cssText = `width: ${width * this.#zoom}px; height: ${height * this.#zoom}px`;
    this.#pane.scrollTo(
      (scrollLeft + clientWidth / 2) * factor - clientWidth / 2,
      (scrollTop + clientHeight / 2) * factor - clientHeight / 2,
    );
    this.#paint();
  }

  /** @param {Card} card */
  #isInView({ x, y, width }) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#pane;
    const zoom = this.#zoom;
    return x * zoom >= scrollLeft && (x + width) * zoom <= scrollLeft + clientWidth
      && y * zoom >= scrollTop && (y + CARD_HEIGHT) * zoom <= scrollTop + clientHeight;
  }

  /**
   * Scrolls no further right than it must, since the card's ancestors are on its left.
   * @param {Card} card
   */
  #scrollTo({ x, y, width }) {
    const { clientWidth, clientHeight } = this.#pane;
    this.#pane.scrollTo(
      (x + width + COLUMN_GAP) * this.#zoom - clientWidth,
      (y + CARD_HEIGHT / 2) * this.#zoom - clientHeight / 2,
    );
  }
}

/** @param {TreeNode} node */
const isSubtree = (node) => node.role === "subtree" && node.children.length > 0;

/**
 * When any work below `node` failed that unfolding it would show as failed.
 * @param {TreeNode} node
 * @param {number} tick
 * @returns {"in this tick" | "earlier" | ""}
 */
function lastFailureInside(node, tick) {
  /** @type {(below: TreeNode) => boolean} */
  const hasFailed = (below) => (isWork(below) ? below.marks.standing(tick).state === FAILED : below.children.some(hasFailed));
  if (includes(node.failuresInside.standing(tick).reached, FAILED)) return "in this tick";
  return node.children.some(hasFailed) ? "earlier" : "";
}

/**
 * @param {Card} card
 * @param {string} failure When something that its fold hides failed.
 */
function paintFold({ foldButton, folded }, failure) {
  const title = (folded ? "Unfold" : "Fold") + (failure && `: something in it failed ${failure}`);
  if (!foldButton || foldButton.title === title) return;
  foldButton.title = title;
  foldButton.dataset.failure = failure;
}

/**
 * A card's two lines, the more telling one first.
 * @param {TreeNode} node
 */
function captionOf(node) {
  if (node.label) return [node.label, callOf(node)];
  return node.role === "control" || !node.args ? [node.kind, node.args] : [node.args, node.kind];
}

/**
 * The SVG path from a parent's right side to its child's left.
 * @param {Card} parent
 * @param {Card} child
 */
function elbow(parent, child) {
  const [from, to] = [parent.y + CARD_HEIGHT / 2, child.y + CARD_HEIGHT / 2];
  const trunk = child.x - COLUMN_GAP / 2;
  const bend = clamp(to - from, -7, 7);
  return `M${parent.x + parent.width} ${from}H${trunk}V${to - bend}q0 ${bend} ${Math.abs(bend)} ${bend}H${child.x}`;
}

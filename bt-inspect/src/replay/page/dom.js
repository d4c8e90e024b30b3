// Small pieces that every part of the page is built from. Users' text only ever becomes text nodes.

/**
 * What the parts of the page may ask of the player.
 * @typedef {object} Commands
 * @property {(tick: number) => void} seek
 * @property {(ticks: number[], direction: number) => void} jump Seeks the nearest of `ticks`.
 * @property {(node: TreeNode | undefined) => void} select
 * @property {(nodes: TreeNode[]) => void} showLanes Takes the nodes that no fold hides.
 */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
function find(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${type.name} #${id}`);
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const created = document.createElement(tag);
  created.className = className;
  created.append(...children);
  return created;
}

/**
 * @param {string} id
 * @param {() => void} action
 */
function onClick(id, action) {
  find(id, HTMLButtonElement).addEventListener("click", action);
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

const formatNumber = new Intl.NumberFormat("en").format;

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {TreeNode} node */
const callOf = (node) => (node.args ? `${node.kind}(${node.args})` : node.kind);

/**
 * Tells apart the uses of one subtree.
 * @param {TreeNode} node
 */
const whereabouts = (node) => node.subtrees.map((subtree) => subtree.label || subtree.args).join(" › ");

/** @param {TreeNode} node */
const tooltipOf = (node) => [whereabouts(node), node.label, callOf(node), node.source].filter(Boolean).join("\n");

/**
 * @param {HTMLElement} target
 * @param {Pick<Standing, "state" | "fresh">} standing
 */
function paint(target, { state, fresh }) {
  if (target.dataset.state !== STATES[state]) target.dataset.state = STATES[state];
  target.classList.toggle("stale", !fresh);
}

/** Deeper rows are indented no further, so that there is still room for their names. */
const MAX_INDENT = 8;

/**
 * @param {HTMLElement} row
 * @param {number} levels
 */
function indent(row, levels) {
  row.style.paddingLeft = `${16 + 10 * Math.min(levels, MAX_INDENT)}px`;
}

/**
 * A node in a list, which selects it when clicked.
 * @param {TreeNode} node
 * @param {string} note
 * @param {Commands} commands
 */
function nodeRow(node, note, commands) {
  const name = node.label ? [element("b", "", node.label), " "] : [];
  name.push(element("code", node.label ? "quiet" : "", callOf(node)));
  const row = element("li", "row", element("b", "icon"), element("span", "name", ...name));
  if (note) row.append(element("span", "note", note));
  row.title = tooltipOf(node);
  row.addEventListener("click", () => commands.select(node));
  return row;
}

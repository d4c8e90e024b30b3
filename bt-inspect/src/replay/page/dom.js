// Small pieces that every part of the page is built from. Users' text only ever becomes text nodes.

import { FAILED, HALTED, STATES, includes } from "./states.js";
/** @import { Standing } from "./marks.js" */
/** @import { TreeNode } from "./recording.js" */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${type.name} #${id}`);
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const created = document.createElement(tag);
  created.className = className;
  created.append(...children);
  return created;
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export function onClick(id, action) {
  find(id, HTMLButtonElement).addEventListener("click", action);
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export const formatNumber = new Intl.NumberFormat("en").format;

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(first: number, last: number) => string} */
export const formatTicks = (first, last) => (first === last ? `tick ${formatNumber(last)}` : `ticks ${formatNumber(first)} to ${formatNumber(last)}`);

/** @param {TreeNode} node */
export const callOf = (node) => (node.args ? `${node.kind}(${node.args})` : node.kind);

/**
 * Tells apart the uses of one subtree.
 * @param {TreeNode} node
 */
export const whereabouts = (node) => node.subtrees.map((subtree) => subtree.label || subtree.args).join(" › ");

/** @param {TreeNode} node */
export const tooltipOf = (node) => [whereabouts(node), node.label, callOf(node), node.source].filter(Boolean).join("\n");

/**
 * Leaves alone text that is right already, which the reader may be selecting.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  const target = find(id, HTMLElement);
  if (target.textContent !== text) target.textContent = text;
}

/**
 * A failure or halt in this tick that a later run of the node in the same tick would hide.
 * @param {Pick<Standing, "state" | "reached">} standing
 */
const hiddenSetback = ({ state, reached }) =>
  [FAILED, HALTED].find((setback) => setback !== state && includes(reached, setback));

/**
 * @param {HTMLElement} target
 * @param {Omit<Standing, "since">} standing
 */
export function paint(target, standing) {
  const setback = hiddenSetback(standing);
  const [state, also] = [STATES[standing.state], setback === undefined ? "" : STATES[setback]];
  if (target.dataset.state !== state) target.dataset.state = state;
  if (target.dataset.also !== also) target.dataset.also = also;
  target.classList.toggle("stale", !standing.fresh);
}

/** Deeper rows are indented no further, so that there is still room for their names. */
const MAX_INDENT = 8;

/**
 * @param {HTMLElement} row
 * @param {number} levels
 */
export function indent(row, levels) {
  row.style.paddingLeft = `${16 + 10 * Math.min(levels, MAX_INDENT)}px`;
}

/**
 * A node in a list.
 * @param {TreeNode} node
 * @param {string} remark
 * @param {() => void} choose Called when it is clicked, or when Enter is pressed on it.
 */
export function nodeRow(node, remark, choose) {
  const name = node.label ? [element("b", "", node.label), " "] : [];
  name.push(element("code", node.label ? "quiet" : "", callOf(node)));
  const row = element("li", "row", element("b", "icon"), element("span", "name", ...name));
  if (remark) row.append(element("span", "remark", remark));
  row.title = tooltipOf(node);
  row.tabIndex = 0;
  row.addEventListener("click", choose);
  row.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.stopPropagation();
    choose();
  });
  return row;
}

/**
 * A note that a leaf or the host attached, in a list.
 * @param {string} text
 * @param {number} levels
 */
export function noteRow(text, levels) {
  const row = element("li", "note", element("span", "", text));
  indent(row, levels);
  return row;
}

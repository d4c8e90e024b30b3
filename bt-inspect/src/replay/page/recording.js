"use strict";
// The recording, indexed so that any tick costs a binary search for each node.

/** In the order of the numbers in `state.rs`. */
const STATES = ["idle", "running", "succeeded", "failed", "skipped", "halted"];
const [IDLE, RUNNING, SUCCEEDED, FAILED, SKIPPED, HALTED] = STATES.keys();
const STATE_BITS = 3;
const STATE_MASK = (1 << STATE_BITS) - 1;

/**
 * @typedef {object} TreeNode
 * @property {number} id
 * @property {TreeNode | undefined} parent
 * @property {TreeNode[]} children
 * @property {TreeNode[]} subtrees The `subtree` nodes that it is inside, outermost first.
 * @property {number} depth
 * @property {number} descendants
 * @property {string} role
 * @property {string} kind
 * @property {string} args
 * @property {string} label
 * @property {string} pattern
 * @property {string} source
 * @property {number} initialState Its state before the first tick that was kept.
 * @property {Marks} marks
 */

/**
 * The ticks in which a node started or ended a run. A mark covers ticks in a row that are alike,
 * so a condition that holds for an hour has one. Parallel arrays, since there may be millions.
 * @typedef {object} Marks
 * @property {number[]} first
 * @property {number[]} last
 * @property {number[]} codes The state that each tick left, and above it a bit for each it reached.
 */

/**
 * @typedef {object} Standing
 * @property {number} state
 * @property {boolean} fresh Whether it is running, or reached its state in this very tick.
 * @property {number | undefined} since When it reached its state, unless that tick was dropped.
 */

/** @typedef {{node: TreeNode, state: number}} Step */

/**
 * The position of the last number in `sorted` that is at most `limit`, or -1.
 * @param {number[]} sorted
 * @param {number} limit
 */
function lastAtMost(sorted, limit) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Reads the LEB128 numbers that `codec.rs` writes. */
class Reader {
  /**
   * @param {string} bytes
   * @param {number} offset
   */
  constructor(bytes, offset) {
    this.bytes = bytes;
    this.offset = offset;
  }

  /** @param {boolean} signed */
  number(signed) {
    let value = 0;
    let scale = 1;
    let byte;
    do {
      byte = this.bytes.charCodeAt(this.offset++);
      value += (byte & 0x7f) * scale;
      scale *= 0x80;
    } while (byte & 0x80);
    return signed && byte & 0x40 ? value - scale : value;
  }

  /**
   * Reads one stretch, and returns its number of ticks.
   * @param {(id: number, state: number) => void} visit Takes each step.
   */
  stretch(visit) {
    const ticks = this.number(false);
    const length = this.number(false);
    for (let id = 0, end = this.offset + length; this.offset < end; ) {
      const step = this.number(true);
      id += step >> STATE_BITS;
      visit(id, step & STATE_MASK);
    }
    return ticks;
  }
}

class Recording {
  /** @type {TreeNode[]} In source order. */
  nodes = [];
  /** @type {TreeNode[]} */
  #byId = [];
  /** @type {number[]} The ticks in which some node did not do what it did the tick before. */
  changes = [];
  /** @type {number[]} */
  #stretchTicks = [];
  /** @type {number[]} */
  #stretchOffsets = [];
  #bytes;

  /**
   * @param {HTMLTemplateElement} table
   * @param {HTMLElement} ticks
   */
  constructor(table, ticks) {
    for (const row of table.content.querySelectorAll("i")) this.#addNode(row.dataset);
    for (const node of [...this.nodes].reverse()) {
      if (node.parent) node.parent.descendants += node.descendants + 1;
    }
    this.#bytes = atob(ticks.textContent ?? "");
    this.first = Number(ticks.dataset.first);
    this.last = this.#index(this.first);
  }

  /**
   * @param {TreeNode} node
   * @param {number} tick
   * @returns {Standing}
   */
  standing({ marks, initialState }, tick) {
    const mark = lastAtMost(marks.first, tick);
    const state = mark < 0 ? initialState : marks.codes[mark] & STATE_MASK;
    const since = mark < 0 ? undefined : Math.min(tick, marks.last[mark]);
    return { state, fresh: state === RUNNING || since === tick, since };
  }

  /** @param {number} tick */
  steps(tick) {
    /** @type {Step[]} */
    const steps = [];
    const offset = this.#stretchOffsets[lastAtMost(this.#stretchTicks, tick)];
    new Reader(this.#bytes, offset).stretch((id, state) => steps.push({ node: this.#byId[id], state }));
    return steps;
  }

  /** @param {DOMStringMap} row */
  #addNode(row) {
    const { role = "", kind = "", arguments: args = "", label = "", pattern = "", source = "" } = row;
    const parent = row.parent === undefined ? undefined : this.#byId[Number(row.parent)];
    /** @type {TreeNode} */
    const node = {
      id: Number(row.id),
      parent,
      children: [],
      subtrees: parent?.role === "subtree" ? [...parent.subtrees, parent] : (parent?.subtrees ?? []),
      depth: parent ? parent.depth + 1 : 0,
      descendants: 0,
      role, kind, args, label, pattern, source,
      initialState: Number(row.state),
      marks: { first: [], last: [], codes: [] },
    };
    parent?.children.push(node);
    this.nodes.push(node);
    this.#byId[node.id] = node;
  }

  /**
   * Reads every stretch once, and returns the last tick.
   * @param {number} first
   */
  #index(first) {
    const reader = new Reader(this.#bytes, 0);
    const codes = new Uint16Array(this.#byId.length);
    const touched = new Int32Array(this.#byId.length);
    let count = 0;
    /** @type {(id: number, state: number) => void} */
    const visit = (id, state) => {
      if (codes[id] === 0) touched[count++] = id;
      codes[id] = (codes[id] & ~STATE_MASK) | (1 << (state + STATE_BITS)) | state;
    };

    while (reader.offset < this.#bytes.length) {
      this.#stretchTicks.push(first);
      this.#stretchOffsets.push(reader.offset);
      const last = first + reader.stretch(visit) - 1;
      let changed = false;
      while (count > 0) {
        const id = touched[--count];
        changed = addMark(this.#byId[id].marks, first, last, codes[id]) || changed;
        codes[id] = 0;
      }
      if (changed) this.changes.push(first);
      first = last + 1;
    }
    return first - 1;
  }
}

/**
 * Returns whether the mark is new, and not more of the one before.
 * @param {Marks} marks
 * @param {number} first
 * @param {number} last
 * @param {number} code
 */
function addMark(marks, first, last, code) {
  const previous = marks.codes.length - 1;
  if (previous >= 0 && marks.codes[previous] === code && marks.last[previous] === first - 1) {
    marks.last[previous] = last;
    return false;
  }
  marks.first.push(first);
  marks.last.push(last);
  marks.codes.push(code);
  return true;
}

// The tree's nodes and the ticks that are kept. It is built from one batch, or grows batch by batch.

import { readBody, readSteps, readStretches } from "./codec.js";
import { Marks, lastAtMost, withStep } from "./marks.js";
import { FAILED, STATE_BITS, includes } from "./states.js";
/** @import { Note, ReasonRow, Stretch } from "./codec.js" */

/**
 * What `batch.rs` writes.
 * @typedef {object} Batch
 * @property {string} title
 * @property {Program | null} program What a live page follows.
 * @property {NodeRow[] | null} nodes In source order. Left out if the page has them all.
 * @property {number[] | null} initialStates By id. Left out if the batch goes on from the page's ticks.
 * @property {boolean} isWallTime
 * @property {number} oldest The oldest tick that the program keeps. Before any tick it is 0.
 * @property {number} newest The program's newest tick, which a later batch may bring.
 * @property {number} start The tick in which `stretches` begin. It may be before `first`.
 * @property {number} first The first tick that it shows.
 * @property {string} stretches In base 64.
 */

/**
 * What `site.rs` writes.
 * @typedef {object} Program
 * @property {string} session Names one run of the program.
 * @property {string} viewer Names this page to it.
 * @property {number} age The seconds since its last tick ended.
 * @property {boolean} isInACall Whether a tick or a halt is under way.
 * @property {"dropped" | "panicked" | null} end
 */

/**
 * @typedef {object} NodeRow
 * @property {number} id
 * @property {number | null} parent
 * @property {string} role
 * @property {string} kind
 * @property {string} args
 * @property {string} label
 * @property {string} pattern
 * @property {string} source
 */

/**
 * @typedef {object} Links
 * @property {TreeNode | undefined} parent
 * @property {TreeNode[]} children
 * @property {TreeNode[]} subtrees The `subtree` nodes that it is inside, outermost first.
 * @property {number} depth
 * @property {number} descendants
 * @property {Marks} marks
 * @property {Marks} failuresInside The ticks in which work below it failed.
 */

/** @typedef {Omit<NodeRow, "parent"> & Links} TreeNode */

/** @typedef {{tick: number, position: number}} Moment A place among the steps of a tick. */
/** @typedef {{kind: ReasonRow["kind"], node: TreeNode}} Reason */
/** @typedef {Moment & {node: TreeNode, state: number, reasons: Reason[]}} Step */

/**
 * @typedef {object} Tick
 * @property {Step[]} steps
 * @property {Note[]} notes
 * @property {number} haltPosition The steps from here on come from the host's halt after the tick.
 * @property {number | undefined} haltTime
 */

/** @typedef {{micros: number, isExact: boolean}} Time */

const MAX_DECODED_TICKS = 64;

/**
 * Whether a node does something, so that its failure is news. That of a condition is only an answer.
 * @param {TreeNode} node
 */
export const isWork = ({ role, children }) => role === "action" || role === "effect" || (role === "subtree" && children.length === 0);

export class Recording {
  /** @type {TreeNode[]} In source order. */
  nodes = [];
  /** @type {TreeNode[]} */
  byId = [];
  /** @type {number[]} The ticks in which some node did not do what it did the tick before. */
  changes = [];
  /** @type {Stretch[]} */
  stretches = [];
  first = 0;
  last = 0;
  /** The program dropped the ticks before this one. Those from it up to `first` have not been loaded. */
  oldest = 0;
  /** The same for any two recordings of one tree. */
  shape = "";
  title = "";
  isWallTime = false;
  /** @type {NodeRow[]} */
  #rows = [];
  /** @type {number[]} The first tick of each stretch. */
  #starts = [];
  /** @type {Map<number, Tick>} */
  #decoded = new Map();

  /** @param {Batch} batch */
  constructor(batch) {
    this.take(batch);
  }

  /** Whether the program had earlier ticks, which have not come. */
  get isPartial() {
    return this.oldest < this.first;
  }

  /** @param {Batch} batch */
  take({ title, nodes, initialStates, isWallTime, oldest, first, start, stretches }) {
    [this.title, this.isWallTime, this.oldest] = [title, isWallTime, oldest];
    if (nodes) this.#setNodes(nodes);
    if (initialStates) this.#clear(first, initialStates);
    else this.#dropFrom(start);
    this.#index(readStretches(atob(stretches), start));
  }

  /**
   * Puts earlier ticks in front, unless its own first ones have been dropped meanwhile.
   * @param {Batch[]} batches In order.
   */
  takeEarlier(batches) {
    const earlier = batches.flatMap(({ stretches, start }) => [...readStretches(atob(stretches), start)]);
    if (earlier.at(-1)?.last !== this.first - 1) return;
    const later = this.stretches;
    this.#clear(batches[0].first, batches[0].initialStates ?? []);
    this.#index(earlier.concat(later));
  }

  /** @param {Recording} later Of the same run. It has the last tick of this one. */
  takeLater(later) {
    const stretches = later.stretches.slice(lastAtMost(later.#starts, this.last));
    this.oldest = later.oldest;
    this.#setNodes(later.#rows);
    this.#dropFrom(stretches[0].first);
    this.#index(stretches);
  }

  /**
   * All that it holds, for a page that is not live.
   * @returns {Batch}
   */
  toBatch() {
    return {
      title: this.title,
      program: null,
      nodes: this.#rows,
      initialStates: this.byId.map((node) => node.marks.initialState),
      isWallTime: this.isWallTime,
      oldest: Math.min(this.oldest, this.first),
      first: this.first,
      newest: this.last,
      start: this.#starts[0],
      stretches: btoa(this.stretches.map((stretch) => stretch.bytes).join("")),
    };
  }

  /** @param {number} tick */
  dropBefore(tick) {
    if (tick <= this.first) return;
    this.first = tick;
    for (const marks of this.#allMarks()) marks.dropBefore(tick);
    this.changes.splice(0, lastAtMost(this.changes, tick - 1) + 1);
    const dropped = lastAtMost(this.#starts, tick);
    for (const column of [this.stretches, this.#starts]) column.splice(0, dropped);
  }

  /**
   * What happened in one tick.
   * @param {number} tick
   */
  contents(tick) {
    const known = this.#decoded.get(tick);
    if (known) return known;

    /** @type {Step[]} */
    const steps = [];
    const { reasons, haltSteps, haltTime, notes } = readBody(this.#stretchOf(tick), (id, state) => {
      steps.push({ node: this.byId[id], state, tick, position: steps.length, reasons: [] });
    });
    for (const { position, kind, hop } of reasons) {
      steps[position].reasons.push({ kind, node: this.byId[steps[position].node.id + hop] });
    }
    const contents = { steps, notes, haltPosition: steps.length - haltSteps, haltTime };
    if (this.#decoded.size >= MAX_DECODED_TICKS) this.#decoded.clear();
    this.#decoded.set(tick, contents);
    return contents;
  }

  /**
   * A stretch has only its first and last times, so the ticks between are spread evenly.
   * @param {number} tick
   * @returns {Time | undefined}
   */
  timeOf(tick) {
    const { first, last, firstTime, lastTime } = this.#stretchOf(tick);
    if (firstTime === undefined || lastTime === undefined) return undefined;
    const passed = tick === first ? 0 : ((lastTime - firstTime) * (tick - first)) / (last - first);
    return { micros: firstTime + Math.round(passed), isExact: tick === first || tick === last || firstTime === lastTime };
  }

  /**
   * The first tick at or after a time. A clock may be set back, so this is no binary search.
   * @param {number} micros
   */
  tickAt(micros) {
    const stretch = this.stretches.find(({ lastTime = -1 }) => lastTime >= micros);
    if (!stretch) return undefined;
    const { first, last, firstTime = 0, lastTime = 0 } = stretch;
    const ticks = micros <= firstTime ? 0 : ((micros - firstTime) * (last - first)) / (lastTime - firstTime);
    return Math.max(this.first, first + Math.ceil(ticks));
  }

  /** @param {number} tick */
  #stretchOf(tick) {
    return this.stretches[lastAtMost(this.#starts, tick)];
  }

  /** @param {NodeRow[]} rows */
  #setNodes(rows) {
    const [before, shape] = [this.byId, JSON.stringify(rows)];
    if (shape === this.shape) return;
    this.shape = shape;
    [this.#rows, this.nodes, this.byId] = [rows, [], []];
    for (const row of rows) {
      const parent = row.parent === null ? undefined : this.byId[row.parent];
      /** @type {TreeNode} */
      const node = {
        ...row,
        parent,
        children: [],
        subtrees: parent?.role === "subtree" ? [...parent.subtrees, parent] : (parent?.subtrees ?? []),
        depth: parent ? parent.depth + 1 : 0,
        descendants: 0,
        marks: before[row.id]?.marks ?? new Marks(),
        failuresInside: before[row.id]?.failuresInside ?? new Marks(),
      };
      parent?.children.push(node);
      this.nodes.push(node);
      this.byId[node.id] = node;
    }
    for (const node of [...this.nodes].reverse()) {
      if (node.parent) node.parent.descendants += node.descendants + 1;
    }
  }

  #allMarks() {
    return this.nodes.flatMap(({ marks, failuresInside }) => [marks, failuresInside]);
  }

  /**
   * @param {number} first
   * @param {number[]} initialStates
   */
  #clear(first, initialStates) {
    for (const node of this.nodes) [node.marks, node.failuresInside] = [new Marks(initialStates[node.id]), new Marks()];
    [this.first, this.changes, this.stretches, this.#starts] = [first, [], [], []];
  }

  /** @param {number} tick The first of a stretch. */
  #dropFrom(tick) {
    for (const marks of this.#allMarks()) marks.dropFrom(tick);
    this.changes.length = lastAtMost(this.changes, tick - 1) + 1;
    this.stretches.length = this.#starts.length = lastAtMost(this.#starts, tick - 1) + 1;
  }

  /** @param {Iterable<Stretch>} stretches */
  #index(stretches) {
    this.#decoded.clear();
    const codes = new Uint16Array(this.byId.length);
    const touched = new Int32Array(this.byId.length);
    let count = 0;
    /** @type {(id: number, state: number) => void} */
    const visit = (id, state) => {
      if (codes[id] === 0) touched[count++] = id;
      codes[id] = withStep(codes[id], state);
    };

    for (const stretch of stretches) {
      this.stretches.push(stretch);
      this.#starts.push(stretch.first);
      this.last = stretch.last;
      readSteps(stretch, visit);
      const first = Math.max(stretch.first, this.first);
      let changed = false;
      while (count > 0) {
        const id = touched[--count];
        changed = this.byId[id].marks.add(first, stretch.last, codes[id]) || changed;
        if (includes(codes[id] >> STATE_BITS, FAILED)) markFailure(this.byId[id], first, stretch.last);
        codes[id] = 0;
      }
      if (changed) this.changes.push(first);
    }
  }
}

/**
 * Tells the nodes above one that has failed in some ticks, for when they are folded.
 * @param {TreeNode} node
 * @param {number} first
 * @param {number} last
 */
function markFailure(node, first, last) {
  if (!isWork(node)) return;
  for (let above = node.parent; above && above.failuresInside.last.at(-1) !== last; above = above.parent) {
    above.failuresInside.add(first, last, withStep(0, FAILED));
  }
}

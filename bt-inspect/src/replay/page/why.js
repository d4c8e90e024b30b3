// Why a run failed or was halted: the reasons that `blame/mod.rs` recorded, joined into a chain.

import { adjacentStep, endOfRun } from "./runs.js";
import { endsAStop } from "./setbacks.js";
import { FAILED, RUNNING, SKIPPED, STATES, STOPPING, SUCCEEDED, isInRun, isInterruption } from "./states.js";
/** @import { Moment, Reason, Recording, Step, TreeNode } from "./recording.js" */

/**
 * One link of a chain. Those after it that are deeper explain it.
 * @typedef {object} ChainLink
 * @property {Step} step
 * @property {string} words What the node did.
 * @property {number} depth
 */

/** The position of a step that the recording lacks: it was dropped, or its node only acted on others. */
export const NO_POSITION = -1;

/** @type {Partial<Record<Reason["kind"], {state: number, verb: string}>>} */
const RESULTS = {
  succeeds: { state: SUCCEEDED, verb: "succeed" },
  fails: { state: FAILED, verb: "fail" },
  skips: { state: SKIPPED, verb: "be skipped" },
};

/**
 * @param {Recording} recording
 * @param {Step} step A failure, a halt, or the start of a slow stop.
 */
export function explain(recording, step) {
  return isInterruption(step.state) ? explainHalt(recording, step) : explainResult(recording, step);
}

/**
 * The chain down to the node that decided, with every other choice that failed.
 * @param {Recording} recording
 * @param {Step} step
 * @returns {ChainLink[]}
 */
function explainResult(recording, step) {
  const words = STATES[step.state] + byItself(step.node, step.reasons);
  return chain(step, words, explainChildren(recording, step.reasons, step));
}

/** @type {(node: TreeNode, reasons: Reason[]) => string} */
const byItself = (node, reasons) => (node.children.length > 0 && !reasons.some(({ kind }) => kind === "decided") ? " by itself" : "");

/**
 * @param {Recording} recording
 * @param {Reason[]} reasons Each names a child.
 * @param {Moment} moment They mean its last result before this.
 * @returns {ChainLink[]}
 */
function explainChildren(recording, reasons, moment) {
  return reasons.flatMap(({ node }) => {
    const ending = adjacentStep(recording, node, moment, -1);
    const state = node.marks.initialState;
    return ending ? explainResult(recording, ending) : explainMissing(recording, node, state, STATES[state]);
  });
}

/**
 * @param {Recording} recording
 * @param {TreeNode} node
 * @param {number} state
 * @param {string} words What it did before the recording's first tick.
 */
function explainMissing(recording, node, state, words) {
  const fate = recording.isPartial ? "is not loaded" : "was dropped";
  return chain(unrecorded(node, state, recording.first - 1), `${words} in a tick that ${fate}`);
}

/**
 * The chain up to the highest node that was halted along with this one, and on to what halted that.
 * @param {Recording} recording
 * @param {Step} step
 * @returns {ChainLink[]}
 */
function explainHalt(recording, step) {
  if (endsAStop(recording, step)) {
    const start = adjacentStep(recording, step.node, step, -1);
    const reason = start ? explainHalt(recording, start) : explainMissing(recording, step.node, STOPPING, "began to stop");
    return chain(step, "came to a stop", reason);
  }

  const words = haltWord(step);
  if (step.reasons.length === 0) return chain(step, `${words}, and no cause was reported`);
  if (step.position >= recording.contents(step.tick).haltPosition) {
    return chain(step, `${words} ${step.state === STOPPING ? "for" : "by"} the host`);
  }
  const top = topOfHalt(recording, step);
  const cause = explainCause(recording, top);
  return chain(step, words, top === step ? cause : chain(top, `${haltWord(top)} as a whole`, cause));
}

/** @param {Step} step */
const haltWord = (step) => (step.state === STOPPING ? "began to stop" : "halted");

/**
 * A halt goes from the leaves up, and nothing else happens until it is done. Inside a subtree its
 * cause is only the caller, and the `subtree` node knows more.
 * @param {Recording} recording
 * @param {Step} top
 */
function topOfHalt(recording, top) {
  const { steps, haltPosition } = recording.contents(top.tick);
  for (const step of steps.slice(top.position + 1, haltPosition)) {
    if (!isInterruption(step.state)) break;
    const [own, above] = [top.reasons[0], step.reasons.at(0)];
    const isSameHalt = above && (own.kind === "caller" || (own.kind === above.kind && own.node === above.node));
    if (step.node === top.node.parent && isSameHalt) top = step;
  }
  return top;
}

/**
 * @param {Recording} recording
 * @param {Step} top The highest step of a halt.
 * @returns {ChainLink[]}
 */
function explainCause(recording, top) {
  const [{ kind, node }, ...reasons] = top.reasons;
  /** @param {TreeNode} actor */
  const acting = (actor) => unrecorded(actor, RUNNING, top.tick);
  const result = RESULTS[kind];
  if (result) {
    const next = adjacentStep(recording, node, top, 1);
    const end = next && next.state !== RUNNING ? endOfRun(recording, next) : undefined;
    if (end?.state === result.state) return explainResult(recording, end);
    // It was still waiting for the stop when it was halted itself, or when the recording ended.
    return chain(acting(node), `was to ${result.verb}${byItself(node, reasons)}`, explainChildren(recording, reasons, top));
  }
  if (kind === "pause") return chain(acting(node), "paused it");
  if (kind === "choice") return chain(acting(node), "halted it", explainChoice(recording, top));
  const { parent } = kind === "rival" ? node : top.node;
  return parent ? chain(acting(parent), "halted it", kind === "rival" ? explainRival(recording, top, node) : []) : [];
}

/**
 * The answer of the test that turned a node from a branch, and the branch that it began instead.
 * @param {Recording} recording
 * @param {Step} top
 */
function explainChoice(recording, top) {
  const { steps, haltPosition } = recording.contents(top.tick);
  const { parent } = top.node;
  const test = parent?.kind === "while_do_else" ? adjacentStep(recording, parent.children[0], top, -1) : undefined;
  const next = steps.slice(top.position, haltPosition).find((step) => !isInterruption(step.state));
  const isSuccessor = next?.state === RUNNING && next.node.parent === parent && next.node !== top.node;
  return [...(test ? explainResult(recording, test) : []), ...(isSuccessor ? chain(next, "took over") : [])];
}

/**
 * @param {Recording} recording
 * @param {Step} top
 * @param {TreeNode} rival
 */
function explainRival(recording, top, rival) {
  const [before, after] = [-1, 1].map((direction) => adjacentStep(recording, rival, top, direction));
  // A leaf makes way before it starts, and after a slow stop it may never start.
  const start = [before, after].find((step) => step?.state === RUNNING && step.tick === top.tick);
  // What has ended in the new branch, such as a condition, is why it got so far.
  const checks = recording.contents(top.tick).steps
    .slice(start?.position ?? 0, top.position)
    .filter(({ node, state }) => node.parent === rival && !isInRun(state) && !isInterruption(state))
    .flatMap((ending) => explainResult(recording, ending));
  return start ? chain(start, "took over", checks) : chain(unrecorded(rival, RUNNING, top.tick), "was to take over", checks);
}

/** @type {(node: TreeNode, state: number, tick: number) => Step} */
const unrecorded = (node, state, tick) => ({ node, state, tick, position: NO_POSITION, reasons: [] });

/** @type {(step: Step, words: string, reasons?: ChainLink[]) => ChainLink[]} */
const chain = (step, words, reasons = []) => [{ step, words, depth: 0 }, ...reasons.map((link) => ({ ...link, depth: link.depth + 1 }))];

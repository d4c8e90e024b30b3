// Finds failures and halts, one at a time even where a tick has several.

import { isWork } from "./recording.js";
import { adjacentStep } from "./runs.js";
import { FAILED, HALTED, SETBACKS, STOPPING, includes, isInRun, isInterruption } from "./states.js";
/** @import { Moment, Recording, Step, TreeNode } from "./recording.js" */

/** @param {Step} step */
export const isSetback = (step) => includes(SETBACKS, step.state);

/**
 * One step for each run of `node` that takes any in `tick`: the last of them.
 * @param {Recording} recording
 * @param {TreeNode} node
 * @param {number} tick
 */
export function runsInTick(recording, node, tick) {
  const own = recording.contents(tick).steps.filter((step) => step.node === node);
  return own.filter((step, position) => !isInRun(step.state) || position === own.length - 1);
}

/**
 * The failure or halt that is nearest to `moment`, after it or before it.
 * @param {Recording} recording
 * @param {TreeNode | undefined} node Without one, any in the tree that is not just the result of another.
 * @param {Moment} moment
 * @param {number} direction 1 or -1.
 */
export function nextSetback(recording, node, moment, direction) {
  /** @param {TreeNode} each */
  const statesOf = (each) => (node || isWork(each) || !each.parent ? SETBACKS : SETBACKS & ~(1 << FAILED));
  for (let { tick, position } = moment; ; position = -direction * Infinity) {
    const candidates = node ? runsInTick(recording, node, tick).filter(isSetback) : firstSetbacks(recording, tick);
    const beyond = candidates.filter((step) => direction * (step.position - position) > 0);
    if (beyond.length > 0) return beyond.at(direction > 0 ? 0 : -1);

    const ticks = (node ? [node] : recording.nodes).flatMap((each) => each.marks.find(tick, direction, statesOf(each)) ?? []);
    if (ticks.length === 0) return undefined;
    tick = ticks.reduce((a, b) => (direction * (a - b) < 0 ? a : b));
  }
}

/**
 * Each failure of an action or an effect, and each halt at the node where it begins. A tick with
 * neither may still have failed the whole tree.
 * @param {Recording} recording
 * @param {number} tick
 */
function firstSetbacks(recording, tick) {
  const { steps } = recording.contents(tick);
  const found = steps.filter((step) => {
    if (!isInterruption(step.state)) return step.state === FAILED && isWork(step.node);
    const before = steps[step.position - 1];
    return !endsAStop(recording, step) && !(before?.node.parent === step.node && isInterruption(before.state) && !endsAStop(recording, before));
  });
  return found.length > 0 ? found : steps.filter((step) => !step.node.parent && step.state === FAILED);
}

/**
 * @param {Recording} recording
 * @param {Step} step
 */
export function endsAStop(recording, step) {
  const before = adjacentStep(recording, step.node, step, -1)?.state ?? step.node.marks.initialState;
  return step.state === HALTED && before === STOPPING;
}

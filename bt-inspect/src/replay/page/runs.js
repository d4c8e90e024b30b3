// Finds the steps of a node's runs. A step in a tick that was dropped is `undefined`.

import { FAILED, RUNNING, isInRun, isInterruption } from "./states.js";
/** @import { Moment, Recording, Step, Time, TreeNode } from "./recording.js" */

/**
 * The moment after all the steps of `tick`.
 * @type {(tick: number) => Moment}
 */
export const endOfTick = (tick) => ({ tick, position: Infinity });

/**
 * The step of `node` that is nearest to `moment`, after it or before it.
 * @param {Recording} recording
 * @param {TreeNode} node
 * @param {Moment} moment
 * @param {number} direction 1 or -1.
 * @returns {Step | undefined}
 */
export function adjacentStep(recording, node, { tick, position }, direction) {
  if (node.marks.standing(tick).reached) {
    const { steps } = recording.contents(tick);
    for (let at = Math.min(position, steps.length) + direction; steps[at]; at += direction) {
      if (steps[at].node === node) return steps[at];
    }
  }
  const other = node.marks.find(tick, direction);
  if (other === undefined) return undefined;
  return adjacentStep(recording, node, { tick: other, position: direction > 0 ? -1 : Infinity }, direction);
}

/**
 * The start of the run that `step` belongs to.
 * @param {Recording} recording
 * @param {Step | undefined} step
 */
export function startOfRun(recording, step) {
  while (step && step.state !== RUNNING) step = adjacentStep(recording, step.node, step, -1);
  return step;
}

/**
 * The end of the run that `step` belongs to, if it has ended.
 * @param {Recording} recording
 * @param {Step} step
 * @returns {Step | undefined}
 */
export function endOfRun(recording, step) {
  if (!isInRun(step.state)) return step;
  const next = adjacentStep(recording, step.node, step, 1);
  return next && next.state !== RUNNING ? endOfRun(recording, next) : undefined;
}

/**
 * The time of a moment, which is that of its tick unless the host halted the tree later.
 * @param {Recording} recording
 * @param {Moment} moment
 * @returns {Time | undefined}
 */
export function timeOfMoment(recording, { tick, position }) {
  const { haltPosition, haltTime } = recording.contents(tick);
  const isInHalt = haltTime !== undefined && position >= haltPosition;
  return isInHalt ? { micros: haltTime, isExact: true } : recording.timeOf(tick);
}

/**
 * The notes that were attached just before `step`, or before the halts that led to a failure.
 * @param {Recording} recording
 * @param {Step} step
 */
export function notesBefore(recording, { tick, position, state }) {
  const { steps, notes } = recording.contents(tick);
  let since = position;
  while (state === FAILED && since > 0 && isInterruption(steps[since - 1].state)) since--;
  return notes.filter(({ stepsBefore }) => stepsBefore >= since && stepsBefore <= position).map((note) => note.text);
}

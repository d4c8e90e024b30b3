// The chosen node: its text, its run, and why it failed or was halted.

import { callOf, element, find, formatNumber, indent, nodeRow, noteRow, paint, setText, whereabouts } from "./dom.js";
import { adjacentStep, endOfRun, endOfTick, notesBefore, startOfRun, timeOfMoment } from "./runs.js";
import { isSetback, runsInTick } from "./setbacks.js";
import { FAILED, IDLE, STATES, isInRun } from "./states.js";
import { formatTime, lengthOfRun } from "./time.js";
import { NO_POSITION, explain } from "./why.js";
/** @import { Player } from "./player.js" */
/** @import { Recording, Step, TreeNode } from "./recording.js" */
/** @import { ChainLink } from "./why.js" */

export class SelectionPanel {
  /** @type {{step: ChainLink["step"], row: HTMLElement}[]} */
  #chain = [];
  /** @type {Step[]} Those that have a button. */
  #runs = [];
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
  }

  /** Makes the next `show` begin anew, for a recording that is not the same one. */
  forget() {
    this.#showChain(undefined);
  }

  show() {
    const { recording, chosen, chosenStep, shownStep, tick } = this.#player;
    find("chosen", HTMLElement).hidden = !chosen;
    if (chosen) {
      setText("chosen-whereabouts", chosen.subtrees.length > 0 ? `in ${whereabouts(chosen)}` : "");
      setText("chosen-label", chosen.label);
      setText("chosen-code", (chosen.pattern ? `${chosen.pattern} => ` : "") + callOf(chosen));
      setText("chosen-source", chosen.source);
      setText("chosen-run", describeRun(recording, chosen, tick, shownStep));
      this.#showRuns(runsInTick(recording, chosen, tick));
    }

    // A chain stays while the reader follows its links, so that there is a way back.
    const isFollowed = this.#chain.some(({ step }) => step === chosenStep);
    const step = isFollowed ? this.#chain[0].step : this.#stepToExplain();
    if (!isSameStep(step, this.#chain[0]?.step)) this.#showChain(step);
    for (const link of this.#chain) link.row.ariaCurrent = String(link.step === chosenStep);
    find("why-section", HTMLElement).hidden = !step;
    find("hint", HTMLElement).hidden = Boolean(chosen);
  }

  /** The setback that the chosen node is shown in. With no node, the root's in this tick. */
  #stepToExplain() {
    const { recording, chosen, shownStep, tick } = this.#player;
    if (chosen) return shownStep && isSetback(shownStep) ? shownStep : undefined;
    return recording.contents(tick).steps.findLast((step) => !step.node.parent && isSetback(step));
  }

  /** @param {Step[]} runs A node with several in one tick has a button for each. */
  #showRuns(runs) {
    const bar = find("chosen-runs", HTMLElement);
    bar.hidden = runs.length < 2;
    const isAsShown = runs.length === this.#runs.length
      && runs.every((step, position) => isSameStep(step, this.#runs[position]) && step.state === this.#runs[position].state);
    if (!isAsShown) bar.replaceChildren(...runs.map((step, position) => this.#runButton(step, position + 1)));
    this.#runs = runs;
    runs.forEach((step, position) => (bar.children[position].ariaPressed = String(isSameStep(step, this.#player.shownStep))));
  }

  /**
   * @param {Step} step
   * @param {number} number
   */
  #runButton(step, number) {
    const button = element("button", "", element("b", "icon"), String(number));
    button.title = button.ariaLabel = `Run ${number} in this tick: ${STATES[step.state]}`;
    paint(button, { state: step.state, fresh: true, reached: 0 });
    button.addEventListener("click", () => this.#player.chooseStep(step));
    return button;
  }

  /** @param {Step | undefined} explained */
  #showChain(explained) {
    const list = find("why", HTMLElement);
    list.replaceChildren();
    this.#chain = [];
    if (!explained) return;

    const what = explained.state === FAILED ? "failed" : "was halted";
    const { parent, label, kind } = explained.node;
    setText("why-heading", `Why ${parent ? label || `the ${kind}` : "the tree"} ${what}`);
    const { recording } = this.#player;
    for (const { step, words, depth } of explain(recording, explained)) {
      const when = step.tick === explained.tick || step.tick < recording.first ? "" : `, tick ${formatNumber(step.tick)}`;
      const row = nodeRow(step.node, words + when, () => this.#player.chooseStep(step));
      indent(row, depth);
      paint(row, { state: step.state, fresh: true, reached: 0 });
      const notes = isInRun(step.state) || step.position === NO_POSITION ? [] : notesBefore(recording, step);
      list.append(row, ...notes.map((text) => noteRow(text, depth)));
      this.#chain.push({ step, row });
    }
  }
}

/** @type {(a: Step | undefined, b: Step | undefined) => boolean} */
const isSameStep = (a, b) => a?.node === b?.node && a?.tick === b?.tick && a?.position === b?.position;

/**
 * How `node` stands at `tick`, since when, and how long that run takes.
 * @param {Recording} recording
 * @param {TreeNode} node
 * @param {number} tick
 * @param {Step | undefined} step One of the run that is meant, if that is not the last.
 */
export function describeRun(recording, node, tick, step = adjacentStep(recording, node, endOfTick(tick), -1)) {
  const { state } = step ?? node.marks.standing(tick);
  if (state === IDLE) return "not started yet";
  if (!step) return `${STATES[state]} ${isInRun(state) ? "since " : ""}before tick ${formatNumber(recording.first)}`;

  const time = formatTime(recording, timeOfMoment(recording, step));
  const isRestarted = !isInRun(state) && adjacentStep(recording, node, step, 1)?.tick === step.tick;
  const when = isRestarted
    ? "in this tick, and was started again"
    : `${isInRun(state) ? "since" : "at"} tick ${formatNumber(step.tick)}${time && `, ${time}`}`;

  const [start, end] = [startOfRun(recording, step), endOfRun(recording, step)];
  const length = start && lengthOfRun(recording, start, end ?? endOfTick(recording.last));
  const verb = !end ? "has lasted" : isInRun(state) ? "lasts" : "took";
  return `${STATES[state]} ${when}${length ? ` · the run ${verb} ${length}` : ""}`;
}

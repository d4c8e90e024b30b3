// The chosen tick in words: its events and notes in their order, and what is running.

import { element, find, formatNumber, indent, nodeRow, noteRow, paint, setText, whereabouts } from "./dom.js";
import { adjacentStep, endOfTick, startOfRun } from "./runs.js";
import { RUNNING, STATES, STOPPING, isInRun } from "./states.js";
import { timeBetween } from "./time.js";
/** @import { Player } from "./player.js" */
/** @import { Step, TreeNode } from "./recording.js" */

export class Lists {
  #area = find("lists", HTMLElement);
  #isPointedAt = false;
  /** Tells whether the rows would come out as they are. Making them anew would take their focus. */
  #shown = "";
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    this.#area.addEventListener("pointerenter", () => (this.#isPointedAt = true));
    this.#area.addEventListener("pointerleave", () => {
      this.#isPointedAt = false;
      this.show();
    });
  }

  /** Makes the next `show` begin anew, for a recording that is not the same one. */
  forget() {
    this.#shown = "";
  }

  show() {
    // While ticks pass by themselves, rows would move away from a pointer that is about to click.
    const isHeld = this.#isPointedAt && this.#player.isMoving && this.#shown !== "";
    find("held", HTMLElement).hidden = !isHeld;
    const { tick } = this.#player;
    const { steps, notes } = this.#player.recording.contents(tick);
    const contents = `${tick} ${steps.length} ${notes.length}`;
    if (isHeld || contents === this.#shown) return;
    this.#shown = contents;
    setText("events-heading", `Events of tick ${formatNumber(tick)}`);
    this.#showEvents(tick);
    this.#showRunning(tick);
  }

  /** @param {number} tick */
  #showEvents(tick) {
    const { steps, notes, haltPosition } = this.#player.recording.contents(tick);
    const top = steps.reduce((depth, { node }) => Math.min(depth, node.depth), Infinity);
    const list = new RowList();
    /** @type {(position: number, levels: number) => void} */
    const addNotes = (position, levels) => {
      for (const { stepsBefore, text } of notes) if (stepsBefore === position) list.add(noteRow(text, levels));
    };

    for (const step of steps) {
      const { node, state, position } = step;
      addNotes(position, node.depth - top);
      if (position === haltPosition) list.add(element("li", "whereabouts", "the host halts the tree"));
      // A start that its own end follows at once says nothing more.
      if (state === RUNNING && steps[position + 1]?.node === node) continue;
      const row = nodeRow(node, this.#remarkOn(step), () => this.#player.chooseStep(step));
      indent(row, node.depth - top);
      paint(row, { state, fresh: true, reached: 0 });
      list.add(row, node);
    }
    addNotes(steps.length, 0);
    find("events", HTMLElement).replaceChildren(list.rows);
  }

  /** @param {Step} step */
  #remarkOn(step) {
    if (step.state === RUNNING) return "started";
    const length = timeBetween(this.#player.recording, startOfRun(this.#player.recording, step), step);
    return STATES[step.state] + (length && ` after ${length}`);
  }

  /** @param {number} tick */
  #showRunning(tick) {
    const recording = this.#player.recording;
    /** @param {TreeNode} node */
    const isActive = (node) => isInRun(node.marks.standing(tick).state);
    const list = new RowList();
    for (const node of recording.nodes) {
      if (!isActive(node) || node.children.some(isActive)) continue;
      const standing = node.marks.standing(tick);
      const step = adjacentStep(recording, node, endOfTick(tick), -1);
      const since = `since ${step ? "" : "before "}tick ${formatNumber(step?.tick ?? recording.first)}`;
      const length = timeBetween(recording, step, endOfTick(tick));
      const remark = (standing.state === STOPPING ? "stopping " : "") + (length ? `for ${length}` : since);
      const row = nodeRow(node, remark, () => this.#player.choose(node));
      paint(row, standing);
      list.add(row, node);
    }
    find("running", HTMLElement).replaceChildren(list.rows);
  }
}

/** Rows, with a heading wherever their nodes pass into another subtree. */
class RowList {
  rows = document.createDocumentFragment();
  /** @type {TreeNode | undefined} */
  #subtree;

  /**
   * @param {HTMLElement} row
   * @param {TreeNode} [node]
   */
  add(row, node) {
    if (node && node.subtrees.at(-1) !== this.#subtree) {
      this.#subtree = node.subtrees.at(-1);
      this.rows.append(element("li", "whereabouts name", this.#subtree ? `in ${whereabouts(node)}` : "in the main tree"));
    }
    this.rows.append(row);
  }
}

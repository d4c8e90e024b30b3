// Turns the buttons, the scrubber, the typed fields and the keys into commands to the player.

import { parseTime } from "./dates.js";
import { find, onClick } from "./dom.js";
import { nearest } from "./marks.js";
import { nextSetback } from "./setbacks.js";
import { formatTime, isRecorded } from "./time.js";
/** @import { Player } from "./player.js" */
/** @import { TreeNode } from "./recording.js" */

const PAGE_TICKS = 100;

/** A field that shows a value, and keeps still while someone types another. */
class TypedField {
  #input;
  #shown = "";
  #isEdited = false;

  /**
   * @param {string} id
   * @param {() => void} begin Called when it takes the focus.
   * @param {(text: string) => void} commit
   */
  constructor(id, begin, commit) {
    const input = (this.#input = find(id, HTMLInputElement));
    input.addEventListener("focus", () => {
      begin();
      input.select();
    });
    input.addEventListener("input", () => (this.#isEdited = true));
    input.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") this.#isEdited = false;
      if (key === "Escape" || key === "Enter") input.blur();
    });
    input.addEventListener("blur", () => {
      const text = this.#isEdited ? input.value.trim() : "";
      this.#isEdited = false;
      input.value = this.#shown;
      if (text) commit(text);
    });
  }

  /** @param {string} text */
  show(text) {
    this.#shown = text;
    if (!this.#isEdited && this.#input.value !== text) this.#input.value = text;
  }
}

export class Controls {
  #scrubber = find("scrubber", HTMLInputElement);
  #tickField;
  #timeField;
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    this.#tickField = new TypedField("tick", () => player.pause(), (text) => this.#seekTick(text));
    this.#timeField = new TypedField("time", () => player.pause(), (text) => this.#seekTime(text));
    this.#scrubber.addEventListener("input", () => player.seek(this.#scrubber.valueAsNumber));

    onClick("play", () => player.togglePlay());
    onClick("close", () => player.choose(undefined));
    for (const [prefix, direction] of Object.entries({ previous: -1, next: 1 })) {
      onClick(prefix, () => player.seek(player.tick + direction));
      onClick(`${prefix}-change`, () => this.#seekChange(direction));
      onClick(`${prefix}-own-change`, () => this.#seekOwnChange(direction));
      onClick(`${prefix}-setback`, () => this.#seekSetback(direction, player.chosen));
    }
    addEventListener("keydown", (event) => this.#onKey(event));
    // A clicked button would keep the focus, and take the space bar from playback.
    addEventListener("mousedown", (event) => {
      if (!(event.target instanceof Element && event.target.closest("button"))) return;
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    });
  }

  show() {
    const [recording, { tick }] = [this.#player.recording, this.#player];
    Object.assign(this.#scrubber, { min: recording.first, max: recording.last, value: tick });
    this.#tickField.show(String(tick));
    this.#timeField.show(formatTime(recording, recording.timeOf(tick)));
    find("time-label", HTMLElement).hidden = !recording.timeOf(recording.last) && !recording.timeOf(tick);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { target, key, shiftKey } = event;
    if (event.metaKey || event.ctrlKey || event.altKey || !(target instanceof Element)) return;
    const isTaken = target.matches("#tick, #time, #search")
      || (target.matches("button, select, #follow") && [" ", "Enter"].includes(key))
      || (target.matches("select") && ["ArrowUp", "ArrowDown"].includes(key))
      || (key === "Escape" && find("keys", HTMLElement).matches(":popover-open"));
    if (isTaken) return;

    const player = this.#player;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: () => (shiftKey ? this.#seekChange(-1) : player.seek(player.tick - 1)),
      ArrowRight: () => (shiftKey ? this.#seekChange(1) : player.seek(player.tick + 1)),
      PageUp: () => player.seek(player.tick - PAGE_TICKS),
      PageDown: () => player.seek(player.tick + PAGE_TICKS),
      Home: () => (player.isLoading ? player.seekAsked(player.recording.oldest) : player.seek(player.recording.first)),
      End: () => player.follow(),
      " ": () => player.togglePlay(),
      ArrowUp: () => player.tree.moveChoice(-1),
      ArrowDown: () => player.tree.moveChoice(1),
      Enter: () => player.chosen && player.tree.toggleFold(player.chosen),
      Escape: () => player.choose(undefined),
      c: () => this.#seekOwnChange(shiftKey ? -1 : 1),
      f: () => this.#seekSetback(shiftKey ? -1 : 1, player.isTouring ? undefined : player.chosen),
      t: () => find("tick", HTMLElement).focus(),
      "+": () => player.timeline.zoom(1 / 2),
      "-": () => player.timeline.zoom(2),
      "/": () => find("search", HTMLElement).focus(),
      "?": () => find("keys", HTMLElement).togglePopover(),
    };
    const action = actions[key.length === 1 ? key.toLowerCase() : key];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  /** @param {number} direction */
  #seekChange(direction) {
    this.#seekFound(nearest(this.#player.recording.changes, this.#player.tick, direction), direction, "change");
  }

  /** @param {number} direction */
  #seekOwnChange(direction) {
    const { chosen, tick } = this.#player;
    if (!chosen) return this.#seekChange(direction);
    this.#seekFound(nearest(chosen.marks.first, tick, direction), direction, "change of this node");
  }

  /**
   * @param {number} direction
   * @param {TreeNode | undefined} node Without one, it looks in the whole tree.
   */
  #seekSetback(direction, node) {
    const { recording, tick, shownStep } = this.#player;
    const from = shownStep?.tick === tick ? shownStep : { tick, position: -direction * Infinity };
    const step = nextSetback(recording, node, from, direction);
    if (step) this.#player.chooseStep(step, !node);
    else this.#seekFound(undefined, direction, `failure or halt ${node ? "of this node" : "in the tree"}`);
  }

  /**
   * @param {number | undefined} tick
   * @param {number} direction
   * @param {string} what
   */
  #seekFound(tick, direction, what) {
    this.#player.seek(tick ?? this.#player.tick);
    const limit = direction < 0 && this.#player.recording.isPartial ? " in the ticks that are loaded" : "";
    if (tick === undefined) this.#player.notify(`There is no ${direction > 0 ? "later" : "earlier"} ${what}${limit}.`);
  }

  /** @param {string} text */
  #seekTick(text) {
    const digits = text.replace(/[,_\s](?=\d{3}(\D|$))/g, "");
    if (/^\d+$/.test(digits)) this.#player.seekAsked(Number(digits));
    else this.#player.notify(`“${text}” is not the number of a tick.`);
  }

  /** @param {string} text */
  #seekTime(text) {
    const [recording, player] = [this.#player.recording, this.#player];
    const range = parseTime(recording, text, player.tick);
    if (!range) return player.notify(`“${text}” is not a time such as ${recording.isWallTime ? "14:02:30 or 2025-03-31 14:02" : "12.5"}.`);
    if (player.isLoading && range.from < (recording.timeOf(recording.first)?.micros ?? 0)) {
      return player.whenMoreIsLoaded(`Loading the ticks at ${text}…`, () => this.#seekTime(text));
    }
    player.seek(recording.tickAt(range.from) ?? recording.last);
    if (!isRecorded(recording, range)) player.notify(`The recording does not reach ${text}. This is the nearest tick.`);
  }
}

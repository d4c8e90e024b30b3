// One lane of the timeline: a pale bar while its node runs, and a solid cap for how the run ended.

import { clamp } from "./dom.js";
import { lastAtMost } from "./marks.js";
import { FAILED, HALTED, RUNNING, SKIPPED, STOPPING, SUCCEEDED, includes, isInRun } from "./states.js";
/** @import { Marks } from "./marks.js" */

/** The height of `.row` in the style sheet. */
export const LANE_HEIGHT = 24;
const CAP_TOP = 4;
const CAP_HEIGHT = LANE_HEIGHT - 7;
export const FOOT_TOP = LANE_HEIGHT - 6;
/** An ending stays this wide, so that one failure in 100,000 ticks can be seen. */
const MIN_CAP_WIDTH = 3;
/** A click this many pixels beside a narrow cap still hits it. */
const CLICK_SLACK = 3;
const ENDINGS = [FAILED, HALTED, SKIPPED, SUCCEEDED];
const ANY_ENDING = ENDINGS.reduce((states, state) => states | (1 << state), 0);

/** @typedef {{from: number, span: number, width: number}} Window The ticks in view, and their pixels. */

export class Lane {
  /** For each column of pixels, the set of states that the node had or reached in its ticks. */
  #columns;
  /** All that are in any column. */
  #states;
  #marks;
  #window;

  /**
   * @param {Marks} marks
   * @param {Window} window
   */
  constructor(marks, window) {
    this.#marks = marks;
    this.#window = window;
    this.#columns = new Uint8Array(window.width);

    const to = window.from + window.span;
    let mark = lastAtMost(marks.last, window.from - 1) + 1;
    let [state, since] = [marks.stateAfter(mark - 1), window.from];
    for (; mark < marks.first.length && marks.first[mark] < to; mark++) {
      if (isInRun(state)) this.#cover(since, marks.first[mark], 1 << state);
      [state, since] = [marks.stateAfter(mark), marks.last[mark] + 1];
      this.#cover(marks.first[mark], since, marks.reachedIn(mark));
    }
    if (isInRun(state)) this.#cover(since, to, 1 << state);
    this.#states = this.#columns.reduce((all, states) => all | states, 0);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} top
   * @param {string[]} colors By state.
   */
  draw(context, top, colors) {
    const columns = this.#columns;
    for (let left = 0, right = 0; left < columns.length; left = right) {
      const states = columns[left];
      while (columns[right] === states) right++;
      if (states && !(states & ANY_ENDING)) {
        context.globalAlpha = 0.45;
        context.fillStyle = colors[includes(states, STOPPING) ? STOPPING : RUNNING];
        context.fillRect(left, top + 7, right - left, LANE_HEIGHT - 13);
        context.globalAlpha = 1;
      }
      const bands = this.#bands(states);
      const height = CAP_HEIGHT / bands.length;
      bands.forEach((state, position) => {
        context.fillStyle = colors[state];
        if (includes(states, state)) context.fillRect(left, top + CAP_TOP + position * height, right - left, height);
      });
    }
  }

  /**
   * Draws each ending as a short mark at the foot of another lane.
   * @param {CanvasRenderingContext2D} context
   * @param {number} top
   * @param {string} color
   */
  drawAtFoot(context, top, color) {
    context.fillStyle = color;
    this.#columns.forEach((states, x) => states && context.fillRect(x, top + FOOT_TOP, 1, LANE_HEIGHT - FOOT_TOP));
  }

  /**
   * The tick of the ending whose cap is at a point, or of a narrow failure or halt beside it.
   * @param {number} x
   * @param {number} y From the top of the lane.
   */
  endingAt(x, y) {
    const { from, span, width } = this.#window;
    const states = this.#columns[Math.floor(x)];
    const bands = this.#bands(states);
    const pointed = bands[clamp(Math.floor(((y - CAP_TOP) / CAP_HEIGHT) * bands.length), 0, bands.length - 1)];
    const isNarrow = width / span < 2 * MIN_CAP_WIDTH;
    const wanted = [...(includes(states, pointed) && bands.length > 1 ? [pointed] : []), FAILED, HALTED, ...bands];

    const time = from + (x * span) / width;
    const reach = isNarrow ? ((MIN_CAP_WIDTH + CLICK_SLACK) * span) / width : 0;
    /** @param {number} tick */
    const distance = (tick) => Math.max(0, tick - time, time - tick - 1);
    for (const state of wanted) {
      const [closest] = [-1, 1]
        .flatMap((direction) => this.#marks.find(Math.floor(time) - direction, direction, 1 << state) ?? [])
        .filter((tick) => tick >= from && tick < from + span && distance(tick) <= reach)
        .sort((a, b) => distance(a) - distance(b));
      if (closest !== undefined) return closest;
    }
    return undefined;
  }

  /**
   * The endings in a column share its height, so that none hides another. Where many ticks share a
   * column, each ending keeps one band for the whole lane, which is easier to follow.
   * @param {number} states Those of one column.
   */
  #bands(states) {
    const isCrowded = this.#window.span > 4 * this.#window.width;
    return ENDINGS.filter((state) => includes(isCrowded ? this.#states : states, state));
  }

  /**
   * @param {number} start
   * @param {number} end The tick after the last.
   * @param {number} states
   */
  #cover(start, end, states) {
    if (start >= end) return;
    const { from, span, width } = this.#window;
    const minWidth = states & ANY_ENDING ? MIN_CAP_WIDTH : 1;
    const left = clamp(Math.floor(((start - from) * width) / span), 0, width - minWidth);
    const right = clamp(Math.floor(((end - from) * width) / span), left + minWidth, width);
    for (let x = left; x < right; x++) this.#columns[x] |= states;
  }
}

// The link to the program: asking it, and saying how it is.

import { find, setText } from "./dom.js";
import { SECOND, formatLength } from "./time.js";
/** @import { Batch, Program } from "./recording.js" */

/** An answer may take any time, so long as no part of it is this late. */
const SILENCE_TIMEOUT = 5000;
/** After this many seconds without a tick, the page draws the eye to it. */
const STALE_AGE = 2;

export class Connection {
  isLost = false;
  #heardAt = performance.now();

  /** @param {Program} program */
  constructor(program) {
    this.program = program;
  }

  /** @param {Program} program */
  hear(program) {
    [this.program, this.isLost, this.#heardAt] = [program, false, performance.now()];
  }

  /**
   * The answer to one of the questions in `site.rs`, unless the program is gone or falls silent.
   * @param {string} question
   * @returns {Promise<Batch & {program: Program} | undefined>}
   */
  async ask(question) {
    const silence = new AbortController();
    const startTimer = () => setTimeout(() => silence.abort(), SILENCE_TIMEOUT);
    let timer = startTimer();
    const watch = new TransformStream({
      transform(chunk, onward) {
        clearTimeout(timer);
        timer = startTimer();
        onward.enqueue(chunk);
      },
    });
    try {
      const response = await fetch(this.#address(question), { signal: silence.signal });
      const batch = response.ok ? await new Response(response.body?.pipeThrough(watch)).json() : undefined;
      return batch?.program ? batch : undefined;
    } catch {
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  /** A program that is ending waits for this. */
  leave() {
    fetch(this.#address("leave"), { keepalive: true }).catch(() => {});
  }

  /**
   * @param {"connected" | "waiting" | "ended" | "lost"} state
   * @param {string} text
   */
  show(state, text) {
    find("connection", HTMLElement).dataset.connection = state;
    setText("connection", text);
  }

  /** @param {boolean} hasTicked */
  showAge(hasTicked) {
    const { age, isInACall, end } = this.program;
    const seconds = age + (performance.now() - this.#heardAt) / 1000;
    const length = seconds < 1 ? "less than 1 s" : formatLength(Math.floor(seconds) * SECOND);
    const news = hasTicked ? `Last tick ${this.isLost ? "known " : ""}${length} ago` : `No tick yet after ${length}`;
    const isStuck = isInACall && !this.isLost && age >= STALE_AGE;
    setText("age", end ? "" : news + (isStuck ? ": a call of the tree has not returned" : ""));
    find("age", HTMLElement).classList.toggle("warning", seconds >= STALE_AGE);
  }

  /** @param {string} question */
  #address(question) {
    return `ticks/${this.program.session}/${this.program.viewer}/${question}`;
  }
}

// Reads the bytes that `codec.rs` writes and describes. They are held in strings, as `atob` gives them.

import { STATE_BITS, STATE_MASK } from "./states.js";

/**
 * Ticks in a row in which the same things happened. Times are in microseconds.
 * @typedef {object} Stretch
 * @property {number} first
 * @property {number} last
 * @property {number | undefined} firstTime
 * @property {number | undefined} lastTime
 * @property {string} bytes All of it, as it came, so that it can be saved again.
 * @property {number} bodyOffset
 */

/** @typedef {{stepsBefore: number, text: string}} Note */

/** Those of `Reason` in `blame/mod.rs`, with one kind of `Ending` for each result. */
const KINDS = /** @type {const} */ (["decided", "also failed", "caller", "succeeds", "fails", "skips", "choice", "rival", "pause"]);
const KIND_BITS = 4;

/** @typedef {{position: number, kind: typeof KINDS[number], hop: number}} ReasonRow */

class Reader {
  /**
   * @param {string} bytes
   * @param {number} offset
   */
  constructor(bytes, offset) {
    this.bytes = bytes;
    this.offset = offset;
  }

  get hasMore() {
    return this.offset < this.bytes.length;
  }

  /** Reads one number in LEB128. */
  number(signed = false) {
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

  time() {
    const number = this.number();
    return number === 0 ? undefined : number - 1;
  }

  /** Reads a length, and that many bytes. */
  counted() {
    const length = this.number();
    this.offset += length;
    return this.bytes.slice(this.offset - length, this.offset);
  }
}

/**
 * @param {string} bytes
 * @param {number} first The tick in which the first stretch begins.
 * @returns {Generator<Stretch>}
 */
export function* readStretches(bytes, first) {
  for (const reader = new Reader(bytes, 0); reader.hasMore; ) {
    const start = reader.offset;
    const last = first + reader.number() - 1;
    const firstTime = reader.time();
    const lastTime = last > first ? reader.time() : firstTime;
    const body = reader.counted();
    const whole = bytes.slice(start, reader.offset);
    yield { first, last, firstTime, lastTime, bytes: whole, bodyOffset: whole.length - body.length };
    first = last + 1;
  }
}

/**
 * Visits the steps of any one tick of `stretch`, and returns a reader of what follows them.
 * @param {Stretch} stretch
 * @param {(id: number, state: number) => void} visit
 */
export function readSteps({ bytes, bodyOffset }, visit) {
  const reader = new Reader(bytes, bodyOffset);
  for (let left = reader.number(), id = 0; left > 0; left--) {
    const step = reader.number(true);
    id += step >> STATE_BITS;
    visit(id, step & STATE_MASK);
  }
  return reader;
}

/**
 * Visits the steps of any one tick of `stretch`, and returns the rest of its body.
 * @param {Stretch} stretch
 * @param {(id: number, state: number) => void} visit
 */
export function readBody(stretch, visit) {
  const reader = readSteps(stretch, visit);
  /** @type {ReasonRow[]} */
  const reasons = [];
  for (let left = reader.number(), position = 0; left > 0; left--) {
    position += reader.number();
    const number = reader.number(true);
    reasons.push({ position, kind: KINDS[number & ((1 << KIND_BITS) - 1)], hop: number >> KIND_BITS });
  }
  const [haltSteps, haltTime] = reader.hasMore ? [reader.number(), reader.time()] : [0, undefined];
  /** @type {Note[]} */
  const notes = [];
  while (reader.hasMore) {
    const stepsBefore = reader.number();
    const utf8 = Uint8Array.from(reader.counted(), (byte) => byte.charCodeAt(0));
    notes.push({ stepsBefore, text: new TextDecoder().decode(utf8) });
  }
  return { reasons, haltSteps, haltTime, notes };
}

// All that a live page holds: the recording that is growing, and those that the program no longer has.

import { Recording } from "./recording.js";
/** @import { Batch } from "./recording.js" */

/** While the reader looks back, a recording grows by this many stretches before it is put aside. */
const MAX_EXTRA_STRETCHES = 250_000;
/** Of all that are put aside together. */
const MAX_WEIGHT = 1_000_000;

/**
 * @typedef {object} Piece
 * @property {Recording} recording
 * @property {number} run Counts the programs that the page has seen, from 1.
 * @property {boolean} isWanted Whether it outlasts what the program keeps, as what the reader has studied does.
 * @property {boolean} isCopy
 * @property {number} savedUpTo The last tick that the reader has saved of it.
 */

/** @type {(recording: Recording, run: number) => Piece} */
const newPiece = (recording, run) => ({ recording, run, isWanted: false, isCopy: false, savedUpTo: 0 });

/** @param {Piece} piece */
export const isUnsaved = ({ recording, savedUpTo }) => recording.last > savedUpTo;

export class Shelf {
  /** @type {Piece[]} The oldest first. */
  earlier = [];
  /** How many that had not been saved were let go for lack of room. */
  lost = 0;

  /** @param {Recording} recording */
  constructor(recording) {
    this.current = newPiece(recording, 1);
    /** The one that the reader is looking at. A recording that is joined or copied hands this on. */
    this.shown = recording;
  }

  get isNearlyFull() {
    return this.#weight() > MAX_WEIGHT * 0.6;
  }

  /** The tick that the current recording must reach back to, to join the one before it. */
  get joinsAt() {
    return this.#predecessor()?.recording.last ?? 0;
  }

  /** @param {Recording} recording */
  pieceOf(recording) {
    return this.earlier.find((piece) => piece.recording === recording) ?? this.current;
  }

  /**
   * @param {Batch} batch
   * @param {boolean} isAnotherRun
   */
  take(batch, isAnotherRun) {
    const { recording, run, isWanted } = this.current;
    const isEmpty = recording.last === 0;
    const isRolledPast = !isAnotherRun && !isWanted && recording.last < batch.oldest;
    if (!batch.initialStates || isRolledPast || (isEmpty && !isAnotherRun)) return recording.take(batch);

    if (!isEmpty) this.earlier.push(this.current);
    this.current = newPiece(new Recording(batch), run + Number(isAnotherRun));
    if (isEmpty && this.shown === recording) this.shown = this.current.recording;
    this.join();
  }

  /** Makes one recording of the current one and the one before it, once there is no gap between them. */
  join() {
    const { recording: later, isWanted } = this.current;
    const piece = this.#predecessor();
    if (!piece || piece.recording.last < later.first) return;
    this.earlier = this.earlier.filter((other) => other !== piece);
    const isShown = [piece.recording, later].includes(this.shown);
    if (piece.recording.first < later.first) piece.recording.takeLater(later);
    else piece.recording = later;
    this.current = { ...piece, isWanted: isWanted || piece.isWanted };
    if (isShown) this.shown = piece.recording;
    this.join();
  }

  /** The reader is looking back, so nothing of this run may go when the program drops it. */
  wantAll() {
    for (const piece of [...this.earlier, this.current]) piece.isWanted = true;
  }

  /**
   * Lets go of the ticks that the program has dropped, and first puts aside any that are wanted.
   * @param {boolean} isFollowing
   */
  trim(isFollowing) {
    const { recording, run, isWanted } = this.current;
    const { first, oldest, stretches } = recording;
    if (first < oldest && (isFollowing || stretches[MAX_EXTRA_STRETCHES]?.last < oldest)) {
      if (isWanted) this.#putCopyAside();
      this.current.isWanted = false;
      recording.dropBefore(oldest);
    }
    this.earlier = this.earlier.filter((piece) => piece.isWanted || piece.run !== run || piece.recording.last >= oldest);

    while (this.#weight() > MAX_WEIGHT) {
      const others = this.earlier.slice(0, -1).filter((piece) => piece.recording !== this.shown);
      const going = others.find((piece) => !isUnsaved(piece)) ?? others.at(0);
      if (!going) break;
      this.lost += Number(isUnsaved(going));
      this.earlier = this.earlier.filter((piece) => piece !== going);
    }
  }

  #predecessor() {
    return this.earlier.findLast(({ run, isCopy }) => run === this.current.run && !isCopy);
  }

  #putCopyAside() {
    const recording = new Recording(this.current.recording.toBatch());
    this.earlier.push({ ...this.current, recording, isCopy: true });
    if (this.shown === this.current.recording) this.shown = recording;
  }

  /** A node takes about the memory of five stretches. */
  #weight() {
    return this.earlier.reduce((sum, { recording }) => sum + recording.stretches.length + 5 * recording.nodes.length, 0);
  }
}

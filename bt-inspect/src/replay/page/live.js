// Follows a running program. The page begins with the newest ticks, and then asks both for those that
// come after them and for those before. It goes on collecting whatever the reader is looking at.

import { Connection } from "./connection.js";
import { counted, find, formatNumber, onClick } from "./dom.js";
import { ShelfList, save } from "./saving.js";
import { Shelf, isUnsaved } from "./shelf.js";
/** @import { Player } from "./player.js" */
/** @import { Batch, Program, Recording } from "./recording.js" */

const RETRY_DELAY = 1000;
/** A page that is behind for this long leaps to the newest ticks, and fetches the others afterwards. */
const MAX_CATCH_UP = 1000;
/** Earlier ticks make a recording index itself anew, so they are gathered for this long first. */
const GATHERING_TIME = 1500;

export class Feed {
  /** The program's newest tick. */
  #newest;
  #behindSince = performance.now();
  /** The last batch, without what differs each time. A tree that is not ticked gives the same again. */
  #lastBatch = "";
  #isFetchingEarlier = false;
  #wantsSave = false;
  #connection;
  #shelf;
  #list;
  #player;

  /**
   * @param {Player} player
   * @param {Program} program
   */
  constructor(player, program) {
    this.#player = player;
    this.#newest = player.recording.last;
    this.#connection = new Connection(program);
    this.#shelf = new Shelf(player.recording);
    this.#list = new ShelfList(this.#shelf, player);

    find("live", HTMLElement).hidden = false;
    onClick("go-live", () => (this.#isLit ? player.pause() : player.follow()));
    onClick("save", () => this.#askToSave());
    setInterval(() => this.#connection.showAge(this.#newest > 0), 250);
    addEventListener("pagehide", () => this.#connection.leave());
    addEventListener("beforeunload", (event) => this.#holdsTheOnlyCopy && event.preventDefault());
  }

  /** The recording that is growing. */
  get current() {
    return this.#shelf.current.recording;
  }

  /** @param {Recording} recording */
  isLoading(recording) {
    return recording === this.current && recording.isPartial && !this.#connection.isLost;
  }

  /**
   * Whether the program has a tick that is after those of `recording`, and will send it.
   * @param {number} tick
   * @param {Recording} recording
   */
  expects(tick, recording) {
    return recording === this.current && tick <= this.#newest && !this.#connection.isLost;
  }

  /**
   * The recording to look for a tick in, of the run that `shown` belongs to.
   * @param {number} tick
   * @param {Recording} shown
   */
  recordingFor(tick, shown) {
    const { earlier, current } = this.#shelf;
    const { run } = this.#shelf.pieceOf(shown);
    const ofRun = [...earlier, current].filter((piece) => piece.run === run).map((piece) => piece.recording);
    const holder = [shown, ...ofRun].find(({ first, last }) => first <= tick && tick <= last);
    return holder ?? (tick > shown.last ? ofRun.find(({ last }) => last >= tick) ?? ofRun.at(-1) : shown);
  }

  async run() {
    void this.#fetchEarlier();
    for (;;) {
      const batch = await this.#connection.ask(this.#question());
      if (batch) this.#take(batch);
      else this.#lose();
      void this.#fetchEarlier();
      // A program that has ended is asked only so as to find the next one.
      const isOver = this.#connection.program.end && !this.#isBehind;
      if (!batch || isOver) await new Promise((wake) => setTimeout(wake, RETRY_DELAY));
    }
  }

  show() {
    if (!this.#player.isFollowing) this.#shelf.wantAll();
    find("go-live", HTMLElement).ariaPressed = String(this.#isLit);
    this.#connection.show(...this.#standing());
    this.#connection.showAge(this.#newest > 0);
    this.#list.show();
  }

  get #isBehind() {
    return this.current.last < this.#newest;
  }

  /** A moment's lag is no news, since any burst of ticks takes more than one batch. */
  get #isFarBehind() {
    return this.#isBehind && performance.now() - this.#behindSince > MAX_CATCH_UP;
  }

  get #isLit() {
    return this.#player.isFollowing && this.#standing()[0] === "connected";
  }

  get #holdsTheOnlyCopy() {
    const { earlier, current } = this.#shelf;
    const { isLost, program } = this.#connection;
    const isGone = isLost || program.end !== null || (current.isWanted && this.current.first < this.current.oldest);
    return earlier.some(isUnsaved) || (isGone && isUnsaved(current));
  }

  /** @returns {Parameters<Connection["show"]>} */
  #standing() {
    const { isLost, program: { end } } = this.#connection;
    const lag = `${counted(this.#newest - this.current.last, "tick")} behind`;
    if (end) {
      const how = end === "panicked" ? "has ended in a panic" : "has ended";
      return ["ended", `The program ${how} at tick ${formatNumber(this.#newest)}.${this.#isBehind ? ` The page is ${lag}.` : ""}`];
    }
    if (isLost) return ["lost", "Lost the program. Trying again…"];
    const shown = this.#shelf.pieceOf(this.#player.recording);
    if (shown !== this.#shelf.current) {
      return ["waiting", `The program has ${shown.run === this.#shelf.current.run ? "gone on" : "restarted"}. Press Live to follow it.`];
    }
    return this.#isFarBehind ? ["waiting", `Catching up: ${lag}`] : ["connected", "Connected"];
  }

  #question() {
    if (this.#isFarBehind || (this.#isBehind && this.#connection.program.end)) return "newest";
    return `${this.#isBehind ? "after" : "next"}/${this.current.last}/${this.current.nodes.length}`;
  }

  /** @param {Batch & {program: Program}} batch */
  #take(batch) {
    const { isLost, program } = this.#connection;
    const isAnotherRun = batch.program.session !== program.session;
    // What came just before the link was lost may be what explains that.
    if (isLost && batch.initialStates) this.#shelf.wantAll();
    if (isAnotherRun && this.#wantsSave) this.#save(this.current);
    this.#connection.hear(batch.program);
    if (!this.#isBehind) this.#behindSince = performance.now();
    this.#newest = batch.newest;

    const text = JSON.stringify({ ...batch, program: batch.program.session });
    const isNews = text !== this.#lastBatch || isLost;
    this.#lastBatch = text;
    if (isNews) this.#change(() => this.#shelf.take(batch, isAnotherRun));
    else this.#afterAnswer();
  }

  #lose() {
    const isNews = !this.#connection.isLost;
    this.#connection.isLost = true;
    if (isNews) this.#change(() => {});
  }

  async #fetchEarlier() {
    if (this.#isFetchingEarlier) return;
    this.#isFetchingEarlier = true;
    for (let isAnswered = true; isAnswered && this.isLoading(this.current); ) {
      const [recording, { session }] = [this.current, this.#connection.program];
      const joinsAt = this.#shelf.joinsAt;
      /** @type {Batch[]} */
      const batches = [];
      const deadline = performance.now() + GATHERING_TIME;
      for (let { first } = recording; first > Math.max(recording.oldest, joinsAt) && performance.now() < deadline; ) {
        const batch = await this.#connection.ask(`before/${first}`);
        isAnswered = batch?.program.session === session;
        if (!batch || !isAnswered) break;
        recording.oldest = Math.max(recording.oldest, batch.oldest);
        if (batch.first < first) batches.unshift(batch);
        first = batch.first;
      }
      this.#change(() => {
        if (recording === this.current) recording.takeEarlier(batches);
        this.#shelf.join();
      });
    }
    this.#isFetchingEarlier = false;
  }

  /** @param {() => void} change Of the shelf. */
  #change(change) {
    const [shelf, player] = [this.#shelf, this.#player];
    shelf.shown = player.recording;
    change();
    shelf.trim(player.isFollowing);
    player.refresh(player.isFollowing ? this.current : shelf.shown);
    this.#afterAnswer();
  }

  #afterAnswer() {
    const { isLost, program } = this.#connection;
    const isComplete = !this.current.isPartial && !this.#isBehind;
    if (this.#wantsSave && (isComplete || isLost)) this.#save(this.current);
    if (program.end && isComplete && !isLost) this.#connection.leave();
    this.show();
  }

  #askToSave() {
    const { recording } = this.#player;
    const isToCome = this.isLoading(recording) || this.expects(recording.last + 1, recording);
    if (!isToCome || this.#wantsSave) return this.#save(recording);
    this.#wantsSave = true;
    find("save", HTMLElement).textContent = "Saving once all is loaded… Save what is here";
  }

  /** @param {Recording} recording */
  #save(recording) {
    this.#wantsSave = false;
    find("save", HTMLElement).textContent = "Save as a replay";
    save(this.#shelf.pieceOf(recording), this.#player);
  }
}

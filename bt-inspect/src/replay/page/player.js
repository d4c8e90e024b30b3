// Holds the chosen tick and node, and has every part of the page show them.

import { Address } from "./address.js";
import { Controls } from "./controls.js";
import { clamp, counted, find, formatNumber, formatTicks, setText } from "./dom.js";
import { Lists } from "./lists.js";
import { Feed } from "./live.js";
import { Recording } from "./recording.js";
import { adjacentStep, endOfTick } from "./runs.js";
import { Search } from "./search.js";
import { SelectionPanel } from "./selection.js";
import { isSetback, runsInTick } from "./setbacks.js";
import { formatDay } from "./time.js";
import { Timeline } from "./timeline.js";
import { TreeView } from "./tree.js";
import { NO_POSITION } from "./why.js";
/** @import { Link } from "./address.js" */
/** @import { Batch, Step, TreeNode } from "./recording.js" */

export class Player {
  /** @type {TreeNode | undefined} */
  chosen;
  /** @type {Step | undefined} One step of the chosen node, since it may take several in a tick. */
  chosenStep;
  /** Whether F chose the node while it looked through the whole tree, and so goes on doing that. */
  isTouring = false;
  /** Whether a live page keeps to the newest tick. */
  isFollowing = false;
  /** @type {number | undefined} The animation frame that playback waits for. */
  #playback;
  /** @type {{nodes?: TreeNode[], shape?: string, first?: number}} What the parts were made for. */
  #built = {};
  /** @type {(() => void) | undefined} What the reader has asked for, of ticks that are still to come. */
  #waiting;
  /** @type {Feed | undefined} */
  #feed;
  #address = new Address();
  #controls;
  #lists;
  #search;
  #selection;

  /** @param {Batch} batch */
  constructor(batch) {
    this.recording = new Recording(batch);
    this.tick = batch.program ? this.recording.last : this.recording.first;
    this.tree = new TreeView(this);
    this.timeline = new Timeline(this);
    this.#controls = new Controls(this);
    this.#lists = new Lists(this);
    this.#search = new Search(this);
    this.#selection = new SelectionPanel(this);
    if (batch.program) this.#feed = new Feed(this, batch.program);
    const link = this.#address.read();
    this.isFollowing = batch.program !== null && link.tick === undefined;
    this.refresh();

    addEventListener("hashchange", () => this.#open(this.#address.read()));
    this.#open(link);
    void this.#feed?.run();
  }

  /** Whether earlier ticks are on their way. */
  get isLoading() {
    return this.#feed?.isLoading(this.recording) ?? false;
  }

  /** The step that the chosen node is shown at: the chosen one, its first setback in this tick, or its last. */
  get shownStep() {
    const { recording, chosen, chosenStep, tick } = this;
    if (chosenStep && chosenStep.position !== NO_POSITION) return chosenStep;
    return chosen && (runsInTick(recording, chosen, tick).find(isSetback) ?? adjacentStep(recording, chosen, endOfTick(tick), -1));
  }

  /** Whether ticks pass by themselves. */
  get isMoving() {
    return this.isFollowing || this.#playback !== undefined;
  }

  /** @param {number} tick */
  seek(tick) {
    this.#stop();
    this.#moveTo(tick);
  }

  /**
   * Seeks a tick that the reader has named, and says so if the recording lacks it.
   * @param {number} tick
   * @param {() => void} tryAgain For when the tick is still to be loaded.
   */
  seekAsked(tick, tryAgain = () => this.seekAsked(tick)) {
    // The page may have kept an earlier part of the run, and be collecting a later one.
    const holder = this.#feed?.recordingFor(tick, this.recording) ?? this.recording;
    if (holder !== this.recording) this.view(holder);
    this.seek(tick);
    const [asked, shown] = [formatNumber(tick), formatNumber(this.tick)];
    const isNotLoaded = tick >= this.recording.oldest && tick < this.tick;
    if (isNotLoaded && this.isLoading) return this.whenMoreIsLoaded(`Loading tick ${asked}…`, tryAgain);
    if (tick > this.tick && this.#feed?.expects(tick, holder)) return this.whenMoreIsLoaded(`Loading tick ${asked}…`, tryAgain);
    if (tick > this.tick) this.notify(`There is no tick ${asked}. This is the last, ${shown}.`);
    else if (tick === 0 && this.tick > 0) this.notify(`Ticks are numbered from 1. This is tick ${shown}.`);
    else if (isNotLoaded) this.notify(`Tick ${asked} was not loaded. This is the oldest that was, ${shown}.`);
    else if (tick < this.tick) this.notify(`Tick ${asked} was dropped. This is the oldest that is kept, ${shown}.`);
  }

  pause() {
    if (this.isMoving) this.seek(this.tick);
  }

  /** Goes to the last tick, and on a live page keeps to it. */
  follow() {
    this.#stop();
    this.#waiting = undefined;
    this.isFollowing = this.#feed !== undefined;
    if (this.#feed) this.refresh(this.#feed.current);
    this.#moveTo(this.recording.last);
  }

  togglePlay() {
    if (this.isMoving) return this.pause();
    const isCurrent = () => this.recording === this.#feed?.current;
    if (this.tick === this.recording.last && !isCurrent()) this.#moveTo(this.recording.first);

    let [position, before] = [this.tick, performance.now()];
    const advance = () => {
      // A hidden tab gets no frames, and should not leap ahead when it is shown again.
      const now = performance.now();
      const seconds = Math.min((now - before) / 1000, 0.25);
      before = now;
      position += seconds * Number(find("speed", HTMLSelectElement).value);
      if (position >= this.recording.last) return isCurrent() ? this.follow() : this.seek(this.recording.last);
      this.#playback = requestAnimationFrame(advance);
      if (Math.floor(position) !== this.tick) this.#moveTo(Math.floor(position));
    };
    this.#playback = requestAnimationFrame(advance);
    this.#show(false);
  }

  /**
   * @param {TreeNode | undefined} node
   * @param {Step} [step]
   */
  choose(node, step) {
    [this.chosen, this.chosenStep, this.isTouring] = [node, step, false];
    for (const part of [this.tree, this.timeline, this.#search]) part.showChoice();
    this.#selection.show();
    this.#leaveLink();
  }

  /**
   * @param {Step} step
   * @param {boolean} isTouring
   */
  chooseStep(step, isTouring = false) {
    if (step.tick < this.recording.first) return this.notify(`That tick ${this.recording.isPartial ? "is not loaded" : "was dropped"}.`);
    this.#stop();
    this.tick = step.tick;
    this.choose(step.node, step);
    this.isTouring = isTouring;
    this.#show(false);
  }

  /** @param {TreeNode[]} nodes Those that no fold hides. */
  showLanes(nodes) {
    this.timeline.showLanes(nodes);
  }

  /** @param {string} text Stays until the reader moves on. */
  notify(text) {
    setText("notice", text);
  }

  /**
   * Shows a recording that has changed, or another in its place.
   * @param {Recording} recording
   */
  refresh(recording = this.recording) {
    const { nodes, byId, shape, first, last } = recording;
    const isAnother = recording !== this.recording;
    this.recording = recording;
    this.tick = this.isFollowing ? last : clamp(this.tick, first, last);

    const built = this.#built;
    this.#built = { nodes, shape, first };
    const isSameTree = shape === built.shape;
    this.chosen = this.chosen && (isSameTree || !isAnother) ? byId[this.chosen.id] : undefined;
    const step = this.chosenStep;
    if (this.isFollowing || step?.tick !== this.tick || step.node !== this.chosen) this.chosenStep = undefined;
    // Earlier ticks may hold the start of a run, or a reason.
    if (nodes !== built.nodes || first < (built.first ?? 0)) {
      this.#lists.forget();
      this.#selection.forget();
    }
    if (nodes !== built.nodes) {
      this.tree.build(isSameTree || (!isAnother && !this.isFollowing));
      this.tree.showChoice();
      this.#search.match();
    }
    this.#show(true);

    const waiting = this.#waiting;
    this.#waiting = undefined;
    waiting?.();
  }

  /**
   * Shows the end of a recording that the page has kept.
   * @param {Recording} recording
   */
  view(recording) {
    this.#stop();
    this.chosenStep = undefined;
    this.refresh(recording);
    this.#moveTo(recording.last);
  }

  /**
   * @param {string} notice
   * @param {() => void} tryAgain Not called if the reader moves on first.
   */
  whenMoreIsLoaded(notice, tryAgain) {
    this.notify(notice);
    this.#waiting = tryAgain;
  }

  /** @param {Link} link */
  #open(link) {
    const { tick, node, step } = link;
    if (tick === undefined && node === undefined) return;
    const linked = node === undefined ? undefined : this.recording.byId[node];
    if (node !== undefined) this.choose(linked);
    if (tick !== undefined) this.seekAsked(tick, () => this.#open(link));
    const found = step !== undefined && tick === this.tick ? this.recording.contents(tick).steps.at(step) : undefined;
    if (found && found.node === linked) this.chooseStep(found);
    const aboutTick = find("notice", HTMLElement).textContent;
    if (node !== undefined && !linked) this.notify(`${aboutTick} This tree has no node ${node}.`.trim());
    // The address stays as it was given, so that a reload says the same.
    this.#address.keep();
  }

  #stop() {
    if (this.#playback !== undefined) cancelAnimationFrame(this.#playback);
    this.#playback = undefined;
    this.isFollowing = false;
  }

  /** @param {number} tick */
  #moveTo(tick) {
    this.tick = clamp(tick, this.recording.first, this.recording.last);
    if (this.chosenStep?.tick !== this.tick) this.chosenStep = undefined;
    this.#show(false);
    this.#leaveLink();
  }

  /** The reader has moved, so the address and any notice are out of date. */
  #leaveLink() {
    this.notify("");
    this.#waiting = undefined;
    const step = this.chosenStep?.position === NO_POSITION ? undefined : this.chosenStep?.position;
    this.#address.write({ tick: this.isFollowing ? undefined : this.tick, node: this.chosen?.id, step });
  }

  /** @param {boolean} isRecordingNew */
  #show(isRecordingNew) {
    this.#describe();
    find("play", HTMLElement).ariaPressed = String(this.isMoving);
    this.#feed?.show();
    for (const part of [this.#controls, this.tree, this.#selection, this.#lists]) part.show();
    this.timeline.show(isRecordingNew);
  }

  #describe() {
    const { title, nodes, oldest, first, last, isWallTime, isPartial } = this.recording;
    const time = isWallTime && this.recording.timeOf(this.tick);
    const facts = [counted(nodes.length, "node"), counted(last === 0 ? 0 : last - first + 1, "tick")];
    setText("title", title);
    setText("heading", title);
    setText("summary", [...facts, ...(time ? [formatDay(time)] : [])].join(" · "));
    const [dropped, missing] = [Math.min(oldest, first) - 1, formatTicks(oldest, first - 1)];
    setText("dropped", dropped > 0 ? `The recorder dropped the oldest ${counted(dropped, "tick")}` : "");
    setText("loading", !isPartial ? "" : this.isLoading ? `Loading ${missing}…` : `Not loaded from the program: ${missing}`);
  }
}

new Player(JSON.parse(find("batch", HTMLElement).textContent ?? ""));

// Times as people read them: the time of day in the browser's zone, or a clock's seconds.

import { counted } from "./dom.js";
import { timeOfMoment } from "./runs.js";
/** @import { Moment, Recording, Time } from "./recording.js" */

export const MILLISECOND = 1000;
export const SECOND = 1000 * MILLISECOND;
export const MINUTE = 60 * SECOND;

const timeOfDay = new Intl.DateTimeFormat("en-GB", {
  hour: "2-digit", minute: "2-digit", second: "2-digit", fractionalSecondDigits: 3,
});
const dayAndZone = new Intl.DateTimeFormat("en-GB", {
  day: "numeric", month: "short", year: "numeric", timeZoneName: "short",
});

/** @param {boolean} isExact */
const about = (isExact) => (isExact ? "" : "≈ ");

/**
 * @param {Recording} recording
 * @param {Time | undefined} time
 */
export function formatTime({ isWallTime }, time) {
  if (!time) return "";
  const millis = Math.floor(time.micros / MILLISECOND);
  return about(time.isExact) + (isWallTime ? timeOfDay.format(millis) : `${(millis / 1000).toFixed(3)} s`);
}

/** @param {Time} time */
export const formatDay = ({ micros }) => dayAndZone.format(micros / MILLISECOND);

/** @param {number} micros */
export function formatLength(micros) {
  if (micros < MILLISECOND) return `${micros} µs`;
  if (micros < 999.5 * MILLISECOND) return `${Number((micros / MILLISECOND).toPrecision(3))} ms`;
  if (micros < MINUTE) return `${Number((micros / SECOND).toFixed(2))} s`;
  const [minutes, seconds] = [Math.floor(micros / MINUTE), Math.floor((micros % MINUTE) / SECOND)];
  return minutes < 60 ? `${minutes} min ${seconds} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/**
 * The time between two moments. It is empty if there was none, or none is known.
 * @param {Recording} recording
 * @param {Moment | undefined} start
 * @param {Moment} end
 */
export function timeBetween(recording, start, end) {
  const [from, to] = [start && timeOfMoment(recording, start), timeOfMoment(recording, end)];
  if (!from || !to || to.micros <= from.micros) return "";
  return about(from.isExact && to.isExact) + formatLength(to.micros - from.micros);
}

/**
 * The length of a run in ticks, with its first and its last, and in time.
 * @param {Recording} recording
 * @param {Moment} start
 * @param {Moment} end
 */
export function lengthOfRun(recording, start, end) {
  const [time, ticks] = [timeBetween(recording, start, end), counted(end.tick - start.tick + 1, "tick")];
  return time ? `${time} (${ticks})` : ticks;
}

/**
 * @param {Recording} recording
 * @param {{from: number, to: number}} range
 */
export const isRecorded = (recording, { from, to }) =>
  recording.tickAt(from) !== undefined && to > (recording.timeOf(recording.first)?.micros ?? 0);

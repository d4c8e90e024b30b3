// Reads the times and dates that people type.

import { MILLISECOND, MINUTE, SECOND, isRecorded } from "./time.js";
/** @import { Recording } from "./recording.js" */

/** @typedef {{from: number, to: number}} Period In microseconds. */
/** @typedef {[year: number, month: number, day: number]} Day January is 0. */

const MONTHS = "january february march april may june july august september october november december".split(" ");
const TIME_OF_DAY = /(?:^|[\s,]+|(?<=\d)t)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?\s*(z|utc|[+-]\d\d:?\d\d)?$/;

/**
 * Reads `14:02`, `2025-03-31 14:02:03.5`, `31 Mar 14:02`, a date alone or, for a clock, `12.5`.
 * @param {Recording} recording
 * @param {string} text
 * @param {number} tick A day or a year that is left out is the one nearest to this tick.
 * @returns {Period | undefined}
 */
export function parseTime(recording, text, tick) {
  const typed = text.replace("≈", "").trim().toLowerCase();
  if (!recording.isWallTime) {
    const from = Math.round(Number(/^(\d+\.?\d*|\.\d+)\s*s?$/.exec(typed)?.[1]) * SECOND);
    return Number.isNaN(from) ? undefined : { from, to: from + SECOND };
  }

  const near = (recording.timeOf(tick) ?? recording.timeOf(recording.last))?.micros ?? 0;
  const time = TIME_OF_DAY.exec(typed);
  const periods = daysNamed(typed.slice(0, time?.index), new Date(near / MILLISECOND)).map((day) => periodOn(day, time));
  periods.sort((a, b) => Math.abs(a.from - near) - Math.abs(b.from - near));
  return periods.find((period) => isRecorded(recording, period)) ?? periods.at(0);
}

/**
 * @param {string} text
 * @param {Date} near
 * @returns {Day[]} Those that it may mean.
 */
function daysNamed(text, near) {
  const around = [-1, 0, 1];
  if (!text) return around.map((days) => [near.getFullYear(), near.getMonth(), near.getDate() + days]);
  const { year, month = "", day } = (/^(?<year>\d{4})[-/](?<month>\d\d?)[-/](?<day>\d\d?)$/.exec(text)
    ?? /^(?<day>\d\d?) +(?<month>[a-z]{3,})(?:,? +(?<year>\d{4}))?$/.exec(text)
    ?? /^(?<month>[a-z]{3,}) +(?<day>\d\d?)(?:,? +(?<year>\d{4}))?$/.exec(text))?.groups ?? {};
  const index = /^\d/.test(month) ? Number(month) - 1 : MONTHS.findIndex((name) => name.startsWith(month));
  const years = year ? [Number(year)] : around.map((offset) => near.getFullYear() + offset);
  // `Date` would take 31 April for 1 May.
  return years.filter((each) => new Date(each, index, Number(day)).getMonth() === index).map((each) => [each, index, Number(day)]);
}

/**
 * @param {Day} day
 * @param {RegExpExecArray | null} time A match of `TIME_OF_DAY`.
 * @returns {Period}
 */
function periodOn([year, month, day], time) {
  /** @param {number} date */
  const midnight = (date) => new Date(year, month, date).getTime() * MILLISECOND;
  if (!time) return { from: midnight(day), to: midnight(day + 1) };
  const [, hours, minutes, seconds, zone] = time;
  const offset = Number(zone?.replace(/[^-\d]/g, ""));
  const minute = zone
    ? Date.UTC(year, month, day, Number(hours) - Math.trunc(offset / 100), Number(minutes) - (offset % 100))
    : new Date(year, month, day, Number(hours), Number(minutes)).getTime();
  const from = minute * MILLISECOND + Math.round(Number(seconds ?? 0) * SECOND);
  return { from, to: from + (seconds ? SECOND : MINUTE) };
}

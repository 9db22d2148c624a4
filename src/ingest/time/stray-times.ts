import { extentOf } from "../../core/arrays.ts";
import { type Message, message } from "../../core/messages.ts";
import { counted } from "../../core/words.ts";
import { DAY } from "../../log/time-units.ts";
import type { TimeCell } from "../table/cells.ts";
import type { TimeUnit } from "./counted-times.ts";
import { midnight, Stamp, wallTime } from "./stamp.ts";
import { parseStamp } from "./timestamps.ts";

/** The times of a log's events. */
export interface EventTimes {
  readonly time?: Float64Array;
  readonly offsets?: Int32Array;
  readonly began?: Float64Array;
  /** The offsets that the starts were written with. */
  readonly beganOffsets?: Int32Array;
}

/** Systems write "no date" or "for ever" as an end of their calendar: 0001, 1900, 1970, 1980, 2038, 2079, 2099 or 9999. */
const LATE = [9999, 2900, 2099, 2038].map((year) => midnight(year, 1, 1) - DAY);
const EARLY = [2, 1905, 1971].map((year) => midnight(year, 1, 1)).concat(midnight(1980, 1, 2));
/** How far such times must lie from all others. A log may well begin in 1970, or be shifted by centuries. */
const GAP = 10 * 365 * DAY;
const FIRST_OR_LAST_DAY =
  /^((0001|1601|1753|190[14]|19[78]0|\d\d00|\d999)-01-01|(0000|1969|2049|2050|4712|\d\d99)-12-3[01]|9999|2038-01-19|2079-06-06|2262-04-11)/;
const stamp = new Stamp();

/** Whether a time on the clock is on such a first or last day, and so stands for no date. */
export function isCalendarEnd(wall: number): boolean {
  return !(wall >= EARLY[3] && wall < LATE[3]) && FIRST_OR_LAST_DAY.test(new Date(wall).toJSON() ?? "");
}

/** The same for a cell, whichever of day and month comes first in it. */
export function holdsCalendarEnd(time: string | TimeCell): boolean {
  if (typeof time !== "string") return isCalendarEnd(time.wall);
  return (
    parseStamp(time, stamp) &&
    (isCalendarEnd(wallTime(stamp, "day-first")) || isCalendarEnd(wallTime(stamp, "month-first")))
  );
}

/**
 * Takes out, in place, the times that only stand for "no date". Work without an end is then placed at its start.
 * If no time is left, the result has none.
 */
export function withoutStrayTimes(
  given: EventTimes,
  { unit, notices }: { unit?: TimeUnit; notices: Message[] },
): EventTimes {
  const { time, offsets, began, beganOffsets } = given;
  if (!time?.length) return given;
  const columns = began ? [time, began] : [time];
  const [first, last] = extentOf(...columns);
  // Elapsed time begins on such a day too, and a lone event shows nothing.
  const isOneMark = first === last && time.length > 1 && !unit && isCalendarEnd(first);
  if (first > last || isOneMark) return {};
  const tests = [
    ...LATE.filter((bound) => last >= bound).map((bound) => (instant: number) => instant >= bound),
    ...EARLY.filter((bound) => first < bound).map((bound) => (instant: number) => instant < bound),
  ];
  const removed = tests.map((isFar) => removeIfStray(columns, isFar)).filter(({ count }) => count);
  if (!removed.length) return given;
  for (let event = 0; began && event < time.length; event++) {
    if (!Number.isNaN(time[event])) continue;
    time[event] = began[event];
    if (offsets) offsets[event] = beganOffsets?.[event] ?? 0;
  }
  const count = removed.reduce((sum, strays) => sum + strays.count, 0);
  const days = removed.map(({ example }) => new Date(example).toJSON().slice(0, 10));
  const seen = `${counted(count, "time lies", "times lie")} far from all others, as on ${days.join(" and ")}`;
  const effect = began ? "Work without an end is placed at its start." : "Their events are kept, without a time.";
  notices.push(message("stray-times", `${seen}. Such times count as unknown. ${effect}`, { count, days }));
  return given;
}

/** The far times are strays if a wide gap parts them from the rest, and they are the fewer or are all of one date. */
function removeIfStray(columns: Float64Array[], isFar: (time: number) => boolean): { count: number; example: number } {
  const far = columns.map((times) => times.filter(isFar));
  const near = columns.map((times) => times.filter((time) => !isFar(time) && !Number.isNaN(time)));
  const [[farFirst, farLast], [nearFirst, nearLast]] = [extentOf(...far), extentOf(...near)];
  const [count, others] = [far, near].map((parts) => parts.reduce((sum, { length }) => sum + length, 0));
  const isApart = others > 0 && Math.max(farFirst - nearLast, nearFirst - farLast) > GAP;
  if (!isApart || (count > others && farLast - farFirst > 2 * DAY)) return { count: 0, example: Number.NaN };
  for (const times of columns) for (let at = 0; at < times.length; at++) if (isFar(times[at])) times[at] = Number.NaN;
  return { count, example: farFirst };
}

import { extentOf, sum } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import { type EventLog, wallTimeOf } from "../../log/log.ts";
import { DAY, weekdayOf } from "../../log/time-units.ts";
import type { Trend } from "../finding.ts";
import type { Reach } from "./reach.ts";

/** Each unit, with its length in days, and in months where it follows the calendar. */
const UNITS = [
  ["day", 1, 0],
  ["week", 7, 0],
  ["month", 30, 1],
  ["quarter", 91, 3],
  ["year", 365, 12],
] as const;
const MOST_PERIODS = 36;
/** A few stray times must not stretch the periods of all others. */
const STRAY_SHARE = 0.001;
const CLEAR_ERRORS = 3;

/** Cuts the time of a log into periods of one unit. Times outside them count to the first or the last. */
export class Periods {
  readonly unit: Trend["unit"];
  readonly starts: number[] = [];
  readonly #log: EventLog;
  readonly #counts = new WeakMap<Reach, Int32Array>();
  /** Where the next search starts, since most logs are roughly in time order. */
  #latest = 0;

  constructor(log: EventLog) {
    this.#log = log;
    const step = Math.ceil(log.time.length / 20_000);
    const sample = Float64Array.from({ length: log.time.length / step }, (_, at) => wallTimeOf(log, at * step));
    const sorted = sample.filter(Number.isFinite).sort();
    const strays = Math.floor(STRAY_SHARE * sorted.length);
    const [first, last] = extentOf(sorted.subarray(strays, sorted.length - strays));
    const [unit, days, months] = UNITS.find(([, length]) => last - first <= MOST_PERIODS * length * DAY) ?? UNITS[4];
    this.unit = unit;
    const [day, date] = [Math.floor(first / DAY), new Date(first)];
    const startOf = (at: number): number =>
      months
        ? Date.UTC(date.getUTCFullYear(), months * (Math.floor(date.getUTCMonth() / months) + at))
        : (day - (days > 1 ? weekdayOf(day) : 0) + days * at) * DAY;
    while (startOf(this.starts.length) <= last && this.starts.length < 10 * MOST_PERIODS)
      this.starts.push(startOf(this.starts.length));
  }

  /** The period of an event, or -1 if it has no time. */
  of(event: number): number {
    const time = wallTimeOf(this.#log, event);
    const { starts } = this;
    if (Number.isNaN(time) || !starts.length) return -1;
    let period = this.#latest;
    while (period + 1 < starts.length && starts[period + 1] <= time) period++;
    while (period > 0 && starts[period] > time) period--;
    this.#latest = period;
    return period;
  }

  firstDay(period: number): string {
    return new Date(this.starts[period]).toISOString().slice(0, 10);
  }

  name(period: number): string {
    const day = this.firstDay(period);
    const quarter = `${day.slice(0, 4)} Q${(Number(day.slice(5, 7)) + 2) / 3}`;
    return { day, week: `the week of ${day}`, month: day.slice(0, 7), quarter, year: day.slice(0, 4) }[this.unit];
  }

  count(events: Int32Array): Int32Array {
    const counts = new Int32Array(this.starts.length);
    for (let at = 0; at < events.length; at++) counts[this.of(events[at])]++;
    return counts;
  }

  countReach(reach: Reach): Int32Array {
    return once(this.#counts, reach, () => this.count(reach.events));
  }
}

/** It rises or falls if the later half of the work has clearly more or less than its share of the breaches. */
export function trendOf(periods: Periods, events: readonly number[], reach: Reach): Trend | undefined {
  if (periods.starts.length < 2) return undefined;
  const [cases, reached] = [periods.count(Int32Array.from(events)), periods.countReach(reach)];
  let middle = 1;
  while (middle + 1 < reached.length && 2 * sum(reached.subarray(0, middle)) < sum(reached)) middle++;
  const [breaches, share] = [sum(cases), sum(reached.subarray(middle)) / sum(reached)];
  const errors = (sum(cases.subarray(middle)) - share * breaches) / Math.sqrt(breaches * share * (1 - share));
  return {
    unit: periods.unit,
    periods: Array.from(cases, (count, at) => ({
      start: periods.firstDay(at),
      cases: count,
      of: Math.max(count, reached[at]),
    })),
    direction: errors >= CLEAR_ERRORS ? "rising" : errors <= -CLEAR_ERRORS ? "falling" : "steady",
  };
}

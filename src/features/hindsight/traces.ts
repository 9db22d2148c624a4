import { gathered, range, spread } from "../../core/arrays.ts";
import { type EventLog, eachCase } from "../../log/log.ts";

/** Whole traces of some cases, laid out for asking which activity goes with what. */
export interface Traces {
  readonly log: EventLog;
  readonly cases: Int32Array;
  /** The commonest first. */
  readonly activities: readonly Occurrences[];
}

/** One activity in each of the cases. */
export interface Occurrences {
  readonly name: string;
  readonly code: number;
  /** The position, from 1, of its first event; 0 in a case without one. */
  readonly first: Int32Array;
  readonly count: Int32Array;
  /** The places of the cases that have it. */
  readonly holders: readonly number[];
}

const MOST_CASES = 3000;
const MOST_EVENTS = 200_000;
const MOST_ACTIVITIES = 500;

/** An even sample of `cases`, small enough for all columns to be held against all activities. */
export function sampleOf(log: EventLog, cases: Int32Array): Int32Array {
  const affordable = Math.ceil((MOST_EVENTS * log.caseIds.length) / (log.time.length || 1));
  return gathered(cases, spread(cases.length, Math.min(MOST_CASES, Math.max(200, affordable))));
}

/** The activities are those that are commonest in the first `leading` cases. */
export function tracesOf(log: EventLog, cases: Int32Array, leading = cases.length): Traces {
  const { codes, texts } = log.activity;
  const [support, latestCase] = [0, -1].map((start) => new Int32Array(texts.length).fill(start));
  eachCase(log, cases.subarray(0, leading), (from, to, at) => {
    for (let event = from; event < to; event++) {
      if (latestCase[codes[event]] !== at) support[codes[event]]++;
      latestCase[codes[event]] = at;
    }
  });
  const common = range(texts.length)
    .filter((code) => code && support[code])
    .sort((a, b) => support[b] - support[a] || a - b)
    .subarray(0, MOST_ACTIVITIES);
  const activities = Array.from(common, (code) => {
    const [first, count] = [new Int32Array(cases.length), new Int32Array(cases.length)];
    return { name: texts[code], code, first, count, holders: [] as number[] };
  });
  const placeOf = new Int32Array(texts.length).fill(-1);
  for (const [place, code] of common.entries()) placeOf[code] = place;
  eachCase(log, cases, (from, to, at) => {
    for (let event = from; event < to; event++) {
      if (placeOf[codes[event]] < 0) continue;
      const { first, count, holders } = activities[placeOf[codes[event]]];
      if (count[at]++) continue;
      first[at] = event - from + 1;
      holders.push(at);
    }
  });
  return { log, cases, activities };
}

/** The position of the first event of any of `activities` in the case at a place, or 0. */
export function firstOfAny(activities: readonly Occurrences[], at: number): number {
  const first = activities.reduce((earliest, { first }) => Math.min(earliest, first[at] || Infinity), Infinity);
  return first === Infinity ? 0 : first;
}

import { once } from "../../core/once.ts";
import { type EventLog, eachCase } from "../log.ts";

export interface Gap {
  readonly before: number;
  readonly after: number;
  /** The cases that begin with `after`, for each that ends with `before`. */
  readonly ratio: number;
}

interface PairCounts {
  seen: number;
  waited: number;
  /** The cases that begin with the second activity and end with the first. */
  reversed: number;
}

const FEWEST_SEEN = 3;
/** A wait is long from this share of the window. */
const LONG = 0.1;

/**
 * The pairs of activities between which cases wait longer than the window lasts. Such a wait splits cases in two kinds:
 * those that seem to end with the first activity, and those that seem to begin with the second. It shows only
 * in the few cases that were quick enough to have both.
 */
export function longGaps(log: EventLog, sample: Int32Array, window: number): Gap[] {
  const {
    activity: { codes, texts },
    time,
  } = log;
  const [events, firsts, lasts] = [0, 1, 2].map(() => new Int32Array(texts.length));
  const pairs = new Map<number, PairCounts>();
  const pairOf = (before: number, after: number): PairCounts =>
    once(pairs, before * texts.length + after, () => ({ seen: 0, waited: 0, reversed: 0 }));
  eachCase(log, sample, (first, end) => {
    const last = end - 1;
    if (last < first) return;
    for (let event = first; event <= last; event++) events[codes[event]]++;
    firsts[codes[first]]++;
    lasts[codes[last]]++;
  });
  eachCase(log, sample, (first, end) => {
    const last = end - 1;
    if (last <= first) return;
    pairOf(codes[last], codes[first]).reversed++;
    for (let event = first; event < last; event++) {
      const before = codes[event];
      const after = codes[event + 1];
      if (before === after || 2 * lasts[before] < events[before] || 2 * firsts[after] < events[after]) continue;
      const pair = pairOf(before, after);
      pair.seen++;
      pair.waited += time[event + 1] - time[event] || 0;
    }
  });
  return [...pairs].flatMap(([key, { seen, waited, reversed }]) => {
    const [before, after] = [Math.floor(key / texts.length), key % texts.length];
    // A rejection that is followed by a new request is rework: more cases run from the request to the rejection.
    const isGap = seen >= FEWEST_SEEN && seen > reversed && waited > LONG * window * seen;
    return isGap ? { before, after, ratio: firsts[after] / lasts[before] } : [];
  });
}

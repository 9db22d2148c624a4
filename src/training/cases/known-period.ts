import { ranked } from "../../core/arrays.ts";
import { type LogLabels, Status } from "../../labels/labels.ts";
import { caseTimes, type EventLog } from "../../log/log.ts";

/** Kuiper's statistic, which deviants drawn evenly from the whole log pass about once in 1,000 times. */
const CONCENTRATED = 2.3;
/** A stretch without known deviants lies between periods when it is this many times their median distance. */
const LONGEST_GAP = 12;
/** Periods that hold more of the unlabelled cases than this leave little to be mistaken for. */
const MOST_KEPT = 0.7;
const LEAST_KEPT = 200;

/**
 * Known deviants often come from one audit of one period. Beside the whole log, whatever marks that period would pass
 * for a sign of deviance. This returns those of `cases` that are unlabelled and began at other times, if there are any.
 */
export function outsideKnownPeriod(
  log: EventLog,
  { status, picked }: Pick<LogLabels, "status" | "picked">,
  cases: Int32Array,
): Int32Array {
  const none = new Int32Array(0);
  const timed = cases.filter((caseIndex) => !Number.isNaN(caseTimes(log, caseIndex).start));
  const starts = Float64Array.from(timed, (caseIndex) => caseTimes(log, caseIndex).start);
  const order = ranked(starts);
  // Time is counted in cases, so that busy and quiet months compare. Cases that began together share a place.
  const place = new Float64Array(timed.length);
  for (let from = 0, to = 0; from < order.length; from = to) {
    while (to < order.length && starts[order[to]] === starts[order[from]]) to++;
    for (let at = from; at < to; at++) place[order[at]] = (from + to) / 2;
  }
  // Deviants that a model picked follow the model, and say nothing of where the user looked.
  const deviants = place.filter((_, at) => status[timed[at]] === Status.deviant && !picked[timed[at]]).sort();
  if (!(concentration(deviants, timed.length) > CONCENTRATED)) return none;

  const gaps = deviants.subarray(1).map((next, at) => next - deviants[at]);
  const usualGap = Math.max(1, gaps.sort()[gaps.length >> 1]);
  const pool = order.filter((at) => status[timed[at]] === Status.unlabelled);
  let next = 0;
  const distances = Float64Array.from(pool, (at) => {
    while (deviants[next] < place[at]) next++;
    const [before, after] = [place[at] - (deviants[next - 1] ?? -Infinity), (deviants[next] ?? Infinity) - place[at]];
    return before + after <= LONGEST_GAP * usualGap ? 0 : Math.min(before, after);
  });
  const reach = Math.max(usualGap, distances.toSorted()[LEAST_KEPT] ?? Infinity);
  const outside = pool.filter((_, at) => distances[at] > reach);
  return outside.length < (1 - MOST_KEPT) * pool.length ? none : outside.map((at) => timed[at]);
}

/** How unevenly sorted places lie between 0 and `count`. */
function concentration(places: Float64Array, count: number): number {
  let [ahead, behind] = [0, 0];
  for (const [at, place] of places.entries()) {
    ahead = Math.max(ahead, (at + 1) / places.length - place / count);
    behind = Math.max(behind, place / count - at / places.length);
  }
  const root = Math.sqrt(places.length);
  return (ahead + behind) * (root + 0.155 + 0.24 / root);
}

import { accumulate } from "../../core/arrays.ts";
import { type Message, message } from "../../core/messages.ts";

/** The events of a log in the order of its file. */
export interface FiledEvents {
  readonly caseOfEvent: Int32Array;
  readonly cases: number;
  readonly activities: Int32Array;
  readonly time: Float64Array;
  /** A tool's own order for the events of one moment. */
  readonly sorting?: Float64Array;
  /** Whether they are the rows of a table, whose order, unlike that of a trace, need not be the order of events. */
  readonly areRows: boolean;
  readonly notices: Message[];
}

/** Groups events by case and sorts each case by time. `order` is left out when the file has that order already. */
export function orderEvents(filed: FiledEvents): { caseStart: Int32Array; order?: Int32Array } {
  const { caseStart, order } = groupedByCase(filed);
  const direction = filed.areRows && runsBackwards(filed, order) ? -1 : 1;
  for (let caseIndex = 0; caseIndex < filed.cases; caseIndex++) {
    const from = caseStart[caseIndex];
    const to = caseStart[caseIndex + 1];
    if (direction < 0) order.subarray(from, to).reverse();
    if (filed.sorting || !isRising(filed.time, order, from, to)) sortCase(filed, order.subarray(from, to), direction);
  }
  return { caseStart, order: movesAny(order) ? order : undefined };
}

function groupedByCase({ caseOfEvent, cases }: FiledEvents): { caseStart: Int32Array; order: Int32Array } {
  const caseStart = new Int32Array(cases + 1);
  for (let event = 0; event < caseOfEvent.length; event++) caseStart[caseOfEvent[event] + 1]++;
  const next = accumulate(caseStart).slice();
  const order = new Int32Array(caseOfEvent.length);
  for (let event = 0; event < order.length; event++) order[next[caseOfEvent[event]]++] = event;
  return { caseStart, order };
}

/** Whether no time of `order`, from `from` up to `to`, is earlier than one before it. */
function isRising(time: Float64Array, order: Int32Array, from: number, to: number): boolean {
  let latest = -Infinity;
  for (let at = from; at < to; at++) {
    if (time[order[at]] < latest) return false;
    if (time[order[at]] > latest) latest = time[order[at]];
  }
  return true;
}

/** Equal times follow the file in its `direction`. A trace with a gap in its times keeps its order. */
function sortCase({ time, sorting, areRows }: FiledEvents, events: Int32Array, direction: number): void {
  const isTimed = (event: number): boolean => !Number.isNaN(time[event]);
  const byTime = (a: number, b: number): number =>
    time[a] - time[b] || (sorting && sorting[a] - sorting[b]) || direction * (a - b);
  if (events.every(isTimed)) events.sort(byTime);
  else if (areRows) {
    // A row without a time keeps its place among the others.
    const timed = events.filter(isTimed).sort(byTime);
    for (let at = 0, taken = 0; at < events.length; at++) if (isTimed(events[at])) events[at] = timed[taken++];
  }
}

/** Of the steps between two times of a case, at most this share go forward in a file with the newest first. */
const MOST_FORWARD = 0.1;

const ORDER_GUESSED =
  'The file has the newest case first, and no case has two times, so each is read from the bottom up. If that is wrong, sort the file oldest first, or number the events in a column "_sorting".';

/** Whether the file has the newest first, also among events with equal times. `order` groups the events by case. */
function runsBackwards(filed: FiledEvents, order: Int32Array): boolean {
  const { caseOfEvent, time } = filed;
  let [forward, backward] = [0, 0];
  for (let at = 1; at < order.length && forward <= MOST_FORWARD * order.length; at++) {
    const step = caseOfEvent[order[at - 1]] === caseOfEvent[order[at]] ? time[order[at]] - time[order[at - 1]] : 0;
    if (step > 0) forward++;
    else if (step < 0) backward++;
  }
  // One step back may be a slip, and cases with one time each have none. The whole file must then go that way.
  const isEnough = backward >= 2 || keepsFalling(time);
  if (!isEnough || forward > MOST_FORWARD * (forward + backward) || !tiesRunBackwards(filed, order)) return false;
  if (!backward && !filed.sorting && order.length > filed.cases)
    filed.notices.push(message("order-guessed", ORDER_GUESSED));
  return true;
}

/** Whether the times never rise, and are at least three. Rows without a time are passed over. */
function keepsFalling(time: Float64Array): boolean {
  let [earliest, falls] = [Number.NaN, 0];
  for (const instant of time) {
    if (instant > earliest) return false;
    if (instant < earliest) falls++;
    if (!Number.isNaN(instant)) earliest = instant;
  }
  return falls >= 2;
}

/** A spreadsheet that sorts downwards leaves equal times as they were. The same steps in other cases show if it did. */
function tiesRunBackwards({ caseOfEvent, activities, time }: FiledEvents, order: Int32Array): boolean {
  const eachStep = (visit: (above: number, below: number) => void): void => {
    for (let at = 1; at < order.length; at++)
      if (caseOfEvent[order[at - 1]] === caseOfEvent[order[at]]) visit(order[at - 1], order[at]);
  };
  const keyOf = (earlier: number, later: number): number => activities[earlier] * 2 ** 24 + activities[later];
  const seen = new Map<number, number>();
  eachStep((above, below) => {
    if (time[below] < time[above]) seen.set(keyOf(below, above), (seen.get(keyOf(below, above)) ?? 0) + 1);
  });
  let lead = 0;
  eachStep((above, below) => {
    if (time[below] === time[above])
      lead += Math.sign((seen.get(keyOf(below, above)) ?? 0) - (seen.get(keyOf(above, below)) ?? 0));
  });
  return lead >= 0;
}

function movesAny(order: Int32Array): boolean {
  for (let at = 0; at < order.length; at++) if (order[at] !== at) return true;
  return false;
}

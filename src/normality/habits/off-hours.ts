import { accumulate, sum } from "../../core/arrays.ts";

/** From the first hour, up to but without the second. */
type Hours = readonly [from: number, to: number];

/** An hour is off when it has under this share of an activity's steps. */
const OFF_HOUR = 0.01;
/** A burst lasts up to so many hours, has up to this share of the steps, and stands so many nats above the hours around it. */
const BURST = { hours: 4, share: 0.05, evidence: 4 };
/** The hours on each side. */
const AROUND = 2;

/** The times of day at which an activity is hardly ever done, given its steps in each hour. A burst stands `apart`. */
export function offHours(byHour: Int32Array): { hours: Hours; apart?: true }[] {
  const burst = burstIn(byHour);
  const [burstFrom, burstTo] = burst ?? [0, 0];
  const steps = sum(byHour);
  const isOff = (hour: number): boolean => byHour[hour] < OFF_HOUR * steps + 1 && (hour < burstFrom || hour >= burstTo);
  const found: { hours: Hours; apart?: true }[] = burst ? [{ hours: burst, apart: true }] : [];
  for (let [from, end] = [0, 0]; from < 24; from = end + 1) {
    for (end = from; end < 24 && isOff(end); ) end++;
    // Work tails off in the evening and picks up at dawn. Those hours are not off yet.
    let to = end;
    const isTail = (hour: number): boolean => byHour[hour] > 1 + (1.5 * sum(byHour.subarray(from, to))) / (to - from);
    while (to - from > 3 && to < 24 && isTail(to - 1)) to--;
    while (to - from > 3 && from > 0 && isTail(from)) from++;
    if (to - from >= (burst && (to === burstFrom || from === burstTo) ? 1 : 3)) found.push({ hours: [from, to] });
  }
  return found;
}

/** A few hours with some work, in the middle of hours with next to none. Late and early workers do not explain that. */
function burstIn(byHour: Int32Array): Hours | undefined {
  const steps = sum(byHour);
  // The day is laid out three times, so that a stretch may begin before its midnight or end after it.
  const upTo = accumulate(Int32Array.of(0, ...byHour, ...byHour, ...byHour));
  const stepsIn = (from: number, hours: number): number => upTo[24 + from + hours] - upTo[24 + from];
  const quietest = (first: number): number => Math.min(stepsIn(first, 1), stepsIn(first + 1, 1));
  let [best, toBeat]: [Hours | undefined, number] = [undefined, BURST.evidence];
  for (let from = 0; from < 24; from++) {
    for (let hours = 1; hours <= BURST.hours && from + hours <= 24; hours++) {
      const inside = stepsIn(from, hours);
      // The rate to beat is that of the quieter hour on the busier side, unless that hour is quiet by luck.
      const mean = (stepsIn(from - AROUND, hours + 2 * AROUND) - inside) / (2 * AROUND);
      const around = Math.max(quietest(from - AROUND), quietest(from + hours), 0.75 * mean);
      const expected = hours * (around + 1);
      const evidence = inside * Math.log(inside / expected) - inside + expected;
      if (inside > expected && inside <= BURST.share * steps && around <= OFF_HOUR * steps && evidence > toBeat)
        [best, toBeat] = [[from, from + hours], evidence];
    }
  }
  return best;
}

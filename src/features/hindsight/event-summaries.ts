import { type Attribute, codesInCase, lastCode } from "../../log/log.ts";
import { categoryOf, numbersOf } from "../../log/values.ts";
import type { Traces } from "./traces.ts";

/** A value of each case as it stands in the end, and as it stood when there first was one. */
export interface Summary<Value> {
  readonly final: ArrayLike<Value>;
  readonly initial: ArrayLike<Value>;
  /** The position of the last event that went into it. */
  readonly settled: Int32Array;
}

/** Of the cases in which a summary moved on from its first value. Only these tell it from an honest copy. */
const LEAST_MOVED = 8;
export const MOST_MISSES = 0.01;
const MOST_SUMMED = 8;

/** Whether the values are those of a summary, also where that changed after they showed. */
export function repeats<Value>(
  values: ArrayLike<Value>,
  { final, initial, settled }: Summary<Value>,
  positions: Int32Array,
  isSame: (a: Value, b: Value) => boolean,
): boolean {
  let [misses, moved] = [0, 0];
  for (let at = 0; at < values.length; at++) {
    if (!positions[at]) continue;
    if (!isSame(values[at], final[at])) {
      if (++misses > MOST_MISSES * values.length) return false;
    } else if (settled[at] > positions[at] && !isSame(initial[at], final[at])) moved++;
  }
  return moved >= Math.max(LEAST_MOVED, 4 * misses);
}

/** The sum, the mean, the extremes and the last of a column's numbers, and their sum for each common activity. */
export function totalsOf({ log, cases }: Traces, source: Attribute): Summary<number>[] {
  const numbers = numbersOf(source);
  const summary = () => ({
    final: new Float64Array(cases.length),
    initial: new Float64Array(cases.length),
    settled: new Int32Array(cases.length),
  });
  const [total, mean, lowest, highest, last] = Array.from({ length: 5 }, summary);
  const byActivity = new Map<number, ReturnType<typeof summary>>();
  for (const [at, caseIndex] of cases.entries()) {
    const update = (running: typeof total, value: number, next: number, position: number): void => {
      if (!running.settled[at]) running.initial[at] = value;
      running.final[at] = running.settled[at] ? next : value;
      running.settled[at] = position;
    };
    let seen = 0;
    for (
      let event = log.caseStart[caseIndex], position = 1;
      event < log.caseStart[caseIndex + 1];
      event++, position++
    ) {
      const value = numbers[source.codes[event]];
      if (Number.isNaN(value)) continue;
      update(total, value, total.final[at] + value, position);
      update(mean, value, total.final[at] / ++seen, position);
      update(lowest, value, Math.min(lowest.final[at], value), position);
      update(highest, value, Math.max(highest.final[at], value), position);
      update(last, value, value, position);
      const activity = log.activity.codes[event];
      if (!byActivity.has(activity) && byActivity.size < MOST_SUMMED) byActivity.set(activity, summary());
      const part = byActivity.get(activity);
      if (part) update(part, value, part.final[at] + value, position);
    }
  }
  return [total, mean, lowest, highest, last, ...byActivity.values()];
}

export function lastTextsOf({ log, cases }: Traces, source: Attribute): Summary<string> {
  const textOf = (code = 0): string => categoryOf(source.texts[code]);
  return {
    final: Array.from(cases, (caseIndex) => textOf(lastCode(log, source, caseIndex))),
    initial: Array.from(cases, (caseIndex) => textOf(codesInCase(log, source, caseIndex).find(Boolean))),
    settled: cases.map((caseIndex) => codesInCase(log, source, caseIndex).findLastIndex(Boolean) + 1),
  };
}

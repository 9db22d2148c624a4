import type { Attribute, EventLog } from "../log/log.ts";
import { and, foundAt, not, type Rule, type Trace } from "./rule.ts";
import { resumable, searchIn } from "./scans.ts";

export type Operator = "=" | "!=" | "<" | "<=" | ">" | ">=";

/** A quantity that only grows as the case runs, read in order after the event at `index`, or at `openUntil` after the last. */
type Growing = (trace: Trace) => (index: number) => number;

export const DURATION: Growing = (trace) => (index) => (trace.times[index] ?? trace.openUntil) - trace.began;
export const LENGTH: Growing = (trace) => (index) => Math.min(index + 1, trace.times.length);

/** Compares the final value of a growing quantity, which is settled as soon as it passes `limit`. */
export function growthCondition(quantity: Growing, operator: Operator, limit: number): Rule {
  const reaches = (passed: (value: number) => boolean): Rule =>
    resumable((trace) => {
      const valueAt = quantity(trace);
      const search = searchIn(trace, (at) => passed(valueAt(at)));
      return () => {
        const found = search();
        if (found >= 0) return foundAt(found, false);
        const { length } = trace.times;
        const last = valueAt(length);
        return foundAt(passed(last) ? length : -1, trace.beganEarlier || Number.isNaN(last));
      };
    });
  const above = reaches((value) => value > limit);
  const atLeast = reaches((value) => value >= limit);
  const equal = and(atLeast, not(above));
  return { ">": above, ">=": atLeast, "<": not(atLeast), "<=": not(above), "=": equal, "!=": not(equal) }[operator];
}

/** Holds when the case, or any of its events, has a value whose code `passes`. */
export function attributeCondition(log: EventLog, attribute: Attribute, passes: (code: number) => boolean): Rule {
  if (attribute.perCase)
    return ({ caseIndex }) => {
      const code = attribute.codes[caseIndex];
      return { holds: code > 0 && passes(code), settledAt: 0, inapplicable: !code };
    };
  return resumable((trace) => {
    const first = log.caseStart[trace.caseIndex];
    let isGiven = false;
    const search = searchIn(trace, (at) => {
      const code = attribute.codes[first + at];
      isGiven ||= code > 0;
      return code > 0 && passes(code);
    });
    return () => foundAt(search(), trace.beganEarlier && !(attribute.level === "case" && isGiven), isGiven);
  });
}

/** Holds when the case has no value at all for an attribute. */
export function emptyCondition(log: EventLog, attribute: Attribute): Rule {
  const isGiven = attributeCondition(log, attribute, () => true);
  return not(isGiven);
}

/** Sums and products are off in their last digits, so numbers this close count as equal. */
const ROUNDING = 1e-14;

/** False if either side is missing. */
export function compares(left: number, operator: Operator, right: number, isComputed = false): boolean {
  const gap = left - right;
  if (Number.isNaN(gap)) return false;
  if (gap === 0 || (isComputed && Math.abs(gap) <= ROUNDING * Math.abs(right)))
    return operator === "=" || operator === "<=" || operator === ">=";
  return operator === "!=" || operator[0] === (gap > 0 ? ">" : "<");
}

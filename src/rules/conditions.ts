import { type Attribute, codesInCase, type EventLog } from "../log/log.ts";
import { and, foundAt, not, type Rule, type Trace } from "./rule.ts";

export type Operator = "=" | "!=" | "<" | "<=" | ">" | ">=";

/** A quantity that only grows as the case runs, read after the event at `index`, or at `openUntil` after the last. */
type Growing = (trace: Trace, index: number) => number;

export const DURATION: Growing = ({ times, began, openUntil }, index) => (times[index] ?? openUntil) - began;
export const LENGTH: Growing = ({ times }, index) => Math.min(index + 1, times.length);

/** Compares the final value of a growing quantity, which is settled as soon as it passes `limit`. */
export function growthCondition(quantity: Growing, operator: Operator, limit: number): Rule {
  const reaches =
    (passed: (value: number) => boolean): Rule =>
    (trace) => {
      const { length } = trace.times;
      let at = 0;
      while (at <= length && !passed(quantity(trace, at))) at++;
      return foundAt(at > length ? -1 : at, trace.beganEarlier || Number.isNaN(quantity(trace, length)));
    };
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
  return ({ caseIndex, beganEarlier }) => {
    const caseCodes = codesInCase(log, attribute, caseIndex);
    const isGiven = caseCodes.some(Boolean);
    const found = caseCodes.findIndex((code) => code > 0 && passes(code));
    return foundAt(found, beganEarlier && !(attribute.level === "case" && isGiven), isGiven);
  };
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

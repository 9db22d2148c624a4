import type { EventLog } from "../../log/log.ts";
import { attributeCondition, emptyCondition } from "../conditions.ts";
import { foundAt, OPEN, type Rule, UNKNOWN } from "../rule.ts";
import { resumable, searchIn } from "../scans.ts";
import { carried, type Operand, type Reading } from "./operands.ts";

/** A test of one operand, or of one against another. It gets what they read, and never a missing value. */
export interface Comparison {
  readonly left: Operand;
  readonly right?: Operand;
  readonly passes: (left: number, right: number) => boolean;
  /** The test is instead that `left` has no value. */
  readonly wantsEmpty?: boolean;
}

/** It is undefined at an event where it turns on what came before the log. */
export type EventTest = Reading<boolean | undefined>;

const atEvent = ({ read, steps, isLatest, forgets }: Operand): Reading =>
  steps || isLatest ? carried(read, steps, forgets && !isLatest) : read;

/** The comparison at one event. An operand with activities has the value of their latest step so far. */
export function eventTest({ left, right, passes, wantsEmpty = false }: Comparison): EventTest {
  const [readLeft, readRight] = [atEvent(left), right && atEvent(right)];
  return (trace) => {
    const [leftAt, rightAt] = [readLeft(trace), readRight?.(trace)];
    return (at) => {
      const [a, b] = [leftAt(at), rightAt ? rightAt(at) : 0];
      if (Number.isNaN(a + b)) return wantsEmpty;
      const holds = passes(a, b);
      const couldChange =
        left.isCount &&
        trace.beganEarlier &&
        [a + 1, b, Infinity].some((more) => more > a && passes(more, b) !== holds);
      return couldChange ? undefined : holds;
    };
  };
}

/** The comparison for a whole case: it holds if it does anywhere or, for a `latest` value, at the end. */
export function caseRule(log: EventLog, comparison: Comparison): Rule {
  const { left, right, passes, wantsEmpty = false } = comparison;
  if (left.isLatest || right?.isLatest) return atEnd(comparison);
  if (right) return paired(left, right, passes);
  const { column, steps, read } = left;
  if (column && !steps)
    return wantsEmpty ? emptyCondition(log, column) : attributeCondition(log, column, (code) => passes(code, 0));
  return resumable((trace) => {
    const valueAt = read(trace);
    let tested = false;
    const search = searchIn(trace, (at) => {
      const activity = trace.steps[at];
      if (!activity || (steps && !steps[activity])) return false;
      const value = valueAt(at);
      tested ||= wantsEmpty || !Number.isNaN(value);
      return Number.isNaN(value) ? wantsEmpty : passes(value, 0);
    });
    return () => foundAt(search(), trace.beganEarlier, tested);
  });
}

function atEnd({ left, right, ...rest }: Comparison): Rule {
  const test = eventTest({ ...rest, left: { ...left, isLatest: true }, right: right && { ...right, isLatest: true } });
  return resumable((trace) => {
    const holdsAt = test(trace);
    return () => {
      const holds = holdsAt(trace.times.length - 1);
      return holds === undefined || (trace.beganEarlier && holds === !!rest.wantsEmpty)
        ? UNKNOWN
        : { holds, settledAt: OPEN };
    };
  });
}

/** The side that a case shows first is the base, and each value of the other is held against the latest base. */
function paired(left: Operand, right: Operand, passes: Comparison["passes"]): Rule {
  const sides = [left, right];
  return resumable((trace) => {
    const readers = sides.map(({ read }) => read(trace));
    const shownBy = (side: number, at: number): number =>
      sides[side].steps?.[trace.steps[at]] === 0 ? Number.NaN : readers[side](at);
    let [a, b, base, tested] = [Number.NaN, Number.NaN, -1, false];
    const search = searchIn(trace, (at) => {
      const [newA, newB] = [shownBy(0, at), shownBy(1, at)];
      const [hasA, hasB] = [!Number.isNaN(newA), !Number.isNaN(newB)];
      if (hasA) a = newA;
      if (hasB) b = newB;
      if (base < 0 && (hasA || hasB)) base = !hasB ? 0 : !hasA ? 1 : 2;
      if (!((hasA && base !== 0) || (hasB && base !== 1))) return false;
      tested = true;
      return passes(a, b);
    });
    return () => foundAt(search(), trace.beganEarlier, tested);
  });
}

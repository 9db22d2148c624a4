import { growthCondition, type Operator } from "../conditions.ts";
import type { ActivitySet } from "../declare.ts";
import { foundAt, OPEN, type Rule, UNKNOWN } from "../rule.ts";
import { resumable, searchIn } from "../scans.ts";
import type { EventTest } from "./comparisons.ts";
import { counting, previousStep } from "./operands.ts";

export const ANY_EVENT: EventTest = () => () => true;

/** Holds at the first step of some activities that passes. */
export function someEvent(steps: ActivitySet, test: EventTest | undefined): Rule {
  return resumable((trace) => {
    const passes = test?.(trace);
    let tested = !test;
    const search = searchIn(trace, (at) => {
      if (!steps[trace.steps[at]]) return false;
      tested = true;
      return !passes || passes(at) === true;
    });
    return () => foundAt(search(), trace.beganEarlier, tested);
  });
}

/** Tests only the first such step or, with `isReady`, the first that passes that. */
export function firstEvent(steps: ActivitySet, isReady: EventTest | undefined, test = ANY_EVENT): Rule {
  return resumable((trace) => {
    if (trace.beganEarlier && !isReady) return () => UNKNOWN;
    const ready = (isReady ?? ANY_EVENT)(trace);
    let holds: boolean | undefined;
    const search = searchIn(trace, (at) => {
      const isFirst = steps[trace.steps[at]] === 1 && ready(at) === true;
      if (isFirst) holds = test(trace)(at);
      return isFirst;
    });
    return () => {
      const first = search();
      if (first < 0) return foundAt(-1, trace.beganEarlier, false);
      return holds === undefined ? UNKNOWN : { holds, settledAt: first + 1 };
    };
  });
}

export function after(steps: ActivitySet): EventTest {
  const earlier = counting(steps, 1);
  return (trace) => {
    const countAt = earlier(trace);
    return (at) => (countAt(at) > 0 ? true : trace.beganEarlier ? undefined : false);
  };
}

export function directlyAfter(steps: ActivitySet): EventTest {
  return (trace) => {
    const previous = previousStep(trace);
    return (at) => (previous(at) < 0 && trace.beganEarlier ? undefined : steps[trace.steps[previous(at)]] === 1);
  };
}

/** As far as the log goes. */
export function before(steps: ActivitySet): EventTest {
  return (trace) => {
    const last = trace.steps.findLastIndex((activity) => steps[activity]);
    return (at) => at < last;
  };
}

/** Compares how many steps of some activities a case has. One that completes no step at all tells nothing. */
export function countCondition(steps: ActivitySet, operator: Operator, limit: number): Rule {
  const count = counting(steps);
  const rule = growthCondition(
    (trace) => {
      const countAt = count(trace);
      return (index) => countAt(Math.min(index, trace.steps.length - 1));
    },
    operator,
    limit,
  );
  return (trace) => (trace.steps.some(Boolean) ? rule(trace) : UNKNOWN);
}

export function firstActivity(steps: ActivitySet): Rule {
  return (trace) => {
    const first = trace.steps.findIndex(Boolean);
    return trace.beganEarlier || first < 0 ? UNKNOWN : { holds: steps[trace.steps[first]] === 1, settledAt: first + 1 };
  };
}

export function lastActivity(steps: ActivitySet): Rule {
  return (trace) => {
    const last = trace.steps.findLast(Boolean);
    return last ? { holds: steps[last] === 1, settledAt: OPEN } : UNKNOWN;
  };
}

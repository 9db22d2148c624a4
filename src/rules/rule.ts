/** The state of a rule on one case. */
export interface Outcome {
  /** Whether the rule holds if the case ends where the log does. */
  readonly holds: boolean;
  /**
   * The position, from 1, of the event after which nothing can change that. 0 when no event is involved, one past
   * the last event when the passing of time settled it, `OPEN` when only the end of the case can, and `NEVER` when
   * it turns on something that the log does not show.
   */
  readonly settledAt: number;
  /** The case had nothing for the rule to test, such as no payment for a rule about payments. */
  readonly inapplicable?: boolean;
}

export const OPEN = Number.MAX_SAFE_INTEGER;
export const NEVER = Infinity;
export const UNKNOWN: Outcome = { holds: false, settledAt: NEVER };

/** One case, as rules see it. */
export interface Trace {
  readonly caseIndex: number;
  /** The activity code of each event that opens an execution which is not aborted, and 0 for other events. */
  readonly executions: Int32Array;
  /** The same for each event that completes one. These are the steps of the case. */
  readonly steps: Int32Array;
  readonly times: Float64Array;
  /** When the case began: at its first event, or earlier if the log has start times. */
  readonly began: number;
  /** Whether any events at all may have come before those that the log has. */
  readonly beganEarlier: boolean;
  /** The time up to which the case is known to have stayed open. */
  readonly openUntil: number;
  /** For a case that is tested again as it grows. Its arrays may then be replaced by longer ones between two tests. */
  readonly scans?: Scans;
}

/** Where each part of a rule stands in one case. */
export type Scans = Map<object, () => unknown>;

export type Rule = (trace: Trace) => Outcome;

export function not(rule: Rule): Rule {
  return (trace) => {
    const { holds, settledAt, inapplicable } = rule(trace);
    return { holds: !holds, settledAt, inapplicable: holds && inapplicable };
  };
}

/** The first part to fail settles a failure; success waits for the last part. */
export function and(first: Rule, second: Rule): Rule {
  return (trace) => {
    const [a, b] = [first(trace), second(trace)];
    const holds = a.holds && b.holds;
    return { holds, settledAt: settling(a, b, holds, false), inapplicable: a.inapplicable || b.inapplicable };
  };
}

export function or(first: Rule, second: Rule): Rule {
  return (trace) => {
    const [a, b] = [first(trace), second(trace)];
    const holds = a.holds || b.holds;
    return { holds, settledAt: settling(a, b, holds, true), inapplicable: a.inapplicable && b.inapplicable };
  };
}

/** One part with the `decisive` outcome settles the whole. */
function settling(a: Outcome, b: Outcome, holds: boolean, decisive: boolean): number {
  if (holds !== decisive) return Math.max(a.settledAt, b.settledAt);
  return Math.min(a.holds === holds ? a.settledAt : NEVER, b.holds === holds ? b.settledAt : NEVER);
}

/** The outcome of "some event is the one", given the index of the first that is, or -1. `unseen` says that it may be missing. */
export function foundAt(index: number, unseen: boolean, tested = true): Outcome {
  if (index >= 0) return { holds: true, settledAt: index + 1 };
  return unseen ? UNKNOWN : { holds: false, settledAt: OPEN, inapplicable: !tested };
}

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
}

export const OPEN = Number.MAX_SAFE_INTEGER;
export const NEVER = Infinity;
export const UNKNOWN: Outcome = { holds: false, settledAt: NEVER };

/** One case, as rules see it. */
export interface Trace {
  readonly caseIndex: number;
  /** The activity code of each event that opens an execution, and 0 for other events. */
  readonly executions: Int32Array;
  readonly times: Float64Array;
  /** When the case began: at its first event, or earlier if the log has start times. */
  readonly began: number;
  /** Whether any events at all may have come before those that the log has. */
  readonly beganEarlier: boolean;
  /** The time up to which the case is known to have stayed open. */
  readonly openUntil: number;
}

export type Rule = (trace: Trace) => Outcome;

export function not(rule: Rule): Rule {
  return (trace) => {
    const { holds, settledAt } = rule(trace);
    return { holds: !holds, settledAt };
  };
}

/** The first part to fail settles a failure; success waits for the last part. */
export function and(first: Rule, second: Rule): Rule {
  return (trace) => {
    const [a, b] = [first(trace), second(trace)];
    if (a.holds && b.holds) return { holds: true, settledAt: Math.max(a.settledAt, b.settledAt) };
    return { holds: false, settledAt: Math.min(a.holds ? NEVER : a.settledAt, b.holds ? NEVER : b.settledAt) };
  };
}

export function or(first: Rule, second: Rule): Rule {
  return not(and(not(first), not(second)));
}

/** The outcome of "some event is the one", given the index of the first that is, or -1. `unseen` says that it may be missing. */
export function foundAt(index: number, unseen: boolean): Outcome {
  if (index >= 0) return { holds: true, settledAt: index + 1 };
  return unseen ? UNKNOWN : { holds: false, settledAt: OPEN };
}

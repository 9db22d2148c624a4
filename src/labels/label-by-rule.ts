import { InputError } from "../core/errors.ts";
import { Executions } from "../log/lifecycle.ts";
import { type EventLog, timeSpan } from "../log/log.ts";
import type { CaseLabel } from "./labels.ts";
import { activitySet, parseRule } from "./parse-rule.ts";
import { not, OPEN, type Rule } from "./rule.ts";

export interface LabelOptions {
  /** A rule that deviant cases meet. */
  readonly deviantIf?: string;
  /** A rule that deviant cases break. */
  readonly deviantUnless?: string;
  /** The activities that finish a case. Without any, every case counts as finished. */
  readonly closedBy?: readonly string[];
}

/** Labels every case by a rule. An unfinished case stays unlabelled unless its outcome is already settled. */
export function label(log: EventLog, options: LabelOptions): CaseLabel[] {
  const isDeviant = deviance(log, options);
  const closing = options.closedBy?.length ? activitySet(log, options.closedBy) : undefined;
  const logEnd = timeSpan(log)?.last ?? Number.NaN;
  const tracker = new Executions();
  return log.caseIds.map((id, caseIndex) => {
    const [from, to] = [log.caseStart[caseIndex], log.caseStart[caseIndex + 1]];
    const times = log.time.subarray(from, to);
    tracker.reset();
    const executions = log.activity.codes
      .subarray(from, to)
      .map((activity, at) => (tracker.opens(activity, log.phase?.[from + at] ?? 0, times[at]) ? activity : 0));
    const finished = !closing || executions.some((activity) => closing[activity]);
    const openUntil = finished ? times[times.length - 1] : logEnd;
    const starts = log.began?.subarray(from, to).filter(Number.isFinite);
    const began = starts?.reduce((first, start) => Math.min(first, start), times[0]) ?? times[0];
    const { holds, settledAt } = isDeviant({ caseIndex, executions, times, began, openUntil });
    if (settledAt === OPEN && !finished) return { case: id, label: "unlabelled" };
    const position = settledAt === OPEN ? times.length : settledAt;
    const decidedEvent = position >= 1 && position <= times.length ? position : undefined;
    return { case: id, label: holds ? "deviant" : "normal", decidedEvent };
  });
}

function deviance(log: EventLog, { deviantIf, deviantUnless }: LabelOptions): Rule {
  if (deviantIf !== undefined && deviantUnless === undefined) return parseRule(deviantIf, log);
  if (deviantUnless !== undefined && deviantIf === undefined) return not(parseRule(deviantUnless, log));
  throw new InputError("Give one rule, with either --deviant-if or --deviant-unless.");
}

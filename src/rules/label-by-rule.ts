import type { ContextChoices } from "../context/settings.ts";
import { InputError } from "../core/errors.ts";
import { type Message, type NoticeListener, option, said, withNotices, worded } from "../core/messages.ts";
import type { CaseLabel } from "../labels/labels.ts";
import { absentActivities } from "../log/activity-names.ts";
import { completenessOf } from "../log/completeness/completeness.ts";
import type { EventLog } from "../log/log.ts";
import { parseRule } from "./parse-rule.ts";
import { NEVER, not, OPEN, type Rule } from "./rule.ts";
import { tracesOf } from "./traces.ts";

export interface LabelOptions extends ContextChoices {
  /** A rule that deviant cases meet. */
  readonly deviantIf?: string;
  /** A rule that deviant cases break. */
  readonly deviantUnless?: string;
  /** The activities that finish a case. Without any, the log shows which cases still run. */
  readonly closedBy?: readonly string[];
  /** Hears of each activity or value that is named but not in the log, which may be a misspelling. */
  readonly onNotice?: NoticeListener;
}

/** Labels every case by a rule. A case stays unlabelled if events or times that the log lacks could change its outcome. */
export function label(log: EventLog, options: LabelOptions): CaseLabel[] {
  const notices = absentActivities(log, options.closedBy);
  const isDeviant = deviance(log, options, (notice) => notices.push(notice));
  for (const notice of withNotices(notices).codedNotices) options.onNotice?.(worded(notice), notice);
  const completeness = completenessOf(log, options.closedBy);
  const traceOf = tracesOf(log, completeness);
  return log.caseIds.map((id, caseIndex) => {
    const trace = traceOf(caseIndex);
    const { times } = trace;
    const running = completeness.running[caseIndex] === 1;
    const { holds, settledAt } = isDeviant(trace);
    if (running && settledAt >= OPEN) return { case: id, label: "unlabelled", open: true };
    if (settledAt === NEVER) return { case: id, label: "unlabelled" };
    const position = settledAt === OPEN ? times.length : settledAt;
    const decidedEvent = position >= 1 && position <= times.length ? position : undefined;
    return { case: id, label: holds ? "deviant" : "normal", decidedEvent };
  });
}

function deviance(
  log: EventLog,
  { deviantIf, deviantUnless, ...choices }: LabelOptions,
  onNotice: (notice: Message) => void,
): Rule {
  if (deviantIf !== undefined && deviantUnless === undefined) return parseRule(deviantIf, log, onNotice, choices);
  if (deviantUnless !== undefined && deviantIf === undefined)
    return not(parseRule(deviantUnless, log, onNotice, choices));
  throw new InputError(
    "one-rule-needed",
    said`Give one rule, with either ${option("deviantIf")} or ${option("deviantUnless")}.`,
  );
}

import type { ContextChoices } from "../../context/settings.ts";
import { InputError } from "../../core/errors.ts";
import { type Message, message, said, withNotices, worded } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import { completenessOf } from "../../log/completeness/completeness.ts";
import type { EventLog } from "../../log/log.ts";
import { ruleIn } from "../parse-rule.ts";
import { NEVER, OPEN, type Rule } from "../rule.ts";
import { Scope } from "../scope.ts";
import { tracesOf } from "../traces.ts";
import type { Control } from "./control-file.ts";

export { type Control, checkedControls, controlLine, parseControls, readControls } from "./control-file.ts";

export interface ControlResult {
  name: string;
  rule: string;
  /** The cases that the control applies to and could decide. */
  population: number;
  /** The indices of the cases that meet the rule, in the order of the log. */
  cases: number[];
  /** For each of them, the event that decided it, from 1. It is 0 where no event did. */
  positions: number[];
  /** For a rule across cases: up to ten earlier cases with which each was counted. */
  relatedCases?: number[][];
  /** The cases that events from before or after the export could still change. */
  undecided: number;
  /** Why the control could not be tested, or not in full. With this it must not be shown as kept. */
  problem?: string;
}

interface Run {
  readonly result: ControlResult;
  readonly scope: Scope;
  readonly test?: Rule;
}

/** Tests each control on every case. A control that does not fit the log has a `problem`, and stops no other. */
export function runControls(
  log: EventLog,
  controls: readonly Control[],
  { closedBy, ...choices }: ContextChoices & { readonly closedBy?: readonly string[] } = {},
): { results: ControlResult[]; notices: Message[] } {
  const notices: Message[] = [];
  const runs = controls.map((control) => prepared(log, control, notices, choices));
  const completeness = completenessOf(log, closedBy);
  const traceOf = tracesOf(log, completeness);
  for (let caseIndex = 0; caseIndex < log.caseIds.length; caseIndex++) {
    const trace = traceOf(caseIndex);
    for (const { result, scope, test } of runs) {
      if (!test) continue;
      const { holds, settledAt, inapplicable } = test(trace);
      if (settledAt === NEVER || (settledAt === OPEN && completeness.running[caseIndex])) result.undecided++;
      else if (holds) {
        result.population++;
        result.cases.push(caseIndex);
        result.positions.push(settledAt === OPEN ? trace.times.length : settledAt > trace.times.length ? 0 : settledAt);
        result.relatedCases?.push(relatedTo(scope, caseIndex));
      } else if (!inapplicable) result.population++;
    }
  }
  for (const { result } of runs)
    if (!result.population) result.problem ??= `${log.name} has no case that it applies to and could decide.`;
  return { results: runs.map(({ result }) => result), notices: [...withNotices(notices).codedNotices] };
}

function prepared(log: EventLog, { name, rule }: Control, notices: Message[], choices: ContextChoices): Run {
  const result: ControlResult = { name, rule, population: 0, cases: [], positions: [], undecided: 0 };
  const hear = (notice: Message, isProblem = notice.code === "absent-activity"): void => {
    notices.push(
      message(notice.code, said`Control ${quoted(name)}: ${notice.wording}`, { ...notice.fields, control: name }),
    );
    if (isProblem) result.problem ??= worded(notice);
  };
  const scope = new Scope(log, hear);
  scope.choices = choices;
  try {
    const test = ruleIn(scope, rule);
    if (scope.tallies.length) result.relatedCases = [];
    // With a misspelled approval, every case would seem to lack it.
    return { result, scope, test: scope.lacksActivity ? undefined : test };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    hear(error, true);
    return { result, scope };
  }
}

function relatedTo({ tallies }: Scope, caseIndex: number): number[] {
  return [...new Set(tallies.flatMap((tally) => (tally.standingOf(caseIndex)?.related ?? []) as number[]))];
}

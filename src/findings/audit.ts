import { spread, sum } from "../core/arrays.ts";
import { type Message, message } from "../core/messages.ts";
import { once } from "../core/once.ts";
import { counted } from "../core/words.ts";
import { counterFor } from "../jobs/count.ts";
import type { ExecutorOptions } from "../jobs/executor.ts";
import type { LogLabels } from "../labels/labels.ts";
import { absentActivities } from "../log/activity-names.ts";
import { completenessOf } from "../log/completeness/completeness.ts";
import type { EventLog } from "../log/log.ts";
import { exceptionsIn, type LogExceptions } from "../normality/exceptions/log-exceptions.ts";
import { LEAST_CASES } from "../normality/habits/candidates.ts";
import { LogUnusualness, lacksOf, type Normality } from "../normality/unusual/unusualness.ts";
import { type ColumnUse, columnUse } from "../training/columns/column-use.ts";
import { type NormalityOptions, normalityOf } from "../training/unlabelled/normality-of.ts";
import { testedIn } from "./facts/tested.ts";
import type { AuditScope, Tested } from "./finding.ts";
import { discoveredGroup, type Group, idOf } from "./group.ts";
import { ruleOf } from "./rule-of.ts";

/** What a log shows before any answer or date has a say. Making it is the costly part. */
export interface Audit {
  readonly log: EventLog;
  /** The best first. */
  readonly discovered: readonly Group[];
  /** How many more exceptions there are, which could be chance. */
  readonly faint: number;
  /** The log-odds that each case is unusual. */
  readonly unusual: Float32Array;
  readonly tested: readonly Tested[];
  readonly scope: Pick<AuditScope, "running" | "beganEarlier" | "leftOut">;
  readonly notices: readonly Message[];
}

export type AuditOptions = Omit<NormalityOptions, "prefixes" | "seed"> & ExecutorOptions;

const MOST_DISCOVERED = 300;
const LEAST_MERIT = -2;

/** The passes over all cases that an audit shares with a training, as data that can go to another thread. */
export interface Survey extends Pick<LogExceptions, "ranked" | "unusual"> {
  readonly normality: Normality;
  /** The choices that it holds for. */
  readonly basis: string;
}

function basisOf({ leftOut, context }: ColumnUse, { closedBy }: AuditOptions): string {
  return JSON.stringify([leftOut.map(({ column }) => column), context, closedBy]);
}

export async function surveyOf(
  log: EventLog,
  labels: Pick<LogLabels, "status" | "column">,
  options: AuditOptions,
  columns: ColumnUse = columnUse(log, labels, options),
): Promise<Survey> {
  const { normality } = await normalityOf(log, labels, options, counterFor(options), columns);
  const { ranked, unusual } = exceptionsIn(log, normality, options.closedBy);
  return { normality, ranked, unusual, basis: basisOf(columns, options) };
}

/** The labels only say which columns would give them away. A `known` survey of the log is used if it still holds. */
export async function audit(
  log: EventLog,
  labels: Pick<LogLabels, "status" | "column">,
  options: AuditOptions,
  known?: Survey,
): Promise<Audit> {
  const { closedBy } = options;
  const columns = columnUse(log, labels, options);
  const { normality, ranked, unusual } =
    known?.basis === basisOf(columns, options) ? known : await surveyOf(log, labels, options, columns);
  const unusualness = new LogUnusualness(normality, log, lacksOf(log, closedBy));
  const uses = new Map<string, number[]>();
  const discovered = ranked
    .filter(({ merit }, rank) => merit > LEAST_MERIT && rank < MOST_DISCOVERED)
    .map((exception) => {
      const group = discoveredGroup(log, unusualness, exception, ruleOf(exception, unusualness));
      // Two habits may differ in their limits alone.
      const use = once(uses, group.id, (): number[] => []).push(0);
      return use > 1 ? { ...group, id: idOf(group.id, use) } : group;
    });
  const { running, beganEarlier } = completenessOf(log, closedBy);
  const read = new Set(normality.plan.attributes.map(({ name }) => name));
  const leftOut = log.attributes
    .filter(({ name }) => !read.has(name))
    .map(({ name, type }) => ({
      column: name,
      reason: columns.leftOut.find(({ column }) => column === name)?.reason ?? UNREAD[type],
    }));
  const cases = log.caseIds.length;
  const tooFew = `It takes ${LEAST_CASES} cases to show a habit, and ${log.name} has ${counted(cases, "case")}.`;
  return {
    log,
    discovered,
    faint: ranked.length - discovered.length,
    unusual,
    tested: testedIn(normality),
    scope: { running: sum(running), beganEarlier: sum(beganEarlier), leftOut },
    notices: [
      ...absentActivities(log, closedBy),
      ...(cases < LEAST_CASES ? [message("too-few-cases", tooFew, { cases })] : []),
    ],
  };
}

const UNREAD = {
  id: "holds ids",
  date: "holds dates",
  empty: "is empty",
  category: "does not tell cases apart, holds verdicts, or is among the emptiest of very many columns",
  number: "does not tell cases apart, holds verdicts, or is among the emptiest of very many columns",
};

/** The least unusual of some whole cases that have the group's activities, and are not in it. */
export function typicalCaseOf({ log, unusual }: Audit, group: Group, among: Int32Array): number | undefined {
  const { running, beganEarlier } = completenessOf(log);
  const members = new Set(group.cases);
  const wanted = group.activities.map((name) => log.activity.texts.indexOf(name));
  const fits = (one: number): boolean =>
    !members.has(one) &&
    wanted.every((code) => log.activity.codes.subarray(log.caseStart[one], log.caseStart[one + 1]).includes(code));
  const oddness = (one: number): number => unusual[one] + 100 * (running[one] + beganEarlier[one]);
  const candidates = Array.from(spread(among.length, 500), (at) => among[at]).filter(fits);
  return candidates.sort((a, b) => oddness(a) - oddness(b))[0];
}

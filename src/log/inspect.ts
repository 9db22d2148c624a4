import { sum } from "../core/arrays.ts";
import { type WithNotices, withNotices } from "../core/messages.ts";
import { counted } from "../core/words.ts";
import { absentActivities } from "./activity-names.ts";
import { type Completeness, completenessOf } from "./completeness/completeness.ts";
import { keptExecutions } from "./lifecycle.ts";
import { type Attribute, caseLength, type EventLog, givenCount, type Layout, timeSpan } from "./log.ts";

export interface AttributeSummary extends Pick<Attribute, "name" | "type" | "level"> {
  readonly distinct: number;
  /** The share of cases, or of events, that give a value. */
  readonly filled: number;
  readonly examples: readonly string[];
}

export interface InspectOptions {
  /** The activities that finish a case. Without any, the log shows which cases still run. */
  readonly closedBy?: readonly string[];
}

/** Counts of cases. One that began earlier may be running too. */
export interface CompletenessSummary extends Pick<Completeness, "closing" | "opening" | "inferred"> {
  readonly complete: number;
  readonly running: number;
  readonly beganEarlier: number;
}

export interface LogSummary extends WithNotices {
  readonly cases: number;
  /** As in the file. */
  readonly events: number;
  /** Events, with a start and its complete counted as one, and without aborted work. */
  readonly executions: number;
  readonly activities: number;
  /** ISO instants; null in a log without times. */
  readonly first: string | null;
  readonly last: string | null;
  readonly caseLength: { readonly shortest: number; readonly median: number; readonly longest: number };
  readonly completeness: CompletenessSummary;
  readonly layout: Layout;
  /** Every activity, the most frequent first. */
  readonly activityCounts: readonly { readonly activity: string; readonly events: number }[];
  readonly attributes: readonly AttributeSummary[];
}

/** What a log holds, and how it was understood. */
export function inspect(log: EventLog, { closedBy }: InspectOptions = {}): LogSummary {
  const span = timeSpan(log);
  const lengths = Int32Array.from(log.caseIds, (_, caseIndex) => caseLength(log, caseIndex)).sort();
  const counts = new Int32Array(log.activity.texts.length);
  for (const code of log.activity.codes) counts[code]++;
  const activityCounts = log.activity.texts
    .map((activity, code) => ({ activity, events: counts[code] }))
    .filter(({ events }) => events)
    .sort((a, b) => b.events - a.events);
  return {
    cases: log.caseIds.length,
    events: log.time.length + log.strayEvents,
    executions: countExecutions(log),
    activities: activityCounts.length,
    first: span ? new Date(span.first).toISOString() : null,
    last: span ? new Date(span.last).toISOString() : null,
    caseLength: { shortest: lengths[0] ?? 0, median: lengths[lengths.length >> 1] ?? 0, longest: lengths.at(-1) ?? 0 },
    completeness: countCases(completenessOf(log, closedBy)),
    layout: log.layout,
    activityCounts,
    attributes: log.attributes.map((attribute) => summarise(attribute, log.caseIds.length)),
    ...withNotices([...log.codedNotices, ...absentActivities(log, closedBy)]),
  };
}

/** The sentence that each report has if bad rows were left out. */
export function skippedInWords({ skippedRows }: Pick<Layout, "skippedRows">): string[] {
  if (!skippedRows) return [];
  return [
    `${counted(skippedRows, "bad row of the log was", "bad rows of the log were")} skipped, so some cases may lack events.`,
  ];
}

function countCases({ closing, opening, inferred, running, beganEarlier }: Completeness): CompletenessSummary {
  const complete = running.length - sum(running.map((isRunning, caseIndex) => isRunning | beganEarlier[caseIndex]));
  return { complete, running: sum(running), beganEarlier: sum(beganEarlier), opening, closing, inferred };
}

function summarise({ name, type, level, codes, texts, perCase }: Attribute, cases: number): AttributeSummary {
  const filled = Math.min(1, givenCount({ codes, texts }) / (level === "case" && !perCase ? cases : codes.length) || 0);
  return { name, type, level, distinct: texts.length - 1, filled, examples: texts.slice(1, 4) };
}

function countExecutions({ caseStart, activity, phase, time }: EventLog): number {
  if (!phase) return time.length;
  let count = 0;
  for (let caseIndex = 0; caseIndex + 1 < caseStart.length; caseIndex++) {
    const [from, to] = [caseStart[caseIndex], caseStart[caseIndex + 1]];
    for (const code of keptExecutions(activity.codes.subarray(from, to), phase.subarray(from, to))) if (code) count++;
  }
  return count;
}

import { createHash } from "node:crypto";
import { caseLength, type EventLog } from "../log/log.ts";
import type { Evidence } from "../normality/evidence.ts";
import type { Exception, RankedException } from "../normality/exceptions/exception.ts";
import { exceptionEvidence, exceptionWords } from "../normality/exceptions/exception-words.ts";
import { classOf } from "../normality/exceptions/rank-exceptions.ts";
import { FIRST_PLACE, FLOW_VIEWS, viewedColumns } from "../normality/sequences/views.ts";
import type { LogUnusualness } from "../normality/unusual/unusualness.ts";
import type { Finding } from "./finding.ts";

/** The cases of a finding, before any label or date has a say. */
export interface Group
  extends Pick<
    Finding,
    "id" | "source" | "kind" | "title" | "habit" | "population" | "rule" | "problem" | "alsoBreaks"
  > {
  /** Places in the log, and for each the position of the event that breaks the habit: 0 for none, or one past the last. */
  readonly cases: readonly number[];
  readonly positions: readonly number[];
  readonly merit: number;
  /** The activities that a case must have for the habit to apply. The first is the one at which it is tested. */
  readonly activities: readonly string[];
  /** A column in which the cases agree by definition, or cannot be compared with others. */
  readonly givenColumn?: string;
  /** For the case at this place among `cases`. */
  evidenceAt(member: number): Pick<Evidence, "events" | "gap" | "relatedCases"> & { readonly text: string };
}

export function idOf(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 10);
}

/** The names in an exception. Limits, counts and excuses are left out, since they shift from one export to the next. */
function namesOf({ normality: { plan } }: LogUnusualness, { habit, sighting }: Exception) {
  const activity = (place = -1): string | undefined => plan.activities[place];
  const column = (place = -1): string | undefined => plan.attributes[place]?.name;
  if (habit || !sighting) {
    const { kind, given, other, hours, limit } = habit ?? {};
    const needed = kind === "lacks" ? [given, other] : [habit?.activity, kind === "after" ? undefined : other];
    const variant = hours ? [hours[0] + hours[1] < 24, habit?.apart] : kind === "repeat" && limit === 1;
    const key = [
      kind,
      activity(habit?.activity),
      activity(other),
      activity(given),
      column(habit?.column),
      column(habit?.otherColumn),
      variant,
    ];
    const givenColumn = kind === "lacks" ? plan.resource : undefined;
    return { key, activities: needed.flatMap((place) => activity(place) ?? []), givenColumn };
  }
  const [outcome, near] = [sighting.outcome, sighting.near].map((symbol) => activity(symbol - FIRST_PLACE) ?? symbol);
  const activities = typeof near === "string" ? [near] : [];
  if (sighting.view < FLOW_VIEWS) return { key: ["step", outcome, near], activities, givenColumn: plan.resource };
  const { name, values } = plan.attributes[viewedColumns(plan)[(sighting.view - FLOW_VIEWS) >> 1]];
  return { key: ["value", name, values?.[sighting.outcome - FIRST_PLACE], near], activities, givenColumn: name };
}

export function discoveredGroup(
  log: EventLog,
  unusualness: LogUnusualness,
  exception: RankedException,
  rule: string,
): Group {
  const described = (one: Exception) => {
    const [{ key, ...names }, words] = [namesOf(unusualness, one), exceptionWords(unusualness, one)];
    return { ...names, words, name: { id: idOf(key, !!one.comesLater), title: words.what } };
  };
  const { cases, positions, merit, alike } = exception;
  const { name, activities, givenColumn, words } = described(exception);
  const { expected, population = exception.population } = words;
  return {
    ...name,
    source: "discovered",
    kind: exception.comesLater ? "order" : classOf(exception)[0],
    habit: `${expected[0].toUpperCase()}${expected.slice(1)}.`,
    population,
    rule,
    alsoBreaks: alike.map((one) => described(one).name),
    cases,
    positions,
    merit,
    activities,
    givenColumn,
    evidenceAt(member) {
      const evidence = exceptionEvidence(unusualness, exception, member, caseLength(log, cases[member]));
      return { ...evidence, text: evidence.breach?.what ?? evidence.key.name };
    },
  };
}

/** The event of the log at which a case breaks the habit: its last for a missing end, and its first if none does. */
export function breachEvent(log: EventLog, { cases, positions }: Group, member: number): number | undefined {
  const length = caseLength(log, cases[member]);
  return length ? log.caseStart[cases[member]] + Math.max(1, Math.min(length, positions[member])) - 1 : undefined;
}

export function hasSameCases(a: Group, b: Group): boolean {
  return a.cases.length === b.cases.length && a.cases.every((one, at) => one === b.cases[at]);
}

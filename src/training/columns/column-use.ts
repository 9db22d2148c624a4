import { findContext, withWorkload } from "../../context/find-settings.ts";
import type { ContextChoices, ContextSettings } from "../../context/settings.ts";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { nearestInWords, quoted } from "../../core/words.ts";
import { findHindsight } from "../../features/hindsight/late-columns.ts";
import { describesCase } from "../../features/hindsight/shown-values.ts";
import type { LateColumn } from "../../features/plan.ts";
import { readsOpenCases } from "../../features/registry.ts";
import type { LogLabels } from "../../labels/labels.ts";
import { chosenAttribute, matcherOf } from "../../log/column-names.ts";
import { type EventLog, findAttribute, findWholeName } from "../../log/log.ts";
import type { LeftOut } from "../../model/report.ts";
import type { TrainOptions } from "../options.ts";
import { restatingColumns } from "./leaks.ts";

/** The columns that a model may not read, and those that it may read only from some activity on. */
export interface ColumnUse {
  readonly leftOut: readonly LeftOut[];
  readonly late: readonly LateColumn[];
  /** The dates that a running case may not see ahead of their time. */
  readonly pastDates?: readonly string[];
  /** How cases are compared with each other. Neither kind of column has a part in that, unless the user names it. */
  readonly context?: ContextSettings;
}

export type ColumnOptions = Pick<TrainOptions, "prefixes" | "keep" | "knownFrom" | keyof ContextChoices>;

/** For the model that the options ask for, and for a reader of whole traces, to whom nothing comes too early. */
export function columnUse(
  log: EventLog,
  labels: Pick<LogLabels, "status" | "column">,
  {
    prefixes,
    keep = [],
    knownFrom = [],
    encoding,
    closedBy,
    partyColumn,
    referenceColumn,
  }: ColumnOptions & Pick<TrainOptions, "encoding" | "closedBy">,
): ColumnUse & { readonly ofWholeTraces: ColumnUse } {
  const stated = statedColumns(log, knownFrom);
  const isKept = matcherOf(keep);
  const suspects = log.attributes.filter(
    ({ name, type }) => type !== "id" && type !== "empty" && name !== labels.column && !isKept(name),
  );
  const restating = restatingColumns(log, suspects, labels.status);
  const combined = (
    restated: typeof suspects,
    summaries: readonly LeftOut[],
    late: readonly LateColumn[],
  ): ColumnUse => {
    const leftOut: LeftOut[] = [
      ...(labels.column === undefined ? [] : [{ column: labels.column, reason: "holds the labels" } as const]),
      ...restated.map(({ name }) => ({ column: name, reason: "restates the labels" }) as const),
      ...summaries,
    ];
    const unread = [...leftOut, ...late].map(({ column }) => column);
    const found = findContext(log, { partyColumn, referenceColumn }, unread);
    const context = encoding?.some(readsOpenCases) ? withWorkload(found, log, closedBy, unread) : found;
    return { leftOut, late: late.filter(({ column }) => !leftOut.some((other) => other.column === column)), context };
  };
  const ofWholeTraces = combined(restating, [], stated);
  if (!prefixes) return { ...ofWholeTraces, ofWholeTraces };

  const unstated = suspects.filter(({ name }) => !stated.some(({ column }) => column === name));
  // An early model sees an event's value only once it is there, so a closing status cannot reach it ahead of time.
  const restated = unstated.filter((attribute) => restating.includes(attribute) && describesCase(log, attribute));
  const { summaries, late } = findHindsight(
    log,
    unstated.filter((attribute) => attribute.type !== "date" && !restated.includes(attribute)),
  );
  const pastDates = unstated.flatMap(({ name, type }) => (type === "date" ? name : []));
  return { ...combined(restated, summaries, [...stated, ...late]), pastDates, ofWholeTraces };
}

/** Reads `COLUMN=ACTIVITY`. A column that is named several times is known from the first of its activities. */
export function statedColumns(log: EventLog, statements: readonly string[]): LateColumn[] {
  const activitiesOf = new Map<string, Set<string>>();
  for (const statement of [statements].flat()) {
    // Either name may hold an equals sign itself.
    const signs = typeof statement === "string" ? Array.from(statement.matchAll(/=/g), ({ index }) => index) : [];
    const sign = signs.find((at) => findAttribute(log, statement.slice(0, at).trim())) ?? signs[0];
    if (sign === undefined)
      throw new InputError(
        "malformed-option",
        said`${option("knownFrom")} takes COLUMN=ACTIVITY, such as Paid=Payment, not ${JSON.stringify(statement)}.`,
        { option: "knownFrom", value: statement },
      );
    const { name } = chosenAttribute(log, statement.slice(0, sign).trim(), "knownFrom");
    const [wanted, activities] = [statement.slice(sign + 1).trim(), log.activity.texts.slice(1)];
    const activity = activities[findWholeName(activities, wanted)];
    if (activity === undefined) {
      const problem = said`${option("knownFrom")} names the activity ${quoted(wanted)}, which ${log.name} does not have.`;
      throw new InputError("unknown-activity", said`${problem} ${nearestInWords(wanted, activities)}`, {
        activity: wanted,
      });
    }
    activitiesOf.set(name, (activitiesOf.get(name) ?? new Set<string>()).add(activity));
  }
  return Array.from(activitiesOf, ([column, activities]) => ({ column, knownFrom: [...activities] }));
}

/** The statements whose column and activity a log has. A review keeps its options when a later log replaces the first. */
export function statementsFor(log: EventLog, statements: readonly string[] = []): string[] {
  return statements.filter((statement) => {
    try {
      return statedColumns(log, [statement]).length;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  });
}

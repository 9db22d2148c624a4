import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { listed } from "../../core/words.ts";
import { columnsNamedFor, type Role } from "../../log/column-names.ts";
import type { Layout } from "../../log/log.ts";
import { findTimes } from "../rows/find-times.ts";
import { FreeColumns } from "../rows/free-columns.ts";
import { guessedCase, keyCandidates, namedActivity, namedCase } from "../rows/key-columns.ts";
import { findSteps, rowId, STEP_ACTIVITY } from "../rows/step-columns.ts";
import { placesOf } from "../rows/time-columns.ts";
import { looksLikeTotal } from "../rows/total-rows.ts";
import type { ReadSettings } from "../settings.ts";
import type { Moment } from "../time/clock-columns.ts";
import { looksLikeDate } from "../time/timestamps.ts";
import { filledCells } from "./cells.ts";
import { likeliestActivity } from "./column-guesses.ts";
import type { TextRows } from "./table-source.ts";

/** The places of the columns that make a table an event log. */
export interface TableColumns {
  /** Together they are the case id. */
  readonly case: readonly number[];
  /** Left out, as are `time` and `start`, if there are steps. */
  readonly activity?: number;
  readonly time?: Moment;
  readonly start?: Moment;
  /** In a table with one row for each case, the time of each step. */
  readonly steps: readonly Moment[];
}

export function isLogHeader(row: readonly string[]): boolean {
  return (["case", "activity", "time"] as const).filter((role) => columnsNamedFor(role, row).length).length >= 2;
}

/** The header is the first row with known names or, failing that, the first that is as full as the data. */
export function headerRow(rows: TextRows): number {
  const named = rows.slice(0, 50).findIndex((row) => isLogHeader(row) && !row.some(looksLikeDate));
  if (named >= 0) return named;
  const usual = rows.map(filledCells).sort((a, b) => a - b)[rows.length >> 1];
  return rows.findIndex((row) => filledCells(row) >= Math.min(usual, Math.max(3, usual - 1)));
}

/** Header cells as names that are present and distinct. */
export function columnNames(header: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return header.map((cell, column) => {
    const name = cell || `column ${column + 1}`;
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return count > 1 ? `${name} (${count})` : name;
  });
}

/** Finds the columns by the user's choice, then by a model's memory, then by name, then by what they hold. */
export function findColumns(names: readonly string[], firstRows: TextRows, settings: ReadSettings): TableColumns {
  const { file, choices } = settings;
  const isTotal = (row: readonly string[], at: number): boolean =>
    at >= Math.max(1, firstRows.length - 3) && looksLikeTotal(row, [0, 1]);
  const table = new FreeColumns(
    names,
    firstRows.filter((row, at) => !isTotal(row, at)),
    settings,
  );
  const required = (role: Role, column: number | undefined): number => {
    if (column !== undefined) return column;
    throw new InputError(
      "column-not-found",
      said`${file}: found no ${role} column among ${listed(names, 30)}. Name it with ${option(`${role}Column`)}.`,
      { file, role, columns: names },
    );
  };
  const caseColumns = table.told("case");
  let activity = choices.activityColumn === STEP_ACTIVITY ? undefined : table.told("activity").at(0);
  const told = { time: table.told("time"), start: table.told("start") };
  const named = caseColumns.length ? undefined : table.take(namedCase(table, activity));
  if (named !== undefined) caseColumns.push(named);

  const steps = activity === undefined ? findSteps(table, caseColumns, told) : [];
  if (steps.length) {
    if (!caseColumns.length) caseColumns.push(required("case", table.guessed("case", rowId(table))));
    return distinct(file, { case: caseColumns, steps });
  }
  activity ??= table.take(namedActivity(table));
  const times = findTimes(table, told);
  if (choices.timeUnit !== undefined) required("time", times.time?.column);
  if (!caseColumns.length) caseColumns.push(required("case", guessedCase(table, activity)));
  activity ??= table.guessed("activity", likeliestActivity(keyCandidates(table), caseColumns[0], table.rows));
  activity ??= table.named("activity")[0];
  return distinct(file, { case: caseColumns, activity: required("activity", activity), ...times, steps });
}

function distinct(file: string, columns: TableColumns): TableColumns {
  const { activity, time, start, steps } = columns;
  const times = [time?.clock ?? time?.column, start?.clock ?? start?.column, ...placesOf(...steps)];
  const places = [...columns.case, activity, ...times].filter((column) => column !== undefined);
  if (new Set(places).size === places.length) return columns;
  throw new InputError(
    "same-column-twice",
    `${file}: the case, activity, time and start must be different columns. Check the options.`,
    { file },
  );
}

/** The columns by their names, in the form in which a user would name them. */
export function columnLayout(
  names: readonly string[],
  { case: caseColumns, activity, time, start, steps }: TableColumns,
): Pick<Layout, "caseColumn" | "activityColumn" | "timeColumn" | "startColumn" | "splitTime" | "splitStart"> {
  const joined = (columns: readonly number[]): string => columns.map((column) => names[column]).join("+");
  const nameOf = ({ column, clock, isChosen }: Moment): string =>
    joined(isChosen && clock !== undefined ? [column, clock] : [column]);
  const splitOf = ({ column, clock = -1, half = -1, clockUnit }: Moment): Layout["splitTime"] =>
    clock < 0 && half < 0 ? undefined : { date: names[column], clock: names[clock], half: names[half], clockUnit };
  const sharesDate = start?.column === time?.column;
  return {
    caseColumn: joined(caseColumns),
    activityColumn: activity === undefined ? STEP_ACTIVITY : names[activity],
    timeColumn: time ? nameOf(time) : joined(steps.map(({ column }) => column)) || undefined,
    startColumn: start && (sharesDate ? names[start.clock ?? start.column] : nameOf(start)),
    splitTime: time && splitOf(time),
    splitStart: start && splitOf(start),
  };
}

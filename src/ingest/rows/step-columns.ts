// A table with one row for each case, and a column of times for each step.
import { message, option, said } from "../../core/messages.ts";
import { listed } from "../../core/words.ts";
import { isIdName, likeliestActivity, likeliestCase } from "../table/column-guesses.ts";
import { SAMPLE_ROWS } from "../table/table-source.ts";
import type { Moment } from "../time/clock-columns.ts";
import { looksLikeTime } from "../time/time-format.ts";
import type { FreeColumns } from "./free-columns.ts";
import { keyCandidates, namedActivity } from "./key-columns.ts";
import {
  dateColumns,
  holds,
  instantsOf,
  isDateAndClock,
  momentOf,
  type ToldTimes,
  taken,
  textsOf,
} from "./time-columns.ts";
import { edgeOf, namesNoEvent } from "./time-names.ts";

/** What the layout of such a table has as its activity column. */
export const STEP_ACTIVITY = "(name of the time column)";

const STEP_NAME = /(ed|paid|sent|[ _](at|on)|date|time)$/i;

function distinctIn({ rows }: FreeColumns, columns: readonly number[]): number {
  return new Set(rows.map((row) => columns.map((column) => row[column]).join("\n"))).size;
}

function isUnique(table: FreeColumns, columns: readonly number[]): boolean {
  return distinctIn(table, columns) > 0.9 * table.rows.length;
}

/** The column that tells the rows apart. */
export function rowId(table: FreeColumns): number | undefined {
  const unique = keyCandidates(table).filter(
    (column) => isUnique(table, [column]) && !table.values(column).some((cell) => /^\d+[.,]\d*[1-9]/.test(cell)),
  );
  const named = unique.filter((column) => !/^(column \d+|unnamed: \d+|index)$/i.test(table.names[column]));
  return named.find((column) => column === 0 || isIdName(table.names[column])) ?? named[0] ?? unique[0];
}

/** Takes the columns of the steps, as the user listed them or as the table shows. None if each row is an event. */
export function findSteps(table: FreeColumns, caseColumns: readonly number[], { time, start }: ToldTimes): Moment[] {
  if (start.length) return [];
  if (!time.length) return takeSteps(table, evidentSteps(table, caseColumns));
  const isStepTable = [table.settings.choices, table.settings.remembered].some(
    (one) => one?.activityColumn === STEP_ACTIVITY,
  );
  return isStepTable || (time.length > 1 && !isDateAndClock(table, time)) ? takeSteps(table, time) : [];
}

function evidentSteps(table: FreeColumns, caseColumns: readonly number[]): number[] {
  const { names, rows, values, settings } = table;
  if (caseColumns.length && !isUnique(table, caseColumns)) return [];
  const activity = namedActivity(table);
  const hasActivity = activity !== undefined;
  const written = dateColumns(table);
  // A spreadsheet's day numbers and seconds since 1970 are times only under the name of a step.
  const isCounted = (column: number): boolean => STEP_NAME.test(names[column]) && holds(table, column, looksLikeTime);
  const times = written.length || hasActivity ? written : table.all.filter(isCounted);
  const dates = times.filter((column) => !namesNoEvent(names[column]));
  const hasTime = table.named("time").length > 0 || dates.some((column) => edgeOf(names[column])?.edge === "start");
  const fewest = settings.remembered?.activityColumn === STEP_ACTIVITY ? 1 : hasActivity ? 3 : 2;
  // A "task" or an "operation" may also say what a case is about.
  const isEvent = hasActivity && hasTime && (dates.length < 4 || /activi|aktivi|concept|event/i.test(names[activity]));
  if (dates.length < fewest || isEvent) return [];
  if (!caseColumns.length) {
    // The rows of events have an id too. But another id then groups them, and has dates of its own or one time for all.
    const others = keyCandidates(table).filter((column) => !times.includes(column));
    const group = likeliestCase(others, names, values);
    const groups = group === undefined ? 0 : distinctIn(table, [group]);
    if (rowId(table) === undefined) return [];
    if (group !== undefined && groups ** 2 >= rows.length && likeliestActivity(others, group, rows) !== undefined) {
      const isOfGroup = (date: number): boolean => distinctIn(table, [group, date]) === groups;
      if (hasActivity || hasTime || dates.some(isOfGroup)) return [];
    }
  }
  // A rare step may be empty in all of the first rows.
  const isRare = (column: number): boolean =>
    rows.length >= 0.9 * SAMPLE_ROWS &&
    STEP_NAME.test(names[column]) &&
    !namesNoEvent(names[column]) &&
    !textsOf(table, { column }).length;
  const steps = table.all.filter((column) => dates.includes(column) || isRare(column));
  const shown = steps.map((column) => names[column]);
  const others = option("timeColumn", shown.slice(0, 2).join("+"));
  settings.notices.push(
    message(
      "one-row-per-case",
      said`Read each row as a case, with an event for each time in ${listed(shown, 30)}. To choose the columns, list them as in ${others}. If each row is an event, give ${option("activityColumn")}.`,
      { columns: shown },
    ),
  );
  return steps;
}

/** Takes the steps, in the order in which they usually happen, since that is the order of events with equal times. */
function takeSteps(table: FreeColumns, columns: readonly number[]): Moment[] {
  for (const column of columns) table.take(column);
  const steps = columns.map((column) => {
    const moment = taken(table, momentOf(table, column));
    return { moment, times: instantsOf(table, moment) };
  });
  return steps
    .sort((a, b) => a.times.reduce((lead, time, row) => lead + (Math.sign(time - b.times[row]) || 0), 0))
    .map(({ moment }) => moment);
}

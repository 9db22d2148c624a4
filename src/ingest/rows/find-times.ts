// Which columns say when each event ended and began.
import { InputError } from "../../core/errors.ts";
import { message, option, said } from "../../core/messages.ts";
import { listed, quoted } from "../../core/words.ts";
import { mostVaried } from "../table/column-guesses.ts";
import { lacksClock, type Moment } from "../time/clock-columns.ts";
import { looksLikeTime, looksLikeWrittenTime } from "../time/time-format.ts";
import type { FreeColumns } from "./free-columns.ts";
import {
  dateColumns,
  fitsAsClock,
  holds,
  instantsOf,
  isDateAndClock,
  momentOf,
  partnerOf,
  placesOf,
  type ToldTimes,
  taken,
  textsOf,
} from "./time-columns.ts";
import { edgeOf, isClockName, mayBeEdges, mayNameTime, namesNoEvent } from "./time-names.ts";
import { notePossibleClock, noteRoundedTimes } from "./unread-times.ts";

/** The moment that the user named by its date, its time of day, or both. */
function toldMoment(table: FreeColumns, columns: readonly number[], dates: readonly number[]): Moment {
  const [column, clock] = columns;
  if (isDateAndClock(table, columns)) return momentOf(table, column, clock);
  if (columns.length > 1) {
    const { file } = table.settings;
    const names = columns.map((at) => table.names[at]);
    const remedy = said`Name one time or, if each row is a case, leave out ${option("activityColumn")} and ${option("startColumn")}.`;
    throw new InputError(
      "several-times",
      said`${file}: ${listed(names)} are not a date and its time of day. ${remedy}`,
      { file, columns: names },
    );
  }
  const fitting = dates.filter((date) => lacksClock(table.values(date)) && fitsAsClock(table, column, date));
  const date = partnerOf(table, column, fitting) ?? fitting[0];
  return date === undefined ? momentOf(table, column) : momentOf(table, date, column);
}

/** Finds when each event ended and began: by what the user told, then by name, then by what the columns hold. */
export function findTimes(table: FreeColumns, told: ToldTimes): { time?: Moment; start?: Moment } {
  const { names, values, settings } = table;
  const isMoment = (column: number): boolean => holds(table, column, looksLikeTime);
  const atEdge = (edge: "start" | "end", work = ""): number[] =>
    table.all.filter((column) => edgeOf(names[column])?.edge === edge && edgeOf(names[column])?.work === work);
  const startOf = (end: number): number | undefined => atEdge("start", edgeOf(names[end])?.work).find(isMoment);
  const at = (column?: number): Moment | undefined => (column === undefined ? undefined : momentOf(table, column));
  const given = (columns: readonly number[]): Moment | undefined =>
    columns.length ? toldMoment(table, columns, [...dateColumns(table), ...told.time.filter(isMoment)]) : undefined;

  let start = given(told.start);
  const [ends, starts] = [
    [...table.named("time"), ...atEdge("end")],
    [...table.named("start"), ...atEdge("start")],
  ].map((columns) => columns.filter((column) => column !== start?.column));
  // Beside a date, small numbers under the name of a clock are no spreadsheet days.
  const isDays = (column: number): boolean =>
    !settings.unit && isClockName(names[column]) && values(column).every((cell) => /^\d{1,5}$/.test(cell));
  const timeColumns = told.time.length ? [] : ends.filter(isMoment);
  let time = given(told.time) ?? at(timeColumns.find((column) => !isDays(column)) ?? timeColumns[0]);
  start ??= at((time && startOf(time.column)) ?? starts.find((column) => column !== time?.column && isMoment(column)));
  // Work that is still under way in all of the first rows has an empty end.
  if (start) time ??= at(ends.find((column) => !textsOf(table, { column }).length));
  if (!time && (!start || told.start.length)) {
    const counts = settings.unit ? table.all.filter((column) => mayNameTime(names[column]) && isMoment(column)) : [];
    const dates = (counts.length ? counts : dateColumns(table)).filter((column) => column !== start?.column);
    const happened = dates.filter((column) => !namesNoEvent(names[column]));
    const pairEnds = happened.filter((column) => edgeOf(names[column])?.edge === "end");
    const paired = pairEnds.filter((column) => start || startOf(column) !== undefined);
    const clocked = happened.filter((column) => !lacksClock(textsOf(table, momentOf(table, column))));
    const choices = [paired, clocked, happened, start ? [] : dates].find(({ length }) => length) ?? [];
    const likeliest = mostVaried(choices, (column) => textsOf(table, momentOf(table, column)));
    time = at(table.guessed("time", likeliest));
    if (time && paired.length) start ??= at(startOf(time.column));
  }
  if (!time) [time, start] = [start, undefined];
  // A column with the name of a time but other contents is refused row by row, which names the value.
  time ??= at(ends[0]);
  if (!time) {
    noteRoundedTimes(table);
    return {};
  }
  const isNamedOutright = told.time.length > 0 || told.start.length > 0;
  if (!start && !isNamedOutright) [start, time] = pairWith(table, time) ?? [undefined, time];
  // One date may serve the times of day at which work began and ended.
  const sharedDate = time.column;
  const clock = time.clock === undefined ? undefined : starts.find((column) => fitsAsClock(table, column, sharedDate));
  if (clock !== undefined && clock !== time.clock) start ??= { column: sharedDate, clock };
  for (const column of placesOf(time, start)) table.take(column);
  const found = { time: taken(table, time), start: start && taken(table, start) };
  notePossibleClock(table, time);
  return found;
}

/** The start and end of which `known` is one, where the names only suggest a pair. */
function pairWith(table: FreeColumns, known: Moment): [start: Moment, end: Moment] | undefined {
  const { names, settings } = table;
  const pair = table.all
    .filter((column) => column !== known.column)
    .flatMap((column) => [
      [known.column, column],
      [column, known.column],
    ])
    .filter(([start, end]) => mayBeEdges(names[start], names[end]))
    .filter((columns) => columns.every((column) => holds(table, column, looksLikeWrittenTime)))
    .map(([start, end]): [Moment, Moment] => [momentOf(table, start), momentOf(table, end)])
    .find(([start, end]) => spanWork(table, start, end));
  if (!pair) return undefined;
  const [start, end] = pair.map(({ column }) => names[column]);
  const wording = said`Took ${quoted(start)} and ${quoted(end)} as the start and end of each event. If that is wrong, give ${option("timeColumn")}.`;
  settings.notices.push(message("start-guessed", wording, { start, end }));
  return pair;
}

/** Whether two moments are in order, and change from row to row alike. The end of a whole case would not. */
function spanWork(table: FreeColumns, start: Moment, end: Moment): boolean {
  const [began, ended] = [instantsOf(table, start), instantsOf(table, end)];
  const rows = [...began.keys()].filter((row) => !Number.isNaN(ended[row] - began[row]));
  const counts = [began, ended].map((times) => new Set(rows.map((row) => times[row])).size);
  return (
    lacksClock(textsOf(table, start)) === lacksClock(textsOf(table, end)) &&
    rows.length > began.length / 2 &&
    rows.filter((row) => ended[row] < began[row]).length <= 0.05 * rows.length &&
    Math.min(...counts) >= 0.8 * Math.max(...counts)
  );
}

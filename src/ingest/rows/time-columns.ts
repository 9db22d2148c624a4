// Which columns of a table hold its times.
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { listed, quoted } from "../../core/words.ts";
import { cellText } from "../table/cells.ts";
import { mostVaried } from "../table/column-guesses.ts";
import {
  clockFormOf,
  isHalfColumn,
  lacksClock,
  lacksHalf,
  type Moment,
  mayBeShortClocks,
  momentIn,
} from "../time/clock-columns.ts";
import { givenText, looksLikeTime, looksLikeWrittenTime } from "../time/time-format.ts";
import { looksLikeDate } from "../time/timestamps.ts";
import type { FreeColumns } from "./free-columns.ts";
import { edgeOf, isClockName, isDurationName, isPlanName, mayNameTime, subjectOf } from "./time-names.ts";

export function placesOf(...moments: (Moment | undefined)[]): number[] {
  return moments.flatMap((moment) => [moment?.column, moment?.clock, moment?.half]).filter((at) => at !== undefined);
}

/** Whether `column` gives the time of day for the dates in `date`, as far as its name and values tell. */
function fitsAsClock({ names, values, settings }: FreeColumns, column: number, date: number): boolean {
  if (column === date || isDurationName(names[column])) return false;
  const [cells, form] = [values(column), clockFormOf(values(column))];
  if (form === "sure" || !isClockName(names[column])) return form === "sure";
  if (form === "one day") return subjectOf(names[column]) === subjectOf(names[date]);
  const isAskedFor =
    settings.pattern?.hasClock && cells.length > 0 && !cells.some((cell) => looksLikeWrittenTime(cell, settings));
  return form === "possible" || Boolean(isAskedFor);
}

/** Of `others`, the one that is named like `column`, or else the nearest that belongs to no other column. */
function partnerOf({ names }: FreeColumns, column: number, others: readonly number[]): number | undefined {
  if (!others.length) return undefined;
  const subjects = names.map(subjectOf);
  const isStart = (at: number): boolean => edgeOf(names[at])?.edge === "start";
  const isSpare = (at: number): boolean =>
    isStart(at) === isStart(column) &&
    !subjects.some((subject, other) => subject && subject === subjects[at] && other !== at && !others.includes(other));
  const distance = (at: number): number => Math.abs(at - column - 0.25);
  const nearest = others.toSorted((a, b) => distance(a) - distance(b));
  return nearest.find((at) => subjects[at] === subjects[column]) ?? nearest.find(isSpare);
}

/** A column of dates with the free columns that complete it. */
export function momentOf(table: FreeColumns, column: number, toldClock?: number): Moment {
  const { values, all } = table;
  const clocks = toldClock === undefined && lacksClock(values(column)) ? all : [];
  const clock =
    toldClock ??
    partnerOf(
      table,
      column,
      clocks.filter((other) => fitsAsClock(table, other, column)),
    );
  const halves = lacksHalf(values(clock ?? column)) ? all.filter((other) => isHalfColumn(values(other))) : [];
  return { column, clock, half: partnerOf(table, column, halves) };
}

/** What the first rows give for a moment, without the gaps. */
export function textsOf({ rows, settings }: FreeColumns, moment: Moment): string[] {
  return rows.map((row) => cellText(momentIn(row, moment, settings))).filter(Boolean);
}

/** Whether most of a column's values pass `test`: alone or, if the user's pattern asks for one, with their clock. */
function holds(table: FreeColumns, column: number, test: typeof looksLikeTime): boolean {
  const { settings, names, values } = table;
  const passes = (moment: Moment): boolean => {
    const texts = textsOf(table, moment);
    const tried = texts.filter((_, at) => at % Math.ceil(texts.length / 100) === 0);
    return tried.filter((text) => test(text, settings)).length > tried.length / 2;
  };
  if (!passes({ column }) && !(settings.pattern?.hasClock && passes(momentOf(table, column)))) return false;
  // A time of day may pass for a date, or for a number of days.
  const isItsDate = (other: number): boolean =>
    fitsAsClock(table, column, other) && lacksClock(values(other)) && values(other).some(looksLikeDate);
  return clockFormOf(values(column)) === "none" || settings.unit !== undefined || ![...names.keys()].some(isItsDate);
}

/** The free columns that hold dates. A plain number is a date only under the name of one. */
export function dateColumns(table: FreeColumns): number[] {
  return table.all.filter((column) => holds(table, column, looksLikeWrittenTime));
}

/** Takes the columns of a moment, and refuses to leave its time of day unread. */
export function taken(table: FreeColumns, moment: Moment): Moment {
  const { names, values, settings } = table;
  for (const column of placesOf(moment)) table.take(column);
  if (moment.clock !== undefined || settings.unit || !lacksClock(values(moment.column))) return moment;
  const unread = table.all.find((column) => {
    const isPartner =
      ["", "event", subjectOf(names[moment.column])].includes(subjectOf(names[column])) ||
      (mayBeShortClocks(values(column)) && !isDurationName(names[column]));
    return (
      isPartner && isClockName(names[column]) && values(column).some(givenText) && !values(column).some(looksLikeDate)
    );
  });
  if (unread === undefined) return moment;
  const [name, value] = [names[unread], values(unread).find(givenText) ?? ""];
  const problem = `${quoted(names[moment.column])} has no time of day, and ${quoted(value)} in ${quoted(name)} is not clearly one`;
  const remedy = said`Give the pattern of the two, such as ${option("dateFormat", "YYYYMMDD HHmm")}, or add ${option("ignore", name)}.`;
  throw new InputError("unclear-time-of-day", said`${settings.file}: ${problem}. ${remedy}`, {
    file: settings.file,
    column: name,
    value,
  });
}

/** The columns that the user named. */
export interface ToldTimes {
  readonly time: readonly number[];
  readonly start: readonly number[];
}

export function isDateAndClock({ values }: FreeColumns, columns: readonly number[]): boolean {
  const [dates, clocks] = columns.map(values);
  if (columns.length !== 2 || !lacksClock(dates)) return false;
  return ["sure", "possible"].includes(clockFormOf(clocks)) || mayBeShortClocks(clocks);
}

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
    const happened = dates.filter((column) => !isPlanName(names[column]));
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
  if (!time) return {};
  // One date may serve the times of day at which work began and ended.
  const sharedDate = time.column;
  const clock = time.clock === undefined ? undefined : starts.find((column) => fitsAsClock(table, column, sharedDate));
  if (clock !== undefined && clock !== time.clock) start ??= { column: sharedDate, clock };
  for (const column of placesOf(time, start)) table.take(column);
  return { time: taken(table, time), start: start && taken(table, start) };
}

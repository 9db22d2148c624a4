// Which columns of a table hold its times.
import { InputError } from "../../core/errors.ts";
import { message, option, said } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import { DAY } from "../../log/time-units.ts";
import { cellText } from "../table/cells.ts";
import {
  areCountsOfDay,
  areDayFractions,
  areEvidentClocks,
  clockFormOf,
  isHalfColumn,
  lacksClock,
  lacksHalf,
  type Moment,
  mayBeShortClocks,
  momentIn,
} from "../time/clock-columns.ts";
import { Stamp } from "../time/stamp.ts";
import { instantOf } from "../time/time-column.ts";
import { givenText, type looksLikeTime, looksLikeWrittenTime } from "../time/time-format.ts";
import { looksLikeDate } from "../time/timestamps.ts";
import type { FreeColumns } from "./free-columns.ts";
import { edgeOf, isClockName, isClockNameFor, isDurationName, subjectOf } from "./time-names.ts";

export function placesOf(...moments: (Moment | undefined)[]): number[] {
  return moments.flatMap((moment) => [moment?.column, moment?.clock, moment?.half]).filter((at) => at !== undefined);
}

/** Whether `column` gives the time of day for the dates in `date`, as far as its name and values tell. */
export function fitsAsClock({ names, values, settings }: FreeColumns, column: number, date: number): boolean {
  if (column === date || isDurationName(names[column])) return false;
  const [cells, form] = [values(column), clockFormOf(values(column))];
  if (form === "sure") return true;
  if (areCountsOfDay(cells, settings))
    return isClockName(names[column]) && subjectOf(names[column]) === subjectOf(names[date]);
  if (!isClockNameFor(names[column], names[date])) return column === date + 1 && areEvidentClocks(cells);
  if (form === "one day") return subjectOf(names[column]) === subjectOf(names[date]);
  const isAskedFor =
    settings.pattern?.hasClock && cells.length > 0 && !cells.some((cell) => looksLikeWrittenTime(cell, settings));
  return form === "possible" || Boolean(isAskedFor);
}

/** Of `others`, the one that is named like `column`, or else the nearest that belongs to no other column. */
export function partnerOf({ names }: FreeColumns, column: number, others: readonly number[]): number | undefined {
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
  const { values, all, settings } = table;
  const clocks = toldClock === undefined && lacksClock(values(column)) ? all : [];
  const fitting = clocks.filter((other) => fitsAsClock(table, other, column));
  const clock = toldClock ?? partnerOf(table, column, fitting);
  const halves = lacksHalf(values(clock ?? column)) ? all.filter((other) => isHalfColumn(values(other))) : [];
  const isChosen =
    clock !== undefined &&
    (isGuessedClock(table, column, clock) ||
      (toldClock !== undefined && subjectOf(table.names[clock]) !== subjectOf(table.names[column])));
  const counts = clock === undefined ? [] : values(clock);
  const clockUnit = areCountsOfDay(counts, settings)
    ? settings.unit?.milliseconds
    : areDayFractions(counts)
      ? DAY
      : undefined;
  return { column, clock, half: partnerOf(table, column, halves), clockUnit, isChosen };
}

/** What the first rows give for a moment, without the gaps. */
export function textsOf({ rows, settings }: FreeColumns, moment: Moment): string[] {
  return rows.map((row) => cellText(momentIn(row, moment, settings))).filter(Boolean);
}

/** The same as instants, one for each row. NaN where a row has none, or one that could be two. */
export function instantsOf({ rows, settings }: FreeColumns, moment: Moment): number[] {
  const { clock, order } = settings;
  const stamp = new Stamp();
  return rows.map((row) => instantOf(cellText(momentIn(row, moment, settings)), stamp, clock, order, settings));
}

/** Whether most of a column's values pass `test`: alone or, if the user's pattern asks for one, with their clock. */
export function holds(table: FreeColumns, column: number, test: typeof looksLikeTime): boolean {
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
  const mayBeClock = clockFormOf(values(column)) !== "none" || settings.pattern?.hasClock;
  return !(settings.unit ? areCountsOfDay(values(column), settings) : mayBeClock) || ![...names.keys()].some(isItsDate);
}

/** The free columns that hold dates. A plain number is a date only under the name of one. */
export function dateColumns(table: FreeColumns): number[] {
  return table.all.filter((column) => holds(table, column, looksLikeWrittenTime));
}

/** Takes the columns of a moment, and refuses to leave its time of day unread. */
export function taken(table: FreeColumns, moment: Moment): Moment {
  const { names, values, settings } = table;
  for (const column of placesOf(moment)) table.take(column);
  if (moment.clock !== undefined) noteGuessedClock(table, moment.column, moment.clock);
  if (moment.clock !== undefined || settings.unit || !lacksClock(values(moment.column))) return moment;
  const unread = table.all.find((column) => {
    const isPartner =
      ["", "event", subjectOf(names[moment.column])].includes(subjectOf(names[column])) ||
      (mayBeShortClocks(values(column)) && !isDurationName(names[column]));
    const isNamed = isClockNameFor(names[column], names[moment.column]);
    return isPartner && isNamed && values(column).some(givenText) && !values(column).some(looksLikeDate);
  });
  if (unread === undefined) return moment;
  const [name, value] = [names[unread], values(unread).find(givenText) ?? ""];
  const problem = `${quoted(names[moment.column])} has no time of day, and ${quoted(value)} in ${quoted(name)} is not clearly one`;
  const remedy = said`Give the pattern of the two, such as ${option("dateFormat", "YYYYMMDD HHmm")}, or the ${option("timeUnit")} of a count from midnight, or add ${option("ignore", name)}.`;
  throw new InputError("unclear-time-of-day", said`${settings.file}: ${problem}. ${remedy}`, {
    file: settings.file,
    column: name,
    value,
  });
}

function isGuessedClock({ names, values }: FreeColumns, date: number, clock: number): boolean {
  return !isClockNameFor(names[clock], names[date]) && clockFormOf(values(clock)) !== "sure";
}

function noteGuessedClock(table: FreeColumns, date: number, clock: number): void {
  const { names, settings } = table;
  const column = names[clock];
  const told = [settings.choices, settings.remembered].flatMap((one) => [one?.timeColumn, one?.startColumn]);
  if (told.some((name) => name?.endsWith(`+${column}`)) || !isGuessedClock(table, date, clock)) return;
  const wording = said`Took ${quoted(column)} as the time of day of ${quoted(names[date])}. If that is wrong, add ${option("ignore", column)}.`;
  settings.notices.push(message("clock-guessed", wording, { column }));
}

/** The columns that the user named. */
export interface ToldTimes {
  readonly time: readonly number[];
  readonly start: readonly number[];
}

export function isDateAndClock({ values, settings }: FreeColumns, columns: readonly number[]): boolean {
  const [dates, clocks] = columns.map(values);
  if (columns.length !== 2 || !lacksClock(dates)) return false;
  return (
    ["sure", "possible"].includes(clockFormOf(clocks)) || mayBeShortClocks(clocks) || areCountsOfDay(clocks, settings)
  );
}

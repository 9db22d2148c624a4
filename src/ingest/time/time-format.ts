// How the times of one log are read: by the user's pattern or unit if there is one, and else as they are written.
import { option, said, type Wording } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import { withoutFormula } from "../../log/id-spelling.ts";
import type { LogChoices } from "../../log/log.ts";
import { countIn, evidentUnit, isCompact, ROUNDED, stampCount, type TimeUnit, timeUnitOf } from "./counted-times.ts";
import { type DatePattern, dateFormatOf } from "./date-pattern.ts";
import { parseSpelled } from "./spellings.ts";
import { Stamp } from "./stamp.ts";
import { parseStamp } from "./timestamps.ts";

export interface TimeFormat {
  readonly pattern?: DatePattern;
  readonly unit?: TimeUnit;
}

/** The format that some choices name, or a layout. */
export function timeFormatOf({ dateFormat, timeUnit }: Pick<LogChoices, "dateFormat" | "timeUnit">): TimeFormat {
  return {
    pattern: dateFormat === undefined ? undefined : dateFormatOf(dateFormat).pattern,
    unit: timeUnit === undefined ? undefined : timeUnitOf(timeUnit),
  };
}

/** Reads a time into `stamp`. For a number whose unit had to be guessed, it returns that unit in place of true. */
export function parseTime(text: string, stamp: Stamp, { pattern, unit }: TimeFormat): boolean | TimeUnit {
  if (pattern && parseSpelled(text, stamp, [pattern.spelling])) return true;
  if (pattern?.isExclusive) return false;
  if (!unit && parseStamp(text, stamp)) return true;
  const count = countIn(text);
  if (unit) return Number.isNaN(count) ? parseStamp(text, stamp) : stampCount(count, unit, stamp);
  // Digits that miss the pattern, or name no real day, are a fault and no count from 1970.
  const guess = isCompact(text) || (pattern && /^\w+$/.test(pattern.text)) ? undefined : evidentUnit(count);
  return guess !== undefined && stampCount(count, guess, stamp) && guess;
}

const scratch = new Stamp();

export function looksLikeTime(text: string, format: TimeFormat): boolean {
  return parseTime(text, scratch, format) !== false;
}

/** The same, but a plain number does not count. */
export function looksLikeWrittenTime(text: string, { pattern }: TimeFormat): boolean {
  return parseTime(text, scratch, { pattern }) === true;
}

const NO_VALUE =
  /^([(<[]?(null|blank|empty|none|na)[)>\]]?|\\N|#?n\/?a|[nk]\. ?a\.|na[nt]|nil|unknown|undefined|tbd|-?infinity|[-?#./: ]{1,3}|[-–—_./: ]+)$/i;
/** A date of zeros or nines, with any clock. A spreadsheet shows 0 as 0 January 1900, and its last day is 2958465. */
const NO_DATE =
  /^((0+[-./]0+[-./]0+|0{8}|(0?0[-./]0?1|0?1\/0?0)[-./]1900|1900[-/]0?1[-/]0?0)([-T ][0:.]*( ?(Z|UTC|[+-][\d:]+))?)?|0{9,}|9{8}|9{14}|9{2,4}[-./]99[-./]9{2,4}|-1|2958465([.,]\d+)?)$/;
/** A server log's brackets, and the apostrophe that keeps a spreadsheet from changing a time. */
const WRAPPED = /^(?:\[(\d.*)\]|'(\d[^']*)'?)$/;
/** Milliseconds since 1970, as SAP's OData services and .NET write them. */
const JSON_DATE = /^\/Date\((-?\d{1,15})(?:[+-]\d{4})?\)\/$/;

/** The text of a cell, or nothing if it stands for a missing value. */
export function givenText(cell: string): string {
  const text = withoutFormula(cell.trim());
  if (text.charCodeAt(0) >= 48 && text.charCodeAt(0) < 58) return text;
  return text
    .replace(NO_VALUE, "")
    .replace(WRAPPED, "$1$2")
    .replace(JSON_DATE, (_, count) => new Date(Number(count)).toJSON());
}

/** The same for a date. Real days that stand for none, such as 9999-12-31, are left to `withoutStrayTimes`. */
export function givenDate(cell: string, { unit }: TimeFormat = {}): string {
  const text = givenText(cell);
  // Most times are longer than any mark that does not start with two zeros or 1900.
  if (unit || (text.length > 15 && !text.startsWith("00") && !text.startsWith("1900"))) return text;
  return NO_DATE.test(text) || /^0(\.0)?$/.test(text) ? "" : text;
}

/** Why a text is no time, and what to do about it. */
export function whyNoTime(text: string, { pattern }: TimeFormat): { code: string; problem: string; remedy: Wording } {
  if (ROUNDED.test(text) || /^(\d\d:\d\d[.,]\d|#{4,})$/.test(text)) {
    const remedy = said`Export the log again, and do not save it from a spreadsheet such as Excel.`;
    return { code: "damaged-time", problem: "is what a spreadsheet has left of a time", remedy };
  }
  if (/^\d\d?:\d\d(:[\d.,]+)?( ?[ap]m)?$/i.test(text)) {
    const remedy = said`Name the column of dates with ${option("timeColumn")}, or export the log with its dates.`;
    return { code: "not-a-time", problem: "is a time of day without a date", remedy };
  }
  if (pattern) {
    const remedy = said`Correct it, or change ${option("dateFormat")}.`;
    return { code: "not-a-time", problem: `is not a time of the form ${quoted(pattern.text)}`, remedy };
  }
  const spell = said`give its pattern with ${option("dateFormat")}`;
  if (Number.isNaN(countIn(text)) || isCompact(text)) {
    const remedy = said`Correct it, ${spell}, or name another column with ${option("timeColumn")}.`;
    return { code: "not-a-time", problem: "is not a time", remedy };
  }
  const remedy = said`If it is elapsed time, add its unit, such as ${option("timeUnit", "seconds")}. If it is a date, ${spell}.`;
  return { code: "unknown-unit", problem: "is a plain number, whose unit is unknown", remedy };
}

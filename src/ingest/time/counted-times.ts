// Times that are written as one number.
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import { DAY, HOUR, MINUTE } from "../../log/time-units.ts";
import { midnight, type Stamp, setClock, setDate, stampTime } from "./stamp.ts";

const UNITS: readonly [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/i, 1000],
  [/^(m|mins?|minutes?)$/i, MINUTE],
  [/^(h|hrs?|hours?)$/i, HOUR],
  [/^(d|days?)$/i, DAY],
  [/^(w|weeks?)$/i, 7 * DAY],
];
const FINE_UNITS: readonly [RegExp, number][] = [
  [/^(ms|millis|milliseconds?)$/i, 1],
  [/^([uµ]s|micros|microseconds?)$/i, 1e-3],
  [/^(ns|nanos|nanoseconds?)$/i, 1e-6],
];

/** The milliseconds in a text such as "30 days" or "12h"; NaN if it is no span of time. */
export function spanOf(text: string): number {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?)\s*([a-z]+)$/i.exec(text.trim()) ?? [];
  return Number(count) * (UNITS.find(([spelling]) => spelling.test(unit))?.[1] ?? Number.NaN);
}

/** What a number counts. All but spreadsheet days count from 1970 in UTC. */
export interface TimeUnit {
  readonly name: string;
  readonly milliseconds: number;
}

export const SPREADSHEET_DAYS: TimeUnit = { name: "spreadsheet-days", milliseconds: DAY };
const SPREADSHEET_EPOCH = -25_569 * DAY;
const EPOCH_UNITS = ["seconds", "milliseconds", "microseconds", "nanoseconds"].map(timeUnitOf);

export function timeUnitOf(name: string): TimeUnit {
  if (name === SPREADSHEET_DAYS.name) return SPREADSHEET_DAYS;
  const milliseconds = [...UNITS, ...FINE_UNITS].find(([spelling]) => spelling.test(name))?.[1];
  if (milliseconds) return { name, milliseconds };
  const known = "nanoseconds, microseconds, milliseconds, seconds, minutes, hours, days, weeks or spreadsheet-days";
  throw new InputError("unknown-time-unit", said`${option("timeUnit")} takes ${known}, not ${quoted(name)}.`, {
    timeUnit: name,
  });
}

/** A spreadsheet shows a long number as 1.71043E+12, and saves it so. Too few digits are left for a time. */
export const ROUNDED = /^\d([.,]\d{1,7})?E\+\d\d$/;

/** Whether a rounded number has the size of YYYYMMDD, with or without a clock, or of a count since 1970. */
export function mayBeRoundedTime(text: string): boolean {
  return ROUNDED.test(text) && /^2([.,]0\d*)?E\+(07|11|13)$|^1[.,][1-9]\d*E\+(09|12)$/.test(text);
}

/** NaN if `text` is no plain number. */
export function countIn(text: string): number {
  const isNumber = /^-?\d+([.,]\d+)?(e[+-]?\d+)?$/i.test(text) && !ROUNDED.test(text);
  return isNumber ? Number(text.replace(",", ".")) : Number.NaN;
}

/** The unit that the size of a number gives away: only one puts it between 1954 and 2286. */
export function evidentUnit(count: number): TimeUnit | undefined {
  if (count > 20_000 && count < 80_000) return SPREADSHEET_DAYS;
  return EPOCH_UNITS.find(({ milliseconds }) => count * milliseconds >= 1e11 && count * milliseconds < 1e13);
}

export function stampCount(count: number, unit: TimeUnit, stamp: Stamp): boolean {
  if (unit !== SPREADSHEET_DAYS) return stampTime(count * unit.milliseconds, 0, stamp);
  // With fewer than nine decimals, a day's fraction is too coarse for milliseconds.
  const step = /\.\d{9}/.test(String(count)) ? 1 : 1000;
  return stampTime(SPREADSHEET_EPOCH + Math.round((count * DAY) / step) * step, Number.NaN, stamp);
}

const COMPACT =
  /^(19\d\d|2\d{3}|9999)(\d\d)(\d\d)(?:(\d\d)(\d\d)(?:(\d\d)(?:[.,](\d+)|(\d{3}|\d{6,7}))?)?)?(?:\.0)?(Z)?$/;
/** SAP and SQL clients show such digits as they do any number: 20.240.314.090.500, or 20,240,314 and 90,500. */
const GROUPED = /^[1-9]\d{0,2}([., \u00a0\u202f'])\d{3}(\1\d{3})*(?!\d)/;

/** Java and Spark write a large number as 2.0240105E7, and NumPy as 2.024010500000000000e+07. */
const EXPONENT = /^[1-9][.,](\d+)e(\+?)(\d\d?)$/i;

/** A number as plain digits, without groups or an exponent. One that a spreadsheet has rounded stays as it is. */
export function plainDigits(text: string): string {
  const parts = EXPONENT.exec(text);
  if (!parts) return text.replace(GROUPED, (all) => all.replace(/\D/g, ""));
  const [, decimals, sign, exponent] = parts;
  return sign && decimals.length < Number(exponent) ? text : String(Number(text.replace(",", ".")));
}

/** Whether digits have the form of YYYYMMDD, YYYYMMDDhhmm or YYYYMMDDhhmmss, so that they count nothing. */
export function isCompact(text: string): boolean {
  return COMPACT.test(text);
}

/** Reads such digits, if they name a real time. */
export function parseCompact(text: string, stamp: Stamp): boolean {
  const parts = COMPACT.exec(plainDigits(text));
  if (!parts) return false;
  const [, year, month, day, hour = 0, minute = 0, second = 0, decimals, fraction = decimals ?? 0, zone] = parts;
  setDate(stamp, Number(year), Number(month), Number(day));
  stamp.offset = zone ? 0 : Number.NaN;
  const isReal = !Number.isNaN(midnight(stamp.first, stamp.second, stamp.third));
  return isReal && setClock(stamp, Number(hour), Number(minute), Number(second), 1000 * Number(`0.${fraction}`));
}

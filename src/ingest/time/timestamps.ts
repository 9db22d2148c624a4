import { DAY, type DateOrder, HOUR, MINUTE } from "../../log/time-units.ts";

/** A timestamp as written. Parsers fill one of these again and again, so that reading allocates nothing. */
export class Stamp {
  /** Year, month and day; or, when `open`, the three numbers in their written order. */
  first = 0;
  second = 0;
  third = 0;
  /** Whether the order of the three numbers is still to be decided, as in 01/02/2024. */
  open = false;
  /** The orders that the spelling allows, likeliest first, when `open`. */
  orders: readonly DateOrder[] = [];
  /** Whether the spelling alone settles a tie between orders: dates with dots have the day first. */
  customary = false;
  /** Milliseconds since midnight. */
  clock = 0;
  /** Milliseconds ahead of UTC; NaN when no zone is written. */
  offset = Number.NaN;
}

const UNITS: readonly [RegExp, number][] = [
  [/^(s|secs?|seconds?)$/i, 1000],
  [/^(m|mins?|minutes?)$/i, MINUTE],
  [/^(h|hrs?|hours?)$/i, HOUR],
  [/^(d|days?)$/i, DAY],
  [/^(w|weeks?)$/i, 7 * DAY],
];

/** The milliseconds in a text such as "30 days" or "12h"; NaN if it is no span of time. */
export function spanOf(text: string): number {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?)\s*([a-z]+)$/i.exec(text.trim()) ?? [];
  return Number(count) * (UNITS.find(([spelling]) => spelling.test(unit))?.[1] ?? Number.NaN);
}

/** Midnight of a calendar date in milliseconds since 1970, or NaN if there is no such date. */
export function midnight(year: number, month: number, day: number): number {
  if (!(month >= 1 && month <= 12 && day >= 1 && year <= 9999)) return Number.NaN;
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  if (day > DAYS_IN_MONTH[month - 1] + (leap && month === 2 ? 1 : 0)) return Number.NaN;
  const past = year - 1;
  const leapDays = Math.floor(past / 4) - Math.floor(past / 100) + Math.floor(past / 400) + (leap && month > 2 ? 1 : 0);
  return (past * 365 + leapDays + DAYS_BEFORE_MONTH[month - 1] + day - 1 - DAYS_BEFORE_1970) * DAY;
}
const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
const DAYS_BEFORE_1970 = 719_162;

/** The stamp's wall-clock time in milliseconds, or NaN if it names no real date in that order. */
export function wallTime({ first, second, third, open, clock }: Stamp, order: DateOrder): number {
  if (!open) return midnight(first, second, third) + clock;
  if (order === "year-first") return midnight(fullYear(first), second, third) + clock;
  const [month, day] = order === "day-first" ? [second, first] : [first, second];
  return midnight(fullYear(third), month, day) + clock;
}

/** Two-digit years run from 1969 to 2068, as in POSIX. */
function fullYear(year: number): number {
  return year >= 100 ? year : year + (year < 69 ? 2000 : 1900);
}

/** Reads a date with an optional time and zone into `stamp`. It does not check that the date exists. */
export function parseStamp(text: string, stamp: Stamp): boolean {
  return parseIso(text, stamp) || parseSpelled(text.trim(), stamp);
}

/** The common case, YYYY-MM-DDThh:mm:ss with an optional fraction and offset, without a regular expression. */
function parseIso(text: string, stamp: Stamp): boolean {
  if (text.length < 19 || text[4] !== "-" || text[7] !== "-" || text[13] !== ":" || text[16] !== ":") return false;
  if (text[10] !== "T" && text[10] !== " ") return false;
  let at = 19;
  let fraction = 0;
  if (text[at] === ".") {
    for (let unit = 100; digit(text, ++at) >= 0; unit /= 10) fraction += unit * digit(text, at);
  }
  const rest = text.length - at;
  if (rest === 0) stamp.offset = Number.NaN;
  else if (rest === 1 && text[at] === "Z") stamp.offset = 0;
  else if (rest === 6 && (text[at] === "+" || text[at] === "-") && text[at + 3] === ":") {
    if (!setOffset(stamp, text[at], twoDigits(text, at + 1), twoDigits(text, at + 4))) return false;
  } else return false;
  setDate(stamp, 100 * twoDigits(text, 0) + twoDigits(text, 2), twoDigits(text, 5), twoDigits(text, 8));
  const dated = stamp.first + stamp.second + stamp.third >= 0;
  return dated && setClock(stamp, twoDigits(text, 11), twoDigits(text, 14), twoDigits(text, 17), fraction);
}

function digit(text: string, at: number): number {
  const value = at < text.length ? text.charCodeAt(at) - 48 : -1;
  return value >= 0 && value <= 9 ? value : Number.NaN;
}

function twoDigits(text: string, at: number): number {
  return 10 * digit(text, at) + digit(text, at + 1);
}

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+/i;
const NUMERIC_DATE = /^(\d{4}|\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?!\d)\.?/;
const DAY_THEN_MONTH = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(\p{L}{3,})\.?,?[-/ ]?(\d{4}|\d\d)(?!\d)/u;
const MONTH_THEN_DAY = /^(\p{L}{3,})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?,?[-/ ](\d{4}|\d\d)(?!\d)/u;
const COMPACT_DATE = /^(\d{4})(\d\d)(\d\d)(?=[T _]\d)/;
const CLOCK =
  /^(?:[T_:]|,?\s+(?:at\s+)?)(\d\d?)(?:[:.]?(\d\d)(?:[:.]?(\d\d)(?:[.,:](\d+))?)?)?\s*(?:([ap])\.?m\.?)?\s*/i;
const ZONE = /^\s*(Z|UTC|GMT)?(?:([+-])(\d\d?):?(\d\d)?)?(?:\[[\w/+-]+\])?$/i;
const MONTH_NAMES = [
  /^jan/,
  /^f[eé][bv]/,
  /^(mar|mär|mrz|maa|mrt)/,
  /^(apr|avr|abr)/,
  /^(may|mai|mei)/,
  /^(jun|juin)/,
  /^(jul|juil)/,
  /^(aug|aoû|ago)/,
  /^sep/,
  /^o[ck]t/,
  /^nov/,
  /^d[eéi][cz]/,
];
const DAY_OR_MONTH: readonly DateOrder[] = ["day-first", "month-first"];
const ANY_ORDER: readonly DateOrder[] = ["day-first", "month-first", "year-first"];

function parseSpelled(written: string, stamp: Stamp): boolean {
  const text = written.replace(WEEKDAY, "");
  let rest = text.slice(parseDate(text, stamp));
  if (rest === text) return false;
  stamp.clock = 0;
  const clock = CLOCK.exec(rest);
  if (clock) {
    const [all, hours, minutes = "0", seconds = "0", fraction = "0", half] = clock;
    if (half && Number(hours) > 12) return false;
    const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
    if (!setClock(stamp, hour, Number(minutes), Number(seconds), 1000 * Number(`0.${fraction}`))) return false;
    rest = rest.slice(all.length);
  }
  const zone = ZONE.exec(rest);
  if (!zone) return false;
  stamp.offset = zone[1] ? 0 : Number.NaN;
  return !zone[2] || setOffset(stamp, zone[2], Number(zone[3]), Number(zone[4] ?? 0));
}

/** Reads the date at the start of `text` and returns its length; 0 if there is none. */
function parseDate(text: string, stamp: Stamp): number {
  const numeric = NUMERIC_DATE.exec(text);
  if (numeric) {
    const [all, first, separator, second, third] = numeric;
    if (first.length < 4 && third.length < 2) return 0;
    setDate(stamp, Number(first), Number(second), Number(third));
    stamp.open = first.length < 4;
    stamp.orders = separator === "-" && third.length === 2 ? ANY_ORDER : DAY_OR_MONTH;
    stamp.customary = separator === ".";
    return all.length;
  }
  const dayFirst = DAY_THEN_MONTH.exec(text);
  const named = dayFirst ?? MONTH_THEN_DAY.exec(text);
  if (named) {
    const [name, day] = dayFirst ? [named[2], named[1]] : [named[1], named[2]];
    const month = 1 + MONTH_NAMES.findIndex((pattern) => pattern.test(name.toLowerCase()));
    setDate(stamp, fullYear(Number(named[3])), month, Number(day));
    return month ? named[0].length : 0;
  }
  const compact = COMPACT_DATE.exec(text);
  if (compact) setDate(stamp, Number(compact[1]), Number(compact[2]), Number(compact[3]));
  return compact?.[0].length ?? 0;
}

const SPREADSHEET_EPOCH = -25_569 * DAY;

/** Reads a time written as one number: YYYYMMDD[hhmmss], a spreadsheet's day count, or an epoch count. */
export function parseNumericStamp(text: string, stamp: Stamp): boolean {
  const [, whole, fraction] = /^\s*(\d+)(?:[.,](\d+))?\s*$/.exec(text) ?? [];
  if (!whole) return false;
  if (/^(19|2\d)\d{6}(\d{6})?$/.test(whole)) return parseSpelled(`${whole.slice(0, 8)}T${whole.slice(8) || 0}`, stamp);
  const value = Number(`${whole}.${fraction ?? 0}`);
  setDate(stamp, 1970, 1, 1);
  if (value > 20_000 && value < 80_000) {
    stamp.clock = SPREADSHEET_EPOCH + Math.round((value * DAY) / 1000) * 1000;
    stamp.offset = Number.NaN;
    return true;
  }
  // Seconds, milliseconds, microseconds or nanoseconds: only one unit lands between 1973 and 2286.
  const unit = [1000, 1, 1e-3, 1e-6].find((scale) => value * scale >= 1e11 && value * scale < 1e13);
  stamp.clock = value * (unit ?? 0);
  stamp.offset = 0;
  return unit !== undefined;
}

const YEARS = { from: midnight(0, 1, 1), to: midnight(9999, 12, 31) + DAY };

/** Puts a wall-clock time into `stamp`. False if its year has more than four digits. */
export function stampTime(wall: number, offset: number, stamp: Stamp): boolean {
  setDate(stamp, 1970, 1, 1);
  stamp.clock = wall;
  stamp.offset = offset;
  return wall >= YEARS.from && wall < YEARS.to;
}

function setDate(stamp: Stamp, first: number, second: number, third: number): void {
  stamp.first = first;
  stamp.second = second;
  stamp.third = third;
  stamp.open = false;
}

function setClock(stamp: Stamp, hour: number, minute: number, second: number, millisecond: number): boolean {
  stamp.clock = hour * HOUR + minute * MINUTE + second * 1000 + millisecond;
  // 24:00 is the end of a day, and second 60 is a leap second.
  return minute < 60 && second <= 60 && (hour < 24 || stamp.clock === DAY);
}

function setOffset(stamp: Stamp, sign: string, hours: number, minutes: number): boolean {
  stamp.offset = (sign === "-" ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
  return hours <= 18 && minutes < 60;
}

const scratch = new Stamp();

export function looksLikeDate(text: string): boolean {
  return parseStamp(text, scratch);
}

export function looksLikeTime(text: string): boolean {
  return parseStamp(text, scratch) || parseNumericStamp(text, scratch);
}

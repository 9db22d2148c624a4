import { DAY, type DateOrder, HOUR, MINUTE } from "../../log/time-units.ts";
import type { LocalClock } from "../../log/time-zone.ts";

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
  /** A zone that is written but gives no offset, such as CST, which is in America and in China. */
  unclearZone = "";
}

/** Midnight of a calendar date in milliseconds since 1970, or NaN if there is no such date. */
export function midnight(year: number, month: number, day: number): number {
  if (!(month >= 1 && month <= 12 && day >= 1 && year <= 9999)) return Number.NaN;
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  if (day > DAYS_IN_MONTH[month - 1] + (leap && month === 2 ? 1 : 0)) return Number.NaN;
  // Counted from 400 years earlier, the years are never negative, and so can be divided as whole numbers.
  const past = year + 399;
  const leapDays = (past >> 2) - ((past / 100) | 0) + ((past / 400) | 0) + (leap && month > 2 ? 1 : 0);
  return (past * 365 + leapDays + DAYS_BEFORE_MONTH[month - 1] + day - 1 - DAYS_BEFORE_1970) * DAY;
}
const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
const DAYS_BEFORE_1970 = 719_162 + 146_097;

/** The stamp's wall-clock time in milliseconds, or NaN if it names no real date in that order. */
export function wallTime({ first, second, third, open, clock }: Stamp, order: DateOrder): number {
  if (!open) return midnight(first, second, third) + clock;
  if (order === "year-first") return midnight(fullYear(first), second, third) + clock;
  const [month, day] = order === "day-first" ? [second, first] : [first, second];
  return midnight(fullYear(third), month, day) + clock;
}

/** Two-digit years run from 1969 to 2068, as in POSIX. */
export function fullYear(year: number): number {
  return year >= 100 ? year : year + (year < 69 ? 2000 : 1900);
}

const YEARS = { from: midnight(0, 1, 1), to: midnight(9999, 12, 31) + DAY };

/** Puts a wall-clock time into `stamp`. False if its year has more than four digits. */
export function stampTime(wall: number, offset: number, stamp: Stamp): boolean {
  setDate(stamp, 1970, 1, 1);
  stamp.clock = wall;
  stamp.offset = offset;
  return isInCalendar(wall);
}

export function isInCalendar(wall: number): boolean {
  return wall >= YEARS.from && wall < YEARS.to;
}

export function setDate(stamp: Stamp, first: number, second: number, third: number): void {
  stamp.first = first;
  stamp.second = second;
  stamp.third = third;
  stamp.open = false;
  stamp.unclearZone = "";
}

export function setClock(stamp: Stamp, hour: number, minute: number, second: number, millisecond: number): boolean {
  stamp.clock = hour * HOUR + minute * MINUTE + second * 1000 + millisecond;
  // 24:00 is the end of a day, and second 60 is a leap second.
  return minute < 60 && second <= 60 && (hour < 24 || stamp.clock === DAY);
}

export function setOffset(stamp: Stamp, sign: string, hours: number, minutes: number): boolean {
  stamp.offset = (sign === "-" ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
  return hours <= 18 && minutes < 60;
}

/** The instant of a wall-clock time: by the stamp's offset, or on `clock` if it has none. */
export function instantAt(wall: number, { offset }: Stamp, clock: LocalClock): number {
  return Number.isNaN(offset) ? clock.toInstant(wall) : wall - offset;
}

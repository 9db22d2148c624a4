export type DateOrder = "day-first" | "month-first" | "year-first";

export const MINUTE = 60_000;

export const HOUR = 60 * MINUTE;

export const DAY = 24 * HOUR;

/** Monday is 0, for a day counted from 1 January 1970, which was a Thursday. */
export function weekdayOf(day: number): number {
  return ((((day | 0) + 3) % 7) + 7) % 7;
}

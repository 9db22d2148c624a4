export type DateOrder = "day-first" | "month-first" | "year-first";

export const MINUTE = 60_000;

export const HOUR = 60 * MINUTE;

export const DAY = 24 * HOUR;

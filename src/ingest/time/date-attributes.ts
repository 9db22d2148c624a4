import { once } from "../../core/once.ts";
import type { DateOrder } from "../../log/time-units.ts";
import { givenText } from "./time-format.ts";
import { parseStamp, Stamp, wallTime } from "./timestamps.ts";

const stamp = new Stamp();

/** The time on the clock that a text shows, or NaN. A date such as 03/04/2024 needs an `order`. */
export function wallTimeIn(text: string, order?: DateOrder): number {
  if (!parseStamp(givenText(text), stamp)) return Number.NaN;
  return stamp.open && !order ? Number.NaN : wallTime(stamp, order ?? "year-first");
}

/** The dates of a column by code, and the order of day and month that they were read in; or a text that could be two dates. */
export type ColumnDates = { readonly dates: number[]; readonly order?: DateOrder } | { readonly unclear: string };

const readings = new WeakMap<readonly string[], Record<"dayFirst" | "monthFirst", number[]>>();

/** Reads a column's dates in the order that fits most of them, or else in the `likely` one. */
export function datesIn(texts: readonly string[], likely?: DateOrder): ColumnDates {
  const inOrder = (order: DateOrder): number[] => texts.map((text) => wallTimeIn(text, order));
  const { dayFirst, monthFirst } = once(readings, texts, () => ({
    dayFirst: inOrder("day-first"),
    monthFirst: inOrder("month-first"),
  }));
  const lead = dayFirst.filter(Number.isFinite).length - monthFirst.filter(Number.isFinite).length;
  if (lead) return lead > 0 ? { dates: dayFirst, order: "day-first" } : { dates: monthFirst, order: "month-first" };
  if (likely) return { dates: inOrder(likely), order: likely };
  const unclear = texts.find((_, code) => !Object.is(dayFirst[code], monthFirst[code]));
  return unclear === undefined ? { dates: dayFirst } : { unclear };
}

import { wordsOf } from "../../core/words.ts";
import { type Cell, cellText, type TimeCell } from "../table/cells.ts";

/** A time in a table: one column, or a date with the time of day in another, and maybe AM or PM in a third. */
export interface Moment {
  readonly column: number;
  readonly clock?: number;
  readonly half?: number;
}

const CLOCK = /^\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)? ?(Z|[+-]\d\d(:?\d\d)?)?$/i;
const PACKED_CLOCK = /^\d{1,6}$/;
const MIDNIGHT = /[T ]0?0:00(:00([.,]0+)?)?$/;
/** Spreadsheets and databases keep a time of day on the first day of their calendar. */
export const DAY_ZERO = /^(1899-12-3[01]|190[04]-01-01)[T ]/;

function given(cell: string): string {
  const text = cell.trim();
  return text.length < 6 && /^(null|n\/?a|nat|none|-)$/i.test(text) ? "" : text;
}

/** Whether a column holds times of day alone. As bare digits (hhmmss) they are told by the column's name. */
export function isClockColumn(name: string, cells: readonly string[]): boolean {
  const values = cells.map(given).filter(Boolean);
  if (!values.length) return false;
  // A mistyped time is then refused by its row, instead of costing all others their time of day.
  if (values.filter((text) => CLOCK.test(text.replace(DAY_ZERO, ""))).length > 0.9 * values.length) return true;
  const isPacked = (text: string): boolean =>
    PACKED_CLOCK.test(text) && /^([01]\d|2[0-3])([0-5]\d){2}$/.test(text.padStart(6, "0"));
  return /(time|zeit|tijd)$/i.test(name) && values.every(isPacked) && values.some((text) => text.length === 6);
}

export function isHalfColumn(values: readonly string[]): boolean {
  return values.length > 0 && values.every((text) => /^[ap]\.?m\.?$/i.test(text));
}

export function lacksClock(values: readonly string[]): boolean {
  return values.every((text) => !text.includes(":") || MIDNIGHT.test(text));
}

export function lacksHalf(values: readonly string[]): boolean {
  return values.every((text) => /(^|[T ])(0?[1-9]|1[0-2]):\d\d(:\d\d([.,]\d+)?)?$/.test(text));
}

/** The nearest of `others` that speaks of the same end of the work, its start or its finish, as `column` does. */
export function partnerOf(column: number, others: readonly number[], names: readonly string[]): number | undefined {
  const isStart = (place: number): boolean => wordsOf(names[place]).some((word) => /^(start|begin)/.test(word));
  const distance = (other: number): number => Math.abs(other - column - 0.25);
  return others.filter((other) => isStart(other) === isStart(column)).sort((a, b) => distance(a) - distance(b))[0];
}

/** The text of a moment in one row; empty if the row gives none. */
export function momentText(cells: readonly Cell[], { column, clock, half }: Moment): string {
  const date = given(cellText(cells[column]));
  const time = clock === undefined ? "" : given(cellText(cells[clock])).replace(DAY_ZERO, "");
  const text =
    date && time ? `${date.replace(MIDNIGHT, "")} ${PACKED_CLOCK.test(time) ? time.padStart(6, "0") : time}` : date;
  return half === undefined ? text : text && `${text} ${cellText(cells[half])}`;
}

/** A moment in one row: its cell if that is a whole time already, and otherwise its text. */
export function momentIn(cells: readonly Cell[], moment: Moment): TimeCell | string {
  const cell = cells[moment.column];
  const isWhole = typeof cell === "object" && cell !== null && moment.clock === undefined && moment.half === undefined;
  return isWhole ? cell : momentText(cells, moment);
}

import { wordsOf } from "../core/words.ts";

/** A time in a table: one column, or a date with the time of day in another. */
export interface Moment {
  readonly column: number;
  readonly clock?: number;
}

const CLOCK = /^\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?$/i;
const PACKED_CLOCK = /^\d{1,6}$/;
const MIDNIGHT = /[T ]0?0:00(:00([.,]0+)?)?$/;

/** Whether a column holds times of day alone. As bare digits (hhmmss) they are told by the column's name. */
export function isClockColumn(name: string, values: readonly string[]): boolean {
  if (!values.length) return false;
  if (values.every((text) => CLOCK.test(text))) return true;
  const isPacked = (text: string): boolean =>
    PACKED_CLOCK.test(text) && /^([01]\d|2[0-3])([0-5]\d){2}$/.test(text.padStart(6, "0"));
  return /(time|zeit|tijd)$/i.test(name) && values.every(isPacked) && values.some((text) => text.length === 6);
}

export function lacksClock(values: readonly string[]): boolean {
  return values.every((text) => !text.includes(":") || MIDNIGHT.test(text));
}

/** The nearest of `others` that speaks of the same end of the work, its start or its finish, as `column` does. */
export function partnerOf(column: number, others: readonly number[], names: readonly string[]): number | undefined {
  const isStart = (own: number): boolean => wordsOf(names[own]).some((word) => /^(start|begin)/.test(word));
  const distance = (other: number): number => Math.abs(other - column - 0.25);
  return others.filter((other) => isStart(other) === isStart(column)).sort((a, b) => distance(a) - distance(b))[0];
}

/** The text of a moment in one row; empty if the row gives none. */
export function momentText(cells: readonly string[], { column, clock }: Moment): string {
  const date = cells[column].trim();
  if (date.length < 6 && /^(null|n\/?a|nat|none|-)$/i.test(date)) return "";
  const time = clock === undefined ? "" : cells[clock].trim();
  return date && time
    ? `${date.replace(MIDNIGHT, "")} ${PACKED_CLOCK.test(time) ? time.padStart(6, "0") : time}`
    : date;
}

// Times whose date and time of day stand in separate columns.
import { type Cell, cellText, type TimeCell } from "../table/cells.ts";
import { givenDate, givenText, type TimeFormat } from "./time-format.ts";

/** A time in a table: one column, or a date with the time of day in another, and maybe AM or PM in a third. */
export interface Moment {
  readonly column: number;
  readonly clock?: number;
  readonly half?: number;
}

const CLOCK =
  /^([上下]午|午[前後]|오[전후])? ?\d\d?([:h時时]\d\d分?(:?\d\d([.,:]\d+)?秒?)?)(\s?[ap]\.?m\.?)? ?(Z|[+-]\d\d(:?\d\d)?)?$/i;
const DOTTED_CLOCK = /^([01]?\d|2[0-4])\.[0-5]\d(\.[0-5]\d([.,]\d+)?)?$/;
const DOTTED_DATE = /^(0?[1-9]|[12]\d)\.(0[1-9]|1[0-2])\.\d\d$/;
/** A tool that took the digits for a number has dropped their first zeros, and may have added a decimal. */
const PACKED_CLOCK = /^(\d{1,9})(\.0)?$/;
const HHMMSS = /^(([01]\d|2[0-3])([0-5]\d){2}|240000)$/;
/** As SAP's OData services and pandas write a time of day. */
const SINCE_MIDNIGHT = /^PT(\d\d?)H(\d\d)M(\d\d)S$|^0 days (\d\d):(\d\d):([\d.]+)$/;
const MIDNIGHT = /[T ](0?0[:.]00([:.]00([.,]0+)?)?|12:00(:00)?\sAM) ?(Z|UTC|[+-]\d\d(:?\d\d)?)?$/i;
/** Spreadsheets and databases keep a time of day on the first day of their calendar. */
export const DAY_ZERO = /^(1899-12-3[01]|190[04]-01-01)[T ]/;
const ANY_DAY = /^(\d{1,4}[-./]\d\d?[-./]\d{1,4}|\d\d-[a-z]{3}-\d{2,4})[T ](?=\d\d?[:.]\d\d)/i;

/** The time of day in a cell, without any dummy day before it. */
function clockIn(text: string): string {
  return givenText(text).replace(ANY_DAY, "").replace(SINCE_MIDNIGHT, "$1$4:$2$5:$3$6");
}

/** A mistyped time is then refused by its row, instead of costing all others their time of day. */
function nearlyAll(values: readonly string[], test: (text: string) => boolean): boolean {
  const misfits = values.filter((text) => !test(text)).length;
  return misfits < values.length / 2 && misfits <= Math.max(1, values.length / 10);
}

/** Whether a column holds times of day, whatever its name. */
export function holdsClocks(cells: readonly string[]): boolean {
  const values = cells.map(givenText).filter(Boolean);
  const dummyDay = /^(1899-12-3[01]|(0001|1753|190[04]|1970)-01-01)[T ]/;
  return nearlyAll(values, (text) => CLOCK.test(dummyDay.test(text) || !ANY_DAY.test(text) ? clockIn(text) : text));
}

/** Whether a column that has the name of a clock holds one in a form that other values share: 09.05.00 or 090500. */
export function mayHoldClocks(cells: readonly string[]): boolean {
  const values = cells.map(givenText).filter(Boolean);
  if (nearlyAll(values, (text) => DOTTED_CLOCK.test(text))) return !values.every((text) => DOTTED_DATE.test(text));
  const digits = values.map((text) => PACKED_CLOCK.exec(text)?.[1] ?? "none");
  const isPacked = (text: string): boolean => HHMMSS.test(text.padStart(6, "0"));
  // Up to four digits may be hours and minutes, and five may be the seconds since midnight.
  if (digits.some((text) => text.length === 6)) return nearlyAll(digits, isPacked);
  return digits.some((text) => text.length === 5) && digits.every(isPacked);
}

/** Whether all values are times on one day, which a database may have put before a time of day. */
export function sharesOneDay(cells: readonly string[]): boolean {
  const days = new Set(
    cells
      .map(givenText)
      .filter(Boolean)
      .map((text) => ANY_DAY.exec(text)?.[1]),
  );
  return days.size === 1 && !days.has(undefined);
}

export function isHalfColumn(values: readonly string[]): boolean {
  return values.length > 0 && values.every((text) => /^[ap]\.?m\.?$/i.test(text));
}

export function lacksClock(values: readonly string[]): boolean {
  const hasClock = /:|[T ]\d\d?\.\d\d|^\d{10}|^\d{5}[.,]0*[1-9]|[時时시]/;
  return values.every((text) => !hasClock.test(givenDate(text)) || MIDNIGHT.test(text));
}

export function lacksHalf(values: readonly string[]): boolean {
  return values.every((text) => /(^|[T ])(0?[1-9]|1[0-2]):\d\d(:\d\d([.,]\d+)?)?$/.test(text));
}

/** A moment in one row: its cell if that is a whole time already, and otherwise its text. Empty if the row gives none. */
export function momentIn(cells: readonly Cell[], moment: Moment, format: TimeFormat): TimeCell | string {
  const { column, clock, half } = moment;
  const cell = cells[column] ?? null;
  if (typeof cell === "object" && cell !== null && clock === undefined && half === undefined) return cell;
  let text = givenDate(cellText(cell), format);
  const time = text && clock !== undefined && clockIn(cellText(cells[clock] ?? null));
  if (time) {
    const digits = PACKED_CLOCK.exec(time)?.[1].padStart(format.pattern?.clockDigits ?? 6, "0");
    text = `${text.replace(MIDNIGHT, "").replace(/^(\d{8})\.0$/, "$1")} ${digits ?? time}`;
  }
  return half === undefined ? text : text && `${text} ${cellText(cells[half] ?? null)}`;
}

// Times whose date and time of day stand in separate columns.
import { once } from "../../core/once.ts";
import { DAY } from "../../log/time-units.ts";
import { type Cell, cellText, type TimeCell } from "../table/cells.ts";
import { countIn, plainDigits, SPREADSHEET_DAYS, stampCount } from "./counted-times.ts";
import { Stamp } from "./stamp.ts";
import { holdsCalendarEnd } from "./stray-times.ts";
import { givenDate, givenText, type TimeFormat } from "./time-format.ts";

/** A time in a table: one column, or a date with the time of day in another, and maybe AM or PM in a third. */
export interface Moment {
  readonly column: number;
  readonly clock?: number;
  readonly half?: number;
  /** Set if the time of day is a count since midnight: the milliseconds in its unit, which for a spreadsheet is a day. */
  readonly clockUnit?: number;
  /** Whether the names alone would not lead to this time of day, so that a model must remember its column. */
  readonly isChosen?: boolean;
}

const CLOCK =
  /^([上下]午|午[前後]|오[전후])? ?\d\d?([:h時时]\d\d分?(:?\d\d([.,:]\d+)?秒?)?)(\s?[ap]\.?m\.?| Uhr)? ?(Z|UTC|GMT|CES?T|[+-]\d\d(:?\d\d)?)?$/i;
const DOTTED_CLOCK = /^([01]?\d|2[0-4])(\.[0-5]\d(\.[0-5]\d([.,]\d+)?)?|(-[0-5]\d){2})$/;
const DOTTED_DATE = /^(0?[1-9]|[12]\d)[.-](0[1-9]|1[0-2])[.-]\d\d$|^(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])-[1-9]\d$/;
/** A tool that took the digits for a number has dropped their first zeros, and may have added a decimal. */
const PACKED_CLOCK = /^(\d{1,9})(\.0)?$/;
const HHMMSS = /^(([01]\d|2[0-3])([0-5]\d){2}|240000)$/;
/** As SAP's OData services and pandas write a time of day. */
const SINCE_MIDNIGHT = /^PT(\d\d?)H(\d\d)M(\d\d)S$|^0 days (\d\d):(\d\d):([\d.]+)$/;
const MIDNIGHT = /[T ](0?0[:.]00([:.]00([.,]0+)?)?|12:00(:00)?\sAM) ?(Z|UTC|[+-]\d\d(:?\d\d)?)?$/i;
/** Spreadsheets and databases keep a time of day on the first day of their calendar. */
export const DAY_ZERO = /^(1899-12-3[01]|190[04]-01-01)[T ]/;
const ANY_DAY = /^(\d{1,4}[-./]\d\d?[-./]\d{1,4}|\d\d-[a-z]{3}-\d{2,4})[T ](?=\d\d?[:.]\d\d)/i;
const stamp = new Stamp();

/** The time of day in a cell, without any dummy day before it. */
function clockIn(text: string): string {
  return plainDigits(givenText(text)).replace(ANY_DAY, "").replace(SINCE_MIDNIGHT, "$1$4:$2$5:$3$6");
}

function countedClock(text: string, unit: number): string {
  const seconds = Math.round((unit * countIn(givenText(text))) / 1000);
  if (seconds === DAY / 1000) return "24:00:00";
  return seconds >= 0 && seconds < DAY / 1000 ? new Date(1000 * seconds).toJSON().slice(11, 19) : givenText(text);
}

/** A date in a form that a time of day can follow. */
function dateIn(text: string, { pattern }: TimeFormat): string {
  if (!pattern && /^\d{5}(\.0)?$/.test(text) && stampCount(Number(text), SPREADSHEET_DAYS, stamp))
    return new Date(stamp.clock).toJSON().slice(0, 10);
  return plainDigits(text)
    .replace(MIDNIGHT, "")
    .replace(/^(\d{8})\.0$/, "$1");
}

/** A mistyped time is then refused by its row, instead of costing all others their time of day. */
function nearlyAll(values: readonly string[], test: (text: string) => boolean): boolean {
  let misfits = 0;
  const isTooMany = (text: string): boolean => !test(text) && ++misfits > Math.max(1, values.length / 10);
  return !values.some(isTooMany) && misfits < values.length / 2;
}

/**
 * How surely a column holds times of day. "sure" is for 09:05, also after a dummy day. "possible" is for a form that
 * other values share, as 09.05.00 and 090500 are. "one day" is for times on one day, which may be a dummy.
 */
export type ClockForm = "sure" | "possible" | "one day" | "none";

const forms = new WeakMap<readonly string[], ClockForm>();

export function clockFormOf(cells: readonly string[]): ClockForm {
  return once(forms, cells, () => {
    const values = cells.map(givenText).filter(Boolean);
    const isClock = (text: string): boolean =>
      CLOCK.test(clockIn(text)) && (!ANY_DAY.test(text) || holdsCalendarEnd(text));
    // A date that is a placeholder in most rows has the same clock in all of those.
    const isPlaceholder = (): boolean => {
      const clocks = new Set(values.filter(isClock));
      return (
        clocks.size === 1 &&
        [...clocks].every((text) => ANY_DAY.test(text) && (MIDNIGHT.test(text) || text.includes("23:59")))
      );
    };
    if (nearlyAll(values, isClock)) return isPlaceholder() ? "none" : "sure";
    if (areDottedClocks(values) || arePackedClocks(values) || areDayFractions(values)) return "possible";
    const day = ANY_DAY.exec(values[0] ?? "")?.[0];
    return day && values.every((text) => text.startsWith(day)) ? "one day" : "none";
  });
}

function areDottedClocks(values: readonly string[]): boolean {
  return nearlyAll(values, (text) => DOTTED_CLOCK.test(text)) && !values.every((text) => DOTTED_DATE.test(text));
}

function arePackedClocks(values: readonly string[]): boolean {
  const digits = values.map((text) => PACKED_CLOCK.exec(plainDigits(text))?.[1] ?? "none");
  const isPacked = (text: string): boolean => HHMMSS.test(text.padStart(6, "0"));
  if (digits.length && digits.every((text) => text === "0")) return true;
  // Up to four digits may be hours and minutes, and five may be the seconds since midnight.
  if (digits.some((text) => text.length === 6)) return nearlyAll(digits, isPacked);
  return digits.some((text) => text.length === 5) && digits.every(isPacked);
}

/** Whether values count from midnight in the unit that the user named, as SAS keeps a time of day in seconds. */
export function areCountsOfDay(values: readonly string[], { unit }: TimeFormat): boolean {
  if (!unit || unit.milliseconds >= DAY) return false;
  const counts = values.map(givenText).filter(Boolean).map(countIn);
  return counts.length > 0 && counts.every((count) => count >= 0 && count * unit.milliseconds <= DAY);
}

/** Minutes are no round part of a day, so some have many decimals. */
export function areDayFractions(values: readonly string[]): boolean {
  const given = values.map(givenText).filter(Boolean);
  return given.every((text) => /^0([.,]\d+)?$/.test(text)) && given.some((text) => text.length > 6);
}

/** The distinct values as HHMMSS, if all of them could be that. */
function packedClocksIn(cells: readonly string[]): string[] {
  if (clockFormOf(cells) !== "possible") return [];
  const clocks = [...new Set(cells.map(clockIn).filter(Boolean))].map((text) =>
    text.replace(/^(\d\d?)\.(\d\d)\.(\d\d)$|^(\d+)\.0$/, "$1$2$3$4").padStart(6, "0"),
  );
  return clocks.every((text) => HHMMSS.test(text)) ? clocks : [];
}

const distinctAt = (clocks: readonly string[], from: number, to: number): number =>
  new Set(clocks.map((text) => text.slice(from, to))).size;

/** Whether values could be times of day, in more than one hour. Codes in a series could not. */
export function mayBeClocks(cells: readonly string[]): boolean {
  const clocks = packedClocksIn(cells);
  return distinctAt(clocks, 0, 2) > 1 && distinctAt(clocks, 2, 4) > 1;
}

/** The minutes or seconds of any number are below 60 by this chance. */
const FITS_BY_CHANCE = 0.6;

/**
 * Whether values are times of day by their looks alone. Amounts and ids may have the digits of a clock, but seldom in
 * every row, all over the day and the hour, and with a first zero or more often than chance allows.
 */
export function areEvidentClocks(cells: readonly string[]): boolean {
  const clocks = packedClocksIn(cells);
  if (distinctAt(clocks, 0, 2) <= 3 || distinctAt(clocks, 2, 3) <= 3) return false;
  if (cells.some((text) => /^0\d{5}$|\..*\./.test(givenText(text)))) return true;
  // A round amount fits in any case, and a few codes that recur in many rows need more proof.
  const fits = clocks.filter((text) => !text.endsWith("000")).length;
  const withSeconds = clocks.filter((text) => !text.endsWith("0")).length;
  return fits >= 30 || (2 * clocks.length > cells.length && FITS_BY_CHANCE ** (fits + withSeconds) < 0.02);
}

/** Whether all values could be hours and minutes without a mark, as 0905 is. */
export function mayBeShortClocks(values: readonly string[]): boolean {
  return values.some((text) => text.length === 4) && values.every((text) => HHMMSS.test(`${text.padStart(4, "0")}00`));
}

export function isHalfColumn(values: readonly string[]): boolean {
  return values.length > 0 && values.every((text) => /^[ap]\.?m\.?$/i.test(text));
}

export function lacksClock(values: readonly string[]): boolean {
  const hasClock = /:|[T ]\d\d?\.\d\d|\d{8}[T _-]\d{4}| \d{6}$|^\d{10}|^\d{5}[.,]0*[1-9]|[時时시]/;
  return values.every((text) => !hasClock.test(plainDigits(givenDate(text))) || MIDNIGHT.test(givenText(text)));
}

export function lacksHalf(values: readonly string[]): boolean {
  return values.every((text) => /(^|[T ])(0?[1-9]|1[0-2]):\d\d(:\d\d([.,]\d+)?)?$/.test(text));
}

/** A moment in one row: its cell if that is a whole time already, and otherwise its text. Empty if the row gives none. */
export function momentIn(cells: readonly Cell[], moment: Moment, format: TimeFormat): TimeCell | string {
  const { column, clock, half, clockUnit } = moment;
  const cell = cells[column] ?? null;
  if (typeof cell === "object" && cell !== null && clock === undefined && half === undefined) return cell;
  let text = givenDate(cellText(cell), format);
  const given = text && clock !== undefined && cellText(cells[clock] ?? null);
  const time = given && (clockUnit ? countedClock(given, clockUnit) : clockIn(given));
  if (time) {
    const digits = clockUnit ? undefined : PACKED_CLOCK.exec(time)?.[1].padStart(format.pattern?.clockDigits ?? 6, "0");
    text = `${dateIn(text, format)} ${digits ?? time}`;
  }
  return half === undefined ? text : text && `${text} ${cellText(cells[half] ?? null)}`;
}

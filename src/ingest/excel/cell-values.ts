import { DAY, HOUR, MINUTE } from "../../log/time-units.ts";
import { offsetIn } from "../../log/time-zone.ts";
import { type Cell, cellText } from "../table/cells.ts";
import { unescaped, type Workbook } from "./workbook-xml.ts";

/** A time without a date. Only its whole column tells whether it is a time of day or a length of time. */
export interface Span {
  readonly milliseconds: number;
  readonly isElapsed: boolean;
}

/** A cell that shows only its clock holds a date too from this many days on, which no length of time reaches. */
const DATED_FROM = 10_000;
/** The days on which programs put a time of day that has no date. */
const DAY_ZERO = /^(1899-12-3[01]|190[04]-01-01)T/;
const AFTER_DAY_ZERO = Date.UTC(1904, 0, 2);
const ISO_CLOCK = /^T?(\d\d):(\d\d)(?::(\d\d(?:\.\d+)?))?Z?$/;
const ISO_LENGTH = /^(-?)P(?:([\d.]+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$/;
const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+))?(?:Z|([+-]\d\d:?\d\d))?$/;

/** Undefined if the value does not fit its type. A formula that failed gives a missing value. */
export function cellOf(workbook: Workbook, value: string, type = "n", style = "0"): Cell | Span | undefined {
  if (!value || type === "e") return null;
  if (type === "s") return workbook.sharedTexts[Number(value)];
  if (type === "str") return unescaped(value).trim();
  if (type === "b") return /^(1|true)$/.test(value) ? true : /^(0|false)$/.test(value) ? false : undefined;
  const shown = workbook.shownByStyle[Number(style)] ?? "number";
  if (type === "d") return isoCell(value.trim(), shown === "elapsed");
  const number = Number(value);
  if (type !== "n" || Number.isNaN(number)) return undefined;
  if (shown === "elapsed" || (shown === "clock" && number < DATED_FROM))
    return { milliseconds: Math.round(number * DAY), isElapsed: shown === "elapsed" };
  if (shown !== "number") return timeCell(Math.round((number - workbook.daysTo1970) * DAY));
  // Excel shows 15 digits, and what follows is the noise of its arithmetic.
  return Number.isInteger(number) || value.length <= 15 ? number : Number(number.toPrecision(15));
}

export function isSpan(cell: Cell | Span | undefined): cell is Span {
  return typeof cell === "object" && cell !== null && "milliseconds" in cell;
}

/** A span of up to a day as the time of day. */
export function clockText({ milliseconds }: Span): string {
  return milliseconds === DAY ? "24:00:00" : new Date(milliseconds).toISOString().slice(11, -1).replace(".000", "");
}

function isoCell(text: string, isElapsed: boolean): Cell | Span | undefined {
  const total = (parts: (string | undefined)[], units: number[]): number =>
    Math.round(units.reduce((sum, unit, at) => sum + unit * Number(parts[at] ?? 0), 0));
  const [clock, length, date] = [ISO_CLOCK, ISO_LENGTH, ISO_DATE].map((form) => form.exec(text));
  if (clock) return { milliseconds: total(clock.slice(1), [HOUR, MINUTE, 1000]), isElapsed };
  if (length) {
    const milliseconds = total(length.slice(2), [DAY, HOUR, MINUTE, 1000]) * (length[1] ? -1 : 1);
    return Number.isNaN(milliseconds) ? undefined : { milliseconds, isElapsed: true };
  }
  // Programs add a Z to a cell whatever clock it shows, so only an offset names a zone.
  return date ? timeCell(Date.parse(`${date[1]}T${date[2] ?? "00:00"}Z`), date[3]) : undefined;
}

function timeCell(time: number, offset?: string): Cell | undefined {
  if (Number.isNaN(time)) return undefined;
  // A count of days with few digits makes many a whole second a millisecond short.
  const wall = (time + 1) % 1000 ? time : time + 1;
  const cell = { wall, offset: offset ? offsetIn(offset) : Number.NaN, brief: true };
  if (wall >= AFTER_DAY_ZERO) return cell;
  const text = cellText(cell);
  return DAY_ZERO.test(text) ? text.replace(DAY_ZERO, "") : cell;
}

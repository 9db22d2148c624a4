import { DAY } from "../../log/time-units.ts";
import { type Cell, cellText } from "../table/cells.ts";
import { DAY_ZERO } from "../time/clock-columns.ts";
import { isTrue, readPart, TextRuns, unescaped, type Workbook } from "./workbook-xml.ts";

export interface Sheet {
  readonly name: string;
  /** Down to the last row with a value. Each ends at its last value, and an empty one is left out as a hole. */
  readonly rows: (Cell[] | undefined)[];
  width: number;
  hasHiddenRows: boolean;
  /** The first cell whose formula has no saved value, as programs leave it that do not calculate. */
  uncalculated?: string;
  /** The first column of each merged range, and its first and last row, all from 0. */
  readonly merged: { column: number; top: number; bottom: number }[];
}

const LAST_ROW = 2 ** 22;
const AFTER_DAY_ZERO = Date.UTC(1904, 0, 2);

/** The column, from 0, of an address such as "AB12". */
function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) > 64; at++) column = 26 * column + address.charCodeAt(at) - 64;
  return column - 1;
}

function rowOf(address: string): number {
  return Number(address.replace(/^[A-Z]+/, "")) - 1;
}

export function readSheet(workbook: Workbook, { name, path }: Workbook["sheets"][number]): Sheet {
  const sheet: Sheet = { name, rows: [], width: 0, hasHiddenRows: false, merged: [] };
  const runs = new TextRuns();
  let [row, column, isNumbered] = [-1, -1, false];
  let [cell, value, hasFormula] = [{} as Record<string, string>, "", false];
  const closeCell = (): void => {
    const inline = runs.take();
    const content = cell.t === "inlineStr" ? inline : cellOf(workbook, value, cell.t, cell.s);
    if (hasFormula && !value && !inline && cell.t !== "str") sheet.uncalculated ??= cell.r ?? `row ${row + 1}`;
    if (content === null || content === "") return;
    if (
      content === undefined ||
      Number.isNaN(content) ||
      !(row >= 0 && row < LAST_ROW) ||
      column < (sheet.rows[row]?.length ?? 0)
    )
      throw new Error(`the cell in row ${row + 1}, column ${column + 1} is invalid or out of place`);
    sheet.rows[row] ??= [];
    const cells = sheet.rows[row] as Cell[];
    while (cells.length < column) cells.push(null);
    sheet.width = Math.max(sheet.width, cells.push(content));
  };
  readPart(workbook.bytes, path, {
    open(element, attributes) {
      if (element === "c") {
        cell = attributes;
        value = "";
        hasFormula = false;
        column = cell.r ? columnOf(cell.r) : column + 1;
        if (cell.r && !isNumbered) row = rowOf(cell.r);
      } else if (element === "row") {
        isNumbered = attributes.r !== undefined;
        row = isNumbered ? Number(attributes.r) - 1 : row + 1;
        column = -1;
        sheet.hasHiddenRows ||= isTrue(attributes.hidden);
      } else if (element === "mergeCell") {
        const [from, to = from] = (attributes.ref ?? "").split(":");
        sheet.merged.push({ column: columnOf(from), top: rowOf(from), bottom: rowOf(to) });
      }
    },
    close(element, text) {
      if (element === "c") closeCell();
      else if (element === "v") value = text;
      else if (element === "f") hasFormula = true;
      else runs.close(element, text);
    },
  });
  return sheet;
}

/** Undefined or NaN if the value does not fit its type. A formula that failed gives a missing value. */
function cellOf(workbook: Workbook, value: string, type = "n", style = ""): Cell | undefined {
  if (!value || type === "e") return null;
  if (type === "s") return workbook.sharedTexts[Number(value)];
  if (type === "str") return unescaped(value).trim();
  if (type === "b") return value === "1" ? true : value === "0" ? false : undefined;
  if (type === "d") return timeCell(Date.parse(value));
  if (type !== "n") return undefined;
  const number = Number(value);
  if (style && workbook.isDateStyle[Number(style)]) return timeCell(Math.floor((number - workbook.daysTo1970) * DAY));
  // Excel shows 15 digits, and what follows is the noise of its arithmetic.
  return Number.isInteger(number) || value.length <= 15 ? number : Number(number.toPrecision(15));
}

function timeCell(time: number): Cell | undefined {
  if (Number.isNaN(time)) return undefined;
  // A fraction of a day that is rounded down makes many a whole second a millisecond short.
  const cell = { wall: (time + 1) % 1000 ? time : time + 1, offset: Number.NaN, brief: true };
  if (cell.wall >= AFTER_DAY_ZERO) return cell;
  const text = cellText(cell);
  return DAY_ZERO.test(text) ? text.replace(DAY_ZERO, "") : cell;
}

import { columnsNamedFor } from "../../log/column-names.ts";
import { DAY, HOUR } from "../../log/time-units.ts";
import type { Cell } from "../table/cells.ts";
import { cellOf, clockText, isSpan, type Span } from "./cell-values.ts";
import { isTrue, readPart, TextRuns, type Workbook } from "./workbook-xml.ts";

export interface Sheet {
  readonly name: string;
  /** Down to the last row with a value. Each ends at its last value, and an empty one is left out as a hole. */
  readonly rows: (Cell[] | undefined)[];
  width: number;
  hasHiddenRows: boolean;
  /** The first formula without a saved value. Programs that do not calculate save none, or 0 for every formula. */
  uncalculated?: string;
  /** The first column of each merged range, and its first and last row, all from 0. */
  readonly merged: { column: number; top: number; bottom: number }[];
}

const LAST_ROW = 2 ** 22;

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
  const spans = new Map<number, Map<number, Span>>();
  /** By column, its first formula for as long as all of them have the value that stands in for an unknown one. */
  const standIns = new Map<number, string | undefined>();
  const noteFormula = (result: string): void => {
    const address = cell.r ?? `row ${row + 1}`;
    if (!result && cell.t !== "str") sheet.uncalculated ??= address;
    if (result && result !== "0") standIns.set(column, undefined);
    else if (workbook.asksForCalculation && !standIns.has(column)) standIns.set(column, address);
  };
  const closeCell = (): void => {
    const inline = runs.take();
    const content = cell.t === "inlineStr" ? inline : cellOf(workbook, value, cell.t, cell.s);
    if (hasFormula) noteFormula(inline || (cell.t === "s" ? String(content) : value));
    if (content === null || content === "") return;
    if (content === undefined || !(row >= 0 && row < LAST_ROW) || column < (sheet.rows[row]?.length ?? 0))
      throw new Error(`the cell in row ${row + 1}, column ${column + 1} is invalid or out of place`);
    sheet.rows[row] ??= [];
    const cells = sheet.rows[row] as Cell[];
    while (cells.length < column) cells.push(null);
    if (isSpan(content)) spans.set(column, (spans.get(column) ?? new Map()).set(row, content));
    sheet.width = Math.max(sheet.width, cells.push(isSpan(content) ? null : content));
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
  sheet.uncalculated ??= [...standIns.values()].find(Boolean);
  for (const [place, inColumn] of spans) placeSpans(sheet, place, inColumn);
  return sheet;
}

/** Fills in the spans of one column, by their rows: as times of day if they can be, and otherwise as hours. */
function placeSpans({ rows }: Sheet, column: number, spans: ReadonlyMap<number, Span>): void {
  const all = [...spans.values()];
  const [firstRow] = spans.keys();
  const above = rows.slice(0, firstRow).map((row) => String(row?.[column] ?? ""));
  const isNamedTime = (["time", "start"] as const).some((role) => columnsNamedFor(role, above.filter(Boolean)).length);
  const isClock =
    all.every(({ milliseconds }) => milliseconds >= 0 && milliseconds <= DAY) &&
    (isNamedTime || all.some(({ isElapsed }) => !isElapsed));
  for (const [row, span] of spans) (rows[row] as Cell[])[column] = isClock ? clockText(span) : span.milliseconds / HOUR;
}

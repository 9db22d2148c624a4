import { isoText } from "../../log/offsets.ts";

/** A time that its source holds as one, so that nothing about it has to be guessed. */
export interface TimeCell {
  /** What its clock showed, in milliseconds since 1970. */
  readonly wall: number;
  /** How far that clock was ahead of UTC; NaN if the source names no zone. */
  readonly offset: number;
  /** Whether its text leaves out ".000", as a spreadsheet does. */
  readonly brief?: boolean;
}

/** Null is a missing value. A decimal with more digits than a number holds is given as text. */
export type Cell = string | number | bigint | boolean | TimeCell | null;

/** The one spelling under which a log keeps a value. */
export function cellText(cell: Cell): string {
  if (typeof cell === "string") return cell;
  if (cell === null) return "";
  if (typeof cell !== "object") return String(cell);
  if (!Number.isNaN(cell.offset)) return isoText(cell.wall - cell.offset, cell.offset) ?? "";
  return (isoText(cell.wall, 0) ?? "").replace(cell.brief ? /(\.000)?Z$/ : /Z$/, "");
}

export function trimmedTexts(row: readonly Cell[]): string[] {
  return row.map((cell) => cellText(cell).trim());
}

export function isFilled(cell: Cell): boolean {
  return typeof cell === "string" ? cell.trim() !== "" : cell !== null;
}

export function filledCells(row: readonly string[]): number {
  return row.reduce((count, cell) => count + (cell ? 1 : 0), 0);
}

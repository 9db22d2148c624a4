import { isFilled } from "./cells.ts";

/** Cells of text, among which most that repeat in a column share one string. */
export interface CodedCells {
  /** Only the empty text, which comes first, is shared between columns. */
  readonly texts: readonly string[];
  /** The place in `texts` of each cell, row after row. */
  readonly cells: Int32Array;
}

/** Some rows among such cells. */
export interface CodedRows extends CodedCells {
  /** Where the cells of each row start and end. */
  readonly starts: readonly number[];
  readonly ends: readonly number[];
}

export function textsBetween({ texts, cells }: CodedCells, start: number, end: number): string[] {
  const row = new Array<string>(end - start);
  for (let at = start; at < end; at++) row[at - start] = texts[cells[at]];
  return row;
}

export function hasText({ texts, cells }: CodedCells, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (isFilled(texts[cells[at]])) return true;
  return false;
}

/** A batch whose rows are made only for a reader that asks for them. */
export class CodedBatch {
  readonly coded: CodedRows;
  readonly lines: readonly number[];

  constructor(coded: CodedRows, lines: readonly number[]) {
    this.coded = coded;
    this.lines = lines;
  }

  get rows(): string[][] {
    const { coded } = this;
    return coded.starts.map((start, row) => textsBetween(coded, start, coded.ends[row]));
  }
}

import { type Cell, isFilled, type TimeCell } from "./cells.ts";

/** Cells, among which most that repeat in a column share one string. */
export interface CodedCells {
  /** Only the empty text, which comes first, is shared between columns. */
  readonly texts: readonly string[];
  /** The place in `texts` of each cell, row after row. For a time it is `~place` of its pair in `times`. */
  readonly cells: Int32Array;
  /** The `wall` and the `offset` of each time. Only the columns that the reader named for it have any. */
  readonly times?: Float64Array;
}

/** Some rows among such cells. */
export interface CodedRows extends CodedCells {
  /** Where the cells of each row start and end. */
  readonly starts: readonly number[];
  readonly ends: readonly number[];
}

/** Rows as they follow each other in a file, the empty ones included. */
export interface CodedBlock extends CodedCells {
  /** For each row, how many cells there are up to its end. */
  readonly cellEnds: Int32Array;
  /** The same for lines, if a row may take several. */
  readonly lineEnds?: Int32Array;
}

export function timeAt(times: Float64Array, code: number): TimeCell {
  return { wall: times[2 * ~code], offset: times[2 * ~code + 1] };
}

export function cellAt({ texts, cells, times }: CodedCells, at: number): string | TimeCell {
  return cells[at] < 0 ? timeAt(times as Float64Array, cells[at]) : texts[cells[at]];
}

export function cellsBetween(coded: CodedCells, start: number, end: number): Cell[] {
  return Array.from({ length: end - start }, (_, column) => cellAt(coded, start + column));
}

export function hasText({ texts, cells }: CodedCells, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    if (cells[at] === 0) continue;
    if (cells[at] < 0) return true;
    // A first character that shows spares the trimming.
    const first = texts[cells[at]].charCodeAt(0);
    if ((first > 32 && first < 127) || isFilled(texts[cells[at]])) return true;
  }
  return false;
}

/** A batch whose rows are made only for a reader that asks for them. */
export class CodedBatch {
  readonly coded: CodedRows;
  readonly lines: readonly number[];
  readonly #cellOf: (at: number) => Cell;

  /** `cellOf` gives the cell at a place of `coded.cells`, for a source that has more types than texts and times. */
  constructor(coded: CodedRows, lines: readonly number[], cellOf = (at: number): Cell => cellAt(coded, at)) {
    this.coded = coded;
    this.lines = lines;
    this.#cellOf = cellOf;
  }

  slice(from: number, to?: number): CodedBatch {
    const [starts, ends, lines] = [this.coded.starts, this.coded.ends, this.lines].map((all) => all.slice(from, to));
    return new CodedBatch({ ...this.coded, starts, ends }, lines, this.#cellOf);
  }

  get rows(): Cell[][] {
    const { starts, ends } = this.coded;
    return starts.map((start, row) => {
      const cells = new Array<Cell>(ends[row] - start);
      for (let at = 0; at < cells.length; at++) cells[at] = this.#cellOf(start + at);
      return cells;
    });
  }
}

import { isoTimesIn } from "../csv/split-rows.ts";
import type { BlockBuilder } from "../io/value-block.ts";
import type { Meaning } from "./column-types.ts";
import type { Page } from "./pages.ts";
import { countOf, type StoredValues } from "./stored-values.ts";
import type { TimeReader } from "./time-columns.ts";

export interface ColumnMeaning extends Meaning {
  readonly timesOf?: TimeReader;
}

/** Puts the rows of one column of a row group into blocks. A value becomes a cell once for each block that has it. */
export class ColumnReader {
  readonly #pages: Iterator<Page>;
  readonly #meaning: ColumnMeaning;
  #places: Int32Array = new Int32Array();
  #next = 0;
  #values: StoredValues = [];
  #times?: Float64Array;
  /** For each value, its latest place among the values of all blocks so far. */
  #numbers = new Int32Array();

  constructor(pages: Iterator<Page>, meaning: ColumnMeaning) {
    this.#pages = pages;
    this.#meaning = meaning;
  }

  /** With `wantsTimes`, text that is an ISO time becomes a time. */
  fill(block: BlockBuilder, column: number, rows: number, width: number, wantsTimes: boolean): void {
    for (let row = 0; row < rows; ) {
      if (this.#next === this.#places.length) this.#turnPage();
      const values = this.#values;
      this.#times ??= this.#meaning.timesOf?.(values);
      if (wantsTimes && "bounds" in values) this.#times ??= isoTimesIn(values.bytes, values.bounds);
      const count = Math.min(rows - row, this.#places.length - this.#next);
      this.#copy(block, row * width + column, width, this.#next + count);
      row += count;
    }
  }

  #copy(block: BlockBuilder, firstCell: number, width: number, end: number): void {
    const { cells, valuesBefore } = block;
    const [places, times, numbers] = [this.#places, this.#times, this.#numbers];
    for (let [at, cell] = [this.#next, firstCell]; at < end; at++, cell += width) {
      const place = places[at];
      if (place < 0) continue;
      if (times !== undefined && !Number.isNaN(times[2 * place])) {
        cells[cell] = block.addTime(times[2 * place], times[2 * place + 1]);
        continue;
      }
      if (numbers[place] <= valuesBefore)
        numbers[place] = valuesBefore + block.addValue(this.#meaning.cellAt(this.#values, place));
      cells[cell] = numbers[place] - valuesBefore;
    }
    this.#next = end;
  }

  #turnPage(): void {
    const { places, values }: Page = this.#pages.next().value;
    this.#places = places;
    this.#next = 0;
    if (values === this.#values) return;
    this.#values = values;
    this.#times = undefined;
    this.#numbers = new Int32Array(countOf(values));
  }
}

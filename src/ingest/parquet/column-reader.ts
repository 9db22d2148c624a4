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
      const places = this.#places.subarray(this.#next, this.#next + count);
      const firstCell = row * width + column;
      const hasOthers = !this.#times || copyTimes(places, this.#times, block, firstCell, width);
      if (hasOthers) this.#copyValues(places, block, firstCell, width);
      this.#next += count;
      row += count;
    }
  }

  /** Passes over the cells that have a time. */
  #copyValues(places: Int32Array, block: BlockBuilder, firstCell: number, width: number): void {
    const { cells, valuesBefore } = block;
    const numbers = this.#numbers;
    const mayHaveTimes = this.#times !== undefined;
    for (let at = 0, cell = firstCell; at < places.length; at++, cell += width) {
      const place = places[at];
      if (place < 0 || (mayHaveTimes && cells[cell] < 0)) continue;
      if (numbers[place] <= valuesBefore)
        numbers[place] = valuesBefore + block.addValue(this.#meaning.cellAt(this.#values, place));
      cells[cell] = numbers[place] - valuesBefore;
    }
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

/** Returns whether some value is no time. */
function copyTimes(places: Int32Array, times: Float64Array, block: BlockBuilder, firstCell: number, width: number) {
  let hasOthers = false;
  for (let at = 0; at < places.length; at++) {
    const pair = 2 * places[at];
    if (pair < 0) continue;
    if (Number.isNaN(times[pair])) hasOthers = true;
    else block.cells[firstCell + at * width] = block.addTime(times[pair], times[pair + 1]);
  }
  return hasOthers;
}

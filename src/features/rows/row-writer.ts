import { withRoom } from "../../core/arrays.ts";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import type { CaseState } from "../state/case-state.ts";

const MOST_ENTRIES = 1e9;

/** Collects the rows of a feature matrix. */
export class RowWriter {
  rows = 0;
  #rowStart: Int32Array;
  #feature: Int32Array;
  #value: Float32Array;

  constructor(expectedRows: number) {
    this.#rowStart = new Int32Array(expectedRows + 1);
    this.#feature = new Int32Array(4 * expectedRows);
    this.#value = new Float32Array(4 * expectedRows);
  }

  /** A row of what has changed since the row before. */
  writeChanges(state: CaseState): void {
    this.#write(state.values, state.changed, state.changedCount, false);
    state.clearChanges();
  }

  /** A row of all features that are not 0, which starts a case of its own. */
  writeWhole(state: CaseState): void {
    this.#write(state.values, state.touched, state.touchedCount, true);
  }

  /** The rows so far. They are overwritten by the next ones, since the writer starts again. */
  finish(): { rowStart: Int32Array; feature: Int32Array; value: Float32Array } {
    const rowStart = this.#rowStart.subarray(0, this.rows + 1);
    const end = rowStart[this.rows];
    this.rows = 0;
    return { rowStart, feature: this.#feature.subarray(0, end), value: this.#value.subarray(0, end) };
  }

  /** Makes room for all rows at the rate of those so far, since each copy of a large matrix adds to the peak. */
  #grow(entries: number): void {
    if (entries > MOST_ENTRIES)
      throw new InputError(
        "too-many-values",
        said`These cases have over a billion feature values. Use fewer ${option("prefixes")}, or ${option("ignore")} columns.`,
      );
    const expected = (1.2 * entries * this.#rowStart.length) / (this.rows + 1);
    const room = Math.ceil(Math.min(MOST_ENTRIES, Math.max(expected, 1.5 * entries), 256 * entries));
    const [feature, value] = [new Int32Array(room), new Float32Array(room)];
    feature.set(this.#feature);
    value.set(this.#value);
    [this.#feature, this.#value] = [feature, value];
  }

  #write(values: Float64Array, features: Int32Array, count: number, skipZeros: boolean): void {
    let end = this.#rowStart[this.rows];
    if (this.rows + 2 > this.#rowStart.length) this.#rowStart = withRoom(this.#rowStart, this.rows + 2);
    if (end + count > this.#value.length) this.#grow(end + count);
    const feature = this.#feature;
    const value = this.#value;
    for (let at = 0; at < count; at++) {
      const place = features[at];
      const rounded = Math.fround(values[place]);
      feature[end] = place;
      value[end] = rounded;
      if (!skipZeros || rounded !== 0) end++;
    }
    this.#rowStart[++this.rows] = end;
  }
}

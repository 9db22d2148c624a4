import type { FeatureMatrix } from "./matrix.ts";

/** Spells out single rows of a matrix of changes. */
export class RowReader {
  readonly #matrix: FeatureMatrix;
  readonly #seenIn: Int32Array;
  #reading = 0;

  constructor(matrix: FeatureMatrix) {
    this.#matrix = matrix;
    this.#seenIn = new Int32Array(matrix.features);
  }

  /** Visits the features that are not 0 in one row of a case; by default its last. */
  each(
    caseIndex: number,
    visit: (feature: number, value: number) => void,
    row = this.#matrix.caseStart[caseIndex + 1] - 1,
  ): void {
    const { caseStart, rowStart, feature, value } = this.#matrix;
    const reading = ++this.#reading;
    for (let at = rowStart[row + 1] - 1; at >= rowStart[caseStart[caseIndex]]; at--) {
      if (this.#seenIn[feature[at]] !== reading && value[at] !== 0) visit(feature[at], value[at]);
      this.#seenIn[feature[at]] = reading;
    }
  }

  dense(caseIndex: number, row?: number): Float32Array {
    const values = new Float32Array(this.#matrix.features);
    const keep = (feature: number, value: number): void => {
      values[feature] = value;
    };
    this.each(caseIndex, keep, row);
    return values;
  }
}

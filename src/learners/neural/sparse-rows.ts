import { withRoom } from "../../core/arrays.ts";
import { caseCount, type FeatureMatrix, rowCount } from "../../features/rows/matrix.ts";
import { squashed } from "../linear/linear-model.ts";

/** A network's input: each row lists all of its features that are not 0, squashed and scaled. */
export type SparseRows = FeatureMatrix;

/** For each feature, the factor that brings its largest squashed value down to 1, if it is above that. */
export function inputScales({ features, feature, value }: FeatureMatrix): Float32Array {
  const largest = new Float32Array(features);
  for (let at = 0; at < feature.length; at++)
    largest[feature[at]] = Math.max(largest[feature[at]], Math.abs(value[at]));
  return largest.map((size) => 1 / Math.max(1, squashed(size)));
}

/** Spells out a matrix of changes. */
export function sparseRows(matrix: FeatureMatrix, scales: Float32Array): SparseRows {
  const { features, caseStart } = matrix;
  const rowStart = new Int32Array(rowCount(matrix) + 1);
  let feature: Int32Array = new Int32Array(matrix.feature.length);
  let value: Float32Array = new Float32Array(matrix.feature.length);
  const changedIn = new Int32Array(features).fill(-1);
  let count = 0;
  for (let caseIndex = 0; caseIndex < caseCount(matrix); caseIndex++) {
    for (let row = caseStart[caseIndex]; row < caseStart[caseIndex + 1]; row++) {
      const rowBefore = row > caseStart[caseIndex] ? rowStart[row - 1] : count;
      const room = 2 * count - rowBefore + matrix.rowStart[row + 1] - matrix.rowStart[row];
      feature = withRoom(feature, room);
      value = withRoom(value, room);
      for (let at = matrix.rowStart[row]; at < matrix.rowStart[row + 1]; at++) {
        changedIn[matrix.feature[at]] = row;
        feature[count] = matrix.feature[at];
        value[count] = squashed(matrix.value[at]) * scales[matrix.feature[at]];
        if (value[count] !== 0) count++;
      }
      for (let at = rowBefore; at < rowStart[row]; at++) {
        if (changedIn[feature[at]] === row) continue;
        feature[count] = feature[at];
        value[count++] = value[at];
      }
      rowStart[row + 1] = count;
    }
  }
  return { features, caseStart, rowStart, feature: feature.subarray(0, count), value: value.subarray(0, count) };
}

/** Sorts each row by feature, in place, so that its sum rounds the same way however the row came about. */
export function inFeatureOrder(rows: SparseRows): SparseRows {
  const { rowStart, feature, value } = rows;
  const [held, dense] = [new Int32Array((rows.features >> 5) + 1), new Float32Array(rows.features)];
  for (let row = 0; row < rowCount(rows); row++) {
    for (let at = rowStart[row]; at < rowStart[row + 1]; at++) {
      held[feature[at] >> 5] |= 1 << feature[at];
      dense[feature[at]] = value[at];
    }
    for (let word = 0, at = rowStart[row]; at < rowStart[row + 1]; word++) {
      for (; held[word]; held[word] &= held[word] - 1, at++) {
        feature[at] = 32 * word + 31 - Math.clz32(held[word] & -held[word]);
        value[at] = dense[feature[at]];
      }
    }
  }
  return rows;
}

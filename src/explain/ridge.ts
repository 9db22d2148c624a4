import { dot } from "../core/arrays.ts";

const PENALTY = 1e-3;

/** Weighted least squares with a free intercept and a slight ridge. `fit` is the weighted R². */
export function weightedRidge(
  columns: readonly Float32Array[],
  targets: Float32Array,
  weights: Float32Array,
): { coefficients: number[]; intercept: number; fit: number } {
  const totalWeight = weights.reduce((total, weight) => total + weight, 0);
  const means = [...columns, targets].map((column) => dot(column, weights) / totalWeight);
  const roots = weights.map(Math.sqrt);
  const centred = [...columns, targets].map((column, at) => {
    const result = new Float32Array(column.length);
    for (let row = 0; row < result.length; row++) result[row] = (column[row] - means[at]) * roots[row];
    return result;
  });
  // Gauss-Jordan on the products of all columns, the targets last, leaves the residual sum of squares in the corner.
  const last = columns.length;
  const products = centred.map(() => new Array<number>(last + 1));
  for (let a = 0; a <= last; a++) {
    for (let b = a; b <= last; b++) products[a][b] = products[b][a] = dot(centred[a], centred[b]);
    if (a < last) products[a][a] += PENALTY;
  }
  const spread = products[last][last];
  for (let pivot = 0; pivot < last; pivot++) {
    const pivotRow = products[pivot].map((entry) => entry / products[pivot][pivot]);
    for (const [at, row] of products.entries()) {
      products[at] = at === pivot ? pivotRow : row.map((entry, column) => entry - row[pivot] * pivotRow[column]);
    }
  }
  const coefficients = columns.map((_, at) => products[at][last]);
  const intercept = coefficients.reduce((total, coefficient, at) => total - coefficient * means[at], means[last]);
  return { coefficients, intercept, fit: spread > 0 ? Math.max(0, 1 - products[last][last] / spread) : 1 };
}

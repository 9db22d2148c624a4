// A linear model over a matrix of changes: `steps` holds how much each change moves its feature.
import { float, int, setFloat } from "./memory";

export function linearMargins(
  cases: i32,
  caseStart: usize,
  rowStart: usize,
  features: usize,
  steps: usize,
  weights: usize,
  bias: f32,
  margins: usize,
): void {
  for (let caseIndex = 0; caseIndex < cases; caseIndex++) {
    let margin = <f64>bias;
    const endRow = int(caseStart, caseIndex + 1);
    for (let row = int(caseStart, caseIndex); row < endRow; row++) {
      let moved: f32 = 0;
      const end = int(rowStart, row + 1);
      for (let at = int(rowStart, row); at < end; at++) moved += float(weights, int(features, at)) * float(steps, at);
      margin += <f64>moved;
      setFloat(margins, row, <f32>margin);
    }
  }
}

/** Adds to `totals`. A change lasts to the end of its case, so it collects the gradients of all rows from its own on. */
export function linearGradient(
  cases: i32,
  caseStart: usize,
  rowStart: usize,
  features: usize,
  steps: usize,
  gradients: usize,
  totals: usize,
): f64 {
  let biasTotal: f64 = 0;
  for (let caseIndex = 0; caseIndex < cases; caseIndex++) {
    let later: f32 = 0;
    const firstRow = int(caseStart, caseIndex);
    for (let row = int(caseStart, caseIndex + 1) - 1; row >= firstRow; row--) {
      later += float(gradients, row);
      if (later === 0) continue;
      const end = int(rowStart, row + 1);
      for (let at = int(rowStart, row); at < end; at++) {
        const feature = int(features, at);
        setFloat(totals, feature, float(totals, feature) + later * float(steps, at));
      }
    }
    biasTotal += <f64>later;
  }
  return biasTotal;
}

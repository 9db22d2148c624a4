// A linear model over a matrix of changes: `steps` holds how much each change moves its feature.
import { all, sumOfLanes } from "./lanes";
import { float, four, int, setFloat } from "./memory";

/** The `values` at four places in a row of `places`. */
function fourAt(values: usize, places: usize, at: i32): v128 {
  const next = places + ((<usize>at) << 2);
  let lanes = v128.load32_zero(values + (load<usize>(next) << 2));
  lanes = v128.load32_lane(values + (load<usize>(next, 4) << 2), lanes, 1);
  lanes = v128.load32_lane(values + (load<usize>(next, 8) << 2), lanes, 2);
  return v128.load32_lane(values + (load<usize>(next, 12) << 2), lanes, 3);
}

function addAt(totals: usize, place: usize, amount: f32): void {
  store<f32>(totals + (place << 2), load<f32>(totals + (place << 2)) + amount);
}

/** Passes over the cases whose entry in `wanted` is 0. */
export function linearMargins(
  cases: i32,
  caseStart: usize,
  rowStart: usize,
  features: usize,
  steps: usize,
  weights: usize,
  bias: f32,
  wanted: usize,
  margins: usize,
): void {
  for (let caseIndex = 0; caseIndex < cases; caseIndex++) {
    if (float(wanted, caseIndex) === 0) continue;
    let margin = <f64>bias;
    const endRow = int(caseStart, caseIndex + 1);
    for (let row = int(caseStart, caseIndex); row < endRow; row++) {
      let moved: f32 = 0;
      const end = int(rowStart, row + 1);
      let at = int(rowStart, row);
      let lanes = all(0);
      for (; at + 4 <= end; at += 4)
        lanes = f32x4.add(lanes, f32x4.mul(fourAt(weights, features, at), four(steps, at)));
      for (; at < end; at++) moved += float(weights, int(features, at)) * float(steps, at);
      margin += <f64>(moved + sumOfLanes(lanes));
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
      let at = int(rowStart, row);
      for (; at + 4 <= end; at += 4) {
        const next = features + ((<usize>at) << 2);
        const amounts = f32x4.mul(all(later), four(steps, at));
        addAt(totals, load<usize>(next), f32x4.extract_lane(amounts, 0));
        addAt(totals, load<usize>(next, 4), f32x4.extract_lane(amounts, 1));
        addAt(totals, load<usize>(next, 8), f32x4.extract_lane(amounts, 2));
        addAt(totals, load<usize>(next, 12), f32x4.extract_lane(amounts, 3));
      }
      for (; at < end; at++) addAt(totals, int(features, at), later * float(steps, at));
    }
    biasTotal += <f64>later;
  }
  return biasTotal;
}

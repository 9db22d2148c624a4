import { minimise } from "../../learners/linear/lbfgs.ts";
import { Origin, type SurpriseRows } from "./surprise-rows.ts";
import { BENDS, heightsOf, SEGMENTS } from "./weights.ts";

/** Before the cases speak, the logarithm of each slope is about this, and differs little from its neighbour's. */
const SLOPE = { log: Math.log(0.1), pull: 0.02, smoothing: 2 };
const SHARE_PULL = 2;

/**
 * Learns how much likelier a case's surprises are if it is damaged than if it is sound. The real cases are taken to
 * be a mixture of the two, and the `share` of damaged ones among them is fitted with the weights. The search starts `near` some slopes.
 */
export function fitWeights(rows: SurpriseRows, near?: Float32Array): { slopes: Float32Array; share: number } {
  const size = rows.surprises * SEGMENTS;
  const [starts, segments, reaches] = [
    Int32Array.from(rows.starts),
    Int32Array.from(rows.segments),
    Float64Array.from(rows.reaches),
  ];
  const origins = Int8Array.from(rows.origins);
  const damaged = rows.origins.filter((origin) => origin === Origin.damaged).length;
  const odds = (damaged + 1) / (rows.origins.length - damaged + 1);
  // The bias and the share move the loss far more than one slope does, so their steps are scaled down.
  const STEP = 0.3;
  const loss = (point: Float64Array, gradient: Float64Array): number => {
    const slopes = point.subarray(0, size).map(Math.exp);
    const heights = heightsOf(slopes);
    const [bias, shareOdds] = [STEP * point[size], STEP * point[size + 1]];
    const share = 1 / (1 + Math.exp(-shareOdds));
    const passing = new Float64Array(size);
    let total = 0;
    let byBias = 0;
    let byShare = 0;
    gradient.fill(0);
    for (let row = 0; row < origins.length; row++) {
      let margin = bias;
      for (let at = starts[row]; at < starts[row + 1]; at++)
        margin += heights[segments[at]] + slopes[segments[at]] * reaches[at];
      // How much likelier the row is among real cases than among damaged ones.
      const origin = origins[row];
      const sound = Math.exp(-Math.min(margin, 50));
      const real = (1 - share) * sound + share;
      const byReal = 1 / (real + odds) - (origin === Origin.damaged ? 0 : 1 / real);
      total += Math.log((real + odds) / (origin === Origin.damaged ? odds : real));
      const pull = -byReal * (1 - share) * sound;
      byBias += pull;
      byShare += byReal * (1 - sound) * share * (1 - share);
      for (let at = starts[row]; at < starts[row + 1]; at++) {
        passing[segments[at]] += pull;
        gradient[segments[at]] += pull * reaches[at];
      }
    }
    for (let at = size - 1, beyond = 0; at >= 0; at--) {
      const segment = at % SEGMENTS;
      if (segment === SEGMENTS - 1) beyond = 0;
      else gradient[at] += beyond * (BENDS[segment + 1] - BENDS[segment]);
      beyond += passing[at];
      gradient[at] *= slopes[at];
    }
    for (let at = 0; at < size; at++) {
      const [off, bend] = [point[at] - SLOPE.log, at % SEGMENTS ? point[at] - point[at - 1] : 0];
      total += (SLOPE.pull * off ** 2 + SLOPE.smoothing * bend ** 2) / 2;
      gradient[at] += SLOPE.pull * off + SLOPE.smoothing * bend;
      if (bend) gradient[at - 1] -= SLOPE.smoothing * bend;
    }
    gradient[size] = STEP * byBias;
    gradient[size + 1] = STEP * (byShare + (shareOdds + 4) / SHARE_PULL ** 2);
    return total + (shareOdds + 4) ** 2 / (2 * SHARE_PULL ** 2);
  };
  const start = new Float64Array(size + 2).fill(SLOPE.log);
  if (near) start.set(near.map(Math.log));
  start.set([-2 / STEP, -3 / STEP], size);
  const fitted = minimise(loss, start, near ? 25 : 40, 2e-4);
  return {
    slopes: Float32Array.from(fitted.subarray(0, size), Math.exp),
    share: 1 / (1 + Math.exp(-STEP * fitted[size + 1])),
  };
}

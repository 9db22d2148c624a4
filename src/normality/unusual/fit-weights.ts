import { minimise } from "../../learners/linear/lbfgs.ts";
import { Origin, type SurpriseRows } from "./surprise-rows.ts";
import { BENDS, heightsOf, SEGMENTS } from "./weights.ts";

/** Before the cases speak, the logarithm of each slope is about this, and differs little from its neighbour's. */
const SLOPE = { log: Math.log(0.1), pull: 0.02, smoothing: 2 };
const SHARE_PULL = 2;
/** The bias and the share move the loss far more than one slope does, so their steps are scaled down. */
const STEP = 0.3;

/**
 * Learns how much likelier a case's surprises are if it is damaged than if it is sound. The real cases are taken to
 * be a mixture of the two, and the `share` of damaged ones among them is fitted with the weights. The search starts `near` some slopes.
 */
export function fitWeights(rows: SurpriseRows, near?: Float32Array): { slopes: Float32Array; share: number } {
  const size = rows.surprises * SEGMENTS;
  const likelihood = new Likelihood(rows);
  const loss = (point: Float64Array, gradient: Float64Array): number => {
    const slopes = point.subarray(0, size).map(Math.exp);
    const shareOdds = STEP * point[size + 1];
    likelihood.evaluate(slopes, STEP * point[size], 1 / (1 + Math.exp(-shareOdds)), gradient);
    const total = withPrior(likelihood.total, point.subarray(0, size), gradient);
    gradient[size] = STEP * likelihood.byBias;
    gradient[size + 1] = STEP * (likelihood.byShare + (shareOdds + 4) / SHARE_PULL ** 2);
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

/** Adds what is believed of the logarithms of the slopes to a loss and to its gradient. */
function withPrior(loss: number, logs: Float64Array, gradient: Float64Array): number {
  let total = loss;
  for (let at = 0; at < logs.length; at++) {
    const off = logs[at] - SLOPE.log;
    const bend = at % SEGMENTS ? logs[at] - logs[at - 1] : 0;
    total += (SLOPE.pull * off ** 2 + SLOPE.smoothing * bend ** 2) / 2;
    gradient[at] += SLOPE.pull * off + SLOPE.smoothing * bend;
    if (bend) gradient[at - 1] -= SLOPE.smoothing * bend;
  }
  return total;
}

/** Minus the log-likelihood of the rows' origins, and its derivatives. */
class Likelihood {
  total = 0;
  byBias = 0;
  byShare = 0;
  readonly #starts: Int32Array;
  readonly #segments: Int32Array;
  readonly #reaches: Float64Array;
  readonly #origins: Int8Array;
  /** Of the damaged copies against the real cases. */
  readonly #odds: number;

  constructor({ starts, segments, reaches, origins }: SurpriseRows) {
    this.#starts = new Int32Array(starts);
    this.#segments = new Int32Array(segments);
    this.#reaches = new Float64Array(reaches);
    this.#origins = new Int8Array(origins);
    const damaged = origins.filter((origin) => origin === Origin.damaged).length;
    this.#odds = (damaged + 1) / (origins.length - damaged + 1);
  }

  /** `gradient` gets the derivative by the logarithm of each slope. */
  evaluate(slopes: Float64Array, bias: number, share: number, gradient: Float64Array): void {
    const [heights, passing] = [heightsOf(slopes), new Float64Array(slopes.length)];
    this.total = this.byBias = this.byShare = 0;
    gradient.fill(0);
    for (let row = 0; row < this.#origins.length; row++)
      this.#spread(row, this.#pullOf(row, this.#marginOf(row, bias, slopes, heights), share), passing, gradient);
    addPassing(gradient, passing, slopes);
  }

  #marginOf(row: number, bias: number, slopes: Float64Array, heights: Float64Array): number {
    const segments = this.#segments;
    const reaches = this.#reaches;
    let margin = bias;
    for (let at = this.#starts[row], end = this.#starts[row + 1]; at < end; at++)
      margin += heights[segments[at]] + slopes[segments[at]] * reaches[at];
    return margin;
  }

  /** Adds a row to the totals, and returns the derivative by its margin. */
  #pullOf(row: number, margin: number, share: number): number {
    const odds = this.#odds;
    const isDamaged = this.#origins[row] === Origin.damaged;
    // How much likelier the row is among real cases than among damaged ones.
    const sound = Math.exp(-Math.min(margin, 50));
    const real = (1 - share) * sound + share;
    const byReal = 1 / (real + odds) - (isDamaged ? 0 : 1 / real);
    const pull = -byReal * (1 - share) * sound;
    this.total += Math.log((real + odds) / (isDamaged ? odds : real));
    this.byBias += pull;
    this.byShare += byReal * (1 - sound) * share * (1 - share);
    return pull;
  }

  #spread(row: number, pull: number, passing: Float64Array, gradient: Float64Array): void {
    const segments = this.#segments;
    const reaches = this.#reaches;
    for (let at = this.#starts[row], end = this.#starts[row + 1]; at < end; at++) {
      const segment = segments[at];
      passing[segment] += pull;
      gradient[segment] += pull * reaches[at];
    }
  }
}

/** A surprise that ends in one segment has passed through all of those before it. */
function addPassing(gradient: Float64Array, passing: Float64Array, slopes: Float64Array): void {
  for (let at = slopes.length - 1, beyond = 0; at >= 0; at--) {
    const segment = at % SEGMENTS;
    if (segment === SEGMENTS - 1) beyond = 0;
    else gradient[at] += beyond * (BENDS[segment + 1] - BENDS[segment]);
    beyond += passing[at];
    gradient[at] *= slopes[at];
  }
}

import { dot } from "../../core/arrays.ts";

/** Returns the value at `point`, and fills in the gradient there. */
export type Differentiable = (point: Float64Array, gradient: Float64Array) => number;

/** One earlier step: how the point moved, how the gradient turned, and their dot product. */
interface Step {
  readonly move: Float64Array;
  readonly turn: Float64Array;
  readonly agreement: number;
}

const MEMORY = 8;

/** Sets `target` to `base + scale * source`, and returns its dot product with `other`. One pass takes little longer than either. */
function combine(
  target: Float64Array,
  base: Float64Array,
  scale: number,
  source: Float64Array,
  other: Float64Array,
): number {
  let total = 0;
  for (let at = 0; at < target.length; at++) {
    const value = base[at] + scale * source[at];
    target[at] = value;
    total += other[at] * value;
  }
  return total;
}

/** Sets `uphill` to the gradient as corrected by the `history`, the latest step first. It returns the slope along it. */
function findUphill(uphill: Float64Array, gradient: Float64Array, history: readonly Step[]): number {
  const [latest] = history;
  if (!latest) return combine(uphill, gradient, 1 / Math.sqrt(dot(gradient, gradient)) - 1, gradient, gradient);
  const shares: number[] = [];
  // Each pass also gives the product that the next one needs.
  let product = dot(latest.move, gradient);
  for (const [at, { turn, agreement }] of history.entries()) {
    shares.push(product / agreement);
    product = combine(uphill, at ? uphill : gradient, -shares[at], turn, history[at + 1]?.move ?? turn);
  }
  const scale = latest.agreement / dot(latest.turn, latest.turn);
  product = combine(uphill, uphill, scale - 1, uphill, history[history.length - 1].turn);
  for (let at = history.length - 1; at >= 0; at--) {
    const { move, agreement } = history[at];
    product = combine(uphill, uphill, shares[at] - product / agreement, move, at ? history[at - 1].turn : gradient);
  }
  return product;
}

/** Minimises by L-BFGS with backtracking, until a step gains less than `tolerance` of the value. */
export function minimise(f: Differentiable, start: Float64Array, mostSteps: number, tolerance: number): Float64Array {
  const vector = (): Float64Array => new Float64Array(start.length);
  let [point, gradient, next, nextGradient]: Float64Array[] = [start.slice(), vector(), vector(), vector()];
  let value = f(point, gradient);
  const uphill = vector();
  const history: Step[] = [];
  for (let step = 0, smallGains = 0; step < mostSteps && smallGains < 2; step++) {
    const slope = findUphill(uphill, gradient, history);
    if (!(slope > 0)) break;
    let nextValue: number;
    for (let length = 1; ; length /= 3) {
      if (length < 1e-4) return point;
      combine(next, point, -length, uphill, uphill);
      nextValue = f(next, nextGradient);
      if (nextValue <= value - 1e-4 * length * slope) break;
    }
    const [move, turn] = [vector(), vector()];
    combine(move, next, -1, point, point);
    const agreement = combine(turn, nextGradient, -1, gradient, move);
    if (agreement > 0 && history.unshift({ move, turn, agreement }) > MEMORY) history.pop();
    smallGains = value - nextValue < tolerance * Math.abs(value) ? smallGains + 1 : 0;
    [point, next, gradient, nextGradient, value] = [next, point, nextGradient, gradient, nextValue];
  }
  return point;
}

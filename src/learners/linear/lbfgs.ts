/** Returns the value at `point`, and fills in the gradient there. */
export type Differentiable = (point: Float64Array, gradient: Float64Array) => number;

const MEMORY = 8;

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += a[at] * b[at];
  return total;
}

function addScaled(target: Float64Array, scale: number, source: Float64Array): Float64Array {
  for (let at = 0; at < target.length; at++) target[at] += scale * source[at];
  return target;
}

/** Minimises by L-BFGS with backtracking, until a step gains less than `tolerance` of the value. */
export function minimise(f: Differentiable, start: Float64Array, mostSteps: number, tolerance: number): Float64Array {
  let point: Float64Array = start;
  let gradient: Float64Array = new Float64Array(start.length);
  let value = f(point, gradient);
  const history: { move: Float64Array; turn: Float64Array; agreement: number }[] = [];
  for (let step = 0, smallGains = 0; step < mostSteps && smallGains < 2; step++) {
    const uphill = gradient.slice();
    const shares = history.map(({ move, turn, agreement }) => {
      const share = dot(move, uphill) / agreement;
      addScaled(uphill, -share, turn);
      return share;
    });
    const [latest] = history;
    const scale = latest ? latest.agreement / dot(latest.turn, latest.turn) : 1 / Math.sqrt(dot(gradient, gradient));
    addScaled(uphill, scale - 1, uphill);
    for (let at = history.length - 1; at >= 0; at--) {
      addScaled(uphill, shares[at] - dot(history[at].turn, uphill) / history[at].agreement, history[at].move);
    }
    const slope = dot(uphill, gradient);
    if (!(slope > 0)) break;

    const nextGradient = new Float64Array(start.length);
    let next: Float64Array;
    let nextValue: number;
    for (let length = 1; ; length /= 3) {
      if (length < 1e-4) return point;
      next = addScaled(point.slice(), -length, uphill);
      nextValue = f(next, nextGradient);
      if (nextValue <= value - 1e-4 * length * slope) break;
    }
    const move = addScaled(next.slice(), -1, point);
    const turn = addScaled(nextGradient.slice(), -1, gradient);
    const agreement = dot(move, turn);
    if (agreement > 0 && history.unshift({ move, turn, agreement }) > MEMORY) history.pop();
    smallGains = value - nextValue < tolerance * Math.abs(value) ? smallGains + 1 : 0;
    [point, gradient, value] = [next, nextGradient, nextValue];
  }
  return point;
}

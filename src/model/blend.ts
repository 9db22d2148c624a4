export function blended(margins: readonly Float32Array[], weights: readonly number[]): Float32Array {
  const blend = new Float32Array(margins[0].length);
  for (const [part, weight] of weights.entries()) {
    const partMargins = margins[part];
    for (let row = 0; row < blend.length; row++) blend[row] += weight * partMargins[row];
  }
  return blend;
}

const LINEAR_SHARES = [0, 0.2, 0.4, 0.6, 0.8, 1];
const USUAL_LINEAR_SHARE = { mean: 0.35, deviation: 0.25 };

/**
 * Weighs trees against the linear model by the likelihood of their blend's held-out margins. Averaging over the
 * candidates, instead of picking the best, keeps the usual blend until the labels clearly favour another.
 */
export function blendWeights(
  heldOut: readonly Float32Array[],
  logLikelihood: (margins: Float32Array) => number,
): number[] {
  if (heldOut.length === 1) return [1];
  const { mean, deviation } = USUAL_LINEAR_SHARE;
  const belief = softmax(
    LINEAR_SHARES.map(
      (share) => logLikelihood(blended(heldOut, [1 - share, share])) - ((share - mean) / deviation) ** 2 / 2,
    ),
  );
  const share = LINEAR_SHARES.reduce((total, candidate, at) => total + candidate * belief[at], 0);
  return [1 - share, share];
}

/** Logarithms of weights, as shares that add up to 1. */
export function softmax(logWeights: readonly number[]): number[] {
  const highest = Math.max(...logWeights);
  const weights = logWeights.map((logWeight) => Math.exp(logWeight - highest));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

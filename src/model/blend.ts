import { once } from "../core/once.ts";
import type { FeatureMatrix } from "../features/matrix.ts";
import type { PreparedLearner } from "../learners/fit-job.ts";
import { type SquashedMatrix, squashMatrix } from "../learners/linear/regression.ts";
import { type BinnedMatrix, binMatrix } from "../learners/trees/binning.ts";
import type { BoostingSettings } from "../learners/trees/boosting.ts";

export type PartKind = "trees" | "linear";

const BINS = 16;
const TREES: BoostingSettings = {
  trees: 40,
  mostTrees: 320,
  depth: 4,
  rate: 0.15,
  caseShare: 0.85,
  featureShare: 0.25,
  l2: 1,
  leastWeight: 0.4,
};

/** A teacher learns from few and noisy labels, so it is held back more than the model that learns from it. */
const SETTINGS = {
  model: { trees: TREES, linear: { l2: 20 } },
  teacher: { trees: { ...TREES, mostTrees: 40, depth: 3, rate: 0.1, featureShare: 0.5 }, linear: { l2: 80 } },
};

// A model for finished cases has the same rows as its teacher.
const binned = new WeakMap<FeatureMatrix, BinnedMatrix>();
const squashed = new WeakMap<FeatureMatrix, SquashedMatrix>();

export function prepare(kind: PartKind, role: keyof typeof SETTINGS, matrix: FeatureMatrix): PreparedLearner {
  return kind === "trees"
    ? { kind, data: once(binned, matrix, () => binMatrix(matrix, BINS)), settings: SETTINGS[role].trees }
    : { kind, data: once(squashed, matrix, () => squashMatrix(matrix)), settings: SETTINGS[role].linear };
}

export function blended(margins: readonly Float32Array[], weights: readonly number[]): Float32Array {
  const blend = new Float32Array(margins[0].length);
  for (const [part, weight] of weights.entries()) {
    const own = margins[part];
    for (let row = 0; row < blend.length; row++) blend[row] += weight * own[row];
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

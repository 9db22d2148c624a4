import { caseCount, type FeatureMatrix } from "../features/rows/matrix.ts";

/** A direction in the space of features, of length 1 unless it is empty. */
export interface Direction {
  readonly features: readonly number[];
  readonly values: readonly number[];
}

export function direction(features: readonly number[], values: readonly number[]): Direction {
  const length = Math.sqrt(values.reduce((total, value) => total + value * value, 0));
  return { features, values: values.map((value) => value / length || 0) };
}

/** The cosine of each of `others` with `one`. `size` is the number of features. */
export function likenesses(one: Direction, others: readonly Direction[], size: number): number[] {
  const dense = new Float64Array(size);
  for (const [at, feature] of one.features.entries()) dense[feature] = one.values[at];
  return others.map(({ features, values }) => {
    let total = 0;
    for (let at = 0; at < features.length; at++) total += dense[features[at]] * values[at];
    return total;
  });
}

/** How surprising each feature is when a case has it: minus the logarithm of the share of cases that do. */
export function surprises(wholeCases: FeatureMatrix): Float64Array {
  const counts = new Float64Array(wholeCases.features);
  for (const feature of wholeCases.feature) counts[feature]++;
  return counts.map((count) => (count ? Math.log(caseCount(wholeCases) / count) : 0));
}

/** A whole case by the features that it has, with the rare ones counting most. */
export function caseDirection(wholeCases: FeatureMatrix, surprise: Float64Array, at: number): Direction {
  const features = [...wholeCases.feature.subarray(wholeCases.rowStart[at], wholeCases.rowStart[at + 1])];
  return direction(
    features,
    features.map((feature) => surprise[feature]),
  );
}

/**
 * Picks `count` places, each time the one of most merit. A case loses merit for each pick that it is like, but never
 * more than `damping` of it, so variety only decides between cases that are about equally worth asking.
 */
export function variedPicks(
  merits: readonly number[],
  directions: readonly Direction[],
  size: number,
  count: number,
  damping: number,
): number[] {
  const left = [...merits];
  const novelty = merits.map(() => 1);
  const picks: number[] = [];
  while (picks.length < Math.min(count, merits.length)) {
    const best = left.reduce((top, merit, at) => (merit > left[top] ? at : top), 0);
    picks.push(best);
    for (const [at, likeness] of likenesses(directions[best], directions, size).entries()) {
      novelty[at] *= 1 - 0.5 * Math.max(0, likeness) ** 2;
      if (left[at] > -Infinity) left[at] = merits[at] * (1 - damping * (1 - novelty[at]));
    }
    left[best] = -Infinity;
  }
  return picks;
}

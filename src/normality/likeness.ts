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

import { shared } from "../../core/arrays.ts";
import { caseCount, type FeatureMatrix, rowCount } from "../../features/rows/matrix.ts";

/** A weight for each feature's `squashed` value. */
export interface LinearModel {
  readonly kind: "linear";
  readonly bias: number;
  readonly weights: Float32Array;
}

const SMALL_COUNTS = Float64Array.from({ length: 256 }, (_, count) => Math.log1p(count));

/** Counts and amounts have long tails, which a logarithm tames. It keeps the sign, and 0 stays 0. */
export function squashed(value: number): number {
  if (value === (value & 255)) return SMALL_COUNTS[value & 255];
  return value < 0 ? -Math.log1p(-value) : Math.log1p(value);
}

/** How far each change in the matrix moves the squashed value of its feature. */
export function squashedSteps(matrix: FeatureMatrix): Float32Array {
  const { caseStart, rowStart, feature, value } = matrix;
  const steps = shared<Float32Array>(Float32Array, value.length);
  const current = new Float64Array(matrix.features);
  for (let caseIndex = 0; caseIndex < caseCount(matrix); caseIndex++) {
    const from = rowStart[caseStart[caseIndex]];
    const to = rowStart[caseStart[caseIndex + 1]];
    for (let at = from; at < to; at++) {
      steps[at] = squashed(value[at]) - current[feature[at]];
      // Adding the rounded step keeps rounding from piling up over a long case.
      current[feature[at]] += steps[at];
    }
    for (let at = from; at < to; at++) current[feature[at]] = 0;
  }
  return steps;
}

/** In double precision, so that a row's margin is the same whether it is reached in one step or in many. */
export function linearMargins({ weights, bias }: LinearModel, matrix: FeatureMatrix): Float32Array {
  const { caseStart, rowStart, feature, value } = matrix;
  const margins = new Float32Array(rowCount(matrix));
  const terms = new Float64Array(matrix.features);
  for (let caseIndex = 0, cases = caseCount(matrix); caseIndex < cases; caseIndex++) {
    const firstRow = caseStart[caseIndex];
    const endRow = caseStart[caseIndex + 1];
    let margin = bias;
    for (let row = firstRow; row < endRow; row++) {
      for (let at = rowStart[row], end = rowStart[row + 1]; at < end; at++) {
        const place = feature[at];
        const term = weights[place] * squashed(value[at]);
        margin += row === firstRow ? term : term - terms[place];
        if (row + 1 < endRow) terms[place] = term;
      }
      margins[row] = margin;
    }
    for (let at = rowStart[firstRow], end = rowStart[endRow - 1]; at < end; at++) terms[feature[at]] = 0;
  }
  return margins;
}

export function meanLinearModel(members: readonly LinearModel[]): LinearModel {
  const mean = (of: (member: LinearModel) => number): number =>
    members.reduce((total, member) => total + of(member), 0) / members.length;
  return {
    kind: "linear",
    bias: mean(({ bias }) => bias),
    weights: members[0].weights.map((_, feature) => mean(({ weights }) => weights[feature])),
  };
}

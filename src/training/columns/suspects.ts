import { gathered, range, spread, sum } from "../../core/arrays.ts";
import type { Feature } from "../../features/feature.ts";
import type { FeatureMatrix } from "../../features/rows/matrix.ts";
import { RowReader } from "../../features/rows/row-reader.ts";
import type { Suspect } from "../../model/report.ts";

const LEAST_CASES = 10;
const MOST_NAMED = 5;
/** A few cases of each class rule out most features. Those of the second pass tell an accuracy to half a point. */
const PASSES = [
  { cases: 150, accuracy: 0.88 },
  { cases: 3000, accuracy: 0.95 },
];

/** Each case counts as deviant and as normal by the two weights, and is judged by the last of its rows. */
export function findSuspects(
  matrix: FeatureMatrix,
  features: readonly Feature[],
  deviant: Float32Array,
  normal: Float32Array,
): Suspect[] {
  if (Math.min(sum(deviant), sum(normal)) < LEAST_CASES) return [];
  let accuracies = features.map(() => 1);
  for (const { cases, accuracy } of PASSES) {
    if (!accuracies.some(Boolean)) break;
    accuracies = accuraciesFrom(accuracy, matrix, accuracies, sharesOf(deviant, cases), sharesOf(normal, cases));
  }
  return accuracies
    .flatMap((accuracy, feature) => (accuracy ? { feature: features[feature].name, accuracy } : []))
    .sort((a, b) => b.accuracy - a.accuracy)
    .slice(0, MOST_NAMED);
}

/** Each case's share in an even sample of those that have a weight. */
function sharesOf(weights: Float32Array, most: number): Float64Array {
  const weighty = range(weights.length).filter((at) => weights[at] > 0);
  const kept = new Float64Array(weights.length);
  for (const at of gathered(weighty, spread(weighty.length, most))) kept[at] = weights[at];
  const total = sum(kept);
  return kept.map((weight) => weight / total);
}

/** The accuracy of each feature that is still a candidate, or 0 if it is below `least`. */
function accuraciesFrom(
  least: number,
  matrix: FeatureMatrix,
  candidates: readonly number[],
  deviant: Float64Array,
  normal: Float64Array,
): number[] {
  const [deviantShare, normalShare] = [new Float64Array(matrix.features), new Float64Array(matrix.features)];
  const cases = range(deviant.length).filter((at) => deviant[at] + normal[at] > 0);
  eachFinalValue(matrix, cases, (caseIndex, feature) => {
    deviantShare[feature] += deviant[caseIndex];
    normalShare[feature] += normal[caseIndex];
  });
  // Only a feature that is set in nearly all cases of one class can qualify, which spares sorting the rest.
  const leanByValue = candidates.map((isCandidate, feature) =>
    isCandidate && Math.max(deviantShare[feature], normalShare[feature]) >= 2 * least - 1
      ? new Map([[0, normalShare[feature] - deviantShare[feature]]])
      : undefined,
  );
  // A cut-off's accuracy is one half, plus half the size of the sum of the leans on one side of it.
  eachFinalValue(matrix, cases, (caseIndex, feature, value) => {
    const leans = leanByValue[feature];
    leans?.set(value, (leans.get(value) ?? 0) + deviant[caseIndex] - normal[caseIndex]);
  });
  return leanByValue.map((leans) => {
    if (!leans) return 0;
    let [below, widest] = [0, 0];
    for (const value of Float64Array.from(leans.keys()).sort()) {
      below += leans.get(value) ?? 0;
      widest = Math.max(widest, Math.abs(below));
    }
    const accuracy = Math.min(1, Number((0.5 + widest / 2).toFixed(4)));
    return accuracy >= least ? accuracy : 0;
  });
}

function eachFinalValue(
  matrix: FeatureMatrix,
  cases: Int32Array,
  visit: (caseIndex: number, feature: number, value: number) => void,
): void {
  const reader = new RowReader(matrix);
  for (const caseIndex of cases) reader.each(caseIndex, (feature, value) => visit(caseIndex, feature, value));
}

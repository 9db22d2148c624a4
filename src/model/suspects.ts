import type { Feature } from "../features/family.ts";
import { caseCount, type FeatureMatrix } from "../features/matrix.ts";
import { RowReader } from "../features/row-reader.ts";

/** A feature that nearly separates the classes alone. It may be the real cause, or the answer in disguise. */
export interface Suspect {
  readonly feature: string;
  /** The mean of the shares of deviant and of other cases that one cut-off on it gets right. */
  readonly accuracy: number;
}

const NEARLY = 0.95;
const LEAST_CASES = 10;
const MOST_NAMED = 5;

/** Each case counts as deviant and as normal by the two weights, and is judged by the last of its rows. */
export function findSuspects(
  matrix: FeatureMatrix,
  features: readonly Feature[],
  deviant: Float32Array,
  normal: Float32Array,
): Suspect[] {
  const [deviants, normals] = [deviant, normal].map((weights) => weights.reduce((total, weight) => total + weight, 0));
  if (Math.min(deviants, normals) < LEAST_CASES) return [];
  // A cut-off's accuracy is one half, plus half the size of the sum of these over the cases on one side of it.
  const lean = deviant.map((weight, at) => weight / deviants - normal[at] / normals);

  const [deviantShare, normalShare] = [new Float64Array(matrix.features), new Float64Array(matrix.features)];
  eachFinalValue(matrix, (caseIndex, feature) => {
    deviantShare[feature] += deviant[caseIndex] / deviants;
    normalShare[feature] += normal[caseIndex] / normals;
  });
  // Only a feature that is set in nearly all cases of one class can qualify, which spares sorting the rest.
  const leanByValue = features.map((_, feature) =>
    Math.max(deviantShare[feature], normalShare[feature]) >= 2 * NEARLY - 1
      ? new Map([[0, normalShare[feature] - deviantShare[feature]]])
      : undefined,
  );
  eachFinalValue(matrix, (caseIndex, feature, value) => {
    const leans = leanByValue[feature];
    leans?.set(value, (leans.get(value) ?? 0) + lean[caseIndex]);
  });
  return leanByValue
    .map((leans, feature) => {
      let [below, widest] = [0, 0];
      for (const value of Float64Array.from(leans?.keys() ?? []).sort()) {
        below += leans?.get(value) ?? 0;
        widest = Math.max(widest, Math.abs(below));
      }
      return { feature: features[feature].name, accuracy: Math.min(1, Number((0.5 + widest / 2).toFixed(4))) };
    })
    .filter(({ accuracy }) => accuracy >= NEARLY)
    .sort((a, b) => b.accuracy - a.accuracy)
    .slice(0, MOST_NAMED);
}

function eachFinalValue(
  matrix: FeatureMatrix,
  visit: (caseIndex: number, feature: number, value: number) => void,
): void {
  const reader = new RowReader(matrix);
  for (let caseIndex = 0; caseIndex < caseCount(matrix); caseIndex++)
    reader.each(caseIndex, (feature, value) => visit(caseIndex, feature, value));
}

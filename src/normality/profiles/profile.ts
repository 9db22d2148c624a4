import { accumulate, range } from "../../core/arrays.ts";
import type { Random } from "../../core/random.ts";
import type { FeatureMatrix } from "../../features/rows/matrix.ts";
import { RowReader } from "../../features/rows/row-reader.ts";

/** How each feature is spread over normal training cases. Explanations measure a case against it. It holds no case. */
export interface Profile {
  /** The share of cases in which each feature is not 0. */
  readonly present: Float32Array;
  /** For each feature, `QUANTILES` evenly spaced quantiles of its values other than 0. */
  readonly quantiles: Float32Array;
}

/** A profile for each prefix length, kept small by listing only the features that differ from the length before. */
export interface PrefixProfiles {
  /** Three numbers for each change, in the order of the lengths: the length, the feature, and its row of `quantiles`. */
  readonly changes: Int32Array;
  readonly present: Float32Array;
  readonly quantiles: Float32Array;
}

export const QUANTILES = 8;
const MOST_CASES = 3000;

/** Takes one random row from each of the cases that are more likely normal than deviant. */
export function profileOf(matrix: FeatureMatrix, deviance: Float32Array, random: Random): Profile {
  const { caseStart } = matrix;
  const normals = random.shuffle(range(deviance.length).filter((at) => deviance[at] < 0.5)).subarray(0, MOST_CASES);
  const rows = normals.map((at) => caseStart[at] + random.below(caseStart[at + 1] - caseStart[at]));
  return profileOfRows(matrix, normals, rows);
}

/** The profile of one row of each of the `normals`. */
export function profileOfRows(matrix: FeatureMatrix, normals: Int32Array, rows: Int32Array): Profile {
  const { features } = matrix;
  const reader = new RowReader(matrix);
  const eachValue = (visit: (feature: number, value: number) => void): void => {
    for (let at = 0; at < normals.length; at++) reader.each(normals[at], visit, rows[at]);
  };
  const starts = new Int32Array(features + 1);
  eachValue((feature) => starts[feature + 1]++);
  const present = new Float32Array(starts.subarray(1)).map((count) => count / normals.length || 0);
  const next = accumulate(starts).slice();
  const values = new Float32Array(starts[features]);
  eachValue((feature, value) => {
    values[next[feature]++] = value;
  });
  const quantiles = new Float32Array(features * QUANTILES);
  for (let feature = 0; feature < features; feature++) {
    if (starts[feature] === starts[feature + 1]) continue;
    const sorted = values.subarray(starts[feature], starts[feature + 1]).sort();
    for (let at = 0; at < QUANTILES; at++)
      quantiles[feature * QUANTILES + at] = sorted[Math.floor(((at + 0.5) * sorted.length) / QUANTILES)];
  }
  return { present, quantiles };
}

/** Whether stored profiles point only at features and rows that exist. */
export function profilesFit({ changes, present, quantiles }: PrefixProfiles, features: number): boolean {
  const limits = [Infinity, features, Math.floor(quantiles.length / QUANTILES)];
  return changes.length === 3 * present.length && changes.every((value, at) => value >= 0 && value < limits[at % 3]);
}

/** The mean of `of` over a feature's normal values. */
export function normalMean({ present, quantiles }: Profile, feature: number, of: (value: number) => number): number {
  let total = 0;
  for (let at = feature * QUANTILES; at < (feature + 1) * QUANTILES; at++) total += of(quantiles[at]);
  return (1 - present[feature]) * of(0) + (present[feature] * total) / QUANTILES;
}

/** The normal value with `share` of the cases below it. */
export function normalValue({ present, quantiles }: Profile, feature: number, share: number): number {
  const first = feature * QUANTILES;
  const step = present[feature] / QUANTILES;
  let negatives = 0;
  while (negatives < QUANTILES && quantiles[first + negatives] < 0) negatives++;
  if (share < negatives * step) return quantiles[first + Math.floor(share / step)];
  const fromTop = Math.floor((1 - share) / step);
  return fromTop < QUANTILES - negatives ? quantiles[first + QUANTILES - 1 - fromTop] : 0;
}

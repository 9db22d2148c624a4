import { accumulate } from "../../core/arrays.ts";
import type { FeatureMatrix } from "../../features/rows/matrix.ts";

/** The bins of all features, numbered in one row of slots. */
export interface Bins {
  /** The slots of feature `f` are `featureSlot[f]` up to `featureSlot[f + 1]`; none if it is always 0. */
  readonly featureSlot: Int32Array;
  /** The highest value that falls in each slot. */
  readonly slotLimit: Float32Array;
}

const MOST_SLOTS = (1 << 19) - 1;
const SAMPLE_SIZE = 512;

/** Chooses up to about `mostBins` bins for each feature, from an even sample of its values and its extremes. */
export function chooseBins({ features, feature, value }: FeatureMatrix, mostBins: number): Bins {
  const counts = new Int32Array(features);
  for (let at = 0; at < feature.length; at++) if (value[at] !== 0) counts[feature[at]]++;
  const stride = counts.map((count) => Math.ceil(count / SAMPLE_SIZE));
  // Each sample starts with three places: for 0, the lowest value and the highest.
  const sampleStart = new Int32Array(features + 1);
  for (let column = 0; column < features; column++)
    if (counts[column]) sampleStart[column + 1] = 3 + Math.ceil(counts[column] / stride[column]);
  const samples = new Float32Array(accumulate(sampleStart)[features]);
  const next = sampleStart.map((start) => start + 3);
  const toSkip = new Int32Array(features);
  for (let at = 0; at < feature.length; at++) {
    const column = feature[at];
    if (value[at] === 0) continue;
    const start = sampleStart[column];
    if (value[at] < samples[start + 1]) samples[start + 1] = value[at];
    if (value[at] > samples[start + 2]) samples[start + 2] = value[at];
    if (toSkip[column]-- > 0) continue;
    samples[next[column]++] = value[at];
    toSkip[column] = stride[column] - 1;
  }
  const bins = Math.max(2, Math.min(mostBins, Math.floor(MOST_SLOTS / features) - 3));
  const featureSlot = new Int32Array(features + 1);
  const limits: number[] = [];
  for (let column = 0; column < features; column++) {
    if (counts[column]) addLimits(samples.subarray(sampleStart[column], sampleStart[column + 1]).sort(), bins, limits);
    featureSlot[column + 1] = limits.length;
  }
  return { featureSlot, slotLimit: Float32Array.from(limits) };
}

/** Each limit lies midway between the values on its two sides. The value 0 has a bin to itself. */
function addLimits(sorted: Float32Array, mostBins: number, limits: number[]): void {
  let distinct = 1;
  for (let at = 1; at < sorted.length; at++) if (sorted[at] !== sorted[at - 1]) distinct++;
  const perBin = distinct <= mostBins ? 0 : sorted.length / mostBins;
  for (let at = 1, binStart = 0; at < sorted.length; at++) {
    const below = sorted[at - 1];
    const above = sorted[at];
    if (below === above || (at - binStart < perBin && below !== 0 && above !== 0)) continue;
    const midway = Math.fround((below + above) / 2);
    limits.push(midway < above ? midway : below);
    binStart = at;
  }
  limits.push(Infinity);
}

export function slotOf(featureSlot: Int32Array, slotLimit: Float32Array, feature: number, value: number): number {
  let slot = featureSlot[feature];
  for (let left = featureSlot[feature + 1] - slot; left > 1; ) {
    const half = left >> 1;
    slot += half & -Number(slotLimit[slot + half - 1] < value);
    left -= half;
  }
  return slot;
}

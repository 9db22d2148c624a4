import { accumulate } from "../../core/arrays.ts";
import { caseCount, type FeatureMatrix } from "../../features/matrix.ts";

/** A matrix with each value replaced by its bin. `kernels/tree-blocks.ts` describes blocks, runs and slots. */
export interface BinnedMatrix {
  readonly caseStart: Int32Array;
  /** The first block of each case, the first row of each block, and the first run of each block. */
  readonly caseBlock: Int32Array;
  readonly blockRow: Int32Array;
  readonly blockRun: Int32Array;
  readonly runs: Uint32Array;
  /** For each feature that varies: its first slot, and the slot of the value 0. */
  readonly slotStart: Int32Array;
  readonly zeroSlot: Int32Array;
  /** For each slot: its feature in the matrix, and the highest value that falls in it. */
  readonly slotFeature: Int32Array;
  readonly slotLimit: Float32Array;
}

const BLOCK_ROWS = 64;
const MOST_SLOTS = (1 << 19) - 1;
const SAMPLE_SIZE = 1024;

/** The stretches of rows over which a feature keeps a value other than 0, by feature and then by row. */
interface Stretches {
  readonly featureStart: Int32Array;
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly value: Float32Array;
}

export function binMatrix(matrix: FeatureMatrix, mostBins: number): BinnedMatrix {
  const stretches = stretchesOf(matrix);
  const bins = Math.max(3, Math.min(mostBins, Math.floor(MOST_SLOTS / matrix.features) - 2));
  const slotStart = [0];
  const zeroSlot: number[] = [];
  const slotFeature: number[] = [];
  const slotLimit: number[] = [];
  const slots = new Int32Array(stretches.value.length);
  for (let feature = 0; feature < matrix.features; feature++) {
    const [from, to] = [stretches.featureStart[feature], stretches.featureStart[feature + 1]];
    if (from === to) continue;
    const limits = binLimits(stretches.value.subarray(from, to), bins);
    for (let at = from; at < to; at++) slots[at] = slotLimit.length + binOf(limits, stretches.value[at]);
    zeroSlot.push(slotLimit.length + binOf(limits, 0));
    for (const limit of limits) slotLimit.push(limit) && slotFeature.push(feature);
    slotStart.push(slotLimit.length);
  }
  const { caseBlock, blockRow, blockOfRow } = blocksOf(matrix);
  return {
    caseStart: matrix.caseStart,
    caseBlock,
    blockRow,
    ...runsOf(stretches, slots, slotLimit.length, blockRow, blockOfRow),
    slotStart: Int32Array.from(slotStart),
    zeroSlot: Int32Array.from(zeroSlot),
    slotFeature: Int32Array.from(slotFeature),
    slotLimit: Float32Array.from(slotLimit),
  };
}

function stretchesOf(matrix: FeatureMatrix): Stretches {
  const { caseStart, rowStart, feature, value } = matrix;
  const featureStart = new Int32Array(matrix.features + 1);
  for (let at = 0; at < feature.length; at++) if (value[at] !== 0) featureStart[feature[at] + 1]++;
  const next = accumulate(featureStart).slice();
  const count = featureStart[matrix.features];
  const stretches = {
    featureStart,
    from: new Int32Array(count),
    to: new Int32Array(count),
    value: new Float32Array(count),
  };
  const { from, to } = stretches;
  for (let caseIndex = 0; caseIndex < caseCount(matrix); caseIndex++) {
    const endRow = caseStart[caseIndex + 1];
    for (let row = caseStart[caseIndex]; row < endRow; row++) {
      for (let at = rowStart[row]; at < rowStart[row + 1]; at++) {
        const place = next[feature[at]];
        if (place > featureStart[feature[at]] && to[place - 1] > row) to[place - 1] = row;
        if (value[at] === 0) continue;
        from[place] = row;
        to[place] = endRow;
        stretches.value[place] = value[at];
        next[feature[at]]++;
      }
    }
  }
  return stretches;
}

/** The upper limit of each bin, midway between the values on its two sides. The value 0 has a bin to itself. */
function binLimits(values: Float32Array, mostBins: number): number[] {
  const step = Math.ceil(values.length / SAMPLE_SIZE);
  const sample = new Float32Array(Math.ceil(values.length / step) + 3);
  let [lowest, highest] = [values[0], values[0]];
  for (let at = 0; at < values.length; at++) {
    if (values[at] < lowest) lowest = values[at];
    if (values[at] > highest) highest = values[at];
  }
  if (lowest === highest) return [lowest / 2, Infinity];
  for (let at = 0; at * step < values.length; at++) sample[at] = values[at * step];
  sample.set([0, lowest, highest], sample.length - 3);
  sample.sort();
  let distinct = 1;
  for (let at = 1; at < sample.length; at++) if (sample[at] !== sample[at - 1]) distinct++;
  const perBin = distinct <= mostBins ? 0 : sample.length / mostBins;
  const limits: number[] = [];
  for (let at = 1, binStart = 0; at < sample.length; at++) {
    const [below, above] = [sample[at - 1], sample[at]];
    if (below === above || (at - binStart < perBin && below !== 0 && above !== 0)) continue;
    const midway = Math.fround((below + above) / 2);
    limits.push(midway < above ? midway : below);
    binStart = at;
  }
  return [...limits, Infinity];
}

function binOf(limits: readonly number[], value: number): number {
  let bin = 0;
  for (let left = limits.length; left > 1; ) {
    const half = left >> 1;
    bin += half & -Number(limits[bin + half - 1] < value);
    left -= half;
  }
  return bin;
}

function blocksOf({ caseStart }: FeatureMatrix) {
  const cases = caseStart.length - 1;
  const caseBlock = new Int32Array(cases + 1);
  const blockOfRow = new Int32Array(caseStart[cases]);
  const starts: number[] = [];
  for (let caseIndex = 0; caseIndex < cases; caseIndex++) {
    for (let row = caseStart[caseIndex]; row < caseStart[caseIndex + 1]; row++) {
      if ((row - caseStart[caseIndex]) % BLOCK_ROWS === 0) starts.push(row);
      blockOfRow[row] = starts.length - 1;
    }
    caseBlock[caseIndex + 1] = starts.length;
  }
  starts.push(caseStart[cases]);
  return { caseBlock, blockRow: Int32Array.from(starts), blockOfRow };
}

/** Joins neighbouring stretches in one bin, cuts them at the edges of blocks, and sorts each block's by slot. */
function runsOf(
  { from, to }: Stretches,
  slots: Int32Array,
  slotCount: number,
  blockRow: Int32Array,
  blockOfRow: Int32Array,
) {
  const slotRun = new Int32Array(slotCount + 1);
  const blockRun = new Int32Array(blockRow.length);
  const continues = (at: number): boolean => at > 0 && slots[at] === slots[at - 1] && from[at] === to[at - 1];
  for (let at = 0; at < slots.length; at++) if (!continues(at)) slotRun[slots[at] + 1]++;
  const bySlot = new Int32Array(2 * accumulate(slotRun)[slotCount]);
  const nextOfSlot = slotRun.slice();
  for (let at = 0; at < slots.length; at++) {
    if (!continues(at)) bySlot[2 * nextOfSlot[slots[at]]++] = from[at];
    bySlot[2 * nextOfSlot[slots[at]] - 1] = to[at];
  }
  for (let at = 0; at < bySlot.length; at += 2) {
    for (let block = blockOfRow[bySlot[at]]; blockRow[block] < bySlot[at + 1]; block++) blockRun[block + 1]++;
  }
  const nextOfBlock = accumulate(blockRun).slice();
  const runs = new Uint32Array(blockRun[blockRun.length - 1]);
  for (let slot = 0; slot < slotCount; slot++) {
    for (let at = 2 * slotRun[slot]; at < 2 * slotRun[slot + 1]; at += 2) {
      for (let block = blockOfRow[bySlot[at]]; blockRow[block] < bySlot[at + 1]; block++) {
        const start = Math.max(bySlot[at] - blockRow[block], 0);
        const end = Math.min(bySlot[at + 1], blockRow[block + 1]) - blockRow[block];
        runs[nextOfBlock[block]++] = (slot << 13) | (end << 6) | start;
      }
    }
  }
  return { blockRun, runs };
}

import { accumulate, range, withRoom } from "../../core/arrays.ts";
import { caseCount, type FeatureMatrix } from "../../features/matrix.ts";
import { type Bins, chooseBins, slotOf } from "./bins.ts";

/** A matrix with each value replaced by its bin. `kernels/tree-blocks.ts` describes blocks, runs and slots. */
export interface BinnedMatrix {
  readonly caseStart: Int32Array;
  /** The first block of each case, the first row of each block, and the first run of each block. */
  readonly caseBlock: Int32Array;
  readonly blockRow: Int32Array;
  readonly blockRun: Int32Array;
  readonly runs: Int32Array;
  /** The same runs by slot, each as its block and then itself, and the first of each slot. */
  readonly slotRuns: Int32Array;
  readonly slotRun: Int32Array;
  /** For each feature that varies: its first slot, and the slot of the value 0. */
  readonly slotStart: Int32Array;
  readonly zeroSlot: Int32Array;
  /** For each slot: its feature in the matrix, and the highest value that falls in it. */
  readonly slotFeature: Int32Array;
  readonly slotLimit: Float32Array;
}

const BLOCK_ROWS = 64;
const SLOT_SHIFT = 13;
const END_SHIFT = 6;
const END_BITS = 127 << END_SHIFT;

export function binMatrix(matrix: FeatureMatrix, mostBins: number): BinnedMatrix {
  const bins = chooseBins(matrix, mostBins);
  const { featureSlot, slotLimit } = bins;
  const varying = range(matrix.features).filter((feature) => featureSlot[feature + 1] > featureSlot[feature]);
  const slotFeature = new Int32Array(slotLimit.length);
  for (const feature of varying) slotFeature.fill(feature, featureSlot[feature], featureSlot[feature + 1]);
  const { caseBlock, blockRow } = blocksOf(matrix);
  const { blockRun, runs } = runsOf(matrix, bins, slotFeature, caseBlock, blockRow);
  return {
    caseStart: matrix.caseStart,
    caseBlock,
    blockRow,
    blockRun,
    runs,
    ...bySlot(blockRun, runs, slotLimit.length),
    slotStart: Int32Array.of(...varying.map((feature) => featureSlot[feature]), slotLimit.length),
    zeroSlot: varying.map((feature) => slotOf(featureSlot, slotLimit, feature, 0)),
    slotFeature,
    slotLimit,
  };
}

function blocksOf(matrix: FeatureMatrix): Pick<BinnedMatrix, "caseBlock" | "blockRow"> {
  const { caseStart } = matrix;
  const cases = caseCount(matrix);
  const caseBlock = new Int32Array(cases + 1);
  const starts: number[] = [];
  for (let caseIndex = 0; caseIndex < cases; caseIndex++) {
    for (let row = caseStart[caseIndex]; row < caseStart[caseIndex + 1]; row += BLOCK_ROWS) starts.push(row);
    caseBlock[caseIndex + 1] = starts.length;
  }
  starts.push(caseStart[cases]);
  return { caseBlock, blockRow: Int32Array.from(starts) };
}

/** A run is first written as lasting to the end of its block, and cut short if its feature moves to another bin. */
function runsOf(
  matrix: FeatureMatrix,
  { featureSlot, slotLimit }: Bins,
  slotFeature: Int32Array,
  caseBlock: Int32Array,
  blockRow: Int32Array,
): Pick<BinnedMatrix, "blockRun" | "runs"> {
  const { rowStart, feature, value } = matrix;
  const blockRun = new Int32Array(blockRow.length);
  const openRun = new Int32Array(matrix.features).fill(-1);
  let runs: Int32Array = new Int32Array(feature.length);
  let count = 0;
  for (let caseIndex = 0, block = 0; block + 1 < blockRow.length; block++) {
    while (caseBlock[caseIndex + 1] <= block) caseIndex++;
    const firstRun = count;
    const firstRow = blockRow[block];
    const toEnd = (blockRow[block + 1] - firstRow) << END_SHIFT;
    const carriedFrom = block > caseBlock[caseIndex] ? blockRun[block - 1] : count;
    runs = withRoom(runs, 2 * count - carriedFrom + rowStart[blockRow[block + 1]] - rowStart[firstRow]);
    for (let run = carriedFrom; run < firstRun; run++) {
      const slot = runs[run] >>> SLOT_SHIFT;
      if (openRun[slotFeature[slot]] !== run) continue;
      openRun[slotFeature[slot]] = count;
      runs[count++] = (slot << SLOT_SHIFT) | toEnd;
    }
    for (let row = firstRow; row < blockRow[block + 1]; row++) {
      for (let at = rowStart[row]; at < rowStart[row + 1]; at++) {
        const own = feature[at];
        const slot = value[at] === 0 ? -1 : slotOf(featureSlot, slotLimit, own, value[at]);
        const open = openRun[own];
        if (open >= firstRun) {
          if (runs[open] >>> SLOT_SHIFT === slot) continue;
          runs[open] = (runs[open] & ~END_BITS) | ((row - firstRow) << END_SHIFT);
        }
        openRun[own] = slot < 0 ? -1 : count;
        if (slot >= 0) runs[count++] = (slot << SLOT_SHIFT) | toEnd | (row - firstRow);
      }
    }
    blockRun[block + 1] = count;
  }
  return { blockRun, runs: runs.subarray(0, count) };
}

function bySlot(blockRun: Int32Array, runs: Int32Array, slots: number): Pick<BinnedMatrix, "slotRun" | "slotRuns"> {
  const slotRun = new Int32Array(slots + 1);
  for (let run = 0; run < runs.length; run++) slotRun[(runs[run] >>> SLOT_SHIFT) + 1]++;
  const next = accumulate(slotRun).slice();
  const slotRuns = new Int32Array(2 * runs.length);
  for (let block = 0; block + 1 < blockRun.length; block++) {
    for (let run = blockRun[block]; run < blockRun[block + 1]; run++) {
      const place = 2 * next[runs[run] >>> SLOT_SHIFT]++;
      slotRuns[place] = block;
      slotRuns[place + 1] = runs[run];
    }
  }
  return { slotRun, slotRuns };
}

import { accumulate, gathered, range, shared, withRoom } from "../../core/arrays.ts";
import { caseCount, type FeatureMatrix } from "../../features/rows/matrix.ts";
import { type Bins, chooseBins, slotOf } from "./bins.ts";

/** A matrix with each value replaced by its bin. `kernels/tree-blocks.ts` describes blocks, runs and slots. */
export interface BinnedMatrix {
  readonly caseStart: Int32Array;
  /** The block of each row, the first row of each block, and the first run of each block. */
  readonly rowBlock: Int32Array;
  readonly blockRow: Int32Array;
  readonly blockRun: Int32Array;
  readonly runs: Int32Array;
  /** The same runs by slot, and the first of each slot. */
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
  const zeroSlot = range(matrix.features).map((feature) => slotOf(featureSlot, slotLimit, feature, 0));
  const { caseBlock, rowBlock, blockRow } = blocksOf(matrix);
  const { blockRun, runs } = runsOf(matrix, bins, slotFeature, zeroSlot, caseBlock, blockRow);
  return {
    caseStart: matrix.caseStart,
    rowBlock,
    blockRow,
    blockRun,
    runs,
    ...bySlot(blockRow, blockRun, runs, slotLimit.length),
    slotStart: Int32Array.of(...varying.map((feature) => featureSlot[feature]), slotLimit.length),
    zeroSlot: gathered(zeroSlot, varying),
    slotFeature,
    slotLimit,
  };
}

function blocksOf(matrix: FeatureMatrix): Record<"caseBlock" | "rowBlock" | "blockRow", Int32Array> {
  const { caseStart } = matrix;
  const cases = caseCount(matrix);
  const caseBlock = new Int32Array(cases + 1);
  const starts: number[] = [];
  for (let caseIndex = 0; caseIndex < cases; caseIndex++) {
    for (let row = caseStart[caseIndex]; row < caseStart[caseIndex + 1]; row += BLOCK_ROWS) starts.push(row);
    caseBlock[caseIndex + 1] = starts.length;
  }
  starts.push(caseStart[cases]);
  const rowBlock = new Int32Array(caseStart[cases]);
  for (let row = 0, block = 0; row < rowBlock.length; row++) rowBlock[row] = row < starts[block + 1] ? block : ++block;
  return { caseBlock, rowBlock, blockRow: Int32Array.from(starts) };
}

/** A run is first written as lasting to the end of its block, and cut short if its feature moves to another bin. */
function runsOf(
  matrix: FeatureMatrix,
  { featureSlot, slotLimit }: Bins,
  slotFeature: Int32Array,
  zeroSlot: Int32Array,
  caseBlock: Int32Array,
  blockRow: Int32Array,
): Pick<BinnedMatrix, "blockRun" | "runs"> {
  const { rowStart, feature, value } = matrix;
  const blockRun = new Int32Array(blockRow.length);
  const openRun = new Int32Array(matrix.features).fill(-1);
  let runs: Int32Array = shared<Int32Array>(Int32Array, feature.length);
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
        const column = feature[at];
        const bin = value[at] === 0 ? zeroSlot[column] : slotOf(featureSlot, slotLimit, column, value[at]);
        // A value that the bins' sample missed can share the bin of 0.
        const slot = bin === zeroSlot[column] ? -1 : bin;
        const open = openRun[column];
        if (open >= firstRun) {
          if (runs[open] >>> SLOT_SHIFT === slot) continue;
          runs[open] = (runs[open] & ~END_BITS) | ((row - firstRow) << END_SHIFT);
        }
        openRun[column] = slot < 0 ? -1 : count;
        if (slot >= 0) runs[count++] = (slot << SLOT_SHIFT) | toEnd | (row - firstRow);
      }
    }
    blockRun[block + 1] = count;
  }
  return { blockRun, runs: runs.subarray(0, count) };
}

function bySlot(
  blockRow: Int32Array,
  blockRun: Int32Array,
  runs: Int32Array,
  slots: number,
): Pick<BinnedMatrix, "slotRun" | "slotRuns"> {
  const slotRun = new Int32Array(slots + 1);
  // A run that is carried into a block can end at its first row.
  for (let run = 0; run < runs.length; run++) if (runs[run] & END_BITS) slotRun[(runs[run] >>> SLOT_SHIFT) + 1]++;
  const next = accumulate(slotRun).slice();
  const slotRuns = shared<Int32Array>(Int32Array, runs.length);
  for (let block = 0; block + 1 < blockRun.length; block++) {
    for (let run = blockRun[block]; run < blockRun[block + 1]; run++) {
      const start = runs[run] & (BLOCK_ROWS - 1);
      const length = ((runs[run] & END_BITS) >> END_SHIFT) - start;
      if (length) slotRuns[next[runs[run] >>> SLOT_SHIFT]++] = ((blockRow[block] + start) << END_SHIFT) | (length - 1);
    }
  }
  return { slotRun, slotRuns };
}

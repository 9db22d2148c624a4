// The binned rows, as src/learners/trees/binning.ts lays them out, and what a tree does with them.
//
// A block is up to 64 consecutive rows of one case. A run says that a feature stays in one bin over a stretch of a
// block's rows: the bin's slot in the high 19 bits, then 7 bits for the end and 6 for the start. A block's runs are
// sorted by slot, and the bin of 0 has none. A node lists its rows as items: a mask of rows, then their block.
// A gradient pair is two whole numbers in one i64, the gradient above the curvature, so that sums are exact.
import { float, int, long, setFloat, setLong } from "./memory";

export const ITEM_BYTES: usize = 16;

let blockRow: usize;
let blockRun: usize;
let runs: usize;
let pairs: usize;
let runningSums: usize;

export function useBlocks(rowStarts: usize, runStarts: usize, allRuns: usize, rowPairs: usize, scratch: usize): void {
  blockRow = rowStarts;
  blockRun = runStarts;
  runs = allRuns;
  pairs = rowPairs;
  runningSums = scratch;
}

export function writeItem(item: usize, block: i32, mask: u64): void {
  store<u64>(item, mask);
  store<i32>(item, block, 8);
}

export function allRowsOf(block: i32): u64 {
  return <u64>-1 >>> <u64>(64 - (int(blockRow, block + 1) - int(blockRow, block)));
}

/** Fills `histogram` from the items, and returns the sum of their pairs. A run costs one step, however long it is. */
export function fillHistogram(histogram: usize, slots: i32, items: usize, count: i32): i64 {
  memory.fill(histogram, 0, (<usize>slots) << 3);
  const sums = runningSums;
  const rowPairs = pairs;
  let total: i64 = 0;
  for (let item = items; item < items + <usize>count * ITEM_BYTES; item += ITEM_BYTES) {
    const block = load<i32>(item, 8);
    const firstRow = int(blockRow, block);
    const rows = int(blockRow, block + 1) - firstRow;
    let run = runs + ((<usize>int(blockRun, block)) << 2);
    const end = runs + ((<usize>int(blockRun, block + 1)) << 2);
    if (rows === 1) {
      const pair = long(rowPairs, firstRow);
      total += pair;
      for (; run < end; run += 4) addTo(histogram, load<u32>(run), pair);
      continue;
    }
    let mask = load<i64>(item);
    let sum: i64 = 0;
    for (let row = 0; row < rows; row++) {
      sum += long(rowPairs, firstRow + row) & -(mask & 1);
      mask >>= 1;
      setLong(sums, row + 1, sum);
    }
    total += sum;
    for (; run + 12 < end; run += 16) {
      addRun(histogram, sums, load<u32>(run));
      addRun(histogram, sums, load<u32>(run, 4));
      addRun(histogram, sums, load<u32>(run, 8));
      addRun(histogram, sums, load<u32>(run, 12));
    }
    for (; run < end; run += 4) addRun(histogram, sums, load<u32>(run));
  }
  return total;
}

function addRun(histogram: usize, sums: usize, run: u32): void {
  addTo(histogram, run, load<i64>(sums + ((run >>> 3) & 0x3f8)) - long(sums, run & 63));
}

function addTo(histogram: usize, run: u32, pair: i64): void {
  const slot = <i32>(run >>> 13);
  setLong(histogram, slot, long(histogram, slot) + pair);
}

/** The rows of a block in which the feature with slots `first` up to `end` lies above `slot`. */
export function rowsAbove(block: i32, first: i32, end: i32, slot: i32, zeroIsAbove: bool): u64 {
  const endRun = int(blockRun, block + 1);
  // The runs that differ from the bin of 0 lie all on one side of the split.
  const from = (<u32>(zeroIsAbove ? first : slot + 1)) << 13;
  const to = (<u32>(zeroIsAbove ? slot + 1 : end)) << 13;
  let at = int(blockRun, block);
  for (let left = endRun - at; left > 1; ) {
    const half = left >> 1;
    at += half & -(<i32>(<u32>int(runs, at + half - 1) < from));
    left -= half;
  }
  at += <i32>(<u32>int(runs, at) < from);
  let mask: u64 = 0;
  for (; at < endRun && <u32>int(runs, at) < to; at++) {
    const run = int(runs, at);
    mask |= (<u64>-1 >>> <u64>(64 - ((run >>> 6) & 127))) & ((<u64>-1) << (<u64>(run & 63)));
  }
  return zeroIsAbove ? ~mask : mask;
}

export function addToRows(margins: usize, block: i32, mask: u64, amount: f32): void {
  const firstRow = int(blockRow, block);
  for (let left = mask; left; left &= left - 1) {
    const row = firstRow + <i32>ctz(left);
    setFloat(margins, row, float(margins, row) + amount);
  }
}

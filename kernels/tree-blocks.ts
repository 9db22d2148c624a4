// The binned rows, as src/learners/trees/binning.ts lays them out, and what a tree does with them.
//
// A block is up to 64 consecutive rows of one case. A run says that a feature stays in one bin over a stretch of a
// block's rows: the bin's slot in the high 19 bits, then 7 bits for the end and 6 for the start. The bin of 0 has no
// runs. A node lists its rows as items: a mask of rows, then their block.
// A gradient pair is two whole numbers in one i64, the gradient above the curvature, so that sums are exact.
import { float, int, long, setFloat, setLong } from "./memory";

export const ITEM_BYTES: usize = 16;

let blockRow: usize;
let blockRun: usize;
let runs: usize;
let pairs: usize;
let runningSums: usize;
let slotRun: usize;
let slotRuns: usize;
let marks: usize;

export function setUpBlocks(rowStarts: usize, runStarts: usize, allRuns: usize, rowPairs: usize, scratch: usize): void {
  blockRow = rowStarts;
  blockRun = runStarts;
  runs = allRuns;
  pairs = rowPairs;
  runningSums = scratch;
}

/** `blockMarks` is a zeroed mask for each block. */
export function setUpSlots(runStarts: usize, runsBySlot: usize, blockMarks: usize): void {
  slotRun = runStarts;
  slotRuns = runsBySlot;
  marks = blockMarks;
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

/** Marks the rows that have a run in the slots `first` up to `end`. */
export function markRows(first: i32, end: i32): void {
  const blockMarks = marks;
  const last = slotRuns + ((<usize>int(slotRun, end)) << 3);
  for (let entry = slotRuns + ((<usize>int(slotRun, first)) << 3); entry < last; entry += 8) {
    const block = load<i32>(entry);
    const run = load<i32>(entry, 4);
    // 2^end - 2^start. Shifts count modulo 64, so an end of 64 gives 1 where 0 is meant, and its top bit mends that.
    const rows = ((<u64>1) << (<u64>(run >>> 6))) - <u64>((run >>> 12) & 1) - ((<u64>1) << (<u64>run));
    setLong(blockMarks, block, long(blockMarks, block) | rows);
  }
}

/** Undoes `markRows`, block by block where that is less work than clearing all `blocks`. */
export function clearMarks(first: i32, end: i32, blocks: i32): void {
  if (int(slotRun, end) - int(slotRun, first) > blocks >> 3) memory.fill(marks, 0, (<usize>blocks) << 3);
  else for (let at = int(slotRun, first); at < int(slotRun, end); at++) setLong(marks, int(slotRuns, 2 * at), 0);
}

export function markedRows(block: i32): u64 {
  return long(marks, block);
}

export function addToRows(margins: usize, block: i32, mask: u64, amount: f32): void {
  const firstRow = int(blockRow, block);
  for (let left = mask; left; left &= left - 1) {
    const row = firstRow + <i32>ctz(left);
    setFloat(margins, row, float(margins, row) + amount);
  }
}

// The binned rows, as src/learners/trees/binning.ts lays them out, and what a tree does with them.
//
// A block is up to 64 consecutive rows of one case. A run says that a feature stays in one bin over a stretch of a
// block's rows: the bin's slot in the high 19 bits, then 7 bits for the end and 6 for the start. The bin of 0 has no
// runs. By slot, a run is its first row in the high 26 bits, and then its length less one.
// A gradient pair is two whole numbers in one i64, the gradient above the curvature, so that sums are exact.
import { int, long, setInt, setLong } from "./memory";
import { addStretch, bitsFrom, setBytes } from "./row-sets";

let rowBlock: usize;
let blockRow: usize;
let blockRun: usize;
let runs: usize;
let pairs: usize;
let runningSums: usize;
let slotRun: usize;
let slotRuns: usize;
let cacheSize: i32;
let cachedSlots: usize;
let cachedRows: usize;

/** `scratch` needs room for 65 pairs. */
export function setUpBlocks(
  blockOfRow: usize,
  rowStarts: usize,
  runStarts: usize,
  allRuns: usize,
  rowPairs: usize,
  scratch: usize,
): void {
  rowBlock = blockOfRow;
  blockRow = rowStarts;
  blockRun = runStarts;
  runs = allRuns;
  pairs = rowPairs;
  runningSums = scratch;
}

/** The cache holds `size` sets of rows, and `slots` starts as -1 for each. */
export function setUpSlots(runStarts: usize, runsBySlot: usize, size: i32, slots: usize, sets: usize): void {
  slotRun = runStarts;
  slotRuns = runsBySlot;
  cacheSize = size;
  cachedSlots = slots;
  cachedRows = sets;
}

/**
 * Fills `histogram` from the rows that are in the bag, which holds whole blocks, and returns the sum of their pairs.
 * A run costs one step, however long it is.
 */
export function fillHistogram(histogram: usize, slots: i32, rows: usize, bag: usize): i64 {
  memory.fill(histogram, 0, (<usize>slots) << 3);
  let total: i64 = 0;
  for (let word = 0, done = 0; word < <i32>(setBytes >> 3); word++) {
    const bits = long(rows, word) & long(bag, word);
    for (done = max(done, word << 6); done >> 6 === word && bits >>> done; ) {
      const block = int(rowBlock, done + <i32>ctz(bits >>> done));
      total += addBlock(histogram, block, rows);
      done = int(blockRow, block + 1);
    }
  }
  return total;
}

function addBlock(histogram: usize, block: i32, rows: usize): i64 {
  const sums = runningSums;
  const firstRow = int(blockRow, block);
  const length = int(blockRow, block + 1) - firstRow;
  let run = runs + ((<usize>int(blockRun, block)) << 2);
  const end = runs + ((<usize>int(blockRun, block + 1)) << 2);
  if (length === 1) {
    const pair = long(pairs, firstRow);
    for (; run + 12 < end; run += 16) {
      addTo(histogram, load<u32>(run), pair);
      addTo(histogram, load<u32>(run, 4), pair);
      addTo(histogram, load<u32>(run, 8), pair);
      addTo(histogram, load<u32>(run, 12), pair);
    }
    for (; run < end; run += 4) addTo(histogram, load<u32>(run), pair);
    return pair;
  }
  const rowPairs = pairs;
  let mask = bitsFrom(rows, firstRow);
  let sum: i64 = 0;
  for (let row = 0; row < length; row++) {
    sum += long(rowPairs, firstRow + row) & -(mask & 1);
    mask >>= 1;
    setLong(sums, row + 1, sum);
  }
  for (; run + 12 < end; run += 16) {
    addRun(histogram, sums, load<u32>(run));
    addRun(histogram, sums, load<u32>(run, 4));
    addRun(histogram, sums, load<u32>(run, 8));
    addRun(histogram, sums, load<u32>(run, 12));
  }
  for (; run < end; run += 4) addRun(histogram, sums, load<u32>(run));
  return sum;
}

function addRun(histogram: usize, sums: usize, run: u32): void {
  addTo(histogram, run, load<i64>(sums + ((run >>> 3) & 0x3f8)) - long(sums, run & 63));
}

function addTo(histogram: usize, run: u32, pair: i64): void {
  const slot = <i32>(run >>> 13);
  setLong(histogram, slot, long(histogram, slot) + pair);
}

/** The rows with a run in the slots `first` up to `end`, for a split at `slot`. Trees often split at the same ones. */
export function rowsIn(first: i32, end: i32, slot: i32): usize {
  const place = slot % cacheSize;
  const rows = cachedRows + <usize>place * setBytes;
  if (int(cachedSlots, place) === slot) return rows;
  setInt(cachedSlots, place, slot);
  memory.fill(rows, 0, setBytes);
  const last = slotRuns + ((<usize>int(slotRun, end)) << 2);
  for (let entry = slotRuns + ((<usize>int(slotRun, first)) << 2); entry < last; entry += 4)
    addStretch(rows, <i32>(load<u32>(entry) >>> 6), (load<i32>(entry) & 63) + 1);
  return rows;
}

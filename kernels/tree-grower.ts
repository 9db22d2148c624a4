// Grows one boosted tree, depth first, and adds its leaves to the margins of all rows, in the bag or not.
import { all, sumOfLanes } from "./lanes";
import { four, int, setFloat, setInt } from "./memory";
import {
  addToRows,
  allRowsOf,
  clearMarks,
  fillHistogram,
  ITEM_BYTES,
  markedRows,
  markRows,
  setUpBlocks,
  setUpSlots,
  writeItem,
} from "./tree-blocks";
import {
  bestFeature,
  bestLeft,
  bestSlot,
  canSplit,
  findSplit,
  leafValue,
  setUpFeatures,
  setUpRegularisation,
  startTree,
} from "./tree-splits";

let rowCount: i32;
let blockCount: i32;
let slotCount: i32;
let slotStart: usize;
let zeroSlot: usize;
let pairs: usize;
let margins: usize;
let itemLists: usize;
let histograms: usize;
let treeDepth: i32;
let learningRate: f32;
let splitSlots: usize;
let leaves: usize;

/** `lists` needs room for `2 * depth + 1` lists of all blocks, and `sums` for `depth` histograms and 65 more pairs. */
export function setUpTrees(
  rows: i32,
  blocks: i32,
  features: i32,
  blockRow: usize,
  blockRun: usize,
  runs: usize,
  slotRun: usize,
  slotRuns: usize,
  blockMarks: usize,
  slotStarts: usize,
  zeroSlots: usize,
  featureOrder: usize,
  rowPairs: usize,
  rowMargins: usize,
  lists: usize,
  sums: usize,
  depth: i32,
  featuresTried: i32,
  rate: f32,
  l2: f32,
  leastCurvature: f32,
): void {
  rowCount = rows;
  blockCount = blocks;
  slotCount = int(slotStarts, features);
  slotStart = slotStarts;
  zeroSlot = zeroSlots;
  pairs = rowPairs;
  margins = rowMargins;
  itemLists = lists;
  histograms = sums + 65 * 8;
  treeDepth = depth;
  learningRate = rate;
  setUpBlocks(blockRow, blockRun, runs, rowPairs, sums);
  setUpSlots(slotRun, slotRuns, blockMarks);
  setUpFeatures(features, featuresTried, slotStarts, zeroSlots, featureOrder);
  setUpRegularisation(l2, leastCurvature);
}

/**
 * The first `bagged` of `blockOrder` shape the tree. Writes the slot of each split at its node (the root is 1) and
 * each leaf's value; a node that does not split keeps its entry, and sends its rows left.
 */
export function growTree(
  gradients: usize,
  curvatures: usize,
  blockOrder: usize,
  bagged: i32,
  seed: u32,
  slotsOut: usize,
  leavesOut: usize,
): void {
  splitSlots = slotsOut;
  leaves = leavesOut;
  const gradientUnit = unitFor(gradients);
  const curvatureUnit = unitFor(curvatures);
  for (let row = 0; row < rowCount; row += 4) {
    const gradient = wholeSteps(four(gradients, row), gradientUnit);
    const curvature = wholeSteps(four(curvatures, row), curvatureUnit);
    v128.store(pairs + ((<usize>row) << 3), i32x4.shuffle(curvature, gradient, 0, 4, 1, 5));
    v128.store(pairs + ((<usize>row) << 3), i32x4.shuffle(curvature, gradient, 2, 6, 3, 7), 16);
  }
  startTree(seed, gradientUnit, curvatureUnit);
  for (let at = 0; at < blockCount; at++) {
    writeItem(itemLists + <usize>at * ITEM_BYTES, int(blockOrder, at), allRowsOf(int(blockOrder, at)));
  }
  grow(1, 0, itemLists, blockCount, bagged, histograms, fillHistogram(histograms, slotCount, itemLists, bagged));
}

/** The smallest step with which any sum of the values fits in 31 bits, rounding included. */
function unitFor(values: usize): f32 {
  let total: f64 = 0;
  for (let from = 0; from < rowCount; from += 1024) {
    let part = all(0);
    for (let row = from; row < min(rowCount, from + 1024); row += 4)
      part = f32x4.add(part, f32x4.abs(four(values, row)));
    total += <f64>sumOfLanes(part);
  }
  return <f32>max(total / 1e9, 1e-20);
}

function wholeSteps(values: v128, unit: f32): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(values, all(1 / unit))));
}

/** The first `bagged` of the node's `count` items are in the bag. `histogram` is filled if the node can split. */
function grow(node: i32, depth: i32, items: usize, count: i32, bagged: i32, histogram: usize, total: i64): void {
  if (!canSplit(total) || !findSplit(histogram, total)) {
    const value = setLeaf(node << (treeDepth - depth), total);
    for (let item = items; item < items + <usize>count * ITEM_BYTES; item += ITEM_BYTES) {
      addToRows(margins, load<i32>(item, 8), load<u64>(item), value);
    }
    return;
  }
  const slot = bestSlot;
  const leftTotal = bestLeft;
  const rightTotal = total - leftTotal;
  // The bin of 0 has no runs, so the rows on the other side of the split are the ones to mark.
  const zeroIsAbove = int(zeroSlot, bestFeature) > slot;
  const first = zeroIsAbove ? int(slotStart, bestFeature) : slot + 1;
  const end = zeroIsAbove ? slot + 1 : int(slotStart, bestFeature + 1);
  const flip = <u64>-(<i64>zeroIsAbove);
  markRows(first, end);
  setInt(splitSlots, node, slot);

  if (depth + 1 === treeDepth) {
    const leftValue = setLeaf(2 * node, leftTotal);
    const rightValue = setLeaf(2 * node + 1, rightTotal);
    for (let item = items; item < items + <usize>count * ITEM_BYTES; item += ITEM_BYTES) {
      const block = load<i32>(item, 8);
      const above = markedRows(block) ^ flip;
      addToRows(margins, block, load<u64>(item) & ~above, leftValue);
      addToRows(margins, block, load<u64>(item) & above, rightValue);
    }
    clearMarks(first, end, blockCount);
    return;
  }

  const leftItems = itemLists + <usize>(2 * depth + 1) * <usize>blockCount * ITEM_BYTES;
  const rightItems = leftItems + <usize>blockCount * ITEM_BYTES;
  let leftCount = 0;
  let rightCount = 0;
  let leftBagged = 0;
  let rightBagged = 0;
  for (let at = 0; at < count; at++) {
    const item = items + <usize>at * ITEM_BYTES;
    const block = load<i32>(item, 8);
    const rightMask = load<u64>(item) & (markedRows(block) ^ flip);
    const leftMask = load<u64>(item) & ~rightMask;
    writeItem(leftItems + <usize>leftCount * ITEM_BYTES, block, leftMask);
    writeItem(rightItems + <usize>rightCount * ITEM_BYTES, block, rightMask);
    leftCount += <i32>(leftMask !== 0);
    rightCount += <i32>(rightMask !== 0);
    if (at + 1 === bagged) {
      leftBagged = leftCount;
      rightBagged = rightCount;
    }
  }

  clearMarks(first, end, blockCount);

  // Only the smaller child is summed up. Taking it from the parent's histogram leaves the larger child's in place.
  const leftIsSmaller = leftBagged <= rightBagged;
  const smaller = histograms + ((<usize>(depth + 1) * <usize>slotCount) << 3);
  if (canSplit(leftTotal) || canSplit(rightTotal)) {
    fillHistogram(smaller, slotCount, leftIsSmaller ? leftItems : rightItems, min(leftBagged, rightBagged));
    subtract(histogram, smaller);
  }
  grow(2 * node, depth + 1, leftItems, leftCount, leftBagged, leftIsSmaller ? smaller : histogram, leftTotal);
  grow(2 * node + 1, depth + 1, rightItems, rightCount, rightBagged, leftIsSmaller ? histogram : smaller, rightTotal);
}

function setLeaf(node: i32, total: i64): f32 {
  const value = learningRate * leafValue(total);
  setFloat(leaves, node - (1 << treeDepth), value);
  return value;
}

function subtract(from: usize, part: usize): void {
  const bytes = (<usize>slotCount) << 3;
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) v128.store(from + at, i64x2.sub(v128.load(from + at), v128.load(part + at)));
  if (at < bytes) store<i64>(from + at, load<i64>(from + at) - load<i64>(part + at));
}

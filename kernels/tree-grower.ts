// Grows one boosted tree, depth first, and adds its leaves to the margins of all rows, in the bag or not.
import { all, sumOfLanes } from "./lanes";
import { four, int, setFloat, setInt } from "./memory";
import { addStretch, addToRows, countShared, moveRows, setBytes, setUpRowSets } from "./row-sets";
import { fillHistogram, rowsIn } from "./tree-blocks";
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
let slotCount: i32;
let slotStart: usize;
let zeroSlot: usize;
let pairs: usize;
let margins: usize;
let rowSets: usize;
let bag: usize;
let histograms: usize;
let treeDepth: i32;
let learningRate: f32;
let splitSlots: usize;
let leaves: usize;

/** `sets` needs room for `depth + 1` sets of rows, and `sums` for `depth` histograms. */
export function setUpTrees(
  rows: i32,
  bytesPerSet: usize,
  features: i32,
  slotStarts: usize,
  zeroSlots: usize,
  featureOrder: usize,
  rowPairs: usize,
  rowMargins: usize,
  sets: usize,
  sums: usize,
  depth: i32,
  featuresTried: i32,
  rate: f32,
  l2: f32,
  leastCurvature: f32,
): void {
  rowCount = rows;
  slotCount = int(slotStarts, features);
  slotStart = slotStarts;
  zeroSlot = zeroSlots;
  pairs = rowPairs;
  margins = rowMargins;
  rowSets = sets;
  histograms = sums;
  treeDepth = depth;
  learningRate = rate;
  setUpRowSets(bytesPerSet);
  setUpFeatures(features, featuresTried, slotStarts, zeroSlots, featureOrder);
  setUpRegularisation(l2, leastCurvature);
}

/**
 * The rows in `bagged` shape the tree. Writes the slot of each split at its node (the root is 1) and
 * each leaf's value; a node that does not split keeps its entry, and sends its rows left.
 */
export function growTree(
  gradients: usize,
  curvatures: usize,
  bagged: usize,
  seed: u32,
  slotsOut: usize,
  leavesOut: usize,
): void {
  bag = bagged;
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
  memory.fill(rowSets, 0, setBytes);
  for (let row = 0; row < rowCount; row += 64) addStretch(rowSets, row, min(64, rowCount - row));
  grow(1, 0, rowSets, histograms, fillHistogram(histograms, slotCount, rowSets, bag));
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

/** It uses up `rows`. `histogram` is filled if the node can split. */
function grow(node: i32, depth: i32, rows: usize, histogram: usize, total: i64): void {
  if (depth === treeDepth || !canSplit(total) || !findSplit(histogram, total)) {
    addToRows(margins, rows, setLeaf(node << (treeDepth - depth), total));
    return;
  }
  const slot = bestSlot;
  const leftTotal = bestLeft;
  const rightTotal = total - leftTotal;
  // The bin of 0 has no runs, so the rows on the other side of the split are the ones to look up.
  const zeroIsAbove = int(zeroSlot, bestFeature) > slot;
  const first = zeroIsAbove ? int(slotStart, bestFeature) : slot + 1;
  const end = zeroIsAbove ? slot + 1 : int(slotStart, bestFeature + 1);
  const right = rowSets + <usize>(depth + 1) * setBytes;
  moveRows(rows, rowsIn(first, end, slot), zeroIsAbove, right);
  setInt(splitSlots, node, slot);

  // Only the smaller child is summed up. Taking it from the parent's histogram leaves the larger child's in place.
  const smaller = histograms + ((<usize>(depth + 1) * <usize>slotCount) << 3);
  let leftIsSmaller = false;
  if (depth + 1 < treeDepth && (canSplit(leftTotal) || canSplit(rightTotal))) {
    leftIsSmaller = countShared(rows, bag) <= countShared(right, bag);
    fillHistogram(smaller, slotCount, leftIsSmaller ? rows : right, bag);
    subtract(histogram, smaller);
  }
  grow(2 * node, depth + 1, rows, leftIsSmaller ? smaller : histogram, leftTotal);
  grow(2 * node + 1, depth + 1, right, leftIsSmaller ? histogram : smaller, rightTotal);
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

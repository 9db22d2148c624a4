// The summed leaves of full binary trees for each row of a matrix of changes. Sixteen rows go side by side, one in each
// byte of a vector. src/learners/trees/forest.ts lays the trees out.
import { all } from "./lanes";
import { float, four, int, setFour } from "./memory";

const LANES = 16;
/** A feature has a float for each lane, and as many again for writes that run past them. */
const FEATURE_BYTES = 128;

let featureCount: i32;
let valuePlaces: usize;
let valuesEnd: usize;
let testCount: i32;
let testPlaces: usize;
let testLimits: usize;
let treeCount: i32;
let treeSize: i32;
let nodeTests: usize;
let leafBytes: usize;
let values: usize;
let outcomes: usize;
let nodes: usize;

/**
 * `places` numbers the features that are tested from 1, and gives the others 0. The scratch holds 32 zeroed floats for
 * each place, 16 bytes for each test, and 16 for each node of one tree.
 */
export function setUpForest(
  features: i32,
  placeCount: i32,
  tests: i32,
  trees: i32,
  depth: i32,
  places: usize,
  testedPlaces: usize,
  limits: usize,
  testOfNode: usize,
  leaves: usize,
  valueScratch: usize,
  testScratch: usize,
  nodeScratch: usize,
): void {
  featureCount = features;
  valuePlaces = places;
  testCount = tests;
  testPlaces = testedPlaces;
  testLimits = limits;
  treeCount = trees;
  treeSize = 1 << depth;
  nodeTests = testOfNode;
  leafBytes = leaves;
  values = valueScratch;
  valuesEnd = valueScratch + <usize>placeCount * FEATURE_BYTES;
  outcomes = testScratch;
  nodes = nodeScratch;
}

export function treeMargins(
  cases: i32,
  caseStart: usize,
  rowStart: usize,
  features: usize,
  changes: usize,
  margins: usize,
): void {
  const rows = int(caseStart, cases);
  for (let caseIndex = 0; caseIndex < cases; caseIndex++) {
    const firstRow = int(caseStart, caseIndex);
    const endRow = int(caseStart, caseIndex + 1);
    for (let row = firstRow; row < endRow; row++) {
      const lane = row % LANES;
      for (let at = int(rowStart, row), end = int(rowStart, row + 1); at < end; at++)
        setFrom(lane, int(features, at), all(float(changes, at)));
      if (lane < LANES - 1 && row < rows - 1) continue;
      runTests();
      sumLeaves(margins + ((<usize>(row - lane)) << 2));
      for (let at = values; at < valuesEnd; at += FEATURE_BYTES) fill(at, v128.load32_splat(at, 60));
    }
    for (let at = int(rowStart, firstRow), end = int(rowStart, endRow); at < end; at++)
      setFrom(endRow % LANES, int(features, at), all(0));
  }
}

/** A value lasts until it changes, so it goes to all later lanes too. */
function setFrom(lane: i32, feature: i32, value: v128): void {
  if (feature < featureCount)
    fill(values + <usize>int(valuePlaces, feature) * FEATURE_BYTES + ((<usize>lane) << 2), value);
}

function fill(at: usize, value: v128): void {
  v128.store(at, value);
  v128.store(at, value, 16);
  v128.store(at, value, 32);
  v128.store(at, value, 48);
}

/** Many nodes share a test. Its outcome has all bits of a lane set where the value is above the limit. */
function runTests(): void {
  for (let test = 0; test < testCount; test++) {
    const lanes = values + <usize>int(testPlaces, test) * FEATURE_BYTES;
    const limit = all(float(testLimits, test));
    const low = i16x8.narrow_i32x4_s(f32x4.gt(four(lanes, 0), limit), f32x4.gt(four(lanes, 4), limit));
    const high = i16x8.narrow_i32x4_s(f32x4.gt(four(lanes, 8), limit), f32x4.gt(four(lanes, 12), limit));
    v128.store(outcomes + ((<usize>test) << 4), i8x16.narrow_i16x8_s(low, high));
  }
}

/** Every node picks between its children, from the leaves up. That is more steps than one path, but none waits. */
function leafOf(tests: usize): v128 {
  const results = outcomes;
  const picks = nodes;
  const two = i8x16.splat(2);
  let node = treeSize - 1;
  for (let left = i8x16.splat(<i8>(treeSize - 2)); 2 * node >= treeSize; node--, left = i8x16.sub(left, two))
    v128.store(picks + ((<usize>node) << 4), i8x16.sub(left, v128.load(results + <usize>int(tests, node))));
  for (; node; node--) {
    const pair = picks + ((<usize>node) << 5);
    const above = v128.load(results + <usize>int(tests, node));
    v128.store(picks + ((<usize>node) << 4), v128.bitselect(v128.load(pair, 16), v128.load(pair), above));
  }
  return v128.load(picks, 16);
}

/** A swizzle looks up one byte of each lane's leaf among sixteen, and gives 0 for a leaf that is not among them. */
function sumLeaves(sums: usize): void {
  const size = treeSize;
  const sixteen = i8x16.splat(16);
  let first = all(0);
  let second = first;
  let third = first;
  let fourth = first;
  for (let tree = 0, table = leafBytes; tree < treeCount; tree++) {
    let leaf = leafOf(nodeTests + ((<usize>(tree * size)) << 2));
    for (let from = 0; from < size; from += 16, table += 64, leaf = i8x16.sub(leaf, sixteen)) {
      const a = i8x16.swizzle(v128.load(table), leaf);
      const b = i8x16.swizzle(v128.load(table, 16), leaf);
      const c = i8x16.swizzle(v128.load(table, 32), leaf);
      const d = i8x16.swizzle(v128.load(table, 48), leaf);
      first = f32x4.add(first, earlyPairs(earlyBytes(a, b), earlyBytes(c, d)));
      second = f32x4.add(second, latePairs(earlyBytes(a, b), earlyBytes(c, d)));
      third = f32x4.add(third, earlyPairs(lateBytes(a, b), lateBytes(c, d)));
      fourth = f32x4.add(fourth, latePairs(lateBytes(a, b), lateBytes(c, d)));
    }
  }
  setFour(sums, 0, first);
  setFour(sums, 4, second);
  setFour(sums, 8, third);
  setFour(sums, 12, fourth);
}

// These interleave the first or the last half of two vectors, which puts the four bytes of each float together again.

function earlyBytes(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

function lateBytes(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

function earlyPairs(a: v128, b: v128): v128 {
  return i16x8.shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}

function latePairs(a: v128, b: v128): v128 {
  return i16x8.shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

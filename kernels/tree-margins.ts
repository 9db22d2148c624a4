import { all } from "./lanes";
import { float, int, setFloat, setFour } from "./memory";

/**
 * The summed leaves of full binary trees for each row of a matrix of changes. A tree has `2^depth` entries in each
 * array; node 1 is its root, and the children of node n are 2n and 2n + 1. Four cases go side by side, one in each
 * lane, so `current` is zeroed scratch of four floats for each feature, and `nodes` has four for each node.
 */
export function treeMargins(
  cases: i32,
  caseStart: usize,
  rowStart: usize,
  features: usize,
  values: usize,
  trees: i32,
  depth: i32,
  splitFeatures: usize,
  thresholds: usize,
  leaves: usize,
  current: usize,
  nodes: usize,
  margins: usize,
): void {
  for (let first = 0; first < cases; first += 4) {
    const lanes = min(4, cases - first);
    const starts = caseStart + ((<usize>first) << 2);
    let longest = 0;
    for (let lane = 0; lane < lanes; lane++) longest = max(longest, int(starts, lane + 1) - int(starts, lane));
    for (let step = 0; step < longest; step++) {
      for (let lane = 0; lane < lanes; lane++) {
        const row = int(starts, lane) + step;
        const end = row < int(starts, lane + 1) ? int(rowStart, row + 1) : 0;
        for (let at = end ? int(rowStart, row) : 0; at < end; at++)
          setFloat(current, 4 * int(features, at) + lane, float(values, at));
      }
      setFour(nodes, 0, sumOfTrees(trees, 1 << depth, splitFeatures, thresholds, leaves, current, nodes));
      for (let lane = 0; lane < lanes; lane++) {
        const row = int(starts, lane) + step;
        if (row < int(starts, lane + 1)) setFloat(margins, row, float(nodes, lane));
      }
    }
    const end = int(rowStart, int(starts, lanes));
    for (let at = int(rowStart, int(starts, 0)); at < end; at++) setFour(current, 4 * int(features, at), all(0));
  }
}

/** Every node picks between its children, from the leaves up. That is more steps than one path, but none waits. */
function sumOfTrees(
  trees: i32,
  size: i32,
  splitFeatures: usize,
  thresholds: usize,
  leaves: usize,
  current: usize,
  nodes: usize,
): v128 {
  const bytes = (<usize>size) << 2;
  let total = all(0);
  for (let base: usize = 0; base < <usize>trees * bytes; base += bytes) {
    const splits = splitFeatures + base;
    const limits = thresholds + base;
    let at = bytes - 4;
    for (let pair = leaves + base + bytes - 8; at >= bytes >> 1; at -= 4, pair -= 8) {
      const above = f32x4.gt(v128.load(current + (load<usize>(splits + at) << 4)), v128.load32_splat(limits + at));
      v128.store(nodes + (at << 2), v128.bitselect(v128.load32_splat(pair, 4), v128.load32_splat(pair), above));
    }
    for (; at; at -= 4) {
      const above = f32x4.gt(v128.load(current + (load<usize>(splits + at) << 4)), v128.load32_splat(limits + at));
      const pair = nodes + (at << 3);
      v128.store(nodes + (at << 2), v128.bitselect(v128.load(pair, 16), v128.load(pair), above));
    }
    total = f32x4.add(total, v128.load(nodes, 16));
  }
  return total;
}

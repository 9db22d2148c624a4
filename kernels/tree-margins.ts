import { float, int, setFloat } from "./memory";

/**
 * The summed leaves of full binary trees for each row of a matrix of changes. A tree has `2^depth` entries in each
 * array; node 1 is its root, and the children of node n are 2n and 2n + 1. `current` is zeroed scratch for one row.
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
  margins: usize,
): void {
  const size = 1 << depth;
  for (let caseIndex = 0; caseIndex < cases; caseIndex++) {
    const firstRow = int(caseStart, caseIndex);
    const endRow = int(caseStart, caseIndex + 1);
    for (let row = firstRow; row < endRow; row++) {
      for (let at = int(rowStart, row); at < int(rowStart, row + 1); at++) {
        setFloat(current, int(features, at), float(values, at));
      }
      let margin: f32 = 0;
      for (let base = 0; base < trees * size; base += size) {
        let node = 1;
        do {
          node = 2 * node + <i32>(float(current, int(splitFeatures, base + node)) > float(thresholds, base + node));
        } while (node < size);
        margin += float(leaves, base + node - size);
      }
      setFloat(margins, row, margin);
    }
    for (let at = int(rowStart, firstRow); at < int(rowStart, endRow); at++) setFloat(current, int(features, at), 0);
  }
}

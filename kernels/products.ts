// Products of row-major matrices. All of them add to their result.
import { mulAdd } from "./lanes";
import { float, four, int, setFloat, setFour } from "./memory";

/**
 * c[m x n] += a[m x k] * b[k x n]. Entry (i, j) of `a` lies at `i * aRow + j * aColumn`, so a transposed `a` is free.
 * Every entry is summed in the same order whichever tile it falls in, so a row's result never depends on its batch.
 */
export function addProduct(m: i32, k: i32, n: i32, a: usize, aRow: i32, aColumn: i32, b: usize, c: usize): void {
  const down = (<usize>aRow) << 2;
  const along = (<usize>aColumn) << 2;
  const width = (<usize>n) << 2;
  // Stretches of k keep the part of `b` in use inside the cache.
  for (let from = 0; from < k; from += 128) {
    const depth = min(128, k - from);
    const aPart = a + <usize>from * along;
    let column = 0;
    for (; column + 8 <= n; column += 8) {
      const bPart = b + <usize>from * width + ((<usize>column) << 2);
      const cPart = c + ((<usize>column) << 2);
      let row: usize = 0;
      for (; row + 4 <= <usize>m; row += 4)
        fourByEight(depth, aPart + row * down, down, along, bPart, width, cPart + row * width);
      for (; row < <usize>m; row++) oneByEight(depth, aPart + row * down, along, bPart, width, cPart + row * width);
    }
    for (; column < n; column++) {
      for (let row = 0; row < m; row++) {
        let total = float(c, row * n + column);
        for (let at = 0; at < depth; at++)
          total += float(aPart, row * aRow + at * aColumn) * float(b, (from + at) * n + column);
        setFloat(c, row * n + column, total);
      }
    }
  }
}

function fourByEight(depth: i32, a: usize, down: usize, along: usize, b: usize, width: usize, c: usize): void {
  let left0 = v128.load(c);
  let right0 = v128.load(c, 16);
  let left1 = v128.load(c + width);
  let right1 = v128.load(c + width, 16);
  let left2 = v128.load(c + 2 * width);
  let right2 = v128.load(c + 2 * width, 16);
  let left3 = v128.load(c + 3 * width);
  let right3 = v128.load(c + 3 * width, 16);
  const down2 = down + down;
  const down3 = down2 + down;
  const end = b + <usize>depth * width;
  let aAt = a;
  let bAt = b;
  do {
    const left = v128.load(bAt);
    const right = v128.load(bAt, 16);
    let factor = v128.load32_splat(aAt);
    left0 = mulAdd(factor, left, left0);
    right0 = mulAdd(factor, right, right0);
    factor = v128.load32_splat(aAt + down);
    left1 = mulAdd(factor, left, left1);
    right1 = mulAdd(factor, right, right1);
    factor = v128.load32_splat(aAt + down2);
    left2 = mulAdd(factor, left, left2);
    right2 = mulAdd(factor, right, right2);
    factor = v128.load32_splat(aAt + down3);
    left3 = mulAdd(factor, left, left3);
    right3 = mulAdd(factor, right, right3);
    aAt += along;
    bAt += width;
  } while (bAt !== end);
  storeEight(c, left0, right0);
  storeEight(c + width, left1, right1);
  storeEight(c + 2 * width, left2, right2);
  storeEight(c + 3 * width, left3, right3);
}

function oneByEight(depth: i32, a: usize, along: usize, b: usize, width: usize, c: usize): void {
  let left = v128.load(c);
  let right = v128.load(c, 16);
  for (let at: usize = 0; at < <usize>depth; at++) {
    const factor = v128.load32_splat(a + at * along);
    left = mulAdd(factor, v128.load(b + at * width), left);
    right = mulAdd(factor, v128.load(b + at * width, 16), right);
  }
  storeEight(c, left, right);
}

function storeEight(at: usize, left: v128, right: v128): void {
  v128.store(at, left);
  v128.store(at, right, 16);
}

/** result[columns x rows] = the transpose of matrix[rows x columns]. */
export function transpose(rows: i32, columns: i32, matrix: usize, result: usize): void {
  const inBlocks = (rows & 3) === 0 && (columns & 3) === 0;
  if (!inBlocks) {
    for (let at = 0; at < rows * columns; at++)
      setFloat(result, (at % columns) * rows + at / columns, float(matrix, at));
    return;
  }
  for (let row = 0; row < rows; row += 4) {
    for (let column = 0; column < columns; column += 4) {
      const from = row * columns + column;
      const first = four(matrix, from);
      const second = four(matrix, from + columns);
      const third = four(matrix, from + 2 * columns);
      const fourth = four(matrix, from + 3 * columns);
      const upperLeft = f32x4.shuffle(first, second, 0, 4, 1, 5);
      const upperRight = f32x4.shuffle(first, second, 2, 6, 3, 7);
      const lowerLeft = f32x4.shuffle(third, fourth, 0, 4, 1, 5);
      const lowerRight = f32x4.shuffle(third, fourth, 2, 6, 3, 7);
      const to = column * rows + row;
      setFour(result, to, f64x2.shuffle(upperLeft, lowerLeft, 0, 2));
      setFour(result, to + rows, f64x2.shuffle(upperLeft, lowerLeft, 1, 3));
      setFour(result, to + 2 * rows, f64x2.shuffle(upperRight, lowerRight, 0, 2));
      setFour(result, to + 3 * rows, f64x2.shuffle(upperRight, lowerRight, 1, 3));
    }
  }
}

/** target += scale * source */
export function addScaled(count: i32, scale: f32, source: usize, target: usize): void {
  const scales = f32x4.splat(scale);
  let at = 0;
  for (; at + 8 <= count; at += 8) {
    setFour(target, at, mulAdd(scales, four(source, at), four(target, at)));
    setFour(target, at + 4, mulAdd(scales, four(source, at + 4), four(target, at + 4)));
  }
  for (; at < count; at++) setFloat(target, at, float(target, at) + scale * float(source, at));
}

function rowOf(matrix: usize, row: i32, width: i32): usize {
  return matrix + ((<usize>row * <usize>width) << 2);
}

/** Sets each row of `matrix` to `row`. */
export function fillRows(rows: i32, width: i32, row: usize, matrix: usize): void {
  for (let at = 0; at < rows; at++) memory.copy(rowOf(matrix, at, width), row, (<usize>width) << 2);
}

/** Adds every row of `matrix` to `total`. */
export function addRows(rows: i32, width: i32, matrix: usize, total: usize): void {
  for (let at = 0; at < rows; at++) addScaled(width, 1, rowOf(matrix, at, width), total);
}

/**
 * With x as the `chosen` rows of a sparse matrix: dense[rows x width] += x * weights or, `backward`,
 * weights += the transpose of x times dense.
 */
export function addSparseProduct(
  rows: i32,
  chosen: usize,
  rowStart: usize,
  features: usize,
  values: usize,
  width: i32,
  weights: usize,
  dense: usize,
  backward: bool,
): void {
  for (let at = 0; at < rows; at++) {
    const row = int(chosen, at);
    const denseRow = rowOf(dense, at, width);
    for (let entry = int(rowStart, row); entry < int(rowStart, row + 1); entry++) {
      const weightRow = rowOf(weights, int(features, entry), width);
      addScaled(width, float(values, entry), backward ? denseRow : weightRow, backward ? weightRow : denseRow);
    }
  }
}

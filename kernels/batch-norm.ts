// Batch normalisation (Ioffe and Szegedy 2015) of a matrix whose width is a multiple of 4.
import { all, mulAdd, ones } from "./lanes";
import { four, setFour } from "./memory";

const EPSILON: f32 = 1e-5;

function inverseDeviation(variances: usize, column: i32): v128 {
  return f32x4.div(ones(), f32x4.sqrt(f32x4.add(four(variances, column), all(EPSILON))));
}

/** The mean and the variance of each column. */
export function columnMoments(rows: i32, width: i32, input: usize, means: usize, variances: usize): void {
  const perRow = all(1 / <f32>rows);
  for (let column = 0; column < width; column += 4) {
    let total = all(0);
    for (let at = column; at < rows * width; at += width) total = f32x4.add(total, four(input, at));
    const mean = f32x4.mul(total, perRow);
    let squares = all(0);
    for (let at = column; at < rows * width; at += width) {
      const deviation = f32x4.sub(four(input, at), mean);
      squares = mulAdd(deviation, deviation, squares);
    }
    setFour(means, column, mean);
    setFour(variances, column, f32x4.mul(squares, perRow));
  }
}

export function normalise(
  rows: i32,
  width: i32,
  input: usize,
  means: usize,
  variances: usize,
  gains: usize,
  shifts: usize,
  output: usize,
): void {
  for (let column = 0; column < width; column += 4) {
    const mean = four(means, column);
    const scale = f32x4.mul(four(gains, column), inverseDeviation(variances, column));
    const shift = four(shifts, column);
    for (let at = column; at < rows * width; at += width)
      setFour(output, at, mulAdd(f32x4.sub(four(input, at), mean), scale, shift));
  }
}

/** The backward pass where the moments were those of this batch. It adds to the gradients of the gains and shifts. */
export function normaliseBackward(
  rows: i32,
  width: i32,
  input: usize,
  means: usize,
  variances: usize,
  gains: usize,
  gradient: usize,
  gainGradients: usize,
  shiftGradients: usize,
  inputGradient: usize,
): void {
  const perRow = all(1 / <f32>rows);
  for (let column = 0; column < width; column += 4) {
    const mean = four(means, column);
    const inverse = inverseDeviation(variances, column);
    let total = all(0);
    let alongInput = all(0);
    for (let at = column; at < rows * width; at += width) {
      total = f32x4.add(total, four(gradient, at));
      alongInput = mulAdd(four(gradient, at), f32x4.sub(four(input, at), mean), alongInput);
    }
    setFour(shiftGradients, column, f32x4.add(four(shiftGradients, column), total));
    setFour(gainGradients, column, mulAdd(alongInput, inverse, four(gainGradients, column)));
    const scale = f32x4.mul(four(gains, column), inverse);
    const level = f32x4.mul(total, perRow);
    const tilt = f32x4.mul(f32x4.mul(alongInput, perRow), f32x4.mul(inverse, inverse));
    for (let at = column; at < rows * width; at += width) {
      const explained = mulAdd(f32x4.sub(four(input, at), mean), tilt, level);
      setFour(inputGradient, at, f32x4.mul(scale, f32x4.sub(four(gradient, at), explained)));
    }
  }
}

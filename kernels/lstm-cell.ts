// One time step of an LSTM for some cases. `units` is a multiple of 4.
// A row of `gates` holds the input, forget and output gates and then the candidate, each `units` wide.
import { mulAdd, sigmoid, sigmoidSlope, tanh, tanhSlope } from "./lanes";
import { four, setFour } from "./memory";

/** Replaces the gates' sums by their activations, and writes the new cells, their tanh, and the outputs. */
export function lstmForward(
  rows: i32,
  units: i32,
  gates: usize,
  cellsBefore: usize,
  cells: usize,
  squashed: usize,
  outputs: usize,
): void {
  for (let row = 0; row < rows; row++) {
    const own = gates + ((<usize>row * <usize>units) << 4);
    for (let at = 0; at < 3 * units; at += 4) setFour(own, at, inline.always(sigmoid(four(own, at))));
    for (let at = 3 * units; at < 4 * units; at += 4) setFour(own, at, inline.always(tanh(four(own, at))));
    for (let unit = 0; unit < units; unit += 4) {
      const at = row * units + unit;
      const written = f32x4.mul(four(own, unit), four(own, 3 * units + unit));
      const cell = mulAdd(four(own, units + unit), four(cellsBefore, at), written);
      setFour(cells, at, cell);
      setFour(squashed, at, inline.always(tanh(cell)));
      setFour(outputs, at, f32x4.mul(four(own, 2 * units + unit), four(squashed, at)));
    }
  }
}

/**
 * Replaces the gates' activations by the gradients of their sums. `cellGradients` comes in for the new cells, and
 * leaves for the cells before.
 */
export function lstmBackward(
  rows: i32,
  units: i32,
  gates: usize,
  cellsBefore: usize,
  squashed: usize,
  outputGradients: usize,
  cellGradients: usize,
): void {
  for (let row = 0; row < rows; row++) {
    const own = gates + ((<usize>row * <usize>units) << 4);
    for (let unit = 0; unit < units; unit += 4) {
      const at = row * units + unit;
      const input = four(own, unit);
      const forget = four(own, units + unit);
      const output = four(own, 2 * units + unit);
      const candidate = four(own, 3 * units + unit);
      const byOutput = four(outputGradients, at);
      const byCell = mulAdd(f32x4.mul(byOutput, output), tanhSlope(four(squashed, at)), four(cellGradients, at));
      setFour(own, unit, f32x4.mul(f32x4.mul(byCell, candidate), sigmoidSlope(input)));
      setFour(own, units + unit, f32x4.mul(f32x4.mul(byCell, four(cellsBefore, at)), sigmoidSlope(forget)));
      setFour(own, 2 * units + unit, f32x4.mul(f32x4.mul(byOutput, four(squashed, at)), sigmoidSlope(output)));
      setFour(own, 3 * units + unit, f32x4.mul(f32x4.mul(byCell, input), tanhSlope(candidate)));
      setFour(cellGradients, at, f32x4.mul(byCell, forget));
    }
  }
}

import { buffer, type Layer, type Site, trainingBuffer } from "./layers.ts";

export interface LstmLayer extends Layer {
  /**
   * How many cases take part in each time step of the next batch. Rows come step by step, with the longest cases
   * first, so that nothing is padded and the cases that go on are always the first of the step before.
   */
  casesAtStep: readonly number[];
  /** If set, the batch is one step of each case, which goes on from its outputs and cells here, and updates them. */
  carried?: readonly Float32Array[];
}

/** The recurrent part of an LSTM. Its input is the four gates' sums from the current event, which it overwrites. */
export function lstm(site: Site, units: number): LstmLayer {
  const { workspace, parameters } = site;
  const { run } = workspace;
  const width = 4 * units;
  const weights = parameters.learnt(units * width, 1 / Math.sqrt(units));
  const transposed = workspace.floats(weights.gradients.length);
  const [outputsBefore, cellsBefore, cells, squashed, outputs] = [0, 0, 0, 0, 0].map(() => buffer(site, units));
  const [outputGradients, cellGradients] = [trainingBuffer(site, units), trainingBuffer(site, units)];
  const rowsAt = (array: Float32Array, row: number, count: number, size = units): Float32Array =>
    array.subarray(row * size, (row + count) * size);
  let gates: Float32Array = new Float32Array(0);

  return {
    casesAtStep: [],
    forward(sums) {
      gates = sums;
      let [row, before] = [0, 0];
      for (const count of this.casesAtStep) {
        const [lastOutputs, lastCells] = [rowsAt(outputsBefore, row, count), rowsAt(cellsBefore, row, count)];
        if (row) {
          lastOutputs.set(rowsAt(outputs, before, count));
          lastCells.set(rowsAt(cells, before, count));
        } else {
          lastOutputs.fill(0);
          lastCells.fill(0);
          for (const [at, memory] of this.carried?.entries() ?? []) {
            lastOutputs.set(memory.subarray(0, units), at * units);
            lastCells.set(memory.subarray(units), at * units);
          }
        }
        const stepGates = rowsAt(gates, row, count, width);
        run.addProduct(count, units, width, lastOutputs, units, 1, weights.values, stepGates);
        run.lstmForward(
          count,
          units,
          stepGates,
          lastCells,
          ...[cells, squashed, outputs].map((array) => rowsAt(array, row, count)),
        );
        [before, row] = [row, row + count];
      }
      for (const [at, memory] of this.carried?.entries() ?? []) {
        memory.set(rowsAt(outputs, at, 1));
        memory.set(rowsAt(cells, at, 1), units);
      }
      return outputs;
    },
    backward(gradient, rows) {
      const steps = this.casesAtStep;
      run.transpose(units, width, weights.values, transposed);
      outputGradients.set(rowsAt(gradient, 0, rows));
      cellGradients.fill(0, 0, steps[0] * units);
      for (let step = steps.length - 1, row = rows; step >= 0; step--) {
        const count = steps[step];
        row -= count;
        const stepGates = rowsAt(gates, row, count, width);
        const saved = [cellsBefore, squashed, outputGradients].map((array) => rowsAt(array, row, count));
        run.lstmBackward(count, units, stepGates, ...saved, cellGradients);
        if (step)
          run.addProduct(
            count,
            width,
            units,
            stepGates,
            width,
            1,
            transposed,
            rowsAt(outputGradients, row - steps[step - 1], count),
          );
      }
      run.addProduct(units, rows, width, outputsBefore, 1, units, gates, weights.gradients);
      return gates;
    },
  };
}

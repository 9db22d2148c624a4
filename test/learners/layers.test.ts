import { expect, test } from "vitest";
import { range } from "../../src/core/arrays.ts";
import { Random } from "../../src/core/random.ts";
import { inWorkspace } from "../../src/learners/kernels.ts";
import { ARCHITECTURES } from "../../src/learners/neural/architectures.ts";
import { batchNorm, dense, dropout, sequence, sparseInput, tanh, withSkip } from "../../src/learners/neural/layers.ts";
import { lstm } from "../../src/learners/neural/lstm-layer.ts";
import { Parameters } from "../../src/learners/neural/parameters.ts";
import { inputScales, sparseRows } from "../../src/learners/neural/sparse-rows.ts";
import { matrixOf, randomCases } from "../support/matrices.ts";

const matrix = matrixOf(randomCases({ cases: 5, features: 7, longest: 6 }));
const data = sparseRows(matrix, inputScales(matrix));
const ROWS = 7;

/**
 * Builds a layer anew from one seed, so that weights and dropout repeat, moves its weights and input by the given
 * amounts, and returns a fixed random weighing of its output with the gradients of that.
 */
function pass({ build, inputs, outputs, rowsOf }, weightShift, inputShift) {
  return inWorkspace((workspace) => {
    const [random, fixed] = [new Random(1), new Random(2)];
    const parameters = new Parameters(workspace, random);
    const layer = build({ workspace, parameters, capacity: 40, random });
    const rowNumbers = rowsOf?.(layer);
    const rows = rowNumbers?.length ?? ROWS;
    const draw = (length) => workspace.copy(Float32Array.from({ length }, () => fixed.normal()));
    const [input, weighing] = [rowNumbers ?? draw(rows * inputs), draw(rows * outputs)];
    let place = 0;
    for (const { values } of parameters.tensors)
      for (const at of values.keys()) values[at] += weightShift?.[place++] ?? 0;
    if (inputShift) for (const at of input.keys()) input[at] += inputShift[at];
    const output = layer.forward(input, rows, true);
    const value = weighing.reduce((total, weight, at) => total + weight * output[at], 0);
    const byInput = [...layer.backward(weighing, rows).subarray(0, rows * inputs)];
    return { value, byInput, byTensor: parameters.tensors.map(({ gradients }) => [...gradients]) };
  });
}

test.each([
  { name: "a dense layer", inputs: 5, outputs: 11, build: (site) => dense(site, 5, 11) },
  {
    name: "a sparse input",
    outputs: 9,
    build: (site) => sparseInput(site, data, 9, 0.5),
    rowsOf: () => Int32Array.of(3, 0, 3, 8),
  },
  { name: "tanh", inputs: 3, outputs: 3, build: (site) => tanh(site, 3) },
  { name: "batch normalisation", inputs: 8, outputs: 8, build: (site) => batchNorm(site, 8) },
  { name: "dropout", inputs: 5, outputs: 5, build: (site) => dropout(site, 5, 0.4) },
  {
    name: "a skip",
    inputs: 6,
    outputs: 6,
    build: (site) => withSkip(site, 6, sequence(dense(site, 6, 6), tanh(site, 6))),
  },
  {
    name: "an LSTM",
    inputs: 32,
    outputs: 8,
    build: (site) => Object.assign(lstm(site, 8), { casesAtStep: [3, 2, 1, 1] }),
  },
  {
    name: "the residual network",
    outputs: 1,
    build: (site) => ARCHITECTURES.residual(site, data),
    rowsOf: () => range(15),
  },
  {
    name: "the whole LSTM",
    outputs: 1,
    build: (site) => ARCHITECTURES.lstm(site, data),
    rowsOf: (network) => network.rowsOf(range(5)),
  },
])("the gradients of $name match finite differences, for its input and each of its tensors", (subject) => {
  const { byInput, byTensor } = pass(subject);
  const random = new Random(3);
  const STEP = 0.01;
  /** Half along the claimed gradient, so that the slope stands out from rounding, and half at random. */
  const check = (gradient, valueAt) => {
    const size = Math.hypot(...gradient.slice(0, 50_000));
    const direction = gradient.map((slope) => slope / size + random.normal() / Math.sqrt(gradient.length));
    const claimed = gradient.reduce((total, slope, at) => total + slope * direction[at], 0);
    const [above, below] = [STEP, -STEP].map((step) => valueAt(direction.map((part) => part * step)));
    expect(size).toBeGreaterThan(0.01);
    expect(Math.abs((above - below) / (2 * STEP) - claimed)).toBeLessThan(0.01 * size);
  };
  if (subject.inputs) check(byInput, (shift) => pass(subject, undefined, shift).value);
  for (const [at, gradient] of byTensor.entries()) {
    const before = new Array(byTensor.slice(0, at).flat().length).fill(0);
    check(gradient, (shift) => pass(subject, before.concat(shift)).value);
  }
});

test("outside training, batch normalisation uses the running moments of the batches", () => {
  inWorkspace((workspace) => {
    const random = new Random(1);
    const layer = batchNorm({ workspace, parameters: new Parameters(workspace, random), capacity: 2, random }, 4);
    const batch = workspace.copy(Float32Array.of(1, 1, 1, 1, 5, 5, 5, 5));
    layer.forward(batch, 2, true);
    // The mean moves a tenth of the way from 0 to 3, and the variance from 1 to the unbiased 8.
    expect(layer.forward(batch, 1, false)[0]).toBeCloseTo((1 - 0.3) / Math.sqrt(1.7), 4);
  });
});

import type { Random } from "../../core/random.ts";
import type { Workspace } from "../kernels.ts";
import type { Parameters } from "./parameters.ts";
import type { SparseRows } from "./sparse-rows.ts";

/** What the layers of one network are built in. */
export interface Site {
  readonly workspace: Workspace;
  readonly parameters: Parameters;
  /** The most rows in a batch. */
  readonly capacity: number;
  /** Left out in a network that only scores. */
  readonly random?: Random;
}

/**
 * Both passes take and return row-major matrices of `rows` rows. A layer owns what it returns, and its backward pass
 * belongs to its latest forward pass in training.
 */
export interface Layer<Input = Float32Array> {
  forward(input: Input, rows: number, training: boolean): Float32Array;
  /** From the gradient of its output to that of its input. It adds to the gradients of its weights on the way. */
  backward(gradient: Float32Array, rows: number): Float32Array;
}

const NOTHING: Float32Array = new Float32Array(0);
const MOMENTUM = 0.1;

export function buffer({ workspace, capacity }: Site, width: number): Float32Array {
  return workspace.floats(capacity * width);
}

/** A buffer that only training needs. */
export function trainingBuffer(site: Site, width: number): Float32Array {
  return buffer(site, site.random ? width : 0);
}

/** A fully connected layer over sparse rows, which makes it a sum of embeddings. Its input is a list of row numbers. */
export function sparseInput(site: Site, data: SparseRows, width: number, spread: number): Layer<Int32Array> {
  const { workspace, parameters } = site;
  const { run } = workspace;
  const arrays = [data.rowStart, data.feature, data.value].map((array) => workspace.copy(array));
  const [weights, bias] = [parameters.learnt(data.features * width, spread), parameters.learnt(width, spread)];
  const [chosen, output] = [workspace.ints(site.capacity), buffer(site, width)];
  return {
    forward(rowNumbers, rows) {
      chosen.set(rowNumbers);
      run.fillRows(rows, width, bias.values, output);
      run.addSparseProduct(rows, chosen, ...arrays, width, weights.values, output, false);
      return output;
    },
    backward(gradient, rows) {
      run.addRows(rows, width, gradient, bias.gradients);
      run.addSparseProduct(rows, chosen, ...arrays, width, weights.gradients, gradient, true);
      return NOTHING;
    },
  };
}

export function dense(site: Site, inputs: number, outputs: number): Layer {
  const { workspace, parameters } = site;
  const { run } = workspace;
  const spread = 1 / Math.sqrt(inputs);
  const [weights, bias] = [parameters.learnt(inputs * outputs, spread), parameters.learnt(outputs, spread)];
  const [output, inputGradient] = [buffer(site, outputs), trainingBuffer(site, inputs)];
  const transposed = workspace.floats(weights.gradients.length);
  let latest = NOTHING;
  return {
    forward(input, rows) {
      latest = input;
      run.fillRows(rows, outputs, bias.values, output);
      run.addProduct(rows, inputs, outputs, input, inputs, 1, weights.values, output);
      return output;
    },
    backward(gradient, rows) {
      run.addRows(rows, outputs, gradient, bias.gradients);
      run.addProduct(inputs, rows, outputs, latest, 1, inputs, gradient, weights.gradients);
      run.transpose(inputs, outputs, weights.values, transposed);
      run.addProduct(rows, outputs, inputs, gradient, outputs, 1, transposed, inputGradient.fill(0, 0, rows * inputs));
      return inputGradient;
    },
  };
}

export function tanh(site: Site, width: number): Layer {
  const { run } = site.workspace;
  const [output, inputGradient] = [buffer(site, width), trainingBuffer(site, width)];
  return {
    forward(input, rows) {
      run.tanhForward(rows * width, input, output);
      return output;
    },
    backward(gradient, rows) {
      run.tanhBackward(rows * width, output, gradient, inputGradient);
      return inputGradient;
    },
  };
}

/** Normalises by the batch in training, and otherwise by running means of the batches. `width` is a multiple of 4. */
export function batchNorm(site: Site, width: number): Layer {
  const { workspace, parameters } = site;
  const { run } = workspace;
  const [gains, shifts] = [parameters.learnt(width, 0, 1), parameters.learnt(width, 0)];
  const running = [parameters.kept(width, 0), parameters.kept(width, 1)];
  const moments = [workspace.floats(width), workspace.floats(width)];
  const [output, inputGradient] = [buffer(site, width), trainingBuffer(site, width)];
  let latest = NOTHING;
  return {
    forward(input, rows, training) {
      latest = input;
      if (training) {
        run.columnMoments(rows, width, input, ...moments);
        for (const kept of running) run.addScaled(width, -MOMENTUM, kept, kept);
        run.addScaled(width, MOMENTUM, moments[0], running[0]);
        run.addScaled(width, (MOMENTUM * rows) / Math.max(1, rows - 1), moments[1], running[1]);
      }
      run.normalise(rows, width, input, ...(training ? moments : running), gains.values, shifts.values, output);
      return output;
    },
    backward(gradient, rows) {
      const gradients = [gradient, gains.gradients, shifts.gradients, inputGradient];
      run.normaliseBackward(rows, width, latest, ...moments, gains.values, ...gradients);
      return inputGradient;
    },
  };
}

export function dropout(site: Site, width: number, rate: number): Layer {
  const { run } = site.workspace;
  const state = site.workspace.copy(Int32Array.from({ length: 4 }, () => (site.random?.seed() ?? 0) | 1));
  const [mask, output, inputGradient] = [0, 0, 0].map(() => trainingBuffer(site, width));
  return {
    forward(input, rows, training) {
      if (!training) return input;
      run.drawDropout(rows * width, rate, state, mask);
      run.multiply(rows * width, input, mask, output);
      return output;
    },
    backward(gradient, rows) {
      run.multiply(rows * width, gradient, mask, inputGradient);
      return inputGradient;
    },
  };
}

export function sequence<Input>(first: Layer<Input>, ...rest: readonly Layer[]): Layer<Input> {
  return {
    forward: (input, rows, training) =>
      rest.reduce((values, layer) => layer.forward(values, rows, training), first.forward(input, rows, training)),
    backward: (gradient, rows) =>
      first.backward(
        rest.reduceRight((values, layer) => layer.backward(values, rows), gradient),
        rows,
      ),
  };
}

/** Adds a layer's input to its output. */
export function withSkip(site: Site, width: number, inner: Layer): Layer {
  const added = (a: Float32Array, b: Float32Array, rows: number, result: Float32Array): Float32Array => {
    result.set(a.subarray(0, rows * width));
    site.workspace.run.addScaled(rows * width, 1, b, result);
    return result;
  };
  const [output, inputGradient] = [buffer(site, width), trainingBuffer(site, width)];
  return {
    forward: (input, rows, training) => added(input, inner.forward(input, rows, training), rows, output),
    backward: (gradient, rows) => added(gradient, inner.backward(gradient, rows), rows, inputGradient),
  };
}

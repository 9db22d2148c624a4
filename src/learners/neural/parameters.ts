import type { Random } from "../../core/random.ts";
import type { Workspace } from "../kernels.ts";

export interface Tensor {
  readonly values: Float32Array;
  /** Layers add to these, and each step of the optimiser zeroes them. */
  readonly gradients: Float32Array;
}

/** All that a network has learnt, in the order in which its layers asked for it. */
export class Parameters {
  readonly tensors: Tensor[] = [];
  readonly #stored: Float32Array[] = [];
  readonly #workspace: Workspace;
  readonly #random?: Random;
  #moments?: (readonly [means: Float32Array, squares: Float32Array])[];
  #steps = 0;

  /** Without `random` the network is for scoring, and waits for `load`. */
  constructor(workspace: Workspace, random?: Random) {
    this.#workspace = workspace;
    this.#random = random;
  }

  /** Weights that start anywhere within `spread` of `centre`. */
  learnt(size: number, spread: number, centre = 0): Tensor {
    const random = this.#random;
    const tensor = { values: this.kept(size, centre), gradients: this.#workspace.floats(random ? size : 0) };
    if (random && spread) for (let at = 0; at < size; at++) tensor.values[at] += spread * (2 * random.uniform() - 1);
    this.tensors.push(tensor);
    return tensor;
  }

  /** Values that are stored with the weights, but have no gradient. */
  kept(size: number, initial: number): Float32Array {
    const values = this.#workspace.floats(size).fill(initial);
    this.#stored.push(values);
    return values;
  }

  get size(): number {
    return this.#stored.reduce((total, { length }) => total + length, 0);
  }

  save(): Float32Array {
    const all = new Float32Array(this.size);
    let at = 0;
    for (const values of this.#stored) {
      all.set(values, at);
      at += values.length;
    }
    return all;
  }

  load(all: Float32Array): void {
    let at = 0;
    for (const values of this.#stored) {
      values.set(all.subarray(at, at + values.length));
      at += values.length;
    }
  }

  /** Moves every weight by one step of Adam. */
  step(rate: number): void {
    const workspace = this.#workspace;
    this.#moments ??= this.tensors.map(({ values }) => [
      workspace.floats(values.length),
      workspace.floats(values.length),
    ]);
    this.#steps++;
    for (const [at, { values, gradients }] of this.tensors.entries()) {
      workspace.run.adam(values.length, this.#steps, rate, values, gradients, ...this.#moments[at]);
    }
  }
}

import type { Workspace } from "./kernels.ts";

export const LOSSES = ["ce", "mae", "upu", "nnpu", "nnpu-risk"] as const;
export type LossName = (typeof LOSSES)[number];

export interface Loss {
  readonly name: LossName;
  /** The share of deviants that are labelled, c. Only the PU losses use it. */
  readonly labelFrequency: number;
}

/**
 * Every loss charges a row `up` for a low score and `down` for a high one. `target` is 1 for a known deviant and 0
 * for any other case; cross-entropy also takes the probabilities in between.
 */
const COSTS: Record<LossName, (target: number, c: number) => readonly [up: number, down: number]> = {
  ce: (target) => [target, 1 - target],
  // The kernel doubles this loss where a row is predicted deviant, which is how Folino et al. weigh it.
  mae: (target) => [target, 1 - target],
  upu: (target, c) => [target / c, 1 - target / c],
  // Peeperkorn et al. clamp each example's negative part, Kiryo et al. their sum.
  nnpu: (target, c) => [target / c, Math.max(0, 1 - target / c)],
  "nnpu-risk": (target, c) => [target / c, 1 - target / c],
};

export const CROSS_ENTROPY: Loss = { name: "ce", labelFrequency: 1 };

export function isPuLoss(name: LossName): boolean {
  return name !== "ce" && name !== "mae";
}

/** A loss over some rows, which turns their margins into gradients. All learners train through one of these. */
export class Objective {
  readonly margins: Float32Array;
  readonly gradients: Float32Array;
  readonly curvatures: Float32Array;
  readonly #loss: Loss;
  readonly #workspace: Workspace;
  readonly #up: Float32Array;
  readonly #down: Float32Array;
  readonly #risks: Float64Array;
  /** Kiryo's way back from a negative risk: the negative part alone, with its sign turned. */
  readonly #retreat?: { up: Float32Array; down: Float32Array };

  constructor(workspace: Workspace, loss: Loss, rows: number) {
    this.#workspace = workspace;
    this.#loss = loss;
    this.margins = workspace.floats(rows);
    this.gradients = workspace.floats(rows);
    this.curvatures = workspace.floats(rows);
    this.#up = workspace.floats(rows);
    this.#down = workspace.floats(rows);
    this.#risks = workspace.doubles(2);
    if (loss.name === "nnpu-risk") this.#retreat = { up: workspace.floats(rows), down: workspace.floats(rows) };
  }

  /** Gives the rows `from` up to `to` a target, and each of them `weight`. */
  setRows(from: number, to: number, target: number, weight: number): void {
    const [up, down] = COSTS[this.#loss.name](target, this.#loss.labelFrequency);
    for (let row = from; row < to; row++) {
      this.#up[row] = weight * up;
      this.#down[row] = weight * down;
    }
    this.#retreat?.down.fill(-weight * down, from, to);
  }

  /** The one margin for all rows that suits them best, kept finite. */
  constantMargin(): number {
    let [up, down] = [0, 0];
    for (let row = 0; row < this.#up.length; row++) {
      up += this.#up[row];
      down += this.#down[row];
    }
    const least = 1e-4 * (up + Math.abs(down)) + 1e-9;
    return Math.log(Math.max(up, least) / Math.max(down, least));
  }

  /** Fills `gradients` and `curvatures` for the first `rows` margins, and returns the loss. */
  evaluate(rows = this.margins.length): number {
    this.#run(rows, this.#up, this.#down, this.#risks);
    const [up, down] = this.#risks;
    if (!this.#retreat || down >= 0) return up + down;
    this.#run(rows, this.#retreat.up, this.#retreat.down, 0);
    return up;
  }

  /** As `evaluate`, but without the cost of the loss's value where the gradients do not depend on it. */
  differentiate(rows = this.margins.length): void {
    if (this.#retreat) this.evaluate(rows);
    else this.#run(rows, this.#up, this.#down, 0);
  }

  #run(rows: number, up: Float32Array, down: Float32Array, risks: Float64Array | 0): void {
    const absolute = this.#loss.name === "mae";
    this.#workspace.run.lossGradients(rows, this.margins, up, down, absolute, this.gradients, this.curvatures, risks);
  }
}

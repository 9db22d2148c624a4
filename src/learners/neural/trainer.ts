import { gathered, range } from "../../core/arrays.ts";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import type { Random } from "../../core/random.ts";
import { rowCount } from "../../features/rows/matrix.ts";
import type { Workspace } from "../kernels.ts";
import { isPuLoss, Objective } from "../loss.ts";
import type { Targets } from "../targets.ts";
import { ARCHITECTURES, type Architecture, batchCapacity, type Network, scoreExamples } from "./architectures.ts";
import { Parameters } from "./parameters.ts";
import type { SparseRows } from "./sparse-rows.ts";

/** No sound weight or mean loss comes near this size. */
const RUNAWAY = 1000;

/** Trains one network by minibatches. The cases of weight 0 are its validation cases. */
export class Trainer {
  readonly parameters: Parameters;
  readonly #network: Network;
  readonly #random: Random;
  readonly #batchSize: number;
  readonly #objective: Objective;
  readonly #rowTarget: Float32Array;
  readonly #training: Int32Array;
  readonly #validation: Int32Array;
  readonly #validationRows: Int32Array;
  readonly #validationObjective: Objective;
  readonly #judgedByF1: boolean;

  constructor(
    workspace: Workspace,
    architecture: Architecture,
    data: SparseRows,
    targets: Targets,
    batchSize: number,
    random: Random,
  ) {
    const { loss, target, weight } = targets;
    // A batch takes in the examples that are left over, so it can hold up to twice the size.
    const capacity = batchCapacity(architecture, data, 2 * batchSize);
    this.parameters = new Parameters(workspace, random);
    this.#network = ARCHITECTURES[architecture]({ workspace, parameters: this.parameters, capacity, random }, data);
    this.#random = random;
    this.#batchSize = batchSize;
    this.#objective = new Objective(workspace, loss, capacity);

    const caseOfRow = new Int32Array(rowCount(data));
    for (let at = 0; at < target.length; at++) caseOfRow.fill(at, data.caseStart[at], data.caseStart[at + 1]);
    this.#rowTarget = gathered(target, caseOfRow);
    const exampleWeight = architecture === "lstm" ? weight : gathered(weight, caseOfRow);
    this.#training = range(exampleWeight.length).filter((example) => exampleWeight[example] > 0);
    this.#validation = range(exampleWeight.length).filter((example) => exampleWeight[example] === 0);
    this.#validationRows = range(caseOfRow.length).filter((row) => weight[caseOfRow[row]] === 0);

    // F1 needs normal labels. And uPU's loss falls without end as a network overfits, so its clamped form judges it.
    this.#judgedByF1 = architecture === "residual" && !isPuLoss(loss.name);
    const judge = { ...loss, name: loss.name === "upu" ? "nnpu-risk" : loss.name };
    this.#validationObjective = new Objective(workspace, judge, this.#validationRows.length);
    this.#aim(this.#validationObjective, this.#validationRows);
  }

  /** One pass over the training examples in a new order. It says whether the network came out of it sound. */
  epoch(rate: number): boolean {
    const examples = this.#random.shuffle(this.#training);
    const batches = Math.max(1, Math.floor(examples.length / this.#batchSize));
    const edge = (batch: number): number => Math.floor((batch * examples.length) / batches);
    const objective = this.#objective;
    let loss = 0;
    for (let batch = 0; batch < batches; batch++) {
      const rows = this.#network.rowsOf(examples.subarray(edge(batch), edge(batch + 1)));
      objective.margins.set(this.#network.forward(rows, rows.length, true).subarray(0, rows.length));
      this.#aim(objective, rows);
      loss += objective.evaluate(rows.length) / batches;
      this.#network.backward(objective.gradients, rows.length);
      this.parameters.step(rate);
    }
    // A true risk is never negative, so uPU below 0 has begun its fall.
    return loss >= 0 && loss < RUNAWAY && this.parameters.tensors.every(({ values }) => isTame(values));
  }

  /** The margin of each validation row, and NaN for the others. */
  validationMargins(): Float32Array {
    const margins = new Float32Array(this.#rowTarget.length).fill(Number.NaN);
    return scoreExamples(this.#network, this.#validation, this.#batchSize, margins);
  }

  /** How good these margins are on the validation cases; higher is better. */
  merit(margins: Float32Array): number {
    if (!this.#judgedByF1) {
      this.#validationObjective.margins.set(gathered(margins, this.#validationRows));
      return -this.#validationObjective.evaluate();
    }
    let [hits, flaggedAndDeviant] = [0, 0];
    for (const row of this.#validationRows) {
      if (margins[row] > 0) hits += this.#rowTarget[row];
      flaggedAndDeviant += Number(margins[row] > 0) + this.#rowTarget[row];
    }
    return (2 * hits) / flaggedAndDeviant;
  }

  /** Makes the objective the mean loss of these rows. */
  #aim(objective: Objective, rows: Int32Array): void {
    for (let at = 0; at < rows.length; at++) objective.setRows(at, at + 1, this.#rowTarget[rows[at]], 1 / rows.length);
  }
}

function isTame(values: Float32Array): boolean {
  for (let at = 0; at < values.length; at++) if (!(Math.abs(values[at]) < RUNAWAY)) return false;
  return true;
}

export function divergence(): InputError {
  return new InputError(
    "diverged",
    said`Training diverged in its first epoch. Lower ${option("learningRate")}, or use ${option("loss", "nnpu")} instead of upu.`,
  );
}

import { range } from "../../core/arrays.ts";
import { caseCount, type FeatureMatrix, rowCount } from "../../features/rows/matrix.ts";
import { inWorkspace, type Workspace } from "../kernels.ts";
import { ARCHITECTURES, type Architecture, batchCapacity, LSTM_UNITS, scoreExamples } from "./architectures.ts";
import { Parameters } from "./parameters.ts";
import { inFeatureOrder, type SparseRows, sparseRows } from "./sparse-rows.ts";

export const COMBINERS = ["avg", "median", "max"] as const;
export type Combiner = (typeof COMBINERS)[number];

/** One or more networks of one architecture. */
export interface Ensemble {
  readonly kind: "network";
  readonly architecture: Architecture;
  /** The factor on each squashed feature. */
  readonly scales: Float32Array;
  /** The weights of each member. */
  readonly members: readonly Float32Array[];
  /** How the members' probabilities become one. */
  readonly combiner: Combiner;
}

const SCORING_BATCH = 64;

function forScoring(workspace: Workspace, architecture: Architecture, data: SparseRows, batch = SCORING_BATCH) {
  const parameters = new Parameters(workspace);
  const capacity = batchCapacity(architecture, data, batch);
  return { parameters, network: ARCHITECTURES[architecture]({ workspace, parameters, capacity }, data) };
}

/** How many weights a member has. */
export function weightCount(architecture: Architecture, features: number): number {
  const [starts, none] = [new Int32Array(1), new Int32Array(0)];
  const data = { features, caseStart: starts, rowStart: starts, feature: none, value: new Float32Array(0) };
  return inWorkspace((workspace) => forScoring(workspace, architecture, data).parameters.size);
}

/** Each member's margin for each row. */
export function memberMargins({ architecture, scales, members }: Ensemble, matrix: FeatureMatrix): Float32Array[] {
  const examples = range(architecture === "lstm" ? caseCount(matrix) : rowCount(matrix));
  return inWorkspace((workspace) => {
    const { parameters, network } = forScoring(workspace, architecture, inFeatureOrder(sparseRows(matrix, scales)));
    return members.map((weights) => {
      parameters.load(weights);
      return scoreExamples(network, examples, SCORING_BATCH, new Float32Array(rowCount(matrix)));
    });
  });
}

/** The margin of the members' combined probability. */
export function combined(members: readonly Float32Array[], combiner: Combiner): Float32Array {
  if (members.length === 1) return members[0];
  const ofRow = new Float64Array(members.length);
  const from = { avg: 0, median: (members.length - 1) >> 1, max: members.length - 1 }[combiner];
  const to = combiner === "median" ? (members.length >> 1) + 1 : members.length;
  return members[0].map((_, row) => {
    for (let member = 0; member < members.length; member++) ofRow[member] = members[member][row];
    if (combiner !== "avg") ofRow.sort();
    // Summing both sides apart keeps the odds exact where a probability would round to 1.
    let [deviant, normal] = [Number.MIN_VALUE, Number.MIN_VALUE];
    for (let member = from; member < to; member++) {
      deviant += 1 / (1 + Math.exp(-ofRow[member]));
      normal += 1 / (1 + Math.exp(ofRow[member]));
    }
    return Math.log(deviant) - Math.log(normal);
  });
}

/** An LSTM's outputs and then its cells, for one case between two events. */
export function freshLstmMemory(): Float32Array {
  return new Float32Array(2 * LSTM_UNITS);
}

/** Moves each case of `matrix` on by its one row, from and into its entry of `memories`. Returns the margins. */
export function advanceLstm(
  { scales, members }: Ensemble,
  memories: readonly Float32Array[],
  matrix: FeatureMatrix,
): Float32Array {
  return inWorkspace((workspace) => {
    const { parameters, network } = forScoring(
      workspace,
      "lstm",
      inFeatureOrder(sparseRows(matrix, scales)),
      memories.length,
    );
    parameters.load(members[0]);
    return network
      .forward(network.rowsOf(range(memories.length), memories), memories.length, false)
      .slice(0, memories.length);
  });
}

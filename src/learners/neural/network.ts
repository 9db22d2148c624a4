import { checkWhole } from "../../core/checks.ts";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import type { Algorithm } from "../algorithm.ts";
import type { Method } from "../learner.ts";
import {
  advanceLstm,
  COMBINERS,
  combined,
  type Ensemble,
  freshLstmMemory,
  memberMargins,
  weightCount,
} from "./ensemble.ts";
import { type NetworkData, type NetworkSettings, trainNetwork } from "./schedules.ts";
import { inputScales, sparseRows } from "./sparse-rows.ts";

/** An LSTM sums the embeddings of an event, in which one activity would otherwise drown among many attributes. */
const ACTIVITY_EMPHASIS = 10;

export const network: Algorithm<NetworkData, NetworkSettings, Ensemble> = {
  kind: "network",
  prepare(matrix, features, { architecture }) {
    const isEmphasised = (at: number): boolean => architecture === "lstm" && features[at].measure === "activity";
    const scales = inputScales(matrix).map((scale, at) => (isEmphasised(at) ? scale * ACTIVITY_EMPHASIS : scale));
    return { ...sparseRows(matrix, scales), scales };
  },
  fit: ({ data, targets, settings, seed }, onDone) => trainNetwork(data, targets, settings, seed, onDone),
  predict(ensemble, matrix) {
    const members = memberMargins(ensemble, matrix);
    return { margins: combined(members, ensemble.combiner), members: members.length > 1 ? members : undefined };
  },
  newMemory: freshLstmMemory,
  advance: advanceLstm,
  stored: ({ z, finiteFloats }) => ({
    architecture: z.enum(["residual", "lstm"]),
    scales: finiteFloats,
    members: z.array(finiteFloats).min(1),
    combiner: z.enum(COMBINERS),
  }),
  fits({ architecture, scales, members }, features) {
    const weights = weightCount(architecture, features);
    return scales.length === features && members.every(({ length }) => length === weights);
  },
};

export const NETWORK_OPTIONS = {
  epochs: "(default: 32, and up to 60 for lstm)",
  learningRate: "(default: 0.001, and 0.003 for lstm)",
  batchSize: "(default: 32 rows, and 16 cases for lstm)",
  validation: "the share of cases that pick the best epoch (default: 0.1, and 0.15 for lstm)",
};

type NetworkOptions = Record<keyof typeof NETWORK_OPTIONS, number>;

/** The method of a network of some `design`, with the options that were `given` in the place of the `usual` ones. */
export function networkMethod(
  design: Pick<NetworkSettings, "architecture" | "mode" | "snapshots" | "patience">,
  usual: NetworkOptions,
  given: Partial<NetworkOptions>,
): Method {
  const { epochs = usual.epochs, batchSize = usual.batchSize } = given;
  const { learningRate: rate = usual.learningRate, validation = usual.validation } = given;
  checkWhole("epochs", epochs, design.snapshots, 100_000);
  checkWhole("batchSize", batchSize, 2, 10_000);
  if (!(rate > 0 && rate < Infinity))
    throw new InputError("out-of-range", said`${option("learningRate")} must be above 0, such as 0.001, not ${rate}.`, {
      option: "learningRate",
      value: rate,
    });
  if (!(validation > 0 && validation <= 0.5))
    throw new InputError(
      "out-of-range",
      said`${option("validation")} is a share above 0 and up to 0.5, such as 0.1, not ${validation}.`,
      { option: "validation", value: validation },
    );
  const settings: NetworkSettings = { ...design, epochs, rate, batchSize };
  // Folino et al. take their network's output as it is, and their loss has the threshold built in.
  return { parts: [{ algorithm: network, settings }], validation, uncalibratedUnder: "mae" };
}

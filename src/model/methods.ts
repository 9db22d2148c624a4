import { FAMILIES, type Family } from "../features/plan.ts";
import type { LossName } from "../learners/loss.ts";
import type { NetworkSettings } from "../learners/neural/schedules.ts";
import type { PartKind } from "./blend.ts";
import type { LearnerName, TrainOptions } from "./options.ts";

/** What a learner's name stands for, with the user's options filled in. */
export type Method = {
  readonly families: readonly Family[];
  /** The loss when both classes are labelled. */
  readonly loss: LossName;
  /** The share of cases that is kept from pattern mining, and from the training of a network. */
  readonly validation: number;
} & (
  | { readonly kind: "bagged"; readonly parts: readonly PartKind[] }
  | { readonly kind: "network"; readonly settings: NetworkSettings }
);

/** Patterns are left out because they make these learners no better; docs/methods.md has the figures. */
export const USUAL_FAMILIES = FAMILIES.filter((family) => family !== "patterns");

const FOLINO = {
  finished: ["activities", "patterns", "length", "case"],
  running: ["activities", "aggregation", "length", "case"],
  snapshots: 5,
  epochs: 32,
  rate: 0.001,
  batchSize: 32,
  validation: 0.1,
} as const;

const LSTM = {
  families: ["last", "length", "time", "case"],
  epochs: 60,
  patience: 6,
  rate: 0.003,
  batchSize: 16,
  validation: 0.15,
} as const;

export function isNetwork(learner: LearnerName = "auto"): boolean {
  return learner !== "auto" && learner !== "trees" && learner !== "linear";
}

export function methodFor(options: TrainOptions): Method {
  const { learner = "auto", encoding } = options;
  const familiesOr = (usual: readonly Family[]): Family[] =>
    FAMILIES.filter((family) => (encoding ?? usual).includes(family));
  if (learner === "auto" || learner === "trees" || learner === "linear") {
    const parts = learner === "auto" ? (["trees", "linear"] as const) : [learner];
    const families = familiesOr(USUAL_FAMILIES);
    return { kind: "bagged", parts, families, loss: "ce", validation: families.includes("patterns") ? 0.3 : 0 };
  }
  const usual = learner === "lstm" ? LSTM : FOLINO;
  const {
    epochs = usual.epochs,
    learningRate: rate = usual.rate,
    batchSize = usual.batchSize,
    validation = usual.validation,
  } = options;
  const common = { epochs, rate, batchSize };
  if (learner === "lstm") {
    const settings = { ...common, architecture: "lstm", mode: "avg", snapshots: 1, patience: LSTM.patience } as const;
    return { kind: "network", settings, validation, families: familiesOr(LSTM.families), loss: "ce" };
  }
  const snapshots = learner === "single" ? 1 : (options.snapshots ?? FOLINO.snapshots);
  const settings = {
    ...common,
    architecture: "residual",
    mode: learner === "single" ? "avg" : learner,
    snapshots,
  } as const;
  const families = familiesOr(options.prefixes ? FOLINO.running : FOLINO.finished);
  return { kind: "network", settings, validation, families, loss: "mae" };
}

import type { FeatureMatrix } from "../features/matrix.ts";
import { type LinearModel, linearMargins, meanLinearModel } from "./linear/linear-model.ts";
import { combined, type Ensemble, memberMargins } from "./neural/ensemble.ts";
import { type Forest, forestMargins, meanForest } from "./trees/forest.ts";

/** What a learner leaves behind: data from which each row's margin follows. */
export type Predictor = Forest | LinearModel | Ensemble;

export interface Prediction {
  readonly margins: Float32Array;
  /** The margins of each network, if the predictor has several. */
  readonly members?: readonly Float32Array[];
}

export function predict(predictor: Predictor, matrix: FeatureMatrix): Prediction {
  if (predictor.kind === "trees") return { margins: forestMargins(predictor, matrix) };
  if (predictor.kind === "linear") return { margins: linearMargins(predictor, matrix) };
  const members = memberMargins(predictor, matrix);
  return { margins: combined(members, predictor.combiner), members: members.length > 1 ? members : undefined };
}

/** One predictor whose margin is the mean of the members', which are all forests or all linear. */
export function meanPredictor(members: readonly Predictor[]): Predictor {
  return members[0].kind === "trees" ? meanForest(members as Forest[]) : meanLinearModel(members as LinearModel[]);
}

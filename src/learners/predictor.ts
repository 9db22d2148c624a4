import type { FeatureMatrix } from "../features/matrix.ts";
import { type LinearModel, linearMargins, meanLinearModel } from "./linear/linear-model.ts";
import { type Forest, forestMargins, meanForest } from "./trees/forest.ts";

/** What a learner leaves behind: data from which each row's margin follows. */
export type Predictor = Forest | LinearModel;

export function marginsOf(predictor: Predictor, matrix: FeatureMatrix): Float32Array {
  return predictor.kind === "trees" ? forestMargins(predictor, matrix) : linearMargins(predictor, matrix);
}

/** One predictor whose margin is the mean of the members', which are all of one kind. */
export function meanPredictor(members: readonly Predictor[]): Predictor {
  return members[0].kind === "trees" ? meanForest(members as Forest[]) : meanLinearModel(members as LinearModel[]);
}

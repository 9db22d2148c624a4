import { once } from "../../core/once.ts";
import type { FeatureMatrix } from "../../features/rows/matrix.ts";
import type { Algorithm } from "../algorithm.ts";
import { learner } from "../learner.ts";
import { type BinnedMatrix, binMatrix } from "./binning.ts";
import { type BoostingSettings, boost } from "./boosting.ts";
import { type Forest, forestMargins, meanForest } from "./forest.ts";
import { rememberedShapley } from "./remembered-shapley.ts";

const BINS = 16;
const SETTINGS: BoostingSettings = {
  trees: 40,
  mostTrees: 320,
  depth: 4,
  rate: 0.15,
  caseShare: 0.85,
  featureShare: 0.25,
  l2: 1,
  leastWeight: 0.4,
};

// A model for finished cases has the same rows as its teacher.
const prepared = new WeakMap<FeatureMatrix, BinnedMatrix>();

const boosting: Algorithm<BinnedMatrix, BoostingSettings, Forest> = {
  kind: "trees",
  prepare: (matrix) => once(prepared, matrix, () => binMatrix(matrix, BINS)),
  fit: ({ data, targets, settings, seed }) => boost(data, targets, settings, seed),
  predict: (forest, matrix) => ({ margins: forestMargins(forest, matrix) }),
  mean: meanForest,
  attribution: rememberedShapley,
  stored: ({ z, ints, floats, finiteFloats }) => ({
    depth: z.int().min(1).max(6),
    bias: z.number(),
    feature: ints,
    threshold: floats,
    leaf: finiteFloats,
  }),
  fits({ depth, feature, threshold, leaf }, features) {
    const sized = leaf.length % 2 ** depth === 0 && feature.length === leaf.length && threshold.length === leaf.length;
    return sized && feature.every((at) => at >= 0 && at < features);
  },
};

export const TREES = { algorithm: boosting, settings: SETTINGS };

/** Gradient-boosted trees. */
export const trees = learner({ name: "trees", algorithms: [boosting], method: () => ({ parts: [TREES] }) });

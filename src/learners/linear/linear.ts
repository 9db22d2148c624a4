import { once } from "../../core/once.ts";
import type { FeatureMatrix } from "../../features/rows/matrix.ts";
import type { Algorithm } from "../algorithm.ts";
import { learner } from "../learner.ts";
import { type LinearModel, linearMargins, meanLinearModel, squashed } from "./linear-model.ts";
import { type RegressionSettings, regress, type SquashedMatrix, squashMatrix } from "./regression.ts";

// A model for finished cases has the same rows as its teacher.
const prepared = new WeakMap<FeatureMatrix, SquashedMatrix>();

const regression: Algorithm<SquashedMatrix, RegressionSettings, LinearModel> = {
  kind: "linear",
  prepare: (matrix) => once(prepared, matrix, () => squashMatrix(matrix)),
  fit: ({ data, targets, settings }) => regress(data, targets, settings),
  predict: (model, matrix) => ({ margins: linearMargins(model, matrix) }),
  mean: meanLinearModel,
  attribution({ bias, weights }, scale) {
    const scaled = Float64Array.from(weights, (weight) => scale * weight);
    return (normalMean) => {
      const usual = scaled.map((weight, feature) => weight * normalMean(feature, squashed));
      return {
        baseline: usual.reduce((total, part) => total + part, scale * bias),
        addTo(contributions, row) {
          for (let at = 0; at < scaled.length; at++) contributions[at] += scaled[at] * squashed(row[at]) - usual[at];
        },
      };
    };
  },
  stored: ({ z, finiteFloats }) => ({ bias: z.number(), weights: finiteFloats }),
  fits: ({ weights }, features) => weights.length === features,
};

export const LINEAR = { algorithm: regression, settings: { l2: 20 } };

/** Ridge logistic regression. */
export const linear = learner({ name: "linear", algorithms: [regression], method: () => ({ parts: [LINEAR] }) });

import { sum } from "../../core/arrays.ts";
import { caseCount, type FeatureMatrix, rowCount } from "../../features/rows/matrix.ts";
import { inWorkspace } from "../kernels.ts";
import { objectiveFor, type Targets } from "../targets.ts";
import { minimise } from "./lbfgs.ts";
import { type LinearModel, squashedSteps } from "./linear-model.ts";

/** A matrix of squashed changes, with each feature's mean and variance over its rows. */
export interface SquashedMatrix extends Omit<FeatureMatrix, "value"> {
  readonly steps: Float32Array;
  readonly mean: Float64Array;
  readonly variance: Float64Array;
}

export interface RegressionSettings {
  /** The ridge penalty on the weights of standardised features, in cases' worth of loss. */
  readonly l2: number;
}

/** Added to each variance, so that standardising does not hand a very rare feature a free weight. */
const LEAST_VARIANCE = 0.03;
const MOST_STEPS = 60;
const TOLERANCE = 1e-3;

export function squashMatrix(matrix: FeatureMatrix): SquashedMatrix {
  const { features, caseStart, rowStart, feature } = matrix;
  const steps = squashedSteps(matrix);
  const [mean, squares, current] = [0, 0, 0].map(() => new Float64Array(features));
  const rows = rowCount(matrix);
  for (let caseIndex = 0; caseIndex < caseCount(matrix); caseIndex++) {
    const firstRow = caseStart[caseIndex];
    const endRow = caseStart[caseIndex + 1];
    for (let row = firstRow; row < endRow; row++) {
      const lasts = (endRow - row) / rows;
      for (let at = rowStart[row], end = rowStart[row + 1]; at < end; at++) {
        const place = feature[at];
        const step = steps[at];
        mean[place] += lasts * step;
        squares[place] += lasts * step * (2 * current[place] + step);
        current[place] += step;
      }
    }
    for (let at = rowStart[firstRow]; at < rowStart[endRow]; at++) current[feature[at]] = 0;
  }
  const variance = squares.map((square, at) => Math.max(0, square - mean[at] ** 2));
  return { features, caseStart, rowStart, feature, steps, mean, variance };
}

/** Fits a ridge-penalised linear model, and returns it with the margin of every row, held out or not. */
export function regress(
  matrix: SquashedMatrix,
  targets: Targets,
  { l2 }: RegressionSettings,
): { predictor: LinearModel; margins: Float32Array } {
  const { features, mean, variance } = matrix;
  const cases = targets.weight.length;
  const penalty = variance.map((spread) => l2 * (spread + LEAST_VARIANCE));
  return inWorkspace((workspace) => {
    const objective = objectiveFor(workspace, matrix.caseStart, targets);
    const arrays = [matrix.caseStart, matrix.rowStart, matrix.feature, matrix.steps].map((array) =>
      workspace.copy(array),
    );
    const [weights, totals] = [workspace.floats(features), workspace.floats(features)];
    const wanted = workspace.copy(targets.weight);
    const baseline = objective.constantMargin();
    objective.margins.fill(baseline);
    objective.differentiate();
    // The search runs on centred features, scaled by the curvature at the start, where it needs far fewer steps.
    const curvature = sum(objective.curvatures) + 1e-9;
    const unit = variance.map((spread, at) => 1 / Math.sqrt(0.1 * curvature * spread + penalty[at]));
    const biasUnit = 1 / Math.sqrt(curvature);

    const moveTo = (point: Float64Array): number => {
      let bias = baseline + point[features] * biasUnit;
      for (let at = 0; at < features; at++) {
        weights[at] = point[at] * unit[at];
        bias -= weights[at] * mean[at];
      }
      workspace.run.linearMargins(cases, ...arrays, weights, bias, wanted, objective.margins);
      return bias;
    };
    const penalisedLoss = (point: Float64Array, gradient: Float64Array): number => {
      moveTo(point);
      let value = objective.evaluate();
      const biasTotal = workspace.run.linearGradient(cases, ...arrays, objective.gradients, totals.fill(0));
      for (let at = 0; at < features; at++) {
        const weight = weights[at];
        gradient[at] = (totals[at] - mean[at] * biasTotal + penalty[at] * weight) * unit[at];
        value += (penalty[at] * (weight * weight)) / 2;
      }
      gradient[features] = biasTotal * biasUnit;
      return value;
    };
    const best = minimise(penalisedLoss, new Float64Array(features + 1), MOST_STEPS, TOLERANCE);
    wanted.fill(1);
    const bias = moveTo(best);
    return { predictor: { kind: "linear", bias, weights: weights.slice() }, margins: objective.margins.slice() };
  });
}

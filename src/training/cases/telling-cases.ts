import { gathered, range, sum } from "../../core/arrays.ts";
import type { Random } from "../../core/random.ts";
import { type FeatureMatrix, inParts, rowsOf } from "../../features/rows/matrix.ts";
import type { Targets } from "../../learners/targets.ts";
import { boost } from "../../learners/trees/boosting.ts";
import { type Forest, forestMargins } from "../../learners/trees/forest.ts";
import { TREES } from "../../learners/trees/trees.ts";
import { sigmoid } from "../../model/calibration.ts";

/** Some of the cases of a matrix, with their rows. Each stands for one or more cases like it. */
export interface DrawnCases {
  readonly cases: Int32Array;
  readonly standsFor: Float32Array;
  readonly matrix: FeatureMatrix;
}

/** Up to so many cases, all are learnt from. */
const MANY_CASES = 20_000;
/** The first, rough model sees about so many cases of each class. */
const ROUGH = { cases: 3000, settings: { ...TREES.settings, trees: 60, mostTrees: 60 } };
/** A case is sure to be drawn if the rough model is off by this share of the labels' variance, or by this `error`. */
const SURE = { ofVariance: 0.3, error: 0.15 };
/** Even the plainest cases are drawn so often as to give this many of each class. */
const leastDrawn = (cases: number): number => 25 * Math.sqrt(cases);
/** A draw that keeps more is not worth a second copy of the rows. */
const MOST_KEPT = 0.7;

/**
 * Among very many cases, most are plainly normal and teach next to nothing. This draws cases by how far a rough model is
 * off for them, and weighs them up to match. It gives nothing where most cases have something to teach.
 */
export function tellingCases(matrix: FeatureMatrix, targets: Targets, random: Random): DrawnCases | undefined {
  const { loss, target, weight } = targets;
  if (target.length <= MANY_CASES || loss.name !== "ce") return undefined;
  const deviants = sum(target);
  const normals = target.length - deviants;
  const classSize = (at: number): number => (target[at] < 0.5 ? normals : deviants);
  const rough = drawn(
    target.map((_, at) => ROUGH.cases / classSize(at)),
    random,
  ).cases;
  // It takes the classes as they were drawn, so that even a rare kind of deviant raises the scores around it.
  const binned = TREES.algorithm.prepare(rowsOf(matrix, rough), [], ROUGH.settings);
  const evenTargets = { loss, target: gathered(target, rough), weight: gathered(weight, rough) };
  const { predictor } = boost(binned, evenTargets, ROUGH.settings, random.seed());
  const shift = Math.log(Math.max(ROUGH.cases, deviants) / Math.max(ROUGH.cases, normals));
  const errors = errorsOf({ ...predictor, bias: predictor.bias + shift }, matrix, target);

  const sure = Math.min(SURE.error, (SURE.ofVariance * deviants * normals) / target.length ** 2);
  const least = leastDrawn(target.length);
  const telling = drawn(
    errors.map((error, at) => Math.max((weight[at] * error) / sure, least / classSize(at))),
    random,
  );
  if (telling.cases.length > MOST_KEPT * target.length) return undefined;
  return { ...telling, matrix: rowsOf(matrix, telling.cases) };
}

/** How far off, or how unsure, a forest is at the worst row of each case. */
function errorsOf(forest: Forest, matrix: FeatureMatrix, target: Float32Array): Float32Array {
  const errors = new Float32Array(target.length);
  for (const { cases, part } of inParts(matrix, range(target.length))) {
    const margins = forestMargins(forest, part);
    for (let place = 0; place < cases.length; place++) {
      const at = cases[place];
      for (let row = part.caseStart[place]; row < part.caseStart[place + 1]; row++) {
        const chance = sigmoid(margins[row]);
        errors[at] = Math.max(errors[at], Math.abs(chance - target[at]), chance * (1 - chance));
      }
    }
  }
  return errors;
}

function drawn(chances: Float32Array, random: Random): Omit<DrawnCases, "matrix"> {
  const cases = range(chances.length).filter((at) => random.uniform() < chances[at]);
  return { cases, standsFor: gathered(chances, cases).map((chance) => Math.max(1, 1 / chance)) };
}

export function targetsOf({ loss, target, weight }: Targets, { cases, standsFor }: DrawnCases): Targets {
  return {
    loss,
    target: gathered(target, cases),
    weight: gathered(weight, cases).map((caseWeight, at) => caseWeight * standsFor[at]),
  };
}

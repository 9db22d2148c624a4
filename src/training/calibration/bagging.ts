import { range } from "../../core/arrays.ts";
import type { Message } from "../../core/messages.ts";
import type { Random } from "../../core/random.ts";
import { type FeatureMatrix, inParts, rowCount } from "../../features/rows/matrix.ts";
import type { FitJob, Predictor } from "../../learners/algorithm.ts";
import { algorithmOf, type JobRunner } from "../../learners/registry.ts";
import type { Targets } from "../../learners/targets.ts";
import type { Folds } from "../cases/folds.ts";
import { type DrawnCases, targetsOf } from "../cases/telling-cases.ts";

/** A trained learner, and each row's margin from a fit that never saw its case. NaN where there is no such fit. */
export interface Trained {
  readonly predictor: Predictor;
  readonly heldOut: Float32Array;
  readonly notices: readonly Message[];
}

interface Bagging {
  readonly matrix: FeatureMatrix;
  /** The cases that the job's data hold, if not all of the matrix. */
  readonly drawn?: DrawnCases;
  readonly folds: Folds;
  readonly random: Random;
  readonly run: JobRunner;
}

/** Fits one member for each fold, without that fold. Their mean is the model, and their folds are its test. */
export async function bagged(
  job: Omit<FitJob, "targets" | "seed">,
  targetsFor: (fold: number) => Targets,
  { matrix, drawn, folds, random, run }: Bagging,
): Promise<Trained> {
  const algorithm = algorithmOf(job);
  const heldOut = new Float32Array(rowCount(matrix));
  const predictors = await Promise.all(
    Array.from({ length: folds.count }, async (_, fold) => {
      const all = targetsFor(fold);
      const targets = { ...all, weight: all.weight.map((weight, at) => (folds.of[at] === fold ? 0 : weight)) };
      const fit = await run({ ...job, targets: drawn ? targetsOf(targets, drawn) : targets, seed: random.seed() });
      const ofFold = range(folds.of.length).filter((at) => folds.of[at] === fold);
      const keep = (at: number, margins: Float32Array, from: number): void => {
        for (let row = matrix.caseStart[at]; row < matrix.caseStart[at + 1]; row++) heldOut[row] = margins[from++];
      };
      if (!drawn) for (const at of ofFold) keep(at, fit.margins, matrix.caseStart[at]);
      else
        for (const { cases, part } of inParts(matrix, ofFold)) {
          const { margins } = algorithm.predict(fit.predictor, part);
          for (let place = 0; place < cases.length; place++) keep(cases[place], margins, part.caseStart[place]);
        }
      return fit.predictor;
    }),
  );
  return { predictor: algorithm.mean?.(predictors) ?? predictors[0], heldOut, notices: [] };
}

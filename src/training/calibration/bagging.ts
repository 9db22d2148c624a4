import type { Message } from "../../core/messages.ts";
import type { Random } from "../../core/random.ts";
import type { FitJob, Predictor } from "../../learners/algorithm.ts";
import { algorithmOf, type JobRunner } from "../../learners/registry.ts";
import type { Targets } from "../../learners/targets.ts";
import type { Folds } from "../cases/folds.ts";

/** A trained learner, and each row's margin from a fit that never saw its case. NaN where there is no such fit. */
export interface Trained {
  readonly predictor: Predictor;
  readonly heldOut: Float32Array;
  readonly notices: readonly Message[];
}

/** Fits one member for each fold, without that fold. Their mean is the model, and their folds are its test. */
export async function bagged(
  job: Omit<FitJob, "targets" | "seed">,
  targetsFor: (fold: number) => Targets,
  { folds, random, run }: { folds: Folds; random: Random; run: JobRunner },
): Promise<Trained> {
  const members = await Promise.all(
    Array.from({ length: folds.count }, (_, fold) => {
      const targets = targetsFor(fold);
      const weight = targets.weight.map((caseWeight, at) => (folds.of[at] === fold ? 0 : caseWeight));
      return run({ ...job, targets: { ...targets, weight }, seed: random.seed() });
    }),
  );
  const { caseStart } = job.data;
  const heldOut = new Float32Array(members[0].margins.length);
  for (let at = 0; at < folds.of.length; at++) {
    const { margins } = members[folds.of[at]];
    for (let row = caseStart[at]; row < caseStart[at + 1]; row++) heldOut[row] = margins[row];
  }
  const predictors = members.map(({ predictor }) => predictor);
  return { predictor: algorithmOf(job).mean?.(predictors) ?? predictors[0], heldOut, notices: [] };
}

import { type RegressionSettings, regress, type SquashedMatrix } from "./linear/regression.ts";
import { type NetworkData, type NetworkSettings, trainNetwork } from "./neural/schedules.ts";
import type { Predictor } from "./predictor.ts";
import type { Targets } from "./targets.ts";
import type { BinnedMatrix } from "./trees/binning.ts";
import { type BoostingSettings, boost } from "./trees/boosting.ts";

/** A learner with its settings, and the rows in the form that it works on. Many jobs share one `data`. */
export type PreparedLearner =
  | { readonly kind: "trees"; readonly data: BinnedMatrix; readonly settings: BoostingSettings }
  | { readonly kind: "linear"; readonly data: SquashedMatrix; readonly settings: RegressionSettings }
  | { readonly kind: "network"; readonly data: NetworkData; readonly settings: NetworkSettings };

/** One fit, as plain data. Its result follows from this alone, so it is the same wherever it runs. */
export type FitJob = PreparedLearner & { readonly targets: Targets; readonly seed: number };

export interface Fit {
  readonly predictor: Predictor;
  /** For every row that was held out, and maybe for the others. */
  readonly margins: Float32Array;
  readonly notices?: readonly string[];
}

/** `onDone` hears how far a long job has come, if the job runs on this thread. */
export type JobRunner = (job: FitJob, onDone?: (share: number) => void) => Promise<Fit>;

export function runJob(job: FitJob, onDone?: (share: number) => void): Fit {
  if (job.kind === "network") return trainNetwork(job.data, job.targets, job.settings, job.seed, onDone);
  return job.kind === "trees"
    ? boost(job.data, job.targets, job.settings, job.seed)
    : regress(job.data, job.targets, job.settings);
}

import type { Algorithm, Fit, FitJob } from "./algorithm.ts";
import * as all from "./all.ts";
import type { Learner } from "./learner.ts";

export type LearnerName = keyof typeof all;
type OptionOf<Given> = Given extends Learner<string, infer Option> ? Option : never;
export type LearnerOption = OptionOf<(typeof all)[LearnerName]>;

const BY_NAME: Readonly<Record<LearnerName, Learner>> = { ...all };

export const DEFAULT_LEARNER: LearnerName = "auto";
export const LEARNERS = Object.keys(BY_NAME).sort() as readonly LearnerName[];

export function learnerNamed(name: LearnerName = DEFAULT_LEARNER): Learner {
  return BY_NAME[name];
}

/** Every learner's options, with their lines of help. */
export const LEARNER_OPTIONS: Readonly<Record<LearnerOption, string>> = Object.assign(
  {},
  ...LEARNERS.map((name) => learnerNamed(name).options),
);

export const ALGORITHMS: ReadonlyMap<string, Algorithm> = new Map(
  LEARNERS.flatMap((name) => learnerNamed(name).algorithms.map((algorithm) => [algorithm.kind, algorithm] as const)),
);

/** The algorithm of a job or of a predictor. */
export function algorithmOf({ kind }: { readonly kind: string }): Algorithm {
  const algorithm = ALGORITHMS.get(kind);
  if (!algorithm) throw new Error(`No learner has an algorithm of the kind ${kind}.`);
  return algorithm;
}

/** `onDone` hears how far a long job has come, if the job runs on this thread. */
export type JobRunner = (job: FitJob, onDone?: (share: number) => void) => Promise<Fit>;

export function runJob(job: FitJob, onDone?: (share: number) => void): Fit {
  return algorithmOf(job).fit(job, onDone);
}

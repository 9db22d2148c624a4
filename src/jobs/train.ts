import type { Fit, FitJob } from "../learners/algorithm.ts";
import { learnerNamed, runJob } from "../learners/registry.ts";
import type { EventLog } from "../log/log.ts";
import type { Model } from "../model/model.ts";
import { checkOptions } from "../training/check-options.ts";
import { fitModel } from "../training/fit-model.ts";
import type { TrainOptions } from "../training/options.ts";
import { counterFor } from "./count.ts";
import type { JobKind } from "./job-kind.ts";
import { defaultThreads, threadRunner } from "./threads.ts";

export const FITS: JobKind<FitJob, Fit> = {
  name: "fit",
  runHere: async (job, onDone) => runJob(job, onDone),
  shared: "data",
  jobsInHand: 2,
};

/** Below this many prefixes or whole cases, training is over before a thread has paid for its start. */
const WORTH_THREADS = { prefixes: 20_000, cases: 3000 };

/** Trains a model on a log, with labels or without. The same seed gives the same model on any number of threads. */
export async function train(log: EventLog, options: TrainOptions = {}): Promise<Model> {
  checkOptions(options);
  const isSmall = options.prefixes
    ? log.time.length < WORTH_THREADS.prefixes
    : log.caseIds.length < WORTH_THREADS.cases;
  // A slow learner's fit is one long job, which other threads cannot help with.
  const threads = options.threads ?? (isSmall || learnerNamed(options.learner).isSlow ? 1 : defaultThreads());
  return fitModel(log, options, { fit: await threadRunner(FITS, threads), count: counterFor(options) });
}

import { type Fit, type FitJob, runJob } from "../learners/fit-job.ts";
import type { EventLog } from "../log/log.ts";
import { checkOptions } from "../model/check-options.ts";
import { fitModel } from "../model/fit-model.ts";
import { isNetwork } from "../model/methods.ts";
import type { Model } from "../model/model.ts";
import type { TrainOptions } from "../model/options.ts";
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

/** Trains a model on a log and some labels. The same seed gives the same model on any number of threads. */
export async function train(log: EventLog, options: TrainOptions): Promise<Model> {
  checkOptions(options);
  const isSmall = options.prefixes
    ? log.time.length < WORTH_THREADS.prefixes
    : log.caseIds.length < WORTH_THREADS.cases;
  // A network is one long job, which other threads cannot help with.
  const threads = options.threads ?? (isSmall || isNetwork(options.learner) ? 1 : defaultThreads());
  return fitModel(log, options, await threadRunner(FITS, threads));
}

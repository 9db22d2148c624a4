import { learnerNamed } from "../learners/registry.ts";
import type { EventLog } from "../log/log.ts";
import { type PlainLog, revived } from "../log/plain-log.ts";
import type { Model } from "../model/model.ts";
import { encoderFor } from "../model/model-encoder.ts";
import { lacksFor, tooPartialFor } from "../model/partial-cases.ts";
import {
  type Batch,
  type CaseScore,
  checkedLog,
  predictLog,
  type ScoreOptions,
  type Scores,
  scoreChecked,
  scoresIn,
} from "../model/score.ts";
import type { ExecutorOptions } from "./executor.ts";
import type { JobKind } from "./job-kind.ts";
import { cutsOf, inOrder, partOf } from "./parts.ts";

export interface ScoreJob {
  readonly model: Model;
  readonly log: PlainLog;
  readonly everyPrefix: boolean;
  readonly lacks?: Uint8Array;
}

export async function runScoreJob({ model, log: plain, everyPrefix, lacks }: ScoreJob): Promise<Batch[]> {
  const log = revived(plain);
  return [...predictLog(log, model, everyPrefix, encoderFor(log, model, { lacks }))];
}

export const SCORING: JobKind<ScoreJob, Batch[]> = {
  name: "score",
  runHere: runScoreJob,
  shared: "model",
  jobsInHand: 2,
};

/** The events of one job. Slow learners take far longer for each. */
const JOB_EVENTS = { usual: 60_000, slow: 8000 };

/** Another thread pays for its start and its copy of the cases only over so many jobs. One row for each case is quick. */
const WORTH_THREADS = { usual: 11, quick: 40 };

/** The scores of `score`, in runs of cases, worked out on threads or on remote workers. */
export function scoreInJobs(
  given: EventLog,
  options: ScoreOptions & ExecutorOptions,
): AsyncIterable<Iterable<CaseScore>> & Pick<Scores, "notices" | "codedNotices" | "openCases"> {
  const { model, everyPrefix = false, onProgress, redis } = options;
  // The whole log is checked here, once, so that a job's few cases are never judged by themselves.
  const checked = checkedLog(given, options);
  const { log } = checked;
  const here = scoreChecked(checked, options);
  const size = JOB_EVENTS[learnerNamed(model.learner).isSlow ? "slow" : "usual"];
  const isQuick = !everyPrefix && !model.normality && size === JOB_EVENTS.usual;
  const leastJobs = WORTH_THREADS[isQuick ? "quick" : "usual"];
  const cuts = cutsOf(log, size);
  const plans = [model.plan, ...(model.normality ? [model.normality.plan] : [])];

  async function* runs(): AsyncGenerator<Iterable<CaseScore>> {
    if (redis === undefined && (options.threads ?? (cuts.length > leastJobs ? 0 : 1)) === 1) return yield here;
    const [open, lacks] = [tooPartialFor, lacksFor].map((of) => of(model, log, options.closedBy));
    const results = inOrder(SCORING, cuts.length - 1, options, (job) => {
      const [from, to] = [cuts[job], cuts[job + 1]];
      return { model, log: partOf(log, plans, from, to), everyPrefix, lacks: lacks?.slice(from, to) };
    });
    let job = 0;
    for await (const batches of results) {
      const from = cuts[job++];
      onProgress?.({ task: "Scoring", done: from / log.caseIds.length });
      for (const batch of batches) yield scoresIn(log, { ...batch, from: from + batch.from }, options, open);
    }
  }
  return {
    notices: here.notices,
    codedNotices: here.codedNotices,
    openCases: here.openCases,
    [Symbol.asyncIterator]: runs,
  };
}

import { range } from "../core/arrays.ts";
import { learnerNamed } from "../learners/registry.ts";
import { caseLength, type EventLog, findName } from "../log/log.ts";
import { type PlainLog, plainLog, revived } from "../log/plain-log.ts";
import { compacted, subsetOf } from "../log/subset.ts";
import type { Model } from "../model/model.ts";
import { tooPartialFor } from "../model/partial-cases.ts";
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
import { type ExecutorOptions, executorFor } from "./executor.ts";
import type { JobKind } from "./job-kind.ts";
import { defaultThreads } from "./threads.ts";

export interface ScoreJob {
  readonly model: Model;
  readonly log: PlainLog;
  readonly everyPrefix: boolean;
}

export async function runScoreJob({ model, log, everyPrefix }: ScoreJob): Promise<Batch[]> {
  return [...predictLog(revived(log), model, everyPrefix)];
}

export const SCORING: JobKind<ScoreJob, Batch[]> = {
  name: "score",
  runHere: runScoreJob,
  shared: "model",
  jobsInHand: 2,
};

/** The events of one job. Slow learners take far longer for each. */
const JOB_EVENTS = { usual: 60_000, slow: 8000 };
/** So many jobs run ahead of the scores that are being read. */
const AHEAD = { perThread: 2, redis: 64 };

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
  const read = new Set([model.plan.resource, log.layout.resourceColumn]);
  const used = { ...log, attributes: log.attributes.filter(({ name }) => read.has(name) || isPlanned(model, name)) };
  const cuts = [0];
  for (let at = 1; at <= log.caseIds.length; at++)
    if (at === log.caseIds.length || log.caseStart[at] - log.caseStart[cuts[cuts.length - 1]] >= size) cuts.push(at);

  async function* runs(): AsyncGenerator<Iterable<CaseScore>> {
    // Another thread pays for its start and its copy of the cases only over several jobs.
    if (redis === undefined && (options.threads ?? (cuts.length > 11 ? 0 : 1)) === 1) return yield here;
    const executor = await executorFor(SCORING, options);
    const ahead = redis === undefined ? AHEAD.perThread * (options.threads ?? defaultThreads()) : AHEAD.redis;
    const open = tooPartialFor(model, log, options.closedBy);
    const started: Promise<Batch[]>[] = [];
    try {
      for (let [job, next] = [0, 0]; job + 1 < cuts.length; job++) {
        for (; next + 1 < cuts.length && next < job + ahead; next++) {
          const cases = range(cuts[next + 1] - cuts[next]).map((at) => cuts[next] + at);
          const part = compacted(
            subsetOf(
              used,
              cases,
              cases.map((at) => caseLength(log, at)),
            ),
          );
          const running = executor.run({ model, log: plainLog(part), everyPrefix });
          // A failure is reported when its turn comes.
          running.catch(() => {});
          started.push(running);
        }
        onProgress?.({ task: "Scoring", done: cuts[job] / log.caseIds.length });
        for (const batch of (await started.shift()) ?? [])
          yield scoresIn(log, { ...batch, from: cuts[job] + batch.from }, options, open);
      }
    } finally {
      await executor.close();
    }
  }
  return {
    notices: here.notices,
    codedNotices: here.codedNotices,
    openCases: here.openCases,
    [Symbol.asyncIterator]: runs,
  };
}

function isPlanned({ plan }: Model, name: string): boolean {
  return plan.attributes.some((planned) => findName([name], planned.name) >= 0);
}

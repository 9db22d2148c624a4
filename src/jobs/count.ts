import { plainLog } from "../log/plain-log.ts";
import { type CountJob, type Counts, countCases } from "../normality/unusual/counting.ts";
import type { LogCounter } from "../normality/unusual/fit-normality.ts";
import type { ExecutorOptions } from "./executor.ts";
import type { JobKind } from "./job-kind.ts";
import { cutsOf, inOrder, partOf } from "./parts.ts";

export const COUNTING: JobKind<CountJob, Counts> = {
  name: "count",
  runHere: async (job) => countCases(job),
  shared: "scope",
  jobsInHand: 2,
};

const JOB_EVENTS = 100_000;

/** Counts a log in parts, on threads or on remote workers. */
export function counterFor(options: ExecutorOptions): LogCounter {
  return async function* (log, scope, lacks) {
    const cuts = cutsOf(log, JOB_EVENTS);
    if (options.redis === undefined && (options.threads ?? (cuts.length > 3 ? 0 : 1)) === 1)
      return yield countCases({ scope, log: plainLog(log), lacks });
    yield* inOrder(COUNTING, cuts.length - 1, options, (job) => {
      const [from, to] = [cuts[job], cuts[job + 1]];
      return { scope, log: partOf(log, [scope.plan], from, to), lacks: lacks.slice(from, to) };
    });
  };
}

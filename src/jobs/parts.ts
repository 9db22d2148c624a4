import { contextBetween, contextOf, type NotedLog } from "../context/log-context.ts";
import type { FeaturePlan } from "../features/plan.ts";
import { type EventLog, findName } from "../log/log.ts";
import { type PlainLog, plainLog } from "../log/plain-log.ts";
import { casesBetween, compacted } from "../log/subset.ts";
import { type ExecutorOptions, executorFor } from "./executor.ts";
import type { JobKind } from "./job-kind.ts";
import { defaultThreads } from "./threads.ts";

/** So many jobs run ahead of the result that is being read. */
const AHEAD = { perThread: 2, redis: 64 };

/** Where to cut a log into runs of cases of about so many events: the first case of each, and then the end. */
export function cutsOf({ caseIds, caseStart }: EventLog, events: number): number[] {
  const cuts = [0];
  for (let at = 1; at <= caseIds.length; at++)
    if (at === caseIds.length || caseStart[at] - caseStart[cuts[cuts.length - 1]] >= events) cuts.push(at);
  return cuts;
}

/** A run of cases, with only the columns that the plans read, and with what the other cases say of them. */
export function partOf(log: EventLog, plans: readonly FeaturePlan[], from: number, to: number): PlainLog {
  const isRead = (name: string): boolean =>
    name === log.layout.resourceColumn ||
    plans.some(
      ({ resource, attributes }) =>
        name === resource || attributes.some((planned) => findName([name], planned.name) >= 0),
    );
  const used = { ...log, attributes: log.attributes.filter(({ name }) => isRead(name)) };
  const settings = plans.find(({ context }) => context)?.context;
  const context = settings && contextBetween(contextOf(log, settings), log.caseStart[from], log.caseStart[to]);
  const part: NotedLog = { ...compacted(casesBetween(used, from, to)), context };
  return plainLog(part);
}

/** The results of `count` jobs in their order. Only a few jobs exist at a time, so memory stays flat. */
export async function* inOrder<Job, Result>(
  kind: JobKind<Job, Result>,
  count: number,
  options: ExecutorOptions,
  jobAt: (place: number) => Job,
): AsyncGenerator<Result> {
  const executor = await executorFor(kind, options);
  const ahead = options.redis === undefined ? AHEAD.perThread * (options.threads ?? defaultThreads()) : AHEAD.redis;
  const started: Promise<Result>[] = [];
  try {
    for (let [job, next] = [0, 0]; job < count; job++) {
      for (; next < count && next < job + ahead; next++) {
        const running = executor.run(jobAt(next));
        // A failure is reported when its turn comes.
        running.catch(() => {});
        started.push(running);
      }
      yield await (started.shift() as Promise<Result>);
    }
  } finally {
    await executor.close();
  }
}

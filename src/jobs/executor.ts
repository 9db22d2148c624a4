import { checkWhole } from "../core/checks.ts";
import { THREAD_LIMIT } from "../training/check-options.ts";
import type { Executor, JobKind } from "./job-kind.ts";
import { defaultThreads, threadRunner } from "./threads.ts";

export interface ExecutorOptions {
  /** The result is the same for any number. */
  readonly threads?: number;
  /** Runs the jobs on the workers of this Redis or Valkey, instead of on threads. */
  readonly redis?: string;
}

export async function executorFor<Job, Result>(
  kind: JobKind<Job, Result>,
  { threads, redis }: ExecutorOptions,
): Promise<Executor<Job, Result>> {
  checkWhole("threads", threads, 1, THREAD_LIMIT);
  if (redis !== undefined) return (await import("./remote/remote-executor.ts")).remoteExecutor(kind, redis);
  return { run: await threadRunner(kind, threads ?? defaultThreads()), close: async () => {} };
}

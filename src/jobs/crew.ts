import { checkWhole } from "../core/checks.ts";
import { THREAD_LIMIT } from "../model/check-options.ts";
import type { Crew, JobKind } from "./job-kind.ts";
import { defaultThreads, threadRunner } from "./threads.ts";

export interface CrewOptions {
  /** The result is the same for any number. */
  readonly threads?: number;
  /** Runs the jobs on the workers of this Redis or Valkey, instead of on threads. */
  readonly redis?: string;
}

export async function crewFor<Job, Result>(
  kind: JobKind<Job, Result>,
  { threads, redis }: CrewOptions,
): Promise<Crew<Job, Result>> {
  checkWhole("--threads", threads, 1, THREAD_LIMIT);
  if (redis !== undefined) return (await import("./remote-crew.ts")).remoteCrew(kind, redis);
  return { run: await threadRunner(kind, threads ?? defaultThreads()), close: async () => {} };
}

import { stat } from "node:fs/promises";
import type { JobKind } from "../jobs/job-kind.ts";
import { defaultThreads, warmThreads } from "../jobs/threads.ts";

/** Lets threads start while a file of over so many bytes is read. Their first job reports it if they cannot. */
export async function warmUpBeyond<Job, Result>(
  bytes: number,
  path: string,
  kind: JobKind<Job, Result>,
  threads: number = defaultThreads(),
): Promise<void> {
  const { size = 0 } = (await stat(path).catch(() => undefined)) ?? {};
  if (size > bytes) warmThreads(kind, threads).catch(() => {});
}

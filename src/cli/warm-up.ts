import { stat } from "node:fs/promises";
import type { JobKind } from "../jobs/job-kind.ts";
import { defaultThreads, warmThreads } from "../jobs/threads.ts";

/** Lets threads start while files of over so many bytes are read. Their first job reports it if they cannot. */
export async function warmUpBeyond<Job, Result>(
  bytes: number,
  paths: readonly string[],
  kind: JobKind<Job, Result>,
  threads: number = defaultThreads(),
): Promise<void> {
  const files = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)));
  if (files.reduce((size, file) => size + (file?.size ?? 0), 0) > bytes) warmThreads(kind, threads).catch(() => {});
}

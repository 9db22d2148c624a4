import { stat } from "node:fs/promises";
import type { JobKind } from "../jobs/job-kind.ts";
import type { EventLog } from "../log/log.ts";
import { type ReadLogOptions, readLog } from "../log/read-log.ts";
import { onProgress, say } from "./terminal.ts";

/** Reads a log with a progress bar, and passes on its notices. */
export async function openLog(path: string, options: ReadLogOptions): Promise<EventLog> {
  const log = await readLog(path, { ...options, onProgress });
  say(...log.notices);
  return log;
}

/** Lets threads start while a file of over so many bytes is read. Their first job reports it if they cannot. */
export async function warmUpBeyond<Job, Result>(
  bytes: number,
  path: string,
  kind: JobKind<Job, Result>,
  threads?: number,
): Promise<void> {
  const { size = 0 } = (await stat(path).catch(() => undefined)) ?? {};
  if (size <= bytes) return;
  const { defaultThreads, warmThreads } = await import("../jobs/threads.ts");
  warmThreads(kind, threads ?? defaultThreads()).catch(() => {});
}

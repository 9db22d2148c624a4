import { type ReadLogOptions, readLog } from "../ingest/read-log.ts";
import type { EventLog } from "../log/log.ts";
import { onProgress, sayNotices } from "./terminal.ts";

/** Reads a log with a progress bar, and passes on its notices. */
export async function openLog(path: string | readonly string[], options: ReadLogOptions): Promise<EventLog> {
  const log = await readLog(path, { ...options, onProgress });
  sayNotices(log.codedNotices);
  return log;
}

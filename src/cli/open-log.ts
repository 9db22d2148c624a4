import { logInputs, type ReadLogOptions, readInputs } from "../ingest/read-log.ts";
import type { EventLog } from "../log/log.ts";
import { checkNoInput, type InputFlags, otherInputs } from "./outputs.ts";
import { onProgress, sayNotices } from "./terminal.ts";

/** Reads a log with a progress bar, and passes on its notices. */
export async function openLog(
  paths: string | readonly string[],
  flags: ReadLogOptions & InputFlags & { readonly out?: string },
): Promise<EventLog> {
  const inputs = logInputs(paths, flags, otherInputs(flags));
  // Only now is it known which tables a model joins.
  if (flags.out !== undefined) await checkNoInput(flags.out, inputs.paths);
  const log = await readInputs(inputs, { ...flags, onProgress });
  sayNotices(log.codedNotices);
  return log;
}

import { stat } from "node:fs/promises";
import { dirname } from "node:path";
import { fileError, InputError } from "../core/errors.ts";
import { defaultThreads, warmThreads } from "../jobs/threads.ts";
import { FITS } from "../jobs/train.ts";
import { readLabels } from "../labels/label-file.ts";
import type { CaseLabel } from "../labels/labels.ts";
import type { ReadLogOptions } from "../log/read-log.ts";
import { isNetwork } from "../model/methods.ts";
import type { TrainOptions } from "../model/options.ts";

/** The flags of a command that trains: its library options, but with the labels as a path. */
export type TrainingFlags<Options = TrainOptions> = ReadLogOptions &
  Omit<Options, "labels" | "model"> & { labels?: string; json?: boolean };

const BYTES_WORTH_THREADS = { running: 200_000, finished: 3_000_000 };

export async function labelsIn(flags: TrainingFlags): Promise<CaseLabel[] | undefined> {
  return flags.labels === undefined ? undefined : readLabels(flags.labels, flags);
}

/** Lets the threads start while a large log is read. Training reports it if they cannot. */
export async function warmUpFor(
  path: string,
  { threads = defaultThreads(), learner, prefixes }: TrainingFlags,
): Promise<void> {
  const { size = 0 } = (await stat(path).catch(() => undefined)) ?? {};
  if (size > BYTES_WORTH_THREADS[prefixes ? "running" : "finished"] && !isNetwork(learner))
    warmThreads(FITS, threads).catch(() => {});
}

/** Fails before the long work starts, and never lets an output replace one of the inputs. */
export async function checkDestination(out: string, inputs: readonly string[]): Promise<void> {
  await stat(dirname(out)).catch((error) => Promise.reject(fileError(dirname(out), error)));
  const [existing, ...sources] = await Promise.all([out, ...inputs].map((path) => stat(path).catch(() => undefined)));
  if (!existing) return;
  if (!existing.isFile()) throw new InputError(`${out} is not a plain file. Give --out the name of a file.`);
  if (sources.some((source) => source?.ino === existing.ino && source.dev === existing.dev)) {
    throw new InputError(`${out} is an input of this command. Give --out another name.`);
  }
}

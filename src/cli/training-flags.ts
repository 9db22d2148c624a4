import { InputError } from "../core/errors.ts";
import { STANDARD_INPUT } from "../ingest/io/byte-source.ts";
import type { ReadLogOptions } from "../ingest/read-log.ts";
import { COUNTING } from "../jobs/count.ts";
import { FITS } from "../jobs/train.ts";
import { readLabels } from "../labels/label-file.ts";
import type { CaseLabel } from "../labels/labels.ts";
import { learnerNamed } from "../learners/registry.ts";
import type { TrainOptions } from "../training/options.ts";
import { warmUpBeyond } from "./warm-up.ts";

/** The flags of a command that trains: its library options, but with the labels as a path. */
export type TrainingFlags<Options = TrainOptions> = ReadLogOptions &
  Omit<Options, "labels" | "model"> & { labels?: string; labelsSheet?: string; labelsCharset?: string; json?: boolean };

const BYTES_WORTH_THREADS = { running: 200_000, finished: 20_000_000, counting: 30_000_000 };

export async function labelsIn(
  { labels, labelsSheet, charset, labelsCharset = charset }: TrainingFlags,
  logs: readonly string[],
): Promise<CaseLabel[] | undefined> {
  if (labels === STANDARD_INPUT && logs.includes(STANDARD_INPUT))
    throw new InputError("standard-input-twice", "Only one of the log and the labels can come from standard input.");
  if (labels === undefined) return undefined;
  return readLabels(labels, { charset: labelsCharset, sheet: labelsSheet }).catch(withFlagsOfLabels);
}

/** On the command line, the plain names of these options belong to the log. */
const FOR_LABELS: Record<string, string | undefined> = { sheet: "labelsSheet", charset: "labelsCharset" };

function withFlagsOfLabels(error: unknown): never {
  if (!(error instanceof InputError)) throw error;
  const wording = error.wording.map((part) =>
    typeof part === "string" ? part : { ...part, option: FOR_LABELS[part.option] ?? part.option },
  );
  throw new InputError(error.code, wording, error.fields);
}

export async function warmUpFor(paths: readonly string[], flags: TrainingFlags): Promise<void> {
  const { threads, learner, prefixes, labels, labelColumn } = flags;
  if (labels === undefined && labelColumn === undefined) await warmUpToCount(paths, threads);
  else if (!learnerNamed(learner).isSlow)
    await warmUpBeyond(BYTES_WORTH_THREADS[prefixes ? "running" : "finished"], paths, FITS, threads);
}

export function warmUpToCount(paths: readonly string[], threads?: number): Promise<void> {
  return warmUpBeyond(BYTES_WORTH_THREADS.counting, paths, COUNTING, threads);
}

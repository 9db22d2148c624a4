import { stat } from "node:fs/promises";
import { dirname } from "node:path";
import { fileError, InputError } from "../../core/errors.ts";
import { defaultThreads, warmThreads } from "../../jobs/threads.ts";
import { train } from "../../jobs/train.ts";
import { readLabels } from "../../labels/label-file.ts";
import type { ReadLogOptions } from "../../log/read-log.ts";
import { checkOptions } from "../../model/check-options.ts";
import { describeModel } from "../../model/describe.ts";
import { isNetwork } from "../../model/methods.ts";
import { saveModel } from "../../model/model-file.ts";
import type { TrainOptions } from "../../model/options.ts";
import { openLog } from "../open-log.ts";
import { onProgress, printJson, printLines, say, wrapped } from "../terminal.ts";

type Flags = ReadLogOptions & Omit<TrainOptions, "labels"> & { labels?: string; out: string; json?: boolean };

const BYTES_WORTH_THREADS = 200_000;

export async function run(path: string, flags: Flags): Promise<void> {
  const { size = 0 } = (await stat(path).catch(() => undefined)) ?? {};
  // Training reports it if the threads cannot start.
  if (size > BYTES_WORTH_THREADS && !isNetwork(flags.learner))
    warmThreads(flags.threads ?? defaultThreads()).catch(() => {});
  const labels = flags.labels === undefined ? undefined : await readLabels(flags.labels, flags);
  const options = { ...flags, labels, onProgress };
  checkOptions(options);
  await checkDestination(flags.out, [path, flags.labels ?? path]);
  const model = await train(await openLog(path, flags), options);
  await saveModel(model, flags.out);
  say(...model.report.notices);
  if (flags.json) return printJson({ model: flags.out, threshold: model.threshold, ...model.report });
  await printLines([
    [...describeModel(model), `Wrote ${flags.out}.`].map((paragraph) => wrapped(paragraph)).join("\n\n"),
  ]);
}

/** Fails before the long work starts, and never lets the model replace one of its own inputs. */
async function checkDestination(out: string, inputs: readonly string[]): Promise<void> {
  await stat(dirname(out)).catch((error) => Promise.reject(fileError(dirname(out), error)));
  const [existing, ...sources] = await Promise.all([out, ...inputs].map((path) => stat(path).catch(() => undefined)));
  if (!existing) return;
  if (!existing.isFile()) throw new InputError(`${out} is not a plain file. Give --out the name of a model file.`);
  if (sources.some((source) => source?.ino === existing.ino && source.dev === existing.dev)) {
    throw new InputError(`${out} is an input of this command. Give --out another name.`);
  }
}

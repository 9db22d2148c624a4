import { type Random, randomFor } from "../core/random.ts";
import type { Reporter } from "../core/reporter.ts";
import type { JobRunner } from "../learners/registry.ts";
import type { EventLog } from "../log/log.ts";
import type { Model } from "../model/model.ts";
import type { TrainOptions } from "./options.ts";
import { calibrate } from "./stages/calibrate.ts";
import { fitEffort, fitParts } from "./stages/fit.ts";
import { prepare } from "./stages/prepare.ts";
import { pseudoLabel, pseudoLabelEffort } from "./stages/pseudo-label.ts";
import { report } from "./stages/report.ts";

/** From labels and a log to a model. The options have been checked, and `runner` does the fits. */
export async function fitModel(log: EventLog, options: TrainOptions, runner: JobRunner): Promise<Model> {
  // Each stage has a random stream of its own, so that adding or changing one leaves the draws of the others alone.
  const random = (stage: string): Random => randomFor(stage, options.seed);
  const prepared = prepare(log, options, random("prepare"));
  const efforts = [pseudoLabelEffort(prepared), fitEffort(prepared)];
  const [forTeacher, forParts] = withProgress(runner, efforts, options);
  const pseudoLabels = await pseudoLabel(prepared, random("pseudo-label"), forTeacher);
  const fitted = await fitParts(prepared, pseudoLabels, random("fit"), forParts);
  options.onProgress?.({ task: "Training", done: 1 });
  return report(prepared, pseudoLabels, fitted, calibrate(prepared, pseudoLabels, fitted));
}

/** A runner for each stage, which reports how much of the effort of all stages is spent. */
function withProgress(
  run: JobRunner,
  efforts: readonly { readonly jobs: number; readonly each: number }[],
  { onProgress }: Reporter,
): JobRunner[] {
  const total = efforts.reduce((sum, { jobs, each }) => sum + jobs * each, 0);
  let spent = 0;
  const tell = (more: number): void => onProgress?.({ task: "Training", done: (spent + more) / total });
  tell(0);
  return efforts.map(({ each }) => async (job) => {
    const result = await run(job, (share) => tell(share * each));
    spent += each;
    tell(0);
    return result;
  });
}

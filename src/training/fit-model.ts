import { type Random, randomFor } from "../core/random.ts";
import type { Reporter } from "../core/reporter.ts";
import { countOf, labelsOf, Status } from "../labels/labels.ts";
import type { JobRunner } from "../learners/registry.ts";
import type { EventLog } from "../log/log.ts";
import type { Model } from "../model/model.ts";
import type { LogCounter } from "../normality/unusual/fit-normality.ts";
import { LEAST_LABELS } from "./cases/training-set.ts";
import type { TrainOptions } from "./options.ts";
import { calibrate } from "./stages/calibrate.ts";
import { fitEffort, fitParts } from "./stages/fit.ts";
import { prepare } from "./stages/prepare.ts";
import { pseudoLabel, pseudoLabelEffort } from "./stages/pseudo-label.ts";
import { refine } from "./stages/refine.ts";
import { report, surveyOf } from "./stages/report.ts";
import { unlabelledModel, usesNormality } from "./unlabelled/unlabelled-model.ts";

/** Who does the fits of the learners, and who counts what is usual. */
export interface Runners {
  readonly fit: JobRunner;
  readonly count: LogCounter;
}

/** From a log, and whatever labels there are, to a model. The options have been checked. */
export async function fitModel(log: EventLog, options: TrainOptions, runners: Runners): Promise<Model> {
  const labels = labelsOf(log, options);
  if (countOf(labels.status, Status.deviant) < LEAST_LABELS && usesNormality(options))
    return unlabelledModel(log, labels, options, runners.count);
  // Each stage has a random stream of its own, so that adding or changing one leaves the draws of the others alone.
  const random = (stage: string): Random => randomFor(stage, options.seed);
  const prepared = prepare(log, labels, options, random("prepare"));
  const efforts = [pseudoLabelEffort(prepared), fitEffort(prepared)];
  const [forTeacher, forParts] = withProgress(runners.fit, efforts, options);
  const pseudoLabels = await pseudoLabel(prepared, random("pseudo-label"), forTeacher);
  const [fitted, survey] = await Promise.all([
    fitParts(prepared, pseudoLabels, random("fit"), forParts),
    surveyOf(prepared),
  ]);
  options.onProgress?.({ task: "Training", done: 1 });
  const calibrated = calibrate(prepared, pseudoLabels, fitted);
  return refine(report(prepared, pseudoLabels, fitted, calibrated, survey), prepared, calibrated, runners.count);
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

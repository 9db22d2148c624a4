import { setImmediate } from "node:timers/promises";
import { type Random, randomFor } from "../../core/random.ts";
import { Status } from "../../labels/labels.ts";
import type { JobRunner } from "../../learners/registry.ts";
import type { Targets } from "../../learners/targets.ts";
import type { LabelFrequency, Suspect } from "../../model/report.ts";
import { type Profile, profileOf } from "../../normality/profiles/profile.ts";
import { bagged, type Trained } from "../calibration/bagging.ts";
import { tellingCases } from "../cases/telling-cases.ts";
import { knownDeviants } from "../cases/training-set.ts";
import { findSuspects } from "../columns/suspects.ts";
import type { PseudoLabels } from "../labelling/teacher.ts";
import type { Prepared } from "./prepare.ts";

export interface Fitted {
  /** One for each part of the method. */
  readonly trained: readonly Trained[];
  /** Present when unlabelled cases took part. */
  readonly labelFrequency?: LabelFrequency;
  readonly suspects: readonly Suspect[];
  readonly profile: Profile;
}

/** About how many other fits take as long as one of a slow learner, for the progress bar. */
const SLOW_IN_JOBS = 100;

export async function fitParts(
  prepared: Prepared,
  pseudoLabels: PseudoLabels | undefined,
  random: Random,
  run: JobRunner,
): Promise<Fitted> {
  const { method, set, counts, given, folds, rows, options } = prepared;
  const { matrix, features } = rows;
  const labelFrequency = counts.unlabelled ? (pseudoLabels?.frequency ?? given) : undefined;
  const targetsFor = targetsByFold(prepared, pseudoLabels, labelFrequency?.estimate ?? 1);
  const drawn = method.isBagged ? tellingCases(matrix, targetsFor(0), randomFor("telling", options.seed)) : undefined;
  const trained = method.parts.map(async ({ algorithm, settings }, part): Promise<Trained> => {
    // A turn of the event loop lets other threads start on one part while the next is prepared.
    if (part) await setImmediate();
    const job = {
      kind: algorithm.kind,
      data: algorithm.prepare(drawn?.matrix ?? matrix, features, settings),
      settings,
    };
    if (method.isBagged) return bagged(job, targetsFor, { matrix, drawn, folds, random, run });
    const { predictor, margins, notices = [] } = await run({ ...job, targets: targetsFor(0), seed: random.seed() });
    return { predictor, heldOut: margins, notices };
  });
  const known = knownDeviants(set.status);
  const deviance = pseudoLabels?.targets[0] ?? known;
  const normality = deviance.map((target) => 1 - target);
  // Each waits a turn, so that other threads have their fits by then.
  const [parts, suspects, profile] = await Promise.all([
    Promise.all(trained),
    setImmediate().then(() => findSuspects(matrix, features, known, normality)),
    setImmediate().then(() => profileOf(matrix, deviance, randomFor("profile", options.seed))),
  ]);
  return { trained: parts, labelFrequency, suspects, profile };
}

export function fitEffort({ method, folds }: Prepared): { jobs: number; each: number } {
  return {
    jobs: method.parts.length * (method.isBagged ? folds.count : 1),
    each: method.learner.isSlow ? SLOW_IN_JOBS : 1,
  };
}

function targetsByFold(
  { method, strategy, set, reserved }: Prepared,
  pseudoLabels: PseudoLabels | undefined,
  frequency: number,
): (fold: number) => Targets {
  const known = knownDeviants(set.status);
  // A sample of the pool holds fewer hidden deviants beside the known ones than the whole pool does.
  const loss = { name: strategy.loss, labelFrequency: 1 / (1 + (1 / frequency - 1) / set.poolWeight) };
  const taught = strategy.learnsFromTeacher ? pseudoLabels : undefined;
  const weight = known.map((_, at) => {
    if (!method.isBagged && reserved[at]) return 0;
    return taught && set.status[at] === Status.unlabelled ? taught.poolWeight : 1;
  });
  for (const [at, standsFor] of set.caseWeight?.entries() ?? []) weight[at] *= standsFor;
  return (fold) => ({ loss, target: taught?.targets[fold] ?? known, weight });
}

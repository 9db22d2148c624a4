import { range } from "../../core/arrays.ts";
import type { Random } from "../../core/random.ts";
import type { FeatureMatrix } from "../../features/rows/matrix.ts";
import { countOf, Status } from "../../labels/labels.ts";
import type { FitJob } from "../../learners/algorithm.ts";
import type { Part } from "../../learners/learner.ts";
import { LINEAR } from "../../learners/linear/linear.ts";
import { CROSS_ENTROPY } from "../../learners/loss.ts";
import type { JobRunner } from "../../learners/registry.ts";
import { TREES } from "../../learners/trees/trees.ts";
import { blended, blendWeights } from "../../model/blend.ts";
import { probability } from "../../model/calibration.ts";
import type { LabelFrequency } from "../../model/report.ts";
import { tally } from "../calibration/fit-calibration.ts";
import { signalOf } from "../calibration/ranking.ts";
import type { Folds } from "../cases/folds.ts";
import { type CaseSample, knownDeviants, labelCounts } from "../cases/training-set.ts";
import { fitLabelModel, hiddenDeviants, type LabelModel, withPicking } from "./label-frequency.ts";
import { deviantIfUnlabelled, pickedShare } from "./selection.ts";

export interface Teaching {
  readonly sample: CaseSample;
  readonly folds: Folds;
  readonly random: Random;
  readonly run: JobRunner;
  readonly given?: LabelFrequency;
}

/** What a teacher concludes about the unlabelled cases. */
export interface PseudoLabels extends LabelModel {
  /** For each fold, every case's probability of being deviant. No label of that fold has shaped the others'. */
  readonly targets: readonly Float32Array[];
  /** What an unlabelled case weighs beside a labelled one. */
  readonly poolWeight: number;
}

type TeacherJob = Omit<FitJob, "targets" | "seed">;

/** A teacher learns from few and noisy labels, so it is held back more than the model that learns from it. */
const PARTS: readonly Part[] = [
  { ...TREES, settings: { ...TREES.settings, mostTrees: 40, depth: 3, rate: 0.1, featureShare: 0.5 } },
  { ...LINEAR, settings: { l2: 80 } },
];
const POOL_PARTS = 2;
const NEGLIGIBLE = 0.1;
/** Picked labels say most about the boundary, which a heavy pool would blur. A large pool still counts at this weight. */
const LEAST_POOL_WEIGHT = 0.005;

export function teacherJobs(folds: Folds, rounds: number): number {
  return rounds * folds.count * POOL_PARTS * PARTS.length;
}

/**
 * Learns from hindsight. Deviance shows better in a whole trace than in a prefix, so a teacher reads `wholeTraces`
 * and gives each unlabelled case its probability of being deviant. Each further round learns from those.
 */
export async function teach(wholeTraces: FeatureMatrix, rounds: number, teaching: Teaching): Promise<PseudoLabels> {
  const learners = PARTS.map(({ algorithm, settings }) => ({
    kind: algorithm.kind,
    data: algorithm.prepare(wholeTraces, [], settings),
    settings,
  }));
  const { deviant, normal } = labelCounts(teaching.sample);
  const known = knownDeviants(teaching.sample.status);
  // At first the pool stands in for the normal cases. It counts for less as real ones come in, but never for nothing.
  const start = {
    targets: Array.from({ length: teaching.folds.count }, () => known),
    poolWeight: (deviant / (deviant + normal)) ** 4,
  };
  let pseudoLabels = await teachOnce(learners, start, teaching);
  for (let round = 1; round < rounds; round++) pseudoLabels = await teachOnce(learners, pseudoLabels, teaching);
  return pseudoLabels;
}

async function teachOnce(
  learners: readonly TeacherJob[],
  before: Pick<PseudoLabels, "targets" | "poolWeight">,
  teaching: Teaching,
): Promise<PseudoLabels> {
  const { sample, folds, given } = teaching;
  const { status } = sample;
  const byFold = await Promise.all(
    before.targets.map((target, fold) => unseenMargins(learners, fold, target, before.poolWeight, teaching)),
  );
  const heldOut = learners.map((_, part) => Float32Array.from(folds.of, (fold, at) => byFold[fold][part][at]));
  const [oneRowEach, counts] = [range(status.length + 1), labelCounts(sample)];
  const usual = blended(
    heldOut,
    blendWeights(heldOut, () => 0),
  );
  const overChance = signalOf(usual, oneRowEach, status);
  const usualBins = tally(usual, oneRowEach, sample);
  const { estimate } = fitLabelModel(usualBins, counts, given, overChance, sample.picks).frequency;
  const hiddenShare = hiddenDeviants(counts.deviant, estimate) / counts.unlabelled;
  const picked = given ? 0 : pickedShare(usualBins, hiddenShare);
  const labelModelOf = (margins: Float32Array): LabelModel => {
    const bins = tally(margins, oneRowEach, sample);
    return withPicking(
      fitLabelModel(bins, counts, given, overChance, sample.picks),
      bins,
      counts,
      sample.picks ? 0 : picked,
    );
  };
  const weights = blendWeights(heldOut, (margins) => labelModelOf(margins).calibration.logLikelihood);
  const labelModel = labelModelOf(blended(heldOut, weights));

  const targets = byFold.map((parts) =>
    blended(parts, weights).map((margin, at) =>
      status[at] === Status.unlabelled
        ? deviantIfUnlabelled(probability(labelModel.calibration, margin), labelModel)
        : status[at],
    ),
  );
  const certainty = explainedShare(targets[0].filter((_, at) => status[at] === Status.unlabelled));
  return {
    ...labelModel,
    targets,
    poolWeight: Math.max(LEAST_POOL_WEIGHT, (1 - picked) * Math.max(before.poolWeight, certainty)),
  };
}

/**
 * Each learner's margins for the cases of `fold` and for the pool, all from fits that never saw the case. A fit that
 * had seen an unlabelled case would only repeat what it was told, so the pool is scored in parts.
 */
async function unseenMargins(
  learners: readonly TeacherJob[],
  fold: number,
  target: Float32Array,
  poolWeight: number,
  { sample: { status }, folds, random, run }: Teaching,
): Promise<Float32Array[]> {
  const pool = countOf(status, Status.unlabelled);
  // A pool that weighs next to nothing is left out whole, so that one fit can score all of it.
  const partCount = pool * poolWeight < NEGLIGIBLE * (status.length - pool) ? 1 : POOL_PARTS;
  const partOf = status.map(() => random.below(partCount));
  const weights = Array.from({ length: partCount }, (_, part) =>
    target.map((_, at) => {
      if (folds.of[at] === fold) return 0;
      return status[at] !== Status.unlabelled ? 1 : partOf[at] === part ? 0 : poolWeight;
    }),
  );
  const fits = learners.map((learner) =>
    Promise.all(
      weights.map((weight) =>
        run({ ...learner, targets: { loss: CROSS_ENTROPY, target, weight }, seed: random.seed() }),
      ),
    ),
  );
  return (await Promise.all(fits)).map((parts) =>
    target.map((_, at) =>
      folds.of[at] === fold
        ? parts.reduce((total, { margins }) => total + margins[at], 0) / partCount
        : parts[partOf[at]].margins[at],
    ),
  );
}

/** 1 when the probabilities are all 0 or 1, and 0 when they are all the same. */
function explainedShare(probabilities: Float32Array): number {
  const mean = probabilities.reduce((total, p) => total + p, 0) / probabilities.length;
  const doubt = probabilities.reduce((total, p) => total + p * (1 - p), 0) / probabilities.length;
  return 1 - doubt / (mean * (1 - mean)) || 0;
}

import { InputError } from "../core/errors.ts";
import type { Trained } from "./bagging.ts";
import { blended, blendWeights } from "./blend.ts";
import { fitLink, type LabelRates, type Link, probability, type SlopePrior, type Tally, tally } from "./link.ts";
import type { Model } from "./model.ts";
import { assess, type Quality } from "./quality.ts";
import { ranking } from "./ranking.ts";
import { bestThreshold } from "./threshold.ts";
import type { CaseSample } from "./training-set.ts";

// Learners aim at log-odds, so their margins are about right as they are.
const SLOPE: SlopePrior = { mean: 1, deviation: 0.7 };
/** Keeps the order of the margins in the scores, even where held-out cases show no gain from it. */
const LEAST_SLOPE = 0.05;

/**
 * Blends the trained parts, and settles their scale, threshold and quality, all on held-out margins. Without `rates`
 * there is one part, whose margins stay as they are, with the threshold at one half.
 */
export function calibrate(
  trained: readonly Trained[],
  caseStart: Int32Array,
  sample: CaseSample,
  rates: LabelRates | undefined,
): Pick<Model, "parts" | "link" | "threshold"> & { quality: Quality } {
  const heldOut = trained.map((part) => part.heldOut);
  const weights = rates
    ? blendWeights(heldOut, (margins) => fitLink(tally(margins, caseStart, sample), rates, SLOPE).logLikelihood)
    : [1];
  const margins = blended(heldOut, weights);
  const bins = tally(margins, caseStart, sample);
  const link = rates ? risingLink(bins, rates) : { slope: 1, intercept: 0 };
  const threshold = rates
    ? bestThreshold(bins, link, ranking(margins, caseStart, sample.status, true).overChance)
    : 0.5;
  return {
    parts: trained.map(({ predictor }, part) => ({ weight: weights[part], predictor })),
    link,
    threshold,
    quality: assess(margins, caseStart, sample.status, (margin) => probability(link, margin) >= threshold),
  };
}

function risingLink(bins: Tally, rates: LabelRates): Link {
  const free = fitLink(bins, rates, SLOPE);
  const { slope, intercept } =
    free.slope < LEAST_SLOPE ? fitLink(bins, rates, { mean: LEAST_SLOPE, deviation: 1e-4 }) : free;
  if (!Number.isFinite(slope + intercept)) throw new InputError("Training diverged. Try --loss nnpu, or the defaults.");
  return { slope, intercept };
}

import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { blended, blendWeights } from "../../model/blend.ts";
import { type Calibration, logOdds, probability } from "../../model/calibration.ts";
import type { Model } from "../../model/model.ts";
import type { Quality } from "../../model/report.ts";
import type { CaseSample } from "../cases/training-set.ts";
import { mixedCalibration, type Selection } from "../labelling/selection.ts";
import type { Trained } from "./bagging.ts";
import { type FittedCalibration, fitCalibration, type SlopePrior, type Tally, tally } from "./fit-calibration.ts";
import { assess } from "./quality.ts";
import { SIGNAL, signalOf, signalOfPeaks } from "./ranking.ts";
import { bestThreshold } from "./threshold.ts";

export interface Scoring extends Pick<Model, "parts" | "calibration" | "threshold"> {
  readonly quality: Quality;
  /** The blend's held-out margins. */
  readonly margins: Float32Array;
}

// Learners aim at log-odds, so their margins are about right as they are.
const SLOPE: SlopePrior = { mean: 1, deviation: 0.7 };
/** Keeps the order of the margins in the scores, even where held-out cases show no gain from it. */
const LEAST_SLOPE = 0.05;

/**
 * Blends the trained parts, and settles their scale, threshold and quality, all on held-out margins. Without a `selection`
 * there is one part, whose margins stay as they are, with the threshold at one half.
 */
export function scoringOf(
  trained: readonly Trained[],
  caseStart: Int32Array,
  sample: CaseSample,
  selection: Selection | undefined,
): Scoring {
  const heldOut = trained.map((part) => part.heldOut);
  const weights = selection
    ? blendWeights(
        heldOut,
        (margins) => calibrationFor(tally(margins, caseStart, sample), selection, SLOPE).logLikelihood,
      )
    : [1];
  const margins = blended(heldOut, weights);
  const bins = tally(margins, caseStart, sample);
  const overChance = signalOf(margins, caseStart, sample.status);
  const { calibration, threshold } = selection
    ? scaleOf(bins, selection, overChance)
    : { calibration: { slope: 1, intercept: 0 }, threshold: 0.5 };
  return {
    parts: trained.map(({ predictor }, part) => ({ weight: weights[part], predictor })),
    margins,
    calibration,
    threshold,
    quality: {
      ...assess(margins, caseStart, sample, (margin) => probability(calibration, margin) >= threshold),
      betterThanChance: overChance >= SIGNAL.clear || signalOfPeaks(margins, caseStart, sample.status) >= SIGNAL.clear,
    },
  };
}

function scaleOf(bins: Tally, selection: Selection, overChance: number): Pick<Model, "calibration" | "threshold"> {
  const forVerdicts = risingCalibration(bins, selection);
  const threshold = bestThreshold(bins, forVerdicts, overChance);
  if (!selection.cautiousRates) return { calibration: forVerdicts, threshold };
  const calibration = risingCalibration(bins, { ...selection, rates: selection.cautiousRates });
  return {
    calibration,
    threshold: probability(calibration, (logOdds(threshold) - forVerdicts.intercept) / forVerdicts.slope),
  };
}

function calibrationFor(bins: Tally, { rates, picked }: Selection, prior: SlopePrior): FittedCalibration {
  return mixedCalibration(fitCalibration(bins, rates, prior), bins, picked, prior);
}

function risingCalibration(bins: Tally, selection: Selection): Calibration {
  const free = calibrationFor(bins, selection, SLOPE);
  const { slope, intercept } =
    free.slope < LEAST_SLOPE ? calibrationFor(bins, selection, { mean: LEAST_SLOPE, deviation: 1e-4 }) : free;
  if (!Number.isFinite(slope + intercept))
    throw new InputError("diverged", said`Training diverged. Try ${option("loss", "nnpu")}, or the defaults.`);
  return { slope, intercept };
}

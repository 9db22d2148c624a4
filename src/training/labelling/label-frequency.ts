import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { thousands } from "../../core/words.ts";
import { softmax } from "../../model/blend.ts";
import { probability } from "../../model/calibration.ts";
import type { LabelCounts, LabelFrequency } from "../../model/report.ts";
import {
  type FittedCalibration,
  fitCalibration,
  type LabelRates,
  type SlopePrior,
  type Tally,
  totalOf,
} from "../calibration/fit-calibration.ts";
import { SIGNAL } from "../calibration/ranking.ts";
import { deviantIfUnlabelled, mixedCalibration, ramp, type Selection } from "./selection.ts";

export interface LabelModel extends Selection {
  readonly frequency: LabelFrequency;
  readonly calibration: FittedCalibration;
}

// A teacher's margin stands for "known deviant", which levels off at c. The margin for "deviant" rises faster.
const TEACHER_SLOPE: SlopePrior = { mean: 3, deviation: 2 };
const PICKED_SLOPE: SlopePrior = { mean: 1.5, deviation: 0.7 };
const CANDIDATES = 48;
/** How much weight a candidate lends to higher ones. It was chosen for the Brier score, on outcomes defined by rule. */
const DOUBT = 2;
/** Of the belief in the number of hidden deviants. */
const QUANTILE = { scores: 0.75, verdicts: 0.92 };
const LEAST_RATE = 1e-4;
/** How far a candidate's number of deviants may lie from the one that its calibration implies, as a log ratio. */
const IMPLIED_ERROR = 0.25;
/** Some unlabelled cases are taken to be normal, or there would be nothing to learn from. */
const MOST_HIDDEN_SHARE = 0.98;

/** How many deviants lack a label, if `known` of them have one at this frequency. */
export function hiddenDeviants(known: number, frequency: number): number {
  return known / frequency - known;
}

/** The share of normal cases that are labelled follows from that of the deviants by counting. */
export function ratesFor(
  { deviant, normal, unlabelled }: LabelCounts,
  frequency: number,
  picks?: LabelRates["picks"],
): LabelRates {
  const hidden = hiddenDeviants(deviant, frequency);
  const ofNormals = normal && normal / (normal + unlabelled - hidden);
  if (!picks) return { deviant: frequency, normal: ofNormals };
  return {
    deviant: Math.max(LEAST_RATE, frequency * (1 - picks.deviant / deviant)),
    normal: Math.max(LEAST_RATE, ofNormals * (1 - picks.normal / normal) || 0),
    picks,
  };
}

export function givenFrequency({ deviant, unlabelled }: LabelCounts, frequency: number): LabelFrequency {
  if (deviant / frequency > deviant + unlabelled + 1) {
    const implied = said`${option("labelFrequency", frequency)} implies ${thousands(deviant / frequency)} deviants`;
    throw new InputError(
      "impossible-label-frequency",
      said`${implied}, but at most ${thousands(deviant + unlabelled)} cases can be. Raise it, or drop it.`,
      { frequency },
    );
  }
  const estimate = Math.max(frequency, deviant / (deviant + MOST_HIDDEN_SHARE * unlabelled));
  return { estimate, low: estimate, high: estimate, given: true };
}

/**
 * Estimates the label frequency c from a teacher's held-out margins. Among the cases that are surely deviant, the
 * share with a label is c, so the share of known deviants levels off there as the margin rises. Each candidate for
 * c is weighed by the likelihood of its best calibration. The less the teacher's ranking is `overChance`, the less
 * a level can be read off, and the fewer hidden deviants the estimate assumes.
 */
export function fitLabelModel(
  bins: Tally,
  counts: LabelCounts,
  given?: LabelFrequency,
  overChance = Infinity,
  picks?: LabelRates["picks"],
): LabelModel {
  const lowest = counts.deviant / (counts.deviant + MOST_HIDDEN_SHARE * counts.unlabelled);
  const frequencies = given
    ? [given.estimate]
    : Array.from({ length: CANDIDATES }, (_, at) => lowest ** (at / (CANDIDATES - 1)));
  const calibrations = frequencies.map((frequency) =>
    fitCalibration(bins, ratesFor(counts, frequency, picks), TEACHER_SLOPE),
  );
  // Where all deviants were picked, no share levels off, and the calibration alone says how many are hidden.
  const implied = (at: number): number =>
    1 /
    (1 +
      hiddenUnder(calibrations[at], bins, { rates: ratesFor(counts, frequencies[at], picks), picked: 0 }) /
        counts.deviant);
  const mismatch = (at: number): number => (Math.log(frequencies[at] / implied(at)) / IMPLIED_ERROR) ** 2 / 2;
  const ifSure = softmax(calibrations.map(({ logLikelihood }, at) => logLikelihood - (picks ? mismatch(at) : 0)));
  const belief = given
    ? ifSure
    : beliefIn(
        frequencies,
        ifSure,
        calibrations.map((calibration) => scoreSpread(calibration, bins)),
        counts,
      );
  const quantile = (share: number, weights = belief): number => {
    let at = 0;
    for (let below = weights[0]; below < share && at + 1 < weights.length; below += weights[at]) at++;
    return at;
  };
  const trust = ramp(overChance, SIGNAL.faint, SIGNAL.strong);
  // It takes a clear signal to conclude that most of the pool is deviant.
  const mostHidden = (0.2 + 0.8 * trust) * counts.unlabelled;
  const allowed = frequencies.findLastIndex((frequency) => hiddenDeviants(counts.deviant, frequency) <= mostHidden);
  const candidateAt = (share: number): number =>
    Math.max(0, Math.min(allowed, quantile(0.5 + (share - 0.5) * ramp(overChance, 0, SIGNAL.faint))));
  const [cautious, chosen] = [candidateAt(QUANTILE.scores), candidateAt(picks ? QUANTILE.scores : QUANTILE.verdicts)];
  // One step outwards, since the true value lies anywhere between two candidates. The top cases may be sure ones after all.
  const [high, low] = [
    frequencies[Math.min(cautious, quantile(0.05)) - 1] ?? 1,
    frequencies[quantile(0.95, ifSure) + 1] ?? lowest,
  ];
  const estimate = picks ? Math.max(low, Math.min(high, implied(chosen))) : frequencies[cautious];
  return {
    frequency: given ?? { estimate, low, high, given: false },
    rates: ratesFor(counts, frequencies[chosen], picks),
    cautiousRates: ratesFor(counts, frequencies[cautious], picks),
    picked: 0,
    calibration: calibrations[chosen],
  };
}

/** The share of the variance of being deviant that the scores under a calibration explain: 1 if each is 0 or 1. */
function scoreSpread(calibration: FittedCalibration, bins: Tally): number {
  const meanOf = (of: (score: number) => number): number => {
    const cases = (bin: Tally[number]): number => bin.deviant + bin.normal + bin.unlabelled;
    return totalOf(bins, (bin) => cases(bin) * of(probability(calibration, bin.margin))) / totalOf(bins, cases);
  };
  const mean = meanOf((score) => score);
  return 1 - meanOf((score) => score * (1 - score)) / (mean * (1 - mean)) || 0;
}

/**
 * The labels cannot tell sure deviants at a low c from likely ones at a higher c. So each candidate also lends its
 * weight to the higher ones, and the more so the less its top cases are a small group that stands sharply apart.
 * Deviants are also more often a minority than not. Labelled normal cases show for themselves how sure the top is.
 */
function beliefIn(
  frequencies: readonly number[],
  ifSure: readonly number[],
  spreads: readonly number[],
  { deviant, normal, unlabelled }: LabelCounts,
): number[] {
  const normalShares = frequencies.map((frequency) => 1 - deviant / frequency / (deviant + normal + unlabelled));
  const step = Math.log(frequencies[0] / frequencies[1]);
  const lent = ifSure.map(
    (weight, at) => (weight * DOUBT * step * (1 - spreads[at] * normalShares[at]) * deviant) / (deviant + normal),
  );
  return softmax(
    frequencies.map((frequency, at) => {
      let weight = ifSure[at];
      for (let lower = at + 1; lower < frequencies.length; lower++)
        weight += lent[lower] * Math.sqrt(frequencies[lower] / frequency);
      return Math.log(weight * normalShares[at]);
    }),
  );
}

function hiddenUnder(calibration: FittedCalibration, bins: Tally, selection: Selection): number {
  return totalOf(bins, (bin) => bin.unlabelled * deviantIfUnlabelled(probability(calibration, bin.margin), selection));
}

/**
 * Corrects a model of labels at random for the share of them that were `picked`. Labelled cases alone give no
 * interval, so their estimate gets that of the odds of a label, from twice as few cases.
 */
export function withPicking(atRandom: LabelModel, bins: Tally, counts: LabelCounts, picked: number): LabelModel {
  if (!picked) return atRandom;
  const calibration = mixedCalibration(atRandom.calibration, bins, picked, PICKED_SLOPE);
  const selection = { rates: atRandom.rates, picked };
  const hidden = hiddenUnder(calibration, bins, selection);
  const reach = Math.exp(1.645 * Math.sqrt(2 / counts.deviant + 2 / counts.normal));
  const frequencyAt = (factor: number): number =>
    counts.deviant / (counts.deviant + Math.min(counts.unlabelled, factor * hidden));
  const frequency = { estimate: frequencyAt(1), low: frequencyAt(reach), high: frequencyAt(1 / reach), given: false };
  return { ...selection, calibration, frequency };
}

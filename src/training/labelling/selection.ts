import {
  type FittedCalibration,
  fitCalibration,
  type LabelRates,
  type SlopePrior,
  type Tally,
  totalOf,
} from "../calibration/fit-calibration.ts";

/**
 * How cases came by their labels. The plain account is that each class is labelled at random, at its own rate. That
 * fails once a reviewer picks cases by their scores: the surest deviants may then be the ones left unlabelled. Among
 * picked cases the labels still tell the truth, though, so the more cases were picked, the more those alone count.
 */
export interface Selection {
  readonly rates: LabelRates;
  /** Higher rates, for the scale of the scores alone. The ranking and the verdicts gain from assuming more deviants. */
  readonly cautiousRates?: LabelRates;
  /** From 0 for labels at random to 1 for labels on picked cases. */
  readonly picked: number;
}

/** Picked cases say nothing about the low end of the scores, so the pool holds it down, at this share of their weight. */
const POOL_ANCHOR = 0.1;

/** Rises from 0 at `from` to 1 at `to`. */
export function ramp(value: number, from: number, to: number): number {
  return Math.max(0, Math.min(1, (value - from) / (to - from)));
}

/**
 * Under labels at random, the pool is a mix of the two labelled classes, which fixes how often it outscores a normal
 * case. Normal cases that score higher than that were picked. `hiddenShare` is the deviant share of the pool.
 */
export function pickedShare(bins: Tally, hiddenShare: number): number {
  const [deviants, normals, pool] = (["deviant", "normal", "unlabelled"] as const).map((label) =>
    totalOf(bins, (bin) => bin[label]),
  );
  if (!normals || !pool) return 0;
  let [normalsBelow, deviantWins, poolWins] = [0, 0, 0];
  for (const { deviant, normal, unlabelled } of bins) {
    deviantWins += (deviant / deviants) * ((normalsBelow + normal / 2) / normals);
    poolWins += (unlabelled / pool) * ((normalsBelow + normal / 2) / normals);
    normalsBelow += normal;
  }
  const errors = (0.5 + hiddenShare * (deviantWins - 0.5) - poolWins) / Math.sqrt((1 / normals + 1 / pool) / 12);
  // While normal labels are few, most deviants were known beforehand, and labelled cases alone overstate their share.
  return ramp(errors, 0, 2) * ramp(normals / (deviants + normals), 0.15, 0.5);
}

/** The calibration that the labelled cases give by themselves. */
function labelledCalibration(bins: Tally, prior: SlopePrior): FittedCalibration {
  const anchor =
    (POOL_ANCHOR * totalOf(bins, (bin) => bin.deviant + bin.normal)) / totalOf(bins, (bin) => bin.unlabelled);
  const anchored = bins.map((bin) => ({
    ...bin,
    normal: bin.normal + Math.min(1, anchor) * bin.unlabelled,
    unlabelled: 0,
  }));
  return fitCalibration(anchored, { deviant: 1, normal: 1 }, prior);
}

/** A calibration between `atRandom` and the one from labelled cases alone. */
export function mixedCalibration(
  atRandom: FittedCalibration,
  bins: Tally,
  picked: number,
  prior: SlopePrior,
): FittedCalibration {
  if (!picked) return atRandom;
  const alone = labelledCalibration(bins, prior);
  const mixed = (key: keyof FittedCalibration): number => (1 - picked) * atRandom[key] + picked * alone[key];
  return { slope: mixed("slope"), intercept: mixed("intercept"), logLikelihood: mixed("logLikelihood") };
}

/** The chance that a case is deviant, given that it scores `p` and has no label. Not being picked tells nothing. */
export function deviantIfUnlabelled(p: number, { rates, picked }: Selection): number {
  const hidden = p * (1 - rates.deviant) ** (1 - picked);
  return hidden && hidden / (hidden + (1 - p) * (1 - rates.normal) ** (1 - picked));
}

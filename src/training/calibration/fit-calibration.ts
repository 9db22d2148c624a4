import { Status } from "../../labels/labels.ts";
import { type Calibration, sigmoid } from "../../model/calibration.ts";
import type { CaseSample } from "../cases/training-set.ts";

export interface FittedCalibration extends Calibration {
  readonly logLikelihood: number;
}

/** The chance that a deviant case has its label, and that a normal one has. 1 and 1 when every case is labelled. */
export interface LabelRates {
  readonly deviant: number;
  readonly normal: number;
  /** Labels beyond those rates, on cases that were picked for review. */
  readonly picks?: CaseSample["picks"];
}

/** Held-out margins in narrow bins, with the weight of each status in each. It makes a fit cheap at any size. */
export type Tally = readonly { margin: number; deviant: number; normal: number; unlabelled: number }[];

/** What is believed about the slope before the labels speak. It keeps the fit finite when the classes separate. */
export interface SlopePrior {
  readonly mean: number;
  readonly deviation: number;
}

const BINS = 128;
const ANCHOR_CASES = 3;
const TINY = 1e-12;

/** Most bins lack some status, which spares the logarithm. */
const timesLog = (count: number, chance: number): number => (count ? count * Math.log(chance) : 0);

export function totalOf(bins: Tally, of: (bin: Tally[number]) => number): number {
  return bins.reduce((total, bin) => total + of(bin), 0);
}

/** The rows of a case share its status, and a case of average length weighs 1. Margins of NaN are passed over. */
export function tally(
  margins: Float32Array,
  caseStart: Int32Array,
  { status, poolWeight, caseWeight }: CaseSample,
): Tally {
  let [lowest, highest] = [Infinity, -Infinity];
  for (let row = 0; row < margins.length; row++) {
    if (margins[row] < lowest) lowest = margins[row];
    if (margins[row] > highest) highest = margins[row];
  }
  const scale = (BINS - 1) / (highest - lowest || 1);
  const sums = new Float64Array(BINS);
  const counts = new Float64Array(3 * BINS);
  for (let caseIndex = 0; caseIndex < status.length; caseIndex++) {
    const weight = caseWeight?.[caseIndex] ?? 1;
    for (let row = caseStart[caseIndex]; row < caseStart[caseIndex + 1]; row++) {
      if (Number.isNaN(margins[row])) continue;
      const bin = Math.round((margins[row] - lowest) * scale);
      sums[bin] += weight * margins[row];
      counts[3 * bin + 1 + status[caseIndex]] += weight;
    }
  }
  const perRow = status.length / margins.length;
  return Array.from(sums, (total, bin) => {
    const [deviant, normal, unlabelled] = [Status.deviant, Status.normal, Status.unlabelled].map(
      (wanted) => counts[3 * bin + 1 + wanted],
    );
    const margin = total / (deviant + normal + unlabelled);
    return { margin, deviant: deviant * perRow, normal: normal * perRow, unlabelled: unlabelled * perRow * poolWeight };
  }).filter(({ margin }) => !Number.isNaN(margin));
}

/** Picks that all turn out deviant would fit a pool of nothing but deviants, so a few of its cases count as normal. */
function anchored(bins: Tally): Tally {
  const share = Math.min(0.1, ANCHOR_CASES / totalOf(bins, (bin) => bin.unlabelled));
  return bins.map((bin) => ({ ...bin, normal: bin.normal + share * bin.unlabelled }));
}

/**
 * Fits the calibration by maximum likelihood. A case that is deviant with probability p is labelled deviant with chance
 * `rates.deviant * p`, labelled normal with chance `rates.normal * (1 - p)`, and otherwise unlabelled. This one
 * likelihood covers known deviants alone, full labels, and all between.
 */
export function fitCalibration(tallied: Tally, rates: LabelRates, prior: SlopePrior): FittedCalibration {
  const bins = rates.picks ? anchored(tallied) : tallied;
  const cases = totalOf(bins, (bin) => bin.deviant + bin.normal + bin.unlabelled);
  const centre = totalOf(bins, (bin) => bin.margin * (bin.deviant + bin.normal + bin.unlabelled)) / cases;
  const { picks } = rates;
  const deviants = totalOf(bins, (bin) => bin.deviant);
  const share = Math.min(0.99, Math.max(1e-6, (picks ? deviants : deviants / rates.deviant) / cases));
  // A picked case was passed over at random first. That changes the likelihood, but not where its top is.
  const ofPicks = picks
    ? picks.deviant * Math.log(1 / rates.deviant - 1 + TINY) +
      (picks.normal + totalOf(bins, (bin) => bin.normal) - totalOf(tallied, (bin) => bin.normal)) *
        Math.log(1 / rates.normal - 1 + TINY)
    : 0;
  const gap = rates.deviant - rates.normal;

  /** The penalised log-likelihood, and the Fisher scoring step from there. */
  const assess = (slope: number, level: number) => {
    const precision = prior.deviation ** -2;
    let logLikelihood = ofPicks - (precision * (slope - prior.mean) ** 2) / 2;
    let [bySlope, byLevel, slopeSlope, slopeLevel, levelLevel] = [
      precision * (prior.mean - slope),
      0,
      precision,
      0,
      TINY,
    ];
    for (const { margin, deviant, normal, unlabelled } of bins) {
      const x = margin - centre;
      const p = sigmoid(slope * x + level);
      const spread = p * (1 - p);
      const noLabel = Math.max(TINY, 1 - rates.normal - gap * p);
      logLikelihood += timesLog(deviant, rates.deviant * p + TINY) + timesLog(unlabelled, noLabel);
      logLikelihood += timesLog(normal, rates.normal * (1 - p) + TINY);
      const pull = deviant * (1 - p) - normal * p - (unlabelled * gap * spread) / noLabel;
      const perCase = spread * (rates.deviant * (1 - p) + rates.normal * p + (gap * gap * spread) / noLabel);
      const information = (deviant + normal + unlabelled) * perCase + (picks ? (deviant + normal) * spread : 0);
      bySlope += pull * x;
      byLevel += pull;
      slopeSlope += information * x * x;
      slopeLevel += information * x;
      levelLevel += information;
    }
    const determinant = slopeSlope * levelLevel - slopeLevel ** 2;
    const slopeStep = Math.max(-slope, (levelLevel * bySlope - slopeLevel * byLevel) / determinant);
    return { slope, level, logLikelihood, slopeStep, levelStep: (byLevel - slopeLevel * slopeStep) / levelLevel };
  };

  let best = assess(1, Math.log(share / (1 - share)));
  for (let round = 0, length = 1; round < 60 && length > 1e-3; round++) {
    const next = assess(best.slope + length * best.slopeStep, best.level + length * best.levelStep);
    const gain = next.logLikelihood - best.logLikelihood;
    length = gain >= 0 ? Math.min(1, 2 * length) : length / 4;
    if (gain >= 0) best = next;
    if (gain >= 0 && gain < 1e-4) break;
  }
  return { slope: best.slope, intercept: best.level - best.slope * centre, logLikelihood: best.logLikelihood };
}

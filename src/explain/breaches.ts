import { floorLogOdds, type ModelNormality, mixedLogOdds, withUnusual } from "../model/mix.ts";
import type { Model } from "../model/model.ts";
import { breachEvidence } from "../normality/breaches/breach-evidence.ts";
import type { SeenCase } from "../normality/breaches/seen-case.ts";
import type { Evidence } from "../normality/evidence.ts";
import type { Unusualness } from "../normality/unusual/unusualness.ts";
import type { Attribution } from "./exact.ts";

/** What surprises a model's normality in one case. */
export interface Surprised {
  readonly unusualness: Unusualness;
  readonly surprises: Float64Array;
  readonly seen: SeenCase;
}

/**
 * For the log-odds that a case is `unusual`, those of the `classifier` and those that it gives a normal case: the
 * log-odds of a normal case's score, and the factors by which the contributions of the two sides count.
 */
export function mixShares(
  { mix, bias }: ModelNormality,
  unusual: number,
  classifier: number,
  classifierBaseline: number,
): { baseline: number; ofClassifier: number; ofUnusual: number } {
  const floor = floorLogOdds(mix, unusual);
  if (floor <= mixedLogOdds(mix, unusual, classifier))
    return {
      baseline: mixedLogOdds(mix, bias, classifierBaseline),
      ofClassifier: mix.classifier,
      ofUnusual: mix.unusual,
    };
  const baseline = floorLogOdds(mix, bias);
  return { baseline, ofClassifier: 0, ofUnusual: (floor - baseline) / (unusual - bias) || 0 };
}

/** The classifier's attribution and margin, joined with the breaks of habit as the score joins them. */
export function withBreaches(
  { normality, calibration }: Model,
  attribution: Attribution,
  classifierMargin: number,
  { unusualness, surprises, seen }: Surprised,
): Attribution & { readonly margin: number; readonly breaches?: readonly Evidence[] } {
  if (!normality) return { ...attribution, margin: classifierMargin };
  const { mix, bias } = normality;
  const unusual = Math.fround(unusualness.marginOf(surprises));
  const [margin] = withUnusual(Float32Array.of(classifierMargin), [unusual], mix, calibration);
  const classifier = calibration.slope * classifierMargin + calibration.intercept;
  const { baseline, ofClassifier, ofUnusual } = mixShares(normality, unusual, classifier, attribution.baseline);
  const breaches = breachEvidence(unusualness, surprises, seen);
  const untold = breaches.reduce((left, { weight }) => left - weight, unusual - bias);
  const { length } = attribution.contributions;
  const contributions = new Float64Array(length + breaches.length + 1);
  for (let at = 0; at < length; at++) contributions[at] = ofClassifier * attribution.contributions[at];
  contributions.set([...breaches.map(({ weight }) => ofUnusual * weight), ofUnusual * untold], length);
  return { ...attribution, baseline, contributions, margin, breaches };
}

import { floorLogOdds, mixedLogOdds, withUnusual } from "../model/mix.ts";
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
  const floor = floorLogOdds(mix, unusual);
  const isOnFloor = floor > mixedLogOdds(mix, unusual, calibration.slope * classifierMargin + calibration.intercept);
  const baseline = isOnFloor ? floorLogOdds(mix, bias) : mixedLogOdds(mix, bias, attribution.baseline);
  const [ofClassifier, ofUnusual] = isOnFloor
    ? [0, (floor - baseline) / (unusual - bias) || 0]
    : [mix.classifier, mix.unusual];
  const breaches = breachEvidence(unusualness, surprises, seen);
  const untold = breaches.reduce((left, { weight }) => left - weight, unusual - bias);
  const contributions = Float64Array.from([
    ...attribution.contributions.map((contribution) => ofClassifier * contribution),
    ...breaches.map(({ weight }) => ofUnusual * weight),
    ofUnusual * untold,
  ]);
  return { ...attribution, baseline, contributions, margin, breaches };
}

import type { Attributor, NormalMean, Predictor } from "../learners/algorithm.ts";
import { algorithmOf } from "../learners/registry.ts";
import type { Model } from "../model/model.ts";
import { normalMean, type Profile } from "../normality/profiles/profile.ts";

/** A row's log-odds, split into those of a normal case and what each feature adds. */
export interface Attribution {
  readonly baseline: number;
  readonly contributions: Float64Array;
  /** The share of the local variation that LIME's linear model explains. Left out where the split is exact. */
  readonly fit?: number;
}

export function isAdditive({ parts }: Model): boolean {
  return parts.every(({ predictor }) => algorithmOf(predictor).attribution);
}

/** Prepares one predictor's contributions to `scale` times its margin, if it has exact ones. */
export type Attributing = (predictor: Predictor, scale: number) => ((normalMean: NormalMean) => Attributor) | undefined;

export const plainAttribution: Attributing = (predictor, scale) =>
  algorithmOf(predictor).attribution?.(predictor, scale);

/** Prepares the contributions of an additive model, against a normal profile. They add up exactly to a row's log-odds. */
export function exactAttribution(
  { parts, calibration }: Model,
  attributing: Attributing = plainAttribution,
): (profile: Profile) => (row: Float32Array) => Attribution {
  const prepared = parts.flatMap(({ weight, predictor }) => attributing(predictor, calibration.slope * weight) ?? []);
  return (profile) => {
    const attributors = prepared.map((against) => against((feature, of) => normalMean(profile, feature, of)));
    const baseline = attributors.reduce((total, part) => total + part.baseline, calibration.intercept);
    return (row) => {
      const contributions = new Float64Array(profile.present.length);
      for (const attributor of attributors) attributor.addTo(contributions, row);
      return { baseline, contributions };
    };
  };
}

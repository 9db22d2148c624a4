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

/** Prepares the contributions of an additive model, against a normal profile. They add up exactly to a row's log-odds. */
export function exactAttribution({
  parts,
  calibration,
}: Model): (profile: Profile) => (row: Float32Array) => Attribution {
  const prepared = parts.flatMap(
    ({ weight, predictor }) => algorithmOf(predictor).attribution?.(predictor, calibration.slope * weight) ?? [],
  );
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

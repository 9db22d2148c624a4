import type { FeatureWords } from "../../features/feature.ts";
import type { Attribute } from "../../log/log.ts";
import { normalMean, normalValue, type Profile } from "./profile.ts";

/** How one value stands among those of other cases. */
export type Usual = UsualCategory | UsualNumber;

interface Compared {
  /** A sample of the whole log, or the training cases that a model took for normal. */
  readonly among: "cases" | "normal cases";
  /** Whether the value is rare enough to be marked. */
  readonly isRare: boolean;
}

export interface UsualCategory extends Compared {
  readonly kind: "category";
  /** The share of the cases that have the same value. */
  readonly share: number;
  /** Another value, if most cases have it. */
  readonly mostly?: string;
}

export interface UsualNumber extends Compared {
  readonly kind: "number";
  readonly median: number;
  /** The shares of the cases that have a lower value, and a higher one. */
  readonly lower: number;
  readonly higher: number;
}

/** What is usual for the parts of a case, as far as it is known. */
export interface Norms {
  attribute(attribute: Attribute, code: number): Usual | undefined;
  length?(events: number): Usual | undefined;
  duration?(milliseconds: number): Usual | undefined;
  /** Which ends of a case lie outside the log. */
  missingEnds?(caseIndex: number): { readonly beganEarlier: boolean; readonly running: boolean };
  /** The median wait before an activity, in milliseconds. */
  waitBefore?(activityCode: number): number | undefined;
}

const RARE_IN_PROFILE = 0.002;

/** How a feature's value stands among the normal cases of a profile. */
export function usualIn(profile: Profile, feature: number, form: FeatureWords["form"], value: number): Usual {
  const among = "normal cases";
  if (form === "flag") {
    const share = value ? profile.present[feature] : 1 - profile.present[feature];
    return { kind: "category", among, share, isRare: share < RARE_IN_PROFILE };
  }
  return {
    kind: "number",
    among,
    median: normalValue(profile, feature, 0.5),
    lower: normalMean(profile, feature, (normal) => Number(normal < value)),
    higher: normalMean(profile, feature, (normal) => Number(normal > value)),
    // A few quantiles cannot tell where the tails begin.
    isRare: false,
  };
}

import type { Normality } from "../normality/unusual/unusualness.ts";
import { type Calibration, logOdds, sigmoid } from "./calibration.ts";

/** How the log-odds that a case is unusual, and those of the classifier, make up the log-odds of its score. */
export interface Mix {
  readonly unusual: number;
  readonly classifier: number;
  readonly shift: number;
  /** The score is never below this share of the chance that the case is unusual, so that unknown kinds still show. */
  readonly floor: number;
}

/** The part of a model that needs no labels. */
export interface ModelNormality extends Normality {
  readonly mix: Mix;
  /** The closing activities, if the user named them. */
  readonly closedBy?: readonly string[];
}

export const WITHOUT_LABELS: Mix = { unusual: 1, classifier: 0, shift: 0, floor: 0 };

export function mixedLogOdds(mix: Mix, unusual: number, classifier: number): number {
  return mix.unusual * unusual + mix.classifier * classifier + mix.shift;
}

export function floorLogOdds({ floor }: Mix, unusual: number): number {
  return floor ? logOdds(floor * sigmoid(unusual)) : -Infinity;
}

/** The margins of the whole model, on the classifier's scale, from its margins and the log-odds of being unusual. */
export function withUnusual(
  margins: Float32Array,
  unusual: ArrayLike<number>,
  mix: Mix,
  { slope, intercept }: Calibration,
): Float32Array {
  for (let row = 0; row < margins.length; row++) {
    const mixed = mixedLogOdds(mix, unusual[row], slope * margins[row] + intercept);
    margins[row] = (Math.max(mixed, floorLogOdds(mix, unusual[row])) - intercept) / slope;
  }
  return margins;
}

import type { Feature } from "../features/feature.ts";
import { fitPlan } from "../features/fit-plan.ts";
import { caseCount, type FeatureMatrix, LogEncoder } from "../features/rows/matrix.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import { type Direction, direction } from "./likeness.ts";

/** An encoder whose features are chosen from whole `cases`, with no label. */
export function encoderOfCases(log: EventLog, cases: Int32Array, options: Parameters<typeof fitPlan>[1]): LogEncoder {
  const lengths = cases.map((caseIndex) => caseLength(log, caseIndex));
  return new LogEncoder(log, fitPlan({ log, cases, lengths }, options));
}

/** Judges whole cases by how few others have their features. A case is one row of a matrix from `wholeCases`. */
export class Rarity {
  readonly #features: readonly Feature[];
  readonly #surprises: Float64Array;

  private constructor(features: readonly Feature[], surprises: Float64Array) {
    this.#features = features;
    this.#surprises = surprises;
  }

  /** The surprise at a feature is minus the logarithm of the share of the cases that have it. */
  static among(wholeCases: FeatureMatrix, features: readonly Feature[]): Rarity {
    const counts = new Float64Array(wholeCases.features);
    for (const feature of wholeCases.feature) counts[feature]++;
    return new Rarity(
      features,
      counts.map((count) => (count ? Math.log(caseCount(wholeCases) / count) : 0)),
    );
  }

  /** The same, with some features counting for less. */
  weighted(weightOf: (feature: Feature) => number): Rarity {
    const surprises = this.#surprises.map((surprise, at) => surprise * weightOf(this.#features[at]));
    return new Rarity(this.#features, surprises);
  }

  /** A case by the features that it has, with the rare ones counting most. */
  directionOf(wholeCases: FeatureMatrix, row: number): Direction {
    const held = [...heldBy(wholeCases, row)];
    return direction(
      held,
      held.map((feature) => this.#surprises[feature]),
    );
  }
}

function heldBy({ feature, rowStart }: FeatureMatrix, row: number): Int32Array {
  return feature.subarray(rowStart[row], rowStart[row + 1]);
}

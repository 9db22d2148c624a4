import type { Prediction } from "../learners/algorithm.ts";
import { type Calibration, probability, sigmoid } from "./calibration.ts";

/** Entropies in nats, after Folino et al. */
export interface Uncertainty {
  /** The entropy of the score. */
  readonly total: number;
  /** The mean entropy of an ensemble's members: doubt that more labels would not remove. */
  readonly aleatoric: number;
  /** The rest: how much the members disagree. It is 0 for one model, and can be negative under `max` and `median`. */
  readonly epistemic: number;
}

export function entropy(p: number): number {
  return p > 0 && p < 1 ? -p * Math.log(p) - (1 - p) * Math.log1p(-p) : 0;
}

export function uncertainty(score: number, memberScores: readonly number[]): Uncertainty {
  const total = entropy(score);
  const aleatoric = memberScores.reduce((sum, score) => sum + entropy(score), 0) / memberScores.length;
  return { total, aleatoric, epistemic: total - aleatoric };
}

/** An ensemble's entropies are those of its own outputs, since calibrating them would break their sum. */
export function uncertaintyAt({ margins, members }: Prediction, row: number, calibration: Calibration): Uncertainty {
  if (members)
    return uncertainty(
      sigmoid(margins[row]),
      members.map((memberMargins) => sigmoid(memberMargins[row])),
    );
  const score = probability(calibration, margins[row]);
  return uncertainty(score, [score]);
}

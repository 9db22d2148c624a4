import { softmax } from "../model/blend.ts";

/** A case that was drawn at random from the unlabelled ones. */
export interface Draw {
  readonly deviant: boolean;
  /** The unlabelled cases at the time, and the deviants that have been found among them since, this one included. */
  readonly pool: number;
  readonly foundSince: number;
}

export interface Range {
  readonly estimate: number;
  readonly low: number;
  readonly high: number;
}

const STEPS = 400;
/** Where the truth lies beside the sum of the scores, as a log ratio. Unlabelled cases were trained on, and score low. */
const MODEL = { bias: 0.3, error: 0.6 };
/** The chance, before any random draw, that the model misses whole kinds of deviance, so that any higher number may be true. */
const BLIND = 0.25;

/**
 * How many of the `pool` unlabelled cases are deviant, with a 90% range. The model's `expected` number is the prior,
 * and the random draws are the evidence, so they overrule it as they add up.
 */
export function deviantsLeft(pool: number, expected: number | undefined, draws: readonly Draw[]): Range {
  // Evenly spaced in log(1 + count), in which the blind prior is flat.
  const width = Math.log1p(pool);
  const counts = Array.from({ length: STEPS + 1 }, (_, step) => Math.expm1((width * step) / STEPS));
  const centre = Math.log1p(expected ?? 0) + MODEL.bias;
  const error = Math.sqrt(MODEL.error ** 2 + 1 / (1 + (expected ?? 0)));
  const near = softmax(counts.map((count) => -(((Math.log1p(count) - centre) / error) ** 2) / 2));
  const higher = softmax(counts.map((count) => (count >= Math.min(pool - 1, expected ?? 0) ? 0 : -Infinity)));
  const trust = expected === undefined ? 0 : 1 - BLIND;
  const belief = softmax(
    counts.map((count, step) =>
      draws.reduce(
        (total, draw) => {
          const chance = Math.min(1 - 1e-9, (count + draw.foundSince) / draw.pool);
          return total + Math.log(draw.deviant ? chance : 1 - chance);
        },
        Math.log(trust * near[step] + (1 - trust) * higher[step]),
      ),
    ),
  );
  const quantile = (share: number): number => {
    let step = 0;
    for (let below = belief[0]; below < share && step < STEPS; below += belief[step]) step++;
    return counts[step];
  };
  return {
    estimate: Math.round(quantile(0.5)),
    low: Math.floor(quantile(0.05)),
    high: Math.min(pool, Math.ceil(quantile(0.95))),
  };
}

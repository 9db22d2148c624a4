import { softmax } from "../../model/blend.ts";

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

const STEPS = 1000;
/** The share of belief that lies beyond each end of the range. */
const TAIL = 0.05;

/**
 * How many of the `pool` unlabelled cases are deviant, with a 90% range. It rests on the random draws alone, since a
 * model sees only deviants like the known ones, which are seldom a random sample. For draws from an unchanged pool the
 * range is that of Clopper and Pearson.
 */
export function deviantsLeft(pool: number, draws: readonly Draw[]): Range {
  // Evenly spaced in log(1 + count), to be fine where the counts are small.
  const counts = Array.from({ length: STEPS + 1 }, (_, step) => Math.expm1((Math.log1p(pool) * step) / STEPS));
  const fits = counts.map((count) =>
    draws.reduce((total, draw) => {
      const chance = Math.min(1 - 1e-9, (count + draw.foundSince) / draw.pool);
      return total + Math.log(draw.deviant ? chance : 1 - chance);
    }, 0),
  );
  const quantile = (share: number, logPrior: (count: number) => number): number => {
    const belief = softmax(fits.map((fit, step) => fit + logPrior(counts[step])));
    let step = 0;
    for (let below = belief[0]; below < share && step < STEPS; below += belief[step]) step++;
    return counts[step];
  };
  // Each end takes the prior that is least in its favour: flat in the logarithm for the low one, and in the count for the high one.
  const low = draws.some(({ deviant }) => deviant) ? Math.floor(quantile(TAIL, () => 0)) : 0;
  const high = Math.min(pool, Math.ceil(quantile(1 - TAIL, Math.log1p)));
  const likeliest = Math.round(counts[fits.indexOf(Math.max(...fits))]);
  return { estimate: Math.min(high, Math.max(low, likeliest)), low, high };
}

/** Turns a learner's margin into the probability of being deviant. */
export interface Calibration {
  readonly slope: number;
  readonly intercept: number;
}

export function sigmoid(margin: number): number {
  return 1 / (1 + Math.exp(-margin));
}

export function logOdds(score: number): number {
  return Math.log(Math.max(score, 1e-300)) - Math.log(Math.max(1 - score, 1e-16));
}

export function probability({ slope, intercept }: Calibration, margin: number): number {
  return sigmoid(slope * margin + intercept);
}

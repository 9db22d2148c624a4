import { Status } from "../../labels/labels.ts";
import { minimise } from "../../learners/linear/lbfgs.ts";
import { sigmoid } from "../../model/calibration.ts";
import type { CaseSample } from "../cases/training-set.ts";

/** One part of the log-odds: a value for each case, and what is believed of its weight before the labels speak. */
export interface Term {
  readonly values: Float32Array;
  readonly mean: number;
  readonly deviation: number;
}

/** This share of the labels may have no sign in the log. */
const UNSEEN = 0.1;

/** The weights of the terms that best fit a few labels, and how badly they fit, in nats. */
export function fitTerms(terms: readonly Term[], sample: CaseSample): { weights: Float64Array; loss: number } {
  const lossAt = (point: Float64Array, gradient: Float64Array): number =>
    terms.reduce(
      (total, { mean, deviation }, at) => {
        gradient[at] += (point[at] - mean) / deviation ** 2;
        return total + ((point[at] - mean) / deviation) ** 2 / 2;
      },
      misfit(terms, sample, point, gradient),
    );
  const weights = minimise(
    lossAt,
    Float64Array.from(terms, ({ mean }) => mean),
    25,
    1e-4,
  );
  return { weights, loss: lossAt(weights, new Float64Array(terms.length)) };
}

/**
 * Minus the log-likelihood of the labels. Known deviants are taken to be drawn from the log in proportion to their
 * scores, which holds whatever share of all deviants is known. Normal labels add that their cases are not deviant.
 */
export function misfit(
  terms: readonly Pick<Term, "values">[],
  { status, poolWeight }: CaseSample,
  weights: Float64Array,
  gradient: Float64Array = new Float64Array(terms.length),
): number {
  const scores = new Float64Array(status.length);
  for (const [term, { values }] of terms.entries())
    for (let at = 0; at < scores.length; at++) scores[at] += weights[term] * values[at];
  const standsFor = (at: number): number => (status[at] === Status.unlabelled ? poolWeight : 1);
  let [cases, total] = [0, 1e-9];
  for (let at = 0; at < scores.length; at++) {
    scores[at] = sigmoid(scores[at]);
    cases += standsFor(at);
    total += standsFor(at) * scores[at];
  }
  // First by each score, and then by each log-odds.
  const pulls = new Float64Array(scores.length);
  let [loss, byTotal] = [0, 0];
  for (let at = 0; at < scores.length; at++) {
    if (status[at] === Status.unlabelled) continue;
    const isDeviant = status[at] === Status.deviant;
    const likelihood = UNSEEN + (1 - UNSEEN) * (isDeviant ? (scores[at] * cases) / total : 1 - scores[at]);
    loss -= Math.log(likelihood);
    pulls[at] = ((1 - UNSEEN) / likelihood) * (isDeviant ? -cases / total : 1);
    if (isDeviant) byTotal -= (pulls[at] * scores[at]) / total;
  }
  for (let at = 0; at < scores.length; at++)
    pulls[at] = (pulls[at] + standsFor(at) * byTotal) * scores[at] * (1 - scores[at]);
  for (const [term, { values }] of terms.entries()) {
    gradient[term] = 0;
    for (let at = 0; at < pulls.length; at++) gradient[term] += pulls[at] * values[at];
  }
  return loss;
}

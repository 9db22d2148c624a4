import { Status } from "../../labels/labels.ts";
import { minimise } from "../../learners/linear/lbfgs.ts";
import { sigmoid } from "../../model/calibration.ts";
import type { Mix } from "../../model/mix.ts";

/** Cases with their log-odds of being unusual, and those from a classifier that never saw them. */
export interface Opinions {
  readonly status: Int8Array;
  readonly unusual: Float32Array;
  readonly classifier: Float32Array;
  /** How many cases of the log each unlabelled one stands for. */
  readonly poolWeight: number;
}

/** Before any label, unusual cases are taken to be deviant, with the force of so many labels. */
const TRUST = { labels: 2, share: 0.8, least: 0.3, full: 0.6 };
/** What is believed of the weights of the two opinions, and of the shift, before the labels speak. */
const PRIOR = [
  { mean: 1, deviation: 0.3 },
  { mean: 0, deviation: 0.5 },
  { mean: 0, deviation: 1 },
];
/** So many nats the classifier must do better by, to take the lead. */
const LEAD = 3;
/** This share of the known deviants may show nothing in the log. */
const UNSEEN = 0.1;

/** How to mix the two opinions, or nothing if the known deviants are no unusual cases. */
export function fitMix(opinions: Opinions): Mix | undefined {
  const { status, unusual, classifier } = opinions;
  const casesOf = (wanted: number): number[] => [...status.keys()].filter((at) => status[at] === wanted);
  const [deviants, normals] = [casesOf(Status.deviant), casesOf(Status.normal)];
  const unusualAmong = (cases: number[]): number => cases.reduce((total, at) => total + sigmoid(unusual[at]), 0);
  const believed = TRUST.labels * TRUST.share + unusualAmong(deviants);
  const [found, confirmed] = [
    believed / (TRUST.labels + deviants.length),
    believed / (believed + unusualAmong(normals)),
  ];
  if (found < TRUST.least) return undefined;
  const floor = Math.min(1, found / TRUST.full) * confirmed;

  const centre = classifier.reduce((total, odds) => total + odds, 0) / classifier.length;
  const loss = (point: Float64Array, gradient: Float64Array): number =>
    PRIOR.reduce(
      (total, { mean, deviation }, at) => {
        gradient[at] += (point[at] - mean) / deviation ** 2;
        return total + ((point[at] - mean) / deviation) ** 2 / 2;
      },
      misfit(opinions, centre, point, gradient),
    );
  const start = Float64Array.from(PRIOR, ({ mean }) => mean);
  const best = minimise(loss, start, 30, 1e-4);
  const scratch = new Float64Array(3);
  if (misfit(opinions, centre, Float64Array.of(0, 1, centre), scratch) + LEAD < loss(best, scratch))
    return { unusual: 0, classifier: 1, shift: 0, floor };
  const [ofUnusual, ofClassifier] = [Math.max(0, best[0]), Math.max(0, best[1])];
  return { unusual: ofUnusual, classifier: ofClassifier, shift: best[2] - ofClassifier * centre, floor };
}

/**
 * Minus the log-likelihood of the labels. Known deviants are taken to be drawn from the log in proportion to their
 * scores, which holds whatever share of all deviants is known. Normal labels add that their cases are not deviant.
 */
export function misfit(opinions: Opinions, centre: number, point: Float64Array, gradient: Float64Array): number {
  const { status, unusual, classifier, poolWeight } = opinions;
  const [a, b, c] = point;
  const scores = new Float64Array(status.length);
  const byMean = [0, 0, 0];
  let [cases, mean] = [0, 0];
  const add = (totals: number[] | Float64Array, at: number, pull: number): void => {
    const step = pull * scores[at] * (1 - scores[at]);
    totals[0] += step * unusual[at];
    totals[1] += step * (classifier[at] - centre);
    totals[2] += step;
  };
  for (let at = 0; at < status.length; at++) {
    const weight = status[at] === Status.unlabelled ? poolWeight : 1;
    scores[at] = sigmoid(a * unusual[at] + b * (classifier[at] - centre) + c);
    cases += weight;
    mean += weight * scores[at];
    add(byMean, at, weight);
  }
  mean = mean / cases + 1e-12;
  gradient.fill(0);
  let loss = 0;
  for (let at = 0; at < status.length; at++) {
    if (status[at] === Status.unlabelled) continue;
    const isDeviant = status[at] === Status.deviant;
    const likelihood = UNSEEN + (1 - UNSEEN) * (isDeviant ? scores[at] / mean : 1 - scores[at]);
    const pull = (1 - UNSEEN) / likelihood;
    loss -= Math.log(likelihood);
    add(gradient, at, isDeviant ? -pull / mean : pull);
    if (isDeviant)
      for (let part = 0; part < 3; part++) gradient[part] += (pull * scores[at] * byMean[part]) / cases / mean ** 2;
  }
  return loss;
}

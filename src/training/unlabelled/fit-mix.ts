import { sum } from "../../core/arrays.ts";
import { Status } from "../../labels/labels.ts";
import { sigmoid } from "../../model/calibration.ts";
import type { Mix } from "../../model/mix.ts";
import { type Normality, Unusualness } from "../../normality/unusual/unusualness.ts";
import { SEGMENTS } from "../../normality/unusual/weights.ts";
import type { CaseSample } from "../cases/training-set.ts";
import { fitTerms, misfit, type Term } from "./label-fit.ts";

/** Before any label, unusual cases are taken to be deviant, with the force of so many labels. */
const TRUST = { overAll: 1.5, labels: 2, share: 0.8, least: 0.3, full: 0.6, topFrom: 0.9 };
/** How far the labels may move the weight of one surprise, of each of the two opinions, and the bias. */
const DEVIATION = { surprise: 0.7, unusual: 0.3, classifier: 0.5, bias: 1 };
/** So many nats the classifier must do better by, to take the lead. */
const LEAD = 3;

const biasTerm = ({ status }: CaseSample): Term => ({
  values: new Float32Array(status.length).fill(1),
  mean: 0,
  deviation: DEVIATION.bias,
});

/** How far an unusual case is to be taken for deviant, from 0 to 1. It is 0 if the known deviants are no unusual cases. */
export function trustIn(unusual: Float32Array, { status }: CaseSample): number {
  // In a log with few firm habits little is flagged, and it says enough to be among the most unusual.
  const top = unusual.toSorted()[Math.floor(TRUST.topFrom * unusual.length)];
  const chances = unusual.map((odds) => Math.max(sigmoid(odds), odds > top ? 0.5 : 0));
  const [deviants, normals] = [Status.deviant, Status.normal].map((wanted) =>
    chances.filter((_, at) => status[at] === wanted),
  );
  const believed = TRUST.labels * TRUST.share + sum(deviants);
  const found = believed / (TRUST.labels + deviants.length);
  // In a log without order every case looks unusual, and then it says nothing that the deviants do too.
  const least = Math.max(TRUST.least, (TRUST.overAll * sum(chances)) / chances.length);
  return found < least ? 0 : (Math.min(1, found / TRUST.full) * believed) / (believed + sum(normals));
}

/** Gives more weight to the surprises that the known deviants have, and less to those that they lack. */
export function reweighed(normality: Normality, surprises: readonly Float64Array[], sample: CaseSample): Normality {
  const unusualness = new Unusualness(normality);
  const terms = Array.from({ length: unusualness.count }, (_, place) => ({
    values: Float32Array.from(surprises, (ofCase) => unusualness.weighed(place, ofCase[place])),
    mean: 1,
    deviation: DEVIATION.surprise,
  }));
  const { weights } = fitTerms([...terms, { ...biasTerm(sample), mean: normality.bias }], sample);
  const slopes = normality.slopes.map((slope, at) => slope * Math.max(0, weights[Math.floor(at / SEGMENTS)]));
  return { ...normality, slopes, bias: weights[terms.length] };
}

/** How to mix the log-odds of being unusual with those from a classifier that never saw the case. */
export function fitMix(unusual: Float32Array, classifier: Float32Array, sample: CaseSample): Omit<Mix, "floor"> {
  const centre = sum(classifier) / classifier.length;
  const terms = [
    { values: unusual, mean: 1, deviation: DEVIATION.unusual },
    { values: classifier.map((odds) => odds - centre), mean: 0, deviation: DEVIATION.classifier },
    biasTerm(sample),
  ];
  const { weights, loss } = fitTerms(terms, sample);
  if (misfit(terms, sample, Float64Array.of(0, 1, centre)) + LEAD < loss)
    return { unusual: 0, classifier: 1, shift: 0 };
  const [ofUnusual, ofClassifier] = weights.map((weight) => Math.max(0, weight));
  return { unusual: ofUnusual, classifier: ofClassifier, shift: weights[2] - ofClassifier * centre };
}

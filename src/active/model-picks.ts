import { range } from "../core/arrays.ts";
import { thousands } from "../core/words.ts";
import { isAdditive } from "../explain/exact.ts";
import { Explainer } from "../explain/explainer.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import { probability } from "../model/calibration.ts";
import type { Model } from "../model/model.ts";
import { encoderFor, type ModelEncoder } from "../model/model-encoder.ts";
import { tooPartialFor } from "../model/partial-cases.ts";
import { predictInBatches, scoreCases } from "../model/score.ts";
import { uncertaintyAt } from "../model/uncertainty.ts";
import { type Direction, direction } from "../normality/likeness.ts";
import { Rarity } from "../normality/rarity.ts";
import { evidenceText } from "../normality/wording.ts";
import { type Pick, type Request, randomPicks, type Strategy, shortlist, withTiesMarked } from "./picks.ts";
import { variedPicks } from "./variety.ts";

/** For each place in a varied batch: the candidates from the very top, and as many again from those near it. */
const CANDIDATES_PER_PICK = 5;
/** Weighing a candidate is the costly part, and a large batch is varied by its size alone. */
const MOST_WITH_RIVALS = 50;
const DAMPING = { learn: 0.2, find: 0.12 };

/** Picks by a model's scores. With prefixes, a case is as uncertain as its prefixes are on average. */
export function modelPicks(request: Request, assessment: Assessment): Pick[] {
  const { goal, amounts } = request;
  const { strategy, scores, uncertainties } = assessment;
  if (strategy === "random") return randomPicks(request);
  const merits = goal === "find" ? scores.map((score, at) => score * (amounts?.[at] ?? 1)) : uncertainties;
  return withTiesMarked(picksByMerit(request, assessment, merits), merits);
}

function picksByMerit(
  request: Request,
  { model, strategy, encoder, scores }: Assessment,
  merits: Float64Array,
): Pick[] {
  const { log, pool, count, goal, amounts, random } = request;
  const worth = (at: number): string =>
    amounts
      ? `about ${thousands(scores[at] * amounts[at])} at risk`
      : scores[at] >= model.threshold
        ? "likely deviant"
        : "below the threshold, but among the highest";
  const lead = (at: number): string =>
    goal === "find" ? worth(at) : strategy === "disagreement" ? "the models disagree" : "the model is unsure";
  const pick = (at: number, why: string): Pick => ({ at, why });
  if (strategy !== "varied") return shortlist(merits, count, random).map((at) => pick(at, lead(at)));

  const withRivals = Math.min(count, MOST_WITH_RIVALS);
  const best = shortlist(merits, count + (CANDIDATES_PER_PICK - 1) * withRivals, random);
  const [least, most] = [(1 - DAMPING[goal]) * merits[best[count - 1]], merits[best[best.length - 1]]];
  const near = range(pool.length).filter((at) => merits[at] >= least && merits[at] < most);
  const places = [...best, ...random.shuffle(near).subarray(0, CANDIDATES_PER_PICK * withRivals)];
  const vary = (directions: readonly Direction[]): number[] =>
    variedPicks(
      places.map((at) => merits[at]),
      directions,
      encoder.encoder.features.length,
      count,
      DAMPING[goal],
    );
  if (!isAdditive(model)) {
    const matrix = encoder.wholeCases(Int32Array.from(places, (at) => pool[at]));
    const rarity = Rarity.among(matrix, encoder.encoder.features);
    return vary(places.map((_, row) => rarity.directionOf(matrix, row))).map((chosen) =>
      pick(places[chosen], lead(places[chosen])),
    );
  }
  // Cases are alike when they are suspect for the same reasons, whoever the vendor or the clerk.
  const explainer = new Explainer(model, encoder.encoder.features);
  const weighed = places.map((at) => explainer.weighCase(encoder, pool[at], caseLength(log, pool[at])));
  const directions = weighed.map((candidate) => {
    const features = explainer.raising(candidate);
    return direction(
      features,
      features.map((feature) => candidate.contributions[feature]),
    );
  });
  return vary(directions).map((chosen) => {
    const [feature] = directions[chosen].features;
    const reason = feature === undefined ? "" : `: ${evidenceText(explainer.evidence(weighed[chosen], feature))}`;
    return pick(places[chosen], lead(places[chosen]) + reason);
  });
}

/** What a model makes of a pool. */
export interface Assessment {
  readonly model: Model;
  readonly strategy: Strategy;
  readonly encoder: ModelEncoder;
  readonly scores: Float64Array;
  /** Each case's mean entropy, of the kind that the strategy goes by. */
  readonly uncertainties: Float64Array;
}

/** A case that is too partial counts as neither suspect nor uncertain, since its score says only that steps are missing. */
export function assessPool(
  log: EventLog,
  cases: Int32Array,
  model: Model,
  strategy: Strategy,
  closedBy?: readonly string[],
): Assessment {
  const [encoder, open] = [encoderFor(log, model, { closedBy }), tooPartialFor(model, log, closedBy)];
  const lengths = cases.map((caseIndex) => caseLength(log, caseIndex));
  const { calibration, threshold, prefixes } = model;
  // The verdict is most in doubt at the threshold, so `varied` shifts the odds until that is one half.
  const shift = strategy === "varied" ? Math.log((1 - threshold) / threshold) : 0;
  const shifted = { slope: calibration.slope, intercept: calibration.intercept + shift };
  const kind = strategy === "disagreement" ? "epistemic" : "total";
  const scores = prefixes ? scoreCases(encoder, model, cases, lengths) : new Float64Array(cases.length);
  const uncertainties = new Float64Array(cases.length);
  const trainedOn = lengths.map((length) => Math.min(prefixes ?? length, length));
  for (const batch of predictInBatches(encoder, model, cases, trainedOn, !!prefixes)) {
    const { from, caseStart, margins } = batch;
    for (let at = 0; at + 1 < caseStart.length; at++) {
      if (!prefixes) scores[from + at] = probability(calibration, margins[at]);
      for (let row = caseStart[at]; row < caseStart[at + 1]; row++) {
        uncertainties[from + at] += uncertaintyAt(batch, row, shifted)[kind] / (caseStart[at + 1] - caseStart[at]);
      }
    }
  }
  for (const [at, caseIndex] of open ? cases.entries() : []) if (open?.[caseIndex]) scores[at] = uncertainties[at] = 0;
  return { model, strategy, encoder, scores, uncertainties };
}

import { range } from "../core/arrays.ts";
import { thousands } from "../core/words.ts";
import { isAdditive } from "../explain/exact.ts";
import { Explainer } from "../explain/explainer.ts";
import { caseLength } from "../log/log.ts";
import { type Direction, direction } from "../normality/likeness.ts";
import { Rarity } from "../normality/rarity.ts";
import { evidenceText } from "../normality/wording.ts";
import type { Assessment } from "./assessment.ts";
import { type Pick, type Request, randomPicks, shortlist, withTiesMarked } from "./picks.ts";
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

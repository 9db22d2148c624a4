import { range } from "../core/arrays.ts";
import { quoted } from "../core/words.ts";
import type { Family } from "../features/registry.ts";
import { Status } from "../labels/labels.ts";
import { type Direction, likenesses } from "../normality/likeness.ts";
import { encoderOfCases, Rarity } from "../normality/rarity.ts";
import { evidenceText } from "../normality/wording.ts";
import type { ColumnUse } from "../training/columns/column-use.ts";
import { type Pick, type Request, shortlist, withTiesMarked } from "./picks.ts";
import { variedPicks } from "./variety.ts";

const FAMILIES: readonly Family[] = ["activities", "pairs", "order", "duties", "aggregation", "case"];
const MOST_PLANNED = 30_000;
const SHORTLIST = 400;
/** Only so many of the labelled cases are compared with the pool. */
const MOST_COMPARED = 200;

/**
 * Picks without a model, while too few deviants are known to train one: cases like the known deviants if there are
 * any, unusual ones and, to learn what is normal, representative ones. None should resemble a known normal case.
 */
export function coldPicks(request: Request, { leftOut, late }: ColumnUse): Pick[] {
  const { log, status, pool, count, goal, amounts, random } = request;
  const everyCase = range(status.length);
  const planned = random.shuffle(everyCase.slice()).subarray(0, MOST_PLANNED).sort();
  const leaveOut = leftOut.map(({ column }) => column);
  const encoder = encoderOfCases(log, planned, { families: FAMILIES, leaveOut, late });
  const { features } = encoder.encoder;
  const matrix = encoder.wholeCases(everyCase);
  const rarity = Rarity.among(matrix, features);
  const directionOf = (caseIndex: number): Direction => rarity.directionOf(matrix, caseIndex);
  const labelled = (wanted: number): number[] => [
    ...everyCase.filter((at) => status[at] === wanted).subarray(0, MOST_COMPARED),
  ];
  const [deviants, normals] = [labelled(Status.deviant), labelled(Status.normal)];

  const picks = new Map<number, Pick>();
  const pickBy = (merits: ArrayLike<number>, wanted: number, why: (at: number) => string): void => {
    const weighed = Float64Array.from(merits, (merit, at) => (picks.has(at) ? -1 : merit * (amounts?.[at] ?? 1)));
    const places = shortlist(weighed, Math.max(SHORTLIST, wanted), random).filter((at) => !picks.has(at));
    const directions = places.map((at) => directionOf(pool[at]));
    const merit = places.map((at) => weighed[at]);
    for (const normal of normals) {
      for (const [at, likeness] of likenesses(directionOf(normal), directions, features.length).entries())
        merit[at] *= 1 - 0.5 * likeness ** 2;
    }
    const chosen = variedPicks(merit, directions, features.length, wanted, 0.9).map((place) => places[place]);
    const explained = chosen.map((at) => ({ at, why: why(at) }));
    for (const pick of withTiesMarked(explained, weighed)) picks.set(pick.at, pick);
  };

  if (deviants.length) {
    const directions = Array.from(pool, directionOf);
    const alike = deviants.map((deviant) => likenesses(directionOf(deviant), directions, features.length));
    const closest = (at: number): number =>
      alike.reduce((top, toDeviant, which) => (toDeviant[at] > alike[top][at] ? which : top), 0);
    const why = (at: number): string => `resembles the known deviant ${quoted(log.caseIds[deviants[closest(at)]])}`;
    pickBy(
      directions.map((_, at) => alike[closest(at)][at]),
      Math.ceil(count * (goal === "find" ? 0.75 : 0.5)),
      why,
    );
  }

  // The flow of a case says more about deviance than a rare vendor or clerk does.
  const oddness = rarity.weighted(({ attribute, involves }) => (attribute && !involves ? 0.5 : 1));
  const unusualness = Float64Array.from(pool, (caseIndex) => oddness.unusualness(matrix, caseIndex));
  pickBy(unusualness, Math.ceil((count - picks.size) * (goal === "find" ? 1 : 0.5)), (at) => {
    const evidence = oddness.rarest(matrix, pool[at]);
    return evidence ? `unusual: ${evidenceText(evidence)}` : "like every other case";
  });

  const drawn = random.shuffle(range(pool.length)).subarray(0, Math.max(SHORTLIST, 2 * count));
  const directions = Array.from(drawn, (at) => directionOf(pool[at]));
  const density = new Float64Array(pool.length);
  for (const [place, at] of drawn.entries()) {
    const neighbours = likenesses(directions[place], directions.slice(0, SHORTLIST), features.length);
    density[at] = neighbours.reduce((total, likeness) => total + likeness ** 2, 1e-9);
  }
  pickBy(density, count - picks.size, () => "representative of many cases");
  return [...picks.values()];
}

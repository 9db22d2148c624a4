import { range } from "../core/arrays.ts";
import { quoted } from "../core/words.ts";
import type { Family } from "../features/registry.ts";
import { Status } from "../labels/labels.ts";
import { type Direction, likenesses } from "../normality/likeness.ts";
import { encoderOfCases, Rarity } from "../normality/rarity.ts";
import type { ColumnUse } from "../training/columns/column-use.ts";
import { type Pick, type Request, shortlist, withTiesMarked } from "./picks.ts";
import { variedPicks } from "./variety.ts";

const FAMILIES: readonly Family[] = ["activities", "pairs", "order", "duties", "aggregation", "case"];
const MOST_PLANNED = 30_000;
const SHORTLIST = 400;
/** Only so many of the labelled cases are compared with the pool. */
const MOST_COMPARED = 200;

/** Picks by likeness alone, while too few deviants are known to train a classifier. None should resemble a known normal case. */
export function coldPicker(
  request: Request,
  { leftOut, late }: ColumnUse,
): Record<"alike" | "representative", (count: number, taken?: readonly Pick[]) => Pick[]> {
  const { log, status, pool, amounts, random } = request;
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

  const pickBy = (
    merits: ArrayLike<number>,
    wanted: number,
    taken: readonly Pick[],
    why: (at: number) => string,
  ): Pick[] => {
    const picks = new Set(taken.map(({ at }) => at));
    const weighed = Float64Array.from(merits, (merit, at) => (picks.has(at) ? -1 : merit * (amounts?.[at] ?? 1)));
    const places = shortlist(weighed, Math.max(SHORTLIST, wanted + taken.length), random).filter(
      (at) => !picks.has(at),
    );
    const directions = places.map((at) => directionOf(pool[at]));
    const merit = places.map((at) => weighed[at]);
    for (const normal of normals) {
      for (const [at, likeness] of likenesses(directionOf(normal), directions, features.length).entries())
        merit[at] *= 1 - 0.5 * likeness ** 2;
    }
    const chosen = variedPicks(merit, directions, features.length, wanted, 0.9).map((place) => places[place]);
    const explained = chosen.map((at) => ({ at, why: why(at) }));
    return withTiesMarked(explained, weighed);
  };

  return {
    alike(count, taken = []) {
      const directions = Array.from(pool, directionOf);
      const alike = deviants.map((deviant) => likenesses(directionOf(deviant), directions, features.length));
      const closest = (at: number): number =>
        alike.reduce((top, toDeviant, which) => (toDeviant[at] > alike[top][at] ? which : top), 0);
      const why = (at: number): string => `resembles ${quoted(log.caseIds[deviants[closest(at)]])}`;
      return pickBy(
        directions.map((_, at) => alike[closest(at)][at]),
        count,
        taken,
        why,
      );
    },
    representative(count, taken = []) {
      const drawn = random.shuffle(range(pool.length)).subarray(0, Math.max(SHORTLIST, 2 * (count + taken.length)));
      const directions = Array.from(drawn, (at) => directionOf(pool[at]));
      const density = new Float64Array(pool.length);
      for (const [place, at] of drawn.entries()) {
        const neighbours = likenesses(directions[place], directions.slice(0, SHORTLIST), features.length);
        density[at] = neighbours.reduce((total, likeness) => total + likeness ** 2, 1e-9);
      }
      return pickBy(density, count, taken, () => "representative of many cases");
    },
  };
}

import { spread } from "../core/arrays.ts";
import { once } from "../core/once.ts";
import type { EventLog } from "../log/log.ts";
import { type Direction, likenesses } from "./likeness.ts";
import { encoderOfCases, Rarity } from "./rarity.ts";

const MOST_PLANNED = 10_000;
/** Sharing a vendor says less than sharing a rare step. */
const ATTRIBUTE_WEIGHT = 0.4;

/** Returns how alike one case is to each of some others, from 0 to 1, by the rare features that they share. */
export function resemblanceIn(log: EventLog): (caseIndex: number, others: readonly number[]) => number[] {
  const cases = spread(log.caseIds.length, MOST_PLANNED);
  const encoder = encoderOfCases(log, cases, { families: ["activities", "pairs", "order", "duties", "case"] });
  const { features } = encoder.encoder;
  const rarity = Rarity.among(encoder.wholeCases(cases), features).weighted(({ scope }) =>
    scope === "case" ? ATTRIBUTE_WEIGHT : 1,
  );
  const directions = new Map<number, Direction>();
  const directionOf = (caseIndex: number): Direction =>
    once(directions, caseIndex, () => rarity.directionOf(encoder.wholeCases(Int32Array.of(caseIndex)), 0));
  return (caseIndex, others) => likenesses(directionOf(caseIndex), others.map(directionOf), features.length);
}

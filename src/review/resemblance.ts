import { caseDirection, type Direction, likenesses, surprises } from "../active/likeness.ts";
import { spread } from "../core/arrays.ts";
import { once } from "../core/once.ts";
import { fitPlan } from "../features/fit-plan.ts";
import { LogEncoder } from "../features/rows/matrix.ts";
import { caseLength, type EventLog } from "../log/log.ts";

const MOST_PLANNED = 10_000;
/** Sharing a vendor says less than sharing a rare step. */
const ATTRIBUTE_WEIGHT = 0.4;

/** Returns how alike one case is to each of some others, from 0 to 1, by the rare features that they share. */
export function resemblanceIn(log: EventLog): (caseIndex: number, others: readonly number[]) => number[] {
  const cases = spread(log.caseIds.length, MOST_PLANNED);
  const span = { log, cases, lengths: cases.map((caseIndex) => caseLength(log, caseIndex)) };
  const encoder = new LogEncoder(log, fitPlan(span, { families: ["activities", "pairs", "order", "duties", "case"] }));
  const { features } = encoder.encoder;
  const surprise = surprises(encoder.wholeCases(cases)).map(
    (own, feature) => own * (features[feature].scope === "case" ? ATTRIBUTE_WEIGHT : 1),
  );
  const directions = new Map<number, Direction>();
  const directionOf = (caseIndex: number): Direction =>
    once(directions, caseIndex, () => caseDirection(encoder.wholeCases(Int32Array.of(caseIndex)), surprise, 0));
  return (caseIndex, others) => likenesses(directionOf(caseIndex), others.map(directionOf), features.length);
}

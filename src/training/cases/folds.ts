import { range } from "../../core/arrays.ts";
import type { Random } from "../../core/random.ts";
import { countOf, Status } from "../../labels/labels.ts";

export interface Folds {
  readonly count: number;
  /** For each case, the fold that holds it out. */
  readonly of: Uint8Array;
}

const MOST_FOLDS = 5;

/** Deals the cases of each status in turn, so that every fold gets its share of the few deviants. */
export function dealFolds(status: Int8Array, random: Random, most = MOST_FOLDS): Folds {
  const count = Math.min(most, countOf(status, Status.deviant));
  const of = new Uint8Array(status.length);
  const order = random.shuffle(range(status.length));
  let dealt = 0;
  for (const wanted of Object.values(Status)) {
    for (const caseIndex of order) if (status[caseIndex] === wanted) of[caseIndex] = dealt++ % count;
  }
  return { count, of };
}

/** Marks that share of the cases with 1, and among them at least one deviant and one other case unless it is 0. */
export function drawValidation(status: Int8Array, share: number, random: Random): Uint8Array {
  const reserved = new Uint8Array(status.length);
  if (!share) return reserved;
  const order = random.shuffle(range(status.length));
  for (const deviant of [true, false]) {
    const side = order.filter((caseIndex) => (status[caseIndex] === Status.deviant) === deviant);
    for (const caseIndex of side.subarray(0, Math.max(1, Math.round(share * side.length)))) reserved[caseIndex] = 1;
  }
  return reserved;
}

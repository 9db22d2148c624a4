import { range } from "../core/arrays.ts";
import type { Random } from "../core/random.ts";
import { countOf, Status } from "../labels/labels.ts";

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

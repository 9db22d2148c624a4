import type { Sighting } from "../breaches/view-words.ts";
import type { CountedHabit } from "../habits/habit.ts";

/** The cases that depart from what is usual in the same way. */
export interface Exception {
  /** What they have in common: a broken habit, or else a rare step, succession of steps, person or value. */
  readonly habit?: CountedHabit;
  readonly sighting?: Sighting;
  /** For a missing step: whether it comes later in these cases, instead of never. */
  readonly comesLater?: boolean;
  /** How many cases could have done the same. For ranking, a pair counts only as often as its rarer part allows. */
  readonly population: number;
  /** In the order of the log, and for each its first such event from 1, its measure, and its peer group or -1. */
  readonly cases: readonly number[];
  readonly positions: readonly number[];
  readonly measures: readonly number[];
  readonly peerGroups: readonly number[];
}

export interface RankedException extends Exception {
  /** How much it deserves a look. Above 0 it stands out from the noise of the log. */
  readonly merit: number;
  /** The exceptions that hold much the same cases, and so have the same cause. */
  readonly alike: readonly Exception[];
}

import { range } from "../core/arrays.ts";
import type { Random } from "../core/random.ts";
import { thousands } from "../core/words.ts";
import { Status } from "../labels/labels.ts";
import type { EventLog } from "../log/log.ts";

export const GOALS = ["learn", "find"] as const;
export type Goal = (typeof GOALS)[number];

export const STRATEGIES = ["varied", "uncertainty", "disagreement", "random"] as const;
export type Strategy = (typeof STRATEGIES)[number];

/** What is to be picked, and from where. */
export interface Request {
  readonly log: EventLog;
  readonly status: Int8Array;
  /** The unlabelled cases. */
  readonly pool: Int32Array;
  readonly count: number;
  readonly goal: Goal;
  /** The money in each case of the pool, if that is what counts. */
  readonly amounts?: Float64Array;
  readonly random: Random;
}

export interface Pick {
  /** The place in the pool. */
  readonly at: number;
  readonly why: string;
  readonly random?: "pool" | "ties";
  readonly kind?: "known" | "new";
}

/** A case that may be worth a review. */
export interface Lead {
  /** The place in the pool. */
  readonly at: number;
  /** About how many deviants a review of it will bring to light, its own included. */
  readonly worth: number;
  readonly kind: NonNullable<Pick["kind"]>;
  pick(): Pick;
  /** What it was ranked by among the pool, if others may rank the same. */
  readonly tiesBy?: Float64Array;
}

export const LEAD_WORDS = { known: "like the known deviants", new: "odd in a new way" } as const;

/** What is believed of a source of leads before any of them was reviewed: so many deviants in so many reviews. */
const UNTRIED = { deviants: 0.3, reviews: 1.5 };

/** The share of deviants to expect from a source that gave these labelled cases. */
export function payOf(status: Int8Array, cases: readonly number[]): number {
  const deviants = cases.filter((caseIndex) => status[caseIndex] === Status.deviant).length;
  return (UNTRIED.deviants + deviants) / (UNTRIED.reviews + cases.length);
}

export function randomPicks({ pool, count, random }: Request): Pick[] {
  return Array.from(random.shuffle(range(pool.length)).subarray(0, count), (at) => ({
    at,
    why: "drawn at random",
    random: "pool",
  }));
}

/** Marks the picks that chance chose, because cases of the same merit were passed over. */
export function withTiesMarked(picks: readonly Pick[], merits: ArrayLike<number>): Pick[] {
  const ties = new Map(picks.map(({ at }) => [merits[at], { cases: 0, picked: 0 }]));
  const isPicked = new Set(picks.map(({ at }) => at));
  for (let at = 0; at < merits.length; at++) {
    const tie = ties.get(merits[at]);
    if (!tie) continue;
    tie.cases++;
    tie.picked += Number(isPicked.has(at));
  }
  return picks.map((pick) => {
    const tie = ties.get(merits[pick.at]);
    if (!tie || tie.cases === tie.picked) return pick;
    const why = `${pick.why} (drawn at random from ${thousands(tie.cases)} cases that rank the same)`;
    return { ...pick, why, random: "ties" };
  });
}

/** The places of the `most` highest merits, highest first. Ties fall at random, not by the order of the log. */
export function shortlist(merits: ArrayLike<number>, most: number, random: Random): number[] {
  const least = Float64Array.from(merits).sort()[Math.max(0, merits.length - most)];
  const places: number[] = [];
  for (let at = 0; at < merits.length; at++) if (merits[at] >= least) places.push(at);
  return random
    .shuffle(places)
    .sort((a, b) => merits[b] - merits[a])
    .slice(0, most);
}

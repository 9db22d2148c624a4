import { sum } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import type { Baseline } from "./baseline.ts";
import { type Census, START } from "./census.ts";

export interface Renaming {
  /** The name in the training log, and the one now. */
  readonly before: string;
  readonly now: string;
  /** Whether the two match closely, and the old name was in use until the training log ended. */
  readonly abrupt: boolean;
}

type Counts = Map<string, number>;
/** For each activity, how often each other one stood directly before it, and directly after it. */
interface Neighbours {
  readonly before: Map<string, Counts>;
  readonly after: Map<string, Counts>;
}

/** Stands for any neighbour that only one side has, since it may have been renamed as well. */
const CHANGED = "\0";
/** The least count of the new name, the least overlap of the neighbours, and how far the frequency may be off. */
const LIKELY = { count: 8, overlap: 0.65, factor: 3 };
const CLOSE = { count: 15, overlap: 0.7, factor: 2 };
const MOST_COMPARED = 100;

/** Activities that vanished while a new one took their frequency and their neighbours. */
export function findRenamings({ activities, steps, recent }: Baseline, census: Census): Renaming[] {
  const known = new Set([START, ...activities]);
  const isShared = (name: string): boolean => name === START || (known.has(name) && census.steps.has(name));
  const fresh = [...census.steps.keys()].filter((name) => !known.has(name));
  if (!fresh.length) return [];
  const trained = neighboursIn(
    steps.map(([from, to, count]) => [activities[from] ?? START, activities[to], count]),
    isShared,
  );
  const seen = neighboursIn(
    [...census.steps].flatMap(([to, before]) => Array.from(before, ([from, { count }]): Step => [from, to, count])),
    isShared,
  );
  const commonest = (names: readonly string[], { before }: Neighbours): string[] =>
    names
      .map((name) => ({ name, count: total(before.get(name)) }))
      .sort((a, b) => b.count - a.count)
      .slice(0, MOST_COMPARED)
      .map(({ name }) => name);
  const vanished = [...trained.before.keys()].filter((name) => !isShared(name));
  const newNames = commonest(fresh, seen);

  const matches = commonest(vanished, trained).flatMap((before) => {
    const due = dueCount(before, trained, seen);
    return newNames.flatMap((now) => {
      const count = total(seen.before.get(now));
      const sides = [overlap(trained.before.get(before), seen.before.get(now))];
      // Nothing has followed yet where cases end, or are still young.
      if (total(seen.after.get(now)) >= LIKELY.count)
        sides.push(overlap(trained.after.get(before), seen.after.get(now)));
      const [likeness, factor] = [sum(sides) / sides.length, Math.max(count / due, due / count)];
      const meets = (limits: typeof LIKELY): boolean =>
        count >= limits.count && likeness >= limits.overlap && factor <= limits.factor;
      return meets(LIKELY) ? { before, now, fit: likeness / Math.sqrt(factor), isClose: meets(CLOSE) } : [];
    });
  });
  const inUse = new Set(recent.map((place) => activities[place]));
  const renamings: Renaming[] = [];
  for (const { before, now, isClose } of matches.sort((a, b) => b.fit - a.fit)) {
    if (renamings.some((taken) => taken.before === before || taken.now === now)) continue;
    renamings.push({ before, now, abrupt: isClose && inUse.has(before) });
  }
  return renamings;
}

type Step = [from: string, to: string, count: number];

function neighboursIn(steps: readonly Step[], isShared: (name: string) => boolean): Neighbours {
  const neighbours: Neighbours = { before: new Map(), after: new Map() };
  const add = (side: Map<string, Counts>, name: string, other: string, count: number): void => {
    const counts = once(side, name, (): Counts => new Map());
    const key = isShared(other) ? other : CHANGED;
    counts.set(key, (counts.get(key) ?? 0) + count);
  };
  for (const [from, to, count] of steps) {
    add(neighbours.before, to, from, count);
    add(neighbours.after, from, to, count);
    if (!isShared(from)) add(neighbours.after, CHANGED, to, count);
  }
  return neighbours;
}

/** How often an activity should occur now, given how often its predecessors do. So young cases need not have it yet. */
function dueCount(activity: string, trained: Neighbours, seen: Neighbours): number {
  let due = 0;
  for (const [previous, count] of trained.before.get(activity) ?? [])
    due += (count / total(trained.after.get(previous))) * total(seen.after.get(previous));
  return due;
}

function total(counts?: Counts): number {
  return sum([...(counts?.values() ?? [])]);
}

/** The share that two distributions have in common, from 0 to 1. Changed neighbours may be any, and count half. */
function overlap(first?: Counts, second?: Counts): number {
  const [firstTotal, secondTotal] = [total(first), total(second)];
  let shared = 0;
  for (const [name, count] of first ?? [])
    shared += (name === CHANGED ? 0.5 : 1) * Math.min(count / firstTotal, (second?.get(name) ?? 0) / secondTotal || 0);
  return shared;
}

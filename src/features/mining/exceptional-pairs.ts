import { once } from "../../core/once.ts";
import type { FitContext } from "../family.ts";
import type { ActivityPair } from "../plan.ts";
import { PersonActivities } from "../state/person-activities.ts";
import { eachExecution, leastSupport } from "../support.ts";

// Pairs grow with the square of the activities, so only the commonest activities are paired.
const PAIRED = 64;
/**
 * A pair is kept when its exception arises in at most `share` of the cases in which it could. Orders largely repeat
 * what the activity counts say, so many of them would only add noise.
 */
const KEPT = { orders: { share: 0.3, most: 50 }, duties: { share: 0.5, most: 200 } };

interface ExceptionalPairs {
  readonly orders: ActivityPair[];
  readonly duties: ActivityPair[];
}

const mined = new WeakMap<FitContext, ExceptionalPairs>();

/** For each activity, the pairs in which it stands second, as [other activity, feature, other activity, ...]. */
export function pairsBySecond(
  activities: number,
  pairs: readonly ActivityPair[],
  first: number,
  bothWays = false,
): number[][] {
  const lists = Array.from({ length: activities }, (): number[] => []);
  for (const [at, [a, b]] of pairs.entries()) {
    lists[b].push(a, first + at);
    if (bothWays) lists[a].push(b, first + at);
  }
  return lists;
}

/** Finds the pairs of activities that mostly keep an order, or are mostly done by different people. */
export function exceptionalPairs(context: FitContext): ExceptionalPairs {
  return once(mined, context, () => countPairs(context));
}

function countPairs({ span, placeOf, people }: FitContext): ExceptionalPairs {
  const casesWith = new Int32Array(PAIRED);
  /** At `a * PAIRED + b`: the cases in which a comes before the first b, and those in which one person does both. */
  const before = new Int32Array(PAIRED * PAIRED);
  const shared = new Int32Array(PAIRED * PAIRED);
  const sharedInCase = new Int32Array(PAIRED * PAIRED).fill(-1);
  const seenInCase = new Int32Array(PAIRED).fill(-1);
  const done = new PersonActivities();
  const seen = new Int32Array(PAIRED);
  let seenCount = 0;
  let current = -1;
  eachExecution(span, (caseIndex, event) => {
    const activity = placeOf[span.log.activity.codes[event]];
    if (activity < 0 || activity >= PAIRED) return;
    if (caseIndex !== current) {
      current = caseIndex;
      seenCount = 0;
      done.clear();
    }
    if (seenInCase[activity] !== caseIndex) {
      seenInCase[activity] = caseIndex;
      casesWith[activity]++;
      for (let at = 0; at < seenCount; at++) before[seen[at] * PAIRED + activity]++;
      seen[seenCount++] = activity;
    }
    const person = people?.codes[people.perCase ? caseIndex : event];
    if (!person) return;
    const latest = done.latestOf(person);
    if (done.includes(latest, activity)) return;
    for (let entry = latest; entry >= 0; entry = done.before[entry]) {
      const other = done.activities[entry];
      const pair = Math.min(other, activity) * PAIRED + Math.max(other, activity);
      if (sharedInCase[pair] !== caseIndex) shared[pair]++;
      sharedInCase[pair] = caseIndex;
    }
    done.add(person, activity, latest);
  });

  const least = leastSupport(span);
  const rarest = (
    { share, most }: typeof KEPT.orders,
    counts: (a: number, b: number) => [exceptions: number, chances: number],
  ): ActivityPair[] => {
    const found: { pair: ActivityPair; chances: number }[] = [];
    for (let a = 0; a < PAIRED; a++) {
      for (let b = 0; b < PAIRED; b++) {
        const [exceptions, chances] = counts(a, b);
        if (a !== b && exceptions >= least && exceptions <= share * chances) {
          found.push({ pair: [a, b], chances: chances - exceptions });
        }
      }
    }
    return found
      .sort((x, y) => y.chances - x.chances)
      .slice(0, most)
      .map(({ pair }) => pair);
  };
  return {
    orders: rarest(KEPT.orders, (a, b) => [casesWith[b] - before[a * PAIRED + b], casesWith[b]]),
    duties: rarest(KEPT.duties, (a, b) => [shared[a * PAIRED + b], before[a * PAIRED + b] + before[b * PAIRED + a]]),
  };
}

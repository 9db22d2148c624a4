import { type Direction, likenesses } from "../normality/likeness.ts";

/** After so many picks, each case is like many of them, and more of them hardly change the order. */
const MOST_VARIED = 200;

/**
 * Picks `count` places, each time the one of most merit. A case loses merit for each pick that it is like, but never
 * more than `damping` of it, so variety only decides between cases that are about equally worth asking.
 */
export function variedPicks(
  merits: readonly number[],
  directions: readonly Direction[],
  size: number,
  count: number,
  damping: number,
): number[] {
  const left = [...merits];
  const novelty = merits.map(() => 1);
  const picks: number[] = [];
  while (picks.length < Math.min(count, merits.length, MOST_VARIED)) {
    const best = left.reduce((top, merit, at) => (merit > left[top] ? at : top), 0);
    picks.push(best);
    for (const [at, likeness] of likenesses(directions[best], directions, size).entries()) {
      novelty[at] *= 1 - 0.5 * Math.max(0, likeness) ** 2;
      if (left[at] > -Infinity) left[at] = merits[at] * (1 - damping * (1 - novelty[at]));
    }
    left[best] = -Infinity;
  }
  const rest = [...left.keys()].filter((at) => left[at] > -Infinity).sort((a, b) => left[b] - left[a]);
  return [...picks, ...rest].slice(0, count);
}

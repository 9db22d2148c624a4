import type { Occurrences, Traces } from "./traces.ts";

/** Where a case stands to a group: in it, among those that it is compared with, or aside. */
export const Side = { aside: 0, inside: 1, outside: 2 } as const;

/** Activities of which the cases of a group have one, and the others mostly none. */
export interface Markers {
  readonly activities: readonly Occurrences[];
  /** The numbers of cases inside and outside the group, and the share of each that has one of the activities. */
  readonly inside: number;
  readonly outside: number;
  readonly insideShare: number;
  readonly outsideShare: number;
  /** The logarithm of a bound on the chance that a random group would have such markers. */
  readonly logChance: number;
}

const MOST_MARKERS = 4;
/** One more activity must bring in so many cases. */
const LEAST_GAIN = 3;

/** Adds the activity that best tells the group from the others, while one helps. Of equals, the earliest wins. */
export function markersOf({ activities }: Traces, sides: Uint8Array, most = MOST_MARKERS): Markers {
  const sizes = [0, 0, 0];
  for (let at = 0; at < sides.length; at++) sizes[sides[at]]++;
  const [, inside, outside] = sizes;
  const uncovered = sides.slice();
  const chosen: Occurrences[] = [];
  let [hits, strays] = [0, 0];
  while (chosen.length < most && inside && outside && hits < inside) {
    let best: { activity: Occurrences; gain: number; position: number; hits: number; strays: number } | undefined;
    for (const activity of activities) {
      // It cannot gain more than if all of its cases were inside.
      if (best && activity.holders.length / inside < best.gain) continue;
      const { more, others, positions } = holdersBySide(activity, uncovered);
      const contrast = more / inside - others / outside;
      if (more < LEAST_GAIN || contrast <= 0) continue;
      // After the first, few cases are left, and the share of a small outside would make too much of one stray.
      const gain = chosen.length ? more / inside - others / Math.max(inside, outside) : contrast;
      const position = positions / more;
      if (!best || gain > best.gain || (gain === best.gain && position < best.position))
        best = { activity, gain, position, hits: more, strays: others };
    }
    if (!best) break;
    chosen.push(best.activity);
    hits += best.hits;
    strays += best.strays;
    for (const at of best.activity.holders) uncovered[at] = Side.aside;
  }
  const tries = chosen.length * Math.log(activities.length || 1);
  return {
    activities: chosen,
    inside,
    outside,
    insideShare: hits / inside || 0,
    outsideShare: strays / outside || 0,
    logChance: tries + logChanceOfOverlap(inside + outside, inside, hits + strays, hits),
  };
}

/** How many cases with an activity are inside and outside, and the sum of its first positions in those inside. */
function holdersBySide(
  { holders, first }: Occurrences,
  sides: Uint8Array,
): Record<"more" | "others" | "positions", number> {
  let more = 0;
  let others = 0;
  let positions = 0;
  for (let place = 0; place < holders.length; place++) {
    const side = sides[holders[place]];
    if (side === Side.outside) others++;
    if (side !== Side.inside) continue;
    more++;
    positions += first[holders[place]];
  }
  return { more, others, positions };
}

/** The logarithm of the chance that `drawn` of `all` cases hold exactly `hits` of the `marked` ones. */
export function logChanceOfOverlap(all: number, drawn: number, marked: number, hits: number): number {
  return logChoose(marked, hits) + logChoose(all - marked, drawn - hits) - logChoose(all, drawn);
}

function logChoose(count: number, chosen: number): number {
  let total = 0;
  for (let at = 0; at < Math.min(chosen, count - chosen); at++) total += Math.log((count - at) / (at + 1));
  return total;
}

/** By how many standard errors the values inside a group rank above those outside it. NaN values are passed over. */
export function rankShift(values: ArrayLike<number>, sides: Uint8Array): number {
  const places = Array.from(sides.keys()).filter((at) => sides[at] && !Number.isNaN(values[at]));
  places.sort((a, b) => values[a] - values[b]);
  const all = places.length;
  let [inside, shift, squares] = [0, 0, 0];
  for (let from = 0, to = 0; from < all; from = to) {
    let tied = 0;
    for (; to < all && values[places[to]] === values[places[from]]; to++) if (sides[places[to]] === Side.inside) tied++;
    const rank = (from + to - all) / 2;
    inside += tied;
    shift += tied * rank;
    squares += (to - from) * rank ** 2;
  }
  return shift / Math.sqrt((squares * inside * (all - inside)) / (all * (all - 1))) || 0;
}

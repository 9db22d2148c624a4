import { family } from "../family.ts";
import { countFeature } from "../feature.ts";
import { minePatterns } from "../mining/mine-patterns.ts";

/**
 * Counts iterative patterns (Lo et al. 2009). A pattern occurs where its activities follow each other with none of
 * them in between, whatever else happens there. Occurrences may overlap.
 */
export const patterns = family({
  name: "patterns",
  position: 30,
  learnsFromLabels: true,
  fit: ({ mining, placeOf, activities }) => ({ patterns: mining ? minePatterns(mining, placeOf, activities) : [] }),
  stored: ({ z }, activity) => ({ patterns: z.array(z.array(activity).min(2).max(20)) }),
  setUp({ plan: { activities }, features, slots }, fitted) {
    const named = fitted.patterns.map((pattern) => pattern.map((at) => activities[at]));
    const first = features(
      named.map((involves) =>
        countFeature({ measure: "occurs", involves }, `the pattern ${involves.join(" → ")} occurs`),
      ),
    );
    const firstSlot = slots(named.length);
    const watchers = activities.map((): { place: number; matchedAfter: number[] }[] => []);
    for (const [place, pattern] of fitted.patterns.entries()) {
      for (const activity of new Set(pattern))
        watchers[activity].push({ place, matchedAfter: transitions(pattern, activity) });
    }
    return [
      ({ activity }, state) => {
        if (!state.opens || activity < 0) return;
        for (const { place, matchedAfter } of watchers[activity]) {
          const matched = matchedAfter[state.slot(firstSlot + place)];
          state.keep(firstSlot + place, matched);
          if (matched === matchedAfter.length - 1) state.add(first + place, 1);
        }
      },
    ];
  },
});

/** For each length of the pattern that is matched, the longest that is matched once `activity` has followed. */
function transitions(pattern: readonly number[], activity: number): number[] {
  return Array.from({ length: pattern.length + 1 }, (_, matched) => {
    const seen = [...pattern.slice(0, matched), activity];
    const endsWithFirst = (length: number): boolean => seen.slice(-length).every((step, at) => step === pattern[at]);
    let length = Math.min(seen.length, pattern.length);
    while (length && !endsWithFirst(length)) length--;
    return length;
  });
}

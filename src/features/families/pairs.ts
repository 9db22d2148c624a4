import { type FitContext, family } from "../family.ts";
import { countFeature } from "../feature.ts";
import type { ActivityPair } from "../plan.ts";
import { eachExecution, Support } from "../support.ts";

const MOST_PAIRS = 2000;

/** How often one activity directly follows another. */
export const pairs = family({
  name: "pairs",
  position: 20,
  fit: (context) => ({ pairs: commonPairs(context) }),
  stored: ({ z }, activity) => ({ pairs: z.array(z.tuple([activity, activity])) }),
  setUp({ plan: { activities }, features, slots }, fitted) {
    const first = features(
      fitted.pairs.map(([a, b]) => {
        const involves = [activities[a], activities[b]];
        return countFeature({ measure: "follows", involves }, `${activities[b]} directly follows ${activities[a]}`);
      }),
    );
    const unseen = features([
      countFeature({ measure: "follows" }, "two activities follow each other in a rare or new way"),
    ]);
    const featureOf = new Map(fitted.pairs.map(([a, b], at) => [a * activities.length + b, first + at]));
    const previous = slots(1);
    return [
      ({ activity }, state) => {
        if (!state.opens) return;
        // 0 before the first execution, and 1 after an unseen activity.
        const before = state.slot(previous) - 2;
        state.keep(previous, activity + 2);
        if (before === -2) return;
        const known = before >= 0 && activity >= 0 ? featureOf.get(before * activities.length + activity) : undefined;
        state.add(known ?? unseen, 1);
      },
    ];
  },
});

function commonPairs({ span, placeOf, activities }: FitContext): ActivityPair[] {
  const support = new Support();
  let [previousCase, previous] = [-1, -1];
  eachExecution(span, (caseIndex, event) => {
    const activity = placeOf[span.log.activity.codes[event]];
    if (caseIndex === previousCase && previous >= 0 && activity >= 0) {
      support.count(previous * activities + activity, caseIndex);
    }
    previousCase = caseIndex;
    previous = activity;
  });
  return support.commonest(MOST_PAIRS, span).map((key) => [Math.floor(key / activities), key % activities]);
}

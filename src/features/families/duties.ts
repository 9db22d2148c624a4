import { family, type Step } from "../family.ts";
import { flagFeature } from "../feature.ts";
import { exceptionalPairs, pairsBySecond } from "../mining/exceptional-pairs.ts";

/** One person does two activities that are usually done by two. */
export const duties = family({
  name: "duties",
  position: 50,
  fit: (context) => ({ duties: exceptionalPairs(context).duties }),
  stored: ({ z }, activity) => ({ duties: z.array(z.tuple([activity, activity])) }),
  setUp({ plan: { activities, resource }, features }, fitted) {
    const added = fitted.duties.map(([a, b]) => {
      const involves = [activities[a], activities[b]];
      const both = `does both ${involves.join(" and ")}`;
      return flagFeature({ measure: "same person", involves }, `one person ${both}`, `nobody ${both}`);
    });
    const lists = pairsBySecond(activities.length, fitted.duties, features(added, { attribute: resource }), true);
    const step: Step = ({ activity, person }, state) => {
      if (activity < 0 || !person || !lists[activity].length) return;
      const { done } = state;
      const latest = done.latestOf(person);
      if (done.includes(latest, activity)) return;
      const list = lists[activity];
      for (let entry = latest; entry >= 0; entry = done.before[entry])
        for (let at = 0; at < list.length; at += 2) if (list[at] === done.activities[entry]) state.set(list[at + 1], 1);
      done.add(person, activity, latest);
    };
    return fitted.duties.length ? [step] : [];
  },
});

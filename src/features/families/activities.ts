import { family } from "../family.ts";
import { countFeature } from "../feature.ts";

/** How often each activity occurs. */
export const activities = family({
  name: "activities",
  position: 10,
  setUp({ plan, features }) {
    const first = features(
      plan.activities.map((value) => countFeature({ measure: "occurs", value }, `${value} occurs`)),
    );
    const unseen = features([countFeature({ measure: "occurs" }, "a rare or new activity occurs")]);
    return [
      ({ activity }, state) => {
        if (state.opens) state.add(activity < 0 ? unseen : first + activity, 1);
      },
    ];
  },
});

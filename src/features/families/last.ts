import { latestValue, stepsFor } from "../attribute-steps.ts";
import { family, oneHot } from "../family.ts";
import { flagFeature, type NewFeature } from "../feature.ts";

/** The latest event's activity, and the latest value of each event attribute. */
export const last = family({
  name: "last",
  position: 70,
  reads: ["event attributes"],
  setUp(builder) {
    const flags = builder.plan.activities.map((value): NewFeature => {
      const [holds, denied] = [`the latest activity is ${value}`, `the latest activity is not ${value}`];
      const ofSomeEvent = [`${value} occurs`, `${value} does not occur`] as const;
      return { ...flagFeature({ measure: "activity", value }, holds, denied), ofSomeEvent };
    });
    const mark = oneHot(builder, builder.features(flags, { scope: "latest" }));
    return [
      ({ activity }, state) => mark(state, activity),
      ...stepsFor(builder, "event", (attribute, place) =>
        latestValue(builder, attribute, place, {
          scope: "latest",
          subject: `the latest ${attribute.name}`,
          ofSomeEvent: `an event's ${attribute.name}`,
        }),
      ),
    ];
  },
});

import { DAY } from "../../log/time-units.ts";
import { stepsFor } from "../attribute-steps.ts";
import { type FeatureBuilder, family, type Step } from "../family.ts";
import { amountFeature, flagFeature } from "../feature.ts";
import type { PlannedAttribute } from "../plan.ts";

/** How far the events lie from each date attribute, such as a due date or the day on which a vendor was created. */
export const dates = family({
  name: "dates",
  position: 107,
  reads: ["dates", "times"],
  setUp(builder) {
    const distances: Step[] = [];
    const keeping = (attribute: PlannedAttribute, place: number): Step => {
      const [isGiven, date] = [builder.slots(1), builder.slots(1)];
      distances.push(distanceFrom(builder, attribute, isGiven, date));
      return ({ values }, state) => {
        if (Number.isNaN(values[place])) return;
        state.keep(isGiven, 1);
        state.keep(date, values[place]);
      };
    };
    const ofDates = { dates: true };
    return [
      ...stepsFor(builder, "case", keeping, ofDates),
      ...stepsFor(builder, "event", keeping, ofDates),
      ...distances,
    ];
  },
});

/** A case's date is compared with each of its events, and an event's date with that event alone. */
function distanceFrom(builder: FeatureBuilder, attribute: PlannedAttribute, isGiven: number, date: number): Step {
  const { level, date: { knownAfter = -Infinity } = {} } = attribute;
  const name = builder.shownName(attribute.name);
  const shared = { attribute: attribute.name, scope: "latest" } as const;
  const [known, latest, least, most, later] = [
    flagFeature({ measure: "given" }, `${name} is given`, `${name} is not given`),
    amountFeature("latest", `days from ${name} to the latest event`),
    amountFeature("lowest", `fewest days from ${name} to an event`),
    amountFeature("highest", `most days from ${name} to an event`),
    amountFeature("later", `events on a day after ${name}`),
  ].map((feature) => builder.features([feature], shared));
  return ({ wallTime }, state) => {
    if (!state.slot(isGiven)) return;
    if (level === "event") state.keep(isGiven, 0);
    const distance = wallTime - state.slot(date);
    if (!(distance >= knownAfter)) return;
    const [days, isFirst] = [distance / DAY, !state.values[known]];
    state.set(known, 1);
    state.set(latest, days);
    if (isFirst || days < state.values[least]) state.set(least, days);
    if (isFirst || days > state.values[most]) state.set(most, days);
    if (Math.floor(wallTime / DAY) > Math.floor(state.slot(date) / DAY)) state.add(later, 1);
  };
}

import { HOUR } from "../../log/time-units.ts";
import { family } from "../family.ts";
import { amountFeature } from "../feature.ts";

/** How long the case is so far, in events and in hours. */
export const length = family({
  name: "length",
  position: 80,
  reads: ["times"],
  setUp({ features, slots }) {
    const events = features([amountFeature("events", "number of events")], { scope: "trace" });
    const elapsed = features([amountFeature("hours", "hours since the case began")], { scope: "trace" });
    const [hasBegun, firstTime] = [slots(1), slots(1)];
    return [
      ({ time }, state) => {
        state.set(events, state.events);
        if (Number.isNaN(time)) return;
        if (!state.slot(hasBegun)) state.keep(firstTime, time);
        state.keep(hasBegun, 1);
        state.set(elapsed, (time - state.slot(firstTime)) / HOUR);
      },
    ];
  },
});

import { DAY, HOUR, weekdayOf } from "../../log/time-units.ts";
import { family } from "../family.ts";
import { amountFeature } from "../feature.ts";

const NAMES = {
  wait: "hours since the event before",
  longestWait: "longest wait in hours",
  moments: "number of distinct times",
  work: "hours of work",
  hour: "hour of the latest event",
  weekday: "weekday of the latest event (Monday is 0)",
  offHours: "events at night or in a weekend",
};

/** Waits, working time, hours and weekdays. */
export const time = family({
  name: "time",
  position: 90,
  reads: ["times", "start times"],
  setUp({ features, slots }) {
    const [wait, longestWait, moments, work, hour, weekday, offHours] = Object.entries(NAMES).map(([measure, name]) =>
      features([amountFeature(measure, name)], { scope: "latest" }),
    );
    const lastTime = slots(1);
    return [
      ({ time, wallTime, began }, state) => {
        if (Number.isNaN(time)) return;
        const isFirst = state.values[moments] === 0;
        const waited = isFirst ? 0 : (time - state.slot(lastTime)) / HOUR;
        state.keep(lastTime, time);
        state.set(wait, waited);
        if (waited > state.values[longestWait]) state.set(longestWait, waited);
        if (isFirst || waited) state.add(moments, 1);
        const worked = Number.isNaN(began) ? state.executions.duration : time - began;
        if (worked > 0) state.add(work, worked / HOUR);

        const day = Math.floor(wallTime / DAY);
        const hourOfDay = Math.floor((wallTime - day * DAY) / HOUR);
        const dayOfWeek = weekdayOf(day);
        state.set(hour, hourOfDay);
        state.set(weekday, dayOfWeek);
        if (dayOfWeek >= 5 || hourOfDay < 6 || hourOfDay >= 22) state.add(offHours, 1);
      },
    ];
  },
});

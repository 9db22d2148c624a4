import { DAY, HOUR } from "../log/timestamps.ts";
import type { Registry, Step } from "./family.ts";

export function lengthFeatures({ features, slots }: Registry): Step[] {
  const [length, elapsed] = [features(["number of events"]), features(["hours since the case began"])];
  const [hasBegun, firstTime] = [slots(1), slots(1)];
  return [
    ({ time }, state) => {
      state.set(length, state.events);
      if (Number.isNaN(time)) return;
      if (!state.slot(hasBegun)) state.keep(firstTime, time);
      state.keep(hasBegun, 1);
      state.set(elapsed, (time - state.slot(firstTime)) / HOUR);
    },
  ];
}

export function timeFeatures({ features, slots }: Registry): Step[] {
  const [wait, longestWait, moments, work, hour, weekday, offHours] = [
    "hours since the event before",
    "longest wait in hours",
    "number of distinct times",
    "hours of work",
    "hour of the latest event",
    "weekday of the latest event (Monday is 0)",
    "events at night or in a weekend",
  ].map((name) => features([name]));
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
      // 1 January 1970 was a Thursday.
      const dayOfWeek = (((day + 3) % 7) + 7) % 7;
      state.set(hour, hourOfDay);
      state.set(weekday, dayOfWeek);
      if (dayOfWeek >= 5 || hourOfDay < 6 || hourOfDay >= 22) state.add(offHours, 1);
    },
  ];
}

import { once } from "../../core/once.ts";
import type { EventLog } from "../../log/log.ts";

/** The cases that have an activity, and the first event of each with it. Without one, all cases and their first events. */
export interface Reach {
  readonly cases: Int32Array;
  readonly events: Int32Array;
}

const reaches = new WeakMap<EventLog, Map<string | undefined, Reach>>();

export function reachOf(log: EventLog, activity?: string): Reach {
  return once(
    once(reaches, log, () => new Map()),
    activity,
    () => {
      const {
        caseStart,
        activity: { codes, texts },
      } = log;
      const wanted = texts.indexOf(activity ?? "");
      const [cases, events] = [0, 1].map(() => new Int32Array(log.caseIds.length));
      let count = 0;
      for (let caseIndex = 0; caseIndex < cases.length; caseIndex++) {
        let event = caseStart[caseIndex];
        while (wanted > 0 && event < caseStart[caseIndex + 1] && codes[event] !== wanted) event++;
        if (event === caseStart[caseIndex + 1]) continue;
        cases[count] = caseIndex;
        events[count++] = event;
      }
      return { cases: cases.slice(0, count), events: events.slice(0, count) };
    },
  );
}

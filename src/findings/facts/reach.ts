import { accumulate } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import type { EventLog } from "../../log/log.ts";

/** The cases that have an activity, and the first event of each with it. Without one, all cases and their first events. */
export interface Reach {
  readonly cases: Int32Array;
  readonly events: Int32Array;
}

const reaches = new WeakMap<EventLog, Reach[]>();

export function reachOf(log: EventLog, activity = ""): Reach {
  return once(reaches, log, () => allReaches(log))[Math.max(0, log.activity.texts.indexOf(activity))];
}

/** By the code of the activity, with all cases at code 0. One pass serves however many activities have findings. */
function allReaches({ caseStart, activity: { codes, texts } }: EventLog): Reach[] {
  // Each activity gets room for all of its events. What stays unwritten takes no memory.
  const starts = new Int32Array(texts.length + 1);
  for (let event = 0; event < codes.length; event++) starts[codes[event] + 1]++;
  starts[1] = caseStart.length;
  accumulate(starts);
  const [cases, events] = [new Int32Array(starts[texts.length]), new Int32Array(starts[texts.length])];
  const [ends, latestCase] = [starts.slice(), new Int32Array(texts.length).fill(-1)];
  const note = (code: number, caseIndex: number, event: number): void => {
    if (latestCase[code] === caseIndex) return;
    latestCase[code] = caseIndex;
    cases[ends[code]] = caseIndex;
    events[ends[code]++] = event;
  };
  for (let caseIndex = 0; caseIndex + 1 < caseStart.length; caseIndex++) {
    const [first, end] = [caseStart[caseIndex], caseStart[caseIndex + 1]];
    if (first < end) note(0, caseIndex, first);
    for (let event = first; event < end; event++) note(codes[event], caseIndex, event);
  }
  return texts.map((_, code) => ({
    cases: cases.subarray(starts[code], ends[code]),
    events: events.subarray(starts[code], ends[code]),
  }));
}

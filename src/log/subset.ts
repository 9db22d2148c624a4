import { accumulate, gathered } from "../core/arrays.ts";
import type { EventLog } from "./log.ts";

/** A log of some of the cases, each cut after its first `lengths[i]` events. */
export function subsetOf(log: EventLog, cases: Int32Array, lengths: Int32Array): EventLog {
  const caseStart = new Int32Array(cases.length + 1);
  caseStart.set(lengths, 1);
  const events = new Int32Array(accumulate(caseStart)[cases.length]);
  for (let at = 0; at < cases.length; at++) {
    for (let offset = 0; offset < lengths[at]; offset++)
      events[caseStart[at] + offset] = log.caseStart[cases[at]] + offset;
  }
  return {
    ...log,
    caseIds: Array.from(cases, (caseIndex) => log.caseIds[caseIndex]),
    caseStart,
    activity: { ...log.activity, codes: gathered(log.activity.codes, events) },
    time: gathered(log.time, events),
    began: log.began && gathered(log.began, events),
    phase: log.phase && gathered(log.phase, events),
    attributes: log.attributes.map((own) => ({ ...own, codes: gathered(own.codes, own.perCase ? cases : events) })),
  };
}

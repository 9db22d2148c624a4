import { folded } from "../core/words.ts";
import { DAY } from "../log/time-units.ts";
import { Brings, type Entry } from "./entries.ts";
import type { Workload } from "./flags.ts";
import { type Kept, type Records, recordAt } from "./records.ts";
import type { ContextSettings } from "./settings.ts";

/** The day and the person of a case's latest event. */
interface Latest extends Kept {
  readonly day: number;
  readonly person: string;
  readonly isOpen: boolean;
}

/** Open cases by the day of their latest event, so that silent ones drop out without a visit to each. */
interface OpenCases extends Kept {
  days: [day: number, cases: number][];
}

const EVERYONE = "";

export function closingTest({ workload }: ContextSettings): (activity: string) => boolean {
  const closing = new Set(workload?.closing.map(folded));
  return (activity) => closing.size > 0 && closing.has(folded(activity));
}

/** A case is open until it closes or has been silent for the window, and lies with whoever did its latest event. */
export function workloadAt(records: Records, entry: Entry, { window }: ContextSettings): Workload {
  const { time, receiver: person } = entry;
  const day = Math.floor(time / DAY);
  const until = (day + window) * DAY;
  const add = (holder: string, on: number, change: number): number => {
    const open = recordAt<OpenCases>(records, "open", holder, time) ?? { until, days: [] };
    const ofDay = open.days.find(([other]) => other === on);
    if (ofDay) ofDay[1] += change;
    else open.days.push([on, change]);
    open.days = open.days.filter(([other, cases]) => cases > 0 && Math.abs(day - other) < window);
    open.until = Math.max(open.until, until);
    records.set("open", holder, open);
    return open.days.reduce((total, [, cases]) => total + cases, 0);
  };
  const before = recordAt<Latest>(records, "latest", entry.case, time);
  if (before?.isOpen) for (const holder of new Set([EVERYONE, before.person])) add(holder, before.day, -1);
  const latest: Latest = { until, day, person, isOpen: !(entry.brings & Brings.closing) };
  records.set("latest", entry.case, latest);
  const added = Number(latest.isOpen);
  return { open: add(EVERYONE, day, added) - added, ofPerson: person ? add(person, day, added) - added : 0 };
}

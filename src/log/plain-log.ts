import type { EventLog } from "./log.ts";
import { localClock } from "./time-zone.ts";

/** A log as data alone, which can go to another thread or machine. */
export type PlainLog = Omit<EventLog, "localClock">;

export function plainLog({ localClock: _, ...plain }: EventLog): PlainLog {
  return plain;
}

export function revived(plain: PlainLog): EventLog {
  // A spread would give each log a shape of its own, and V8 would compile its readers again for each.
  return Object.assign({ localClock: localClock(plain.layout.timeZone) }, plain);
}

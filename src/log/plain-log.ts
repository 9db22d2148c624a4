import type { EventLog } from "./log.ts";
import { localClock } from "./time-zone.ts";

/** A log as data alone, which can go to another thread or machine. */
export type PlainLog = Omit<EventLog, "localClock">;

export function plainLog({ localClock: _, ...plain }: EventLog): PlainLog {
  return plain;
}

export function revived(plain: PlainLog): EventLog {
  return { ...plain, localClock: localClock(plain.layout.timeZone) };
}

import type { EventLog } from "./log.ts";
import { localClock } from "./time-zone.ts";

/** A log as data alone, which can go to another thread or machine. */
export type PlainLog = Omit<EventLog, "localClock">;

export function plainLog({ localClock: _, ...plain }: EventLog): PlainLog {
  return plain;
}

export async function revived(plain: PlainLog): Promise<EventLog> {
  return { ...plain, localClock: await localClock(plain.layout.timeZone) };
}

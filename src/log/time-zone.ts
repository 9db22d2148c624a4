import { createRequire } from "node:module";
import { InputError } from "../core/errors.ts";
import { quoted } from "../core/words.ts";
import { DAY } from "./timestamps.ts";

/** Converts between instants and the wall-clock time of one zone, both in milliseconds since 1970. */
export interface LocalClock {
  toInstant(wall: number): number;
  toWall(instant: number): number;
}

const UTC: LocalClock = { toInstant: (wall) => wall, toWall: (instant) => instant };

export function localClock(zone: string | undefined): LocalClock {
  if (zone === undefined) return UTC;
  // Loaded only for logs that name a zone, since it takes longer than reading a small one.
  const { Temporal }: typeof import("temporal-polyfill") = createRequire(import.meta.url)("temporal-polyfill");
  const inZone = (instant: number, id: string) =>
    Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(id);
  try {
    inZone(0, zone);
  } catch {
    throw new InputError(`${quoted(zone)} is not a time zone. Give --time-zone a name such as Europe/Amsterdam.`);
  }
  const offsetAtInstant = cachedByDay((instant) => inZone(instant, zone).offsetNanoseconds / 1e6);
  const offsetAtWall = cachedByDay(
    (wall) => wall - inZone(wall, "UTC").toPlainDateTime().toZonedDateTime(zone).epochMilliseconds,
  );
  return { toInstant: (wall) => wall - offsetAtWall(wall), toWall: (instant) => instant + offsetAtInstant(instant) };
}

/** An offset costs microseconds to work out, and differs within a day only when the clocks change. */
function cachedByDay(offsetAt: (time: number) => number): (time: number) => number {
  const offsets = new Map<number, number | null>();
  return (time) => {
    if (Number.isNaN(time)) return time;
    const day = Math.floor(time / DAY);
    let offset = offsets.get(day);
    if (offset === undefined) {
      const atStart = offsetAt(day * DAY);
      offset = atStart === offsetAt((day + 1) * DAY - 1) ? atStart : null;
      offsets.set(day, offset);
    }
    return offset ?? offsetAt(Math.floor(time));
  };
}

import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";
import { quoted } from "../core/words.ts";
import { DAY } from "./time-units.ts";

/** Converts between instants and the wall-clock time of one zone, both in milliseconds since 1970. */
export interface LocalClock {
  toInstant(wall: number): number;
  toWall(instant: number): number;
  /** How far the zone is ahead of UTC. */
  offsetAt(instant: number): number;
}

const UTC: LocalClock = { toInstant: (wall) => wall, toWall: (instant) => instant, offsetAt: () => 0 };

export function localClock(zone: string | undefined): LocalClock {
  if (zone === undefined || zone === "UTC") return UTC;
  const offsetAt = offsetsIn(zone);
  const offsetAtInstant = cachedByDay(offsetAt);
  // When the clocks change, a time that comes twice is the first, and one that is skipped keeps the offset before.
  const offsetAtWall = cachedByDay((wall) => {
    const [before, after] = [offsetAt(wall - DAY), offsetAt(wall + DAY)];
    return offsetAt(wall - before) !== before && offsetAt(wall - after) === after ? after : before;
  });
  return {
    toInstant: (wall) => wall - offsetAtWall(wall),
    toWall: (instant) => instant + offsetAtInstant(instant),
    offsetAt: offsetAtInstant,
  };
}

/** The milliseconds of the offset that ends a text, such as "GMT+09:00"; 0 if none does. */
export function offsetIn(text: string): number {
  const [, sign, hours = 0, minutes = 0, seconds = 0] = /([+-])(\d\d):?(\d\d)?(?::(\d\d))?$/.exec(text) ?? [];
  return (sign === "-" ? -1000 : 1000) * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds));
}

/** Returns how many milliseconds the zone is ahead of UTC at an instant. */
function offsetsIn(timeZone: string): (instant: number) => number {
  if (isFixedOffset(timeZone)) return () => offsetIn(timeZone);
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    return (instant) => offsetIn(format.format(instant));
  } catch {
    throw new InputError(
      "unknown-time-zone",
      said`${quoted(timeZone)} is not a time zone. Give ${option("timeZone")} a name such as Europe/Amsterdam.`,
      { timeZone },
    );
  }
}

/** Intl knows zones such as +02:00 only from Node 22 on. */
function isFixedOffset(zone: string): boolean {
  return /^[+-]([01]\d|2[0-3])(:?[0-5]\d)?$/.test(zone);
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

import { type LocalClock, localClock } from "../../log/time-zone.ts";

// The places of fields in the tables of Arrow's Message.fbs and Schema.fbs, and the number of its timestamp type.
const SLOT = { header: 2, fields: 1, name: 0, kind: 2, type: 3, zone: 1 };
const TIMESTAMP = 10;

/**
 * The clock of each timestamp column that has a zone, by the column's name. Parquet itself keeps instants only, so
 * pandas, Polars and Arrow put the zone in a schema of Arrow's: a FlatBuffers message, in base64.
 */
export function arrowClocks(schema: string): Map<string, LocalClock> {
  const bytes = Buffer.from(schema, "base64");
  const follow = (at: number): number => at + bytes.readUInt32LE(at);
  /** Where a field of a table lies; 0 if the table leaves it out. */
  const field = (table: number, slot: number): number => {
    const slots = table - bytes.readInt32LE(table);
    const distance = 4 + 2 * slot < bytes.readUInt16LE(slots) ? bytes.readUInt16LE(slots + 4 + 2 * slot) : 0;
    return distance && table + distance;
  };
  const text = (at: number): string => bytes.toString("utf8", follow(at) + 4, follow(follow(at)) + 4);
  const clocks = new Map<string, LocalClock>();
  try {
    // The message follows its length and, since Arrow 0.15, a marker.
    const message = follow(bytes.readInt32LE(0) === -1 ? 8 : 4);
    const columns = follow(field(follow(field(message, SLOT.header)), SLOT.fields));
    for (let at = 1; at <= bytes.readUInt32LE(columns); at++) {
      const column = follow(columns + 4 * at);
      const zone = bytes[field(column, SLOT.kind)] === TIMESTAMP && field(follow(field(column, SLOT.type)), SLOT.zone);
      if (zone) clocks.set(text(field(column, SLOT.name)), localClock(text(zone)));
    }
  } catch {
    // The instants are right without a zone, so a schema that cannot be read costs only the local clock.
  }
  return clocks;
}

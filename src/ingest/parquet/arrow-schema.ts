// The places of fields in the tables of Arrow's Message.fbs and Schema.fbs, and the numbers of two of its types.
const SLOT = { header: 2, fields: 1, name: 0, kind: 2, type: 3, zone: 1, unit: 0 };
const KIND = { timestamp: 10, duration: 18 };
/** Seconds, milliseconds, microseconds and nanoseconds. Milliseconds are the default. */
const UNITS_PER_SECOND = [1, 1e3, 1e6, 1e9];

/** What Parquet's own schema does not say of a column. */
export interface ColumnFacts {
  /** Of a timestamp. It is empty if the writer's column had none. */
  readonly zone?: string;
  /** Of a duration, which Parquet keeps as a plain integer. */
  readonly unitsPerSecond?: number;
}

/** By the names of the columns, from the schema that pandas, Polars and Arrow add: a FlatBuffers message, in base64. */
export function arrowFacts(schema: string, mostColumns: number): Map<string, ColumnFacts> {
  const bytes = Buffer.from(schema, "base64");
  const follow = (at: number): number => at + bytes.readUInt32LE(at);
  /** Where a field of a table lies; 0 if the table leaves it out. */
  const field = (table: number, slot: number): number => {
    const slots = table - bytes.readInt32LE(table);
    const distance = 4 + 2 * slot < bytes.readUInt16LE(slots) ? bytes.readUInt16LE(slots + 4 + 2 * slot) : 0;
    return distance && table + distance;
  };
  const text = (at: number): string =>
    at ? bytes.toString("utf8", follow(at) + 4, follow(at) + 4 + Math.min(1000, bytes.readUInt32LE(follow(at)))) : "";
  const facts = new Map<string, ColumnFacts>();
  try {
    // The message follows its length and, since Arrow 0.15, a marker.
    const message = follow(bytes.readInt32LE(0) === -1 ? 8 : 4);
    const columns = follow(field(follow(field(message, SLOT.header)), SLOT.fields));
    for (let at = 1; at <= Math.min(mostColumns, bytes.readUInt32LE(columns)); at++) {
      const column = follow(columns + 4 * at);
      const [name, kind] = [text(field(column, SLOT.name)), bytes[field(column, SLOT.kind)]];
      const ofType = (slot: number): number => field(follow(field(column, SLOT.type)), slot);
      if (kind === KIND.timestamp) facts.set(name, { zone: text(ofType(SLOT.zone)) });
      if (kind === KIND.duration)
        facts.set(name, { unitsPerSecond: UNITS_PER_SECOND[ofType(SLOT.unit) ? bytes[ofType(SLOT.unit)] : 1] });
    }
  } catch {
    // The instants are right without a zone, so a schema that cannot be read costs only the local clock.
  }
  return facts;
}

import type { FileMetaData, SchemaElement } from "hyparquet/src/types.js";
import { DAY, MINUTE } from "../../log/time-units.ts";
import { type LocalClock, localClock } from "../../log/time-zone.ts";
import type { ColumnFacts } from "./arrow-schema.ts";
import { UNITS_PER_MILLISECOND } from "./column-types.ts";
import { type ByteValues, countOf, type StoredValues } from "./stored-values.ts";

/** Gives a pair of a wall time and an offset for each value. The wall time is NaN if no date can hold it. */
export type TimeReader = (values: StoredValues) => Float64Array;

const JULIAN_DAY_OF_1970 = 2_440_588;
const LATEST_DATE = 8.63e15;

/** Undefined unless the column holds dates or timestamps. */
export function timeReaderOf(
  column: SchemaElement,
  footer: FileMetaData,
  facts: ColumnFacts = {},
): TimeReader | undefined {
  const { type, logical_type: logical, converted_type: converted } = column;
  const kind = logical?.type ?? converted ?? "";
  if (type === "INT96") {
    // The type does not say whether it holds an instant. Spark's and Hive's do, and Impala's do not.
    const zone = facts.zone ?? (/^impala/i.test(footer.created_by ?? "") ? "" : "UTC");
    return (values) => onClock(fromInt96(values as ByteValues), zone ? clockOf(zone) : undefined);
  }
  if (kind === "DATE" && type === "INT32")
    return (values) => onClock(Float64Array.from(values as Int32Array, (days) => days * DAY));
  if (!kind.startsWith("TIMESTAMP") || type !== "INT64") return undefined;
  const unit = logical?.type === "TIMESTAMP" ? logical.unit : kind === "TIMESTAMP_MILLIS" ? "MILLIS" : "MICROS";
  const clock = logical?.type === "TIMESTAMP" && !logical.isAdjustedToUTC ? undefined : clockOf(facts.zone || "UTC");
  return (values) => onClock(fromInt64(values, UNITS_PER_MILLISECOND[unit]), clock);
}

const clocks = new Map<string, LocalClock>();

/** The instants are right without their zone, so one that is not known costs only the local clock. */
function clockOf(zone: string): LocalClock {
  try {
    const clock = clocks.get(zone) ?? localClock(zone);
    clocks.set(zone, clock);
    return clock;
  } catch {
    return localClock("UTC");
  }
}

/** Without a clock, the times are local ones that name no zone. */
function onClock(milliseconds: Float64Array, clock?: LocalClock): Float64Array {
  const times = new Float64Array(2 * milliseconds.length);
  for (let at = 0; at < milliseconds.length; at++) {
    const time = Math.abs(milliseconds[at]) < LATEST_DATE ? milliseconds[at] : Number.NaN;
    // Offsets are kept in whole minutes, as in every other format.
    const offset = clock ? Math.round(clock.offsetAt(time) / MINUTE) * MINUTE : Number.NaN;
    times[2 * at] = time + (offset || 0);
    times[2 * at + 1] = offset;
  }
  return times;
}

/** It works on the two halves of each count, since a bigint is slow and a double would round nanoseconds. */
function fromInt64(values: StoredValues, units: number): Float64Array {
  const milliseconds = new Float64Array(countOf(values));
  if (!milliseconds.length) return milliseconds;
  const { buffer, byteOffset } = values as BigInt64Array;
  const halves = new Int32Array(buffer, byteOffset, 2 * milliseconds.length);
  const whole = Math.floor(2 ** 32 / units);
  const rest = 2 ** 32 % units;
  for (let at = 0; at < milliseconds.length; at++)
    milliseconds[at] = halves[2 * at + 1] * whole + (halves[2 * at + 1] * rest + (halves[2 * at] >>> 0)) / units;
  return milliseconds;
}

/** The nanoseconds of a day, and then its Julian number. */
function fromInt96({ bytes, bounds = new Int32Array() }: ByteValues): Float64Array {
  return Float64Array.from({ length: bounds.length / 2 }, (_, place) => {
    const at = bounds[2 * place];
    const nanoseconds = bytes.readInt32LE(at + 4) * 2 ** 32 + bytes.readUInt32LE(at);
    return (bytes.readInt32LE(at + 8) - JULIAN_DAY_OF_1970) * DAY + nanoseconds / 1e6;
  });
}

import { isUtf8 } from "node:buffer";
import { DEFAULT_PARSERS, parseFloat16 } from "hyparquet/src/convert.js";
import type { SchemaElement } from "hyparquet/src/types.js";
import { DAY, HOUR } from "../../log/time-units.ts";
import type { Cell } from "../table/cells.ts";
import type { ColumnType } from "../table/table-source.ts";
import type { ColumnFacts } from "./arrow-schema.ts";
import type { ByteValues, StoredValues } from "./stored-values.ts";

/** How the stored values of a column become cells. */
export interface Meaning {
  readonly type: ColumnType;
  readonly cellAt: (values: StoredValues, place: number) => Cell;
}

export const UNITS_PER_MILLISECOND = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };
const MOST_DECIMAL_DIGITS = 1000;

function ofNumbers(type: ColumnType, cellOf: (value: number & bigint) => Cell): Meaning {
  return { type, cellAt: (values, place) => cellOf((values as ArrayLike<number & bigint>)[place]) };
}

function ofBytes(type: ColumnType, cellOf: (bytes: Buffer) => Cell): Meaning {
  const cellAt = (values: StoredValues, place: number): Cell => {
    const { bytes, bounds } = values as ByteValues;
    return cellOf(bytes.subarray(bounds[2 * place], bounds[2 * place + 1]));
  };
  return { type, cellAt };
}

/** For a column of any type but dates and timestamps. A type that is not known here is read as it is stored. */
export function meaningOf(column: SchemaElement, { unitsPerSecond }: ColumnFacts = {}): Meaning {
  const { type, logical_type: logical, converted_type: converted } = column;
  const kind = converted ?? logical?.type ?? "";
  const isBytes = type === "BYTE_ARRAY" || type === "FIXED_LEN_BYTE_ARRAY";
  if (kind === "DECIMAL") {
    const scale = column.scale ?? (logical?.type === "DECIMAL" ? logical.scale : 0);
    if (!(scale >= 0 && scale < MOST_DECIMAL_DIGITS)) throw new Error("a column of decimals has an impossible scale");
    return isBytes
      ? ofBytes("text", (bytes) => decimalText(signedInteger(bytes), scale))
      : ofNumbers("text", (whole) => decimalText(BigInt(whole), scale));
  }
  if (isBytes) {
    if (/^(UTF8|STRING|ENUM|JSON)$/.test(kind)) return { type: "text", cellAt: textAt };
    if (kind === "UUID") return ofBytes("text", DEFAULT_PARSERS.uuidFromBytes);
    if (kind === "FLOAT16") return ofBytes("number", (bytes) => numberOrNull(parseFloat16(bytes) ?? Number.NaN));
    if (kind === "INTERVAL") return ofBytes("number", intervalHours);
    return ofBytes("text", (bytes) => binaryText(bytes, type === "FIXED_LEN_BYTE_ARRAY"));
  }
  if (kind.startsWith("TIME")) {
    const unit = logical?.type === "TIME" ? logical.unit : kind === "TIME_MILLIS" ? "MILLIS" : "MICROS";
    return ofNumbers("text", (count) => clockText(Number(count) / UNITS_PER_MILLISECOND[unit]));
  }
  if (unitsPerSecond) return ofNumbers("number", (count) => Number(count) / unitsPerSecond / 3600);
  const isUnsigned = kind.startsWith("UINT") || (logical?.type === "INTEGER" && !logical.isSigned);
  if (type === "INT64") return ofNumbers("integer", (value) => (isUnsigned ? BigInt.asUintN(64, value) : value));
  if (type === "INT32") return ofNumbers("number", (value) => (isUnsigned ? value >>> 0 : value));
  if (type === "FLOAT") return ofNumbers("number", (value) => numberOrNull(shortestFloat(value)));
  return ofNumbers(type === "BOOLEAN" ? "boolean" : "number", numberOrNull);
}

function numberOrNull(value: number): number | null {
  return Number.isNaN(value) ? null : value;
}

/** The shortest decimal that is the same 32-bit float, so that 0.1 stays 0.1 and different floats stay different. */
function shortestFloat(value: number): number {
  for (let digits = 6; digits < 10 && !Number.isInteger(value); digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}

function textAt(values: StoredValues, place: number): string {
  const { bytes, bounds } = values as ByteValues;
  const text = bytes.toString("utf8", bounds[2 * place], bounds[2 * place + 1]);
  const own = text.includes("\ufffd") && bytes.subarray(bounds[2 * place], bounds[2 * place + 1]);
  return own && !isUtf8(own) ? hexText(own) : text;
}

/** Older writers do not mark their text as such. Other bytes must stay distinct, also once spaces are trimmed. */
function binaryText(bytes: Buffer, isFixedLength: boolean): string {
  const text = bytes.toString();
  const trimmed = text.trim();
  const isText = isUtf8(bytes) && !/[^\P{Cc}\t\r\n]/u.test(text) && (trimmed === text || (trimmed && !isFixedLength));
  return isText ? text : hexText(bytes);
}

function hexText(bytes: Buffer): string {
  return `0x${bytes.toString("hex")}`;
}

function signedInteger(bytes: Buffer): bigint {
  if (bytes.length > MOST_DECIMAL_DIGITS) throw new Error("a decimal has too many digits");
  return bytes.length ? BigInt.asIntN(8 * bytes.length, BigInt(hexText(bytes))) : 0n;
}

/** A number would round it, which merges long ids. */
function decimalText(whole: bigint, scale: number): string {
  const digits = String(whole < 0 ? -whole : whole).padStart(scale + 1, "0");
  const point = digits.length - scale;
  return `${whole < 0 ? "-" : ""}${digits.slice(0, point)}${`.${digits.slice(point)}`.replace(/\.0*$|(?<!0)0+$/, "")}`;
}

function clockText(milliseconds: number): string {
  const micros = Math.round((milliseconds % 1) * 1000);
  const clock = new Date(milliseconds).toISOString().slice(11, -1);
  return micros ? clock + String(Math.min(micros, 999)).padStart(3, "0") : clock;
}

/** Months, days and milliseconds. A month counts as 30 days, as it does in PostgreSQL and DuckDB. */
function intervalHours(bytes: Buffer): number {
  return ((30 * bytes.readUInt32LE(0) + bytes.readUInt32LE(4)) * DAY + bytes.readUInt32LE(8)) / HOUR;
}

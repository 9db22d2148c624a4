import {
  type AsyncBuffer,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaElement,
  toJson,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { InputError } from "../../core/errors.ts";
import { counted } from "../../core/words.ts";
import { isoText } from "../../log/offsets.ts";
import type { LocalClock } from "../../log/time-zone.ts";
import { LIMITS } from "../limits.ts";
import { arrowClocks } from "./arrow-zones.ts";

const MILLISECONDS_IN = { MILLIS: 1, MICROS: 1e-3, NANOS: 1e-6 };

/** The library rounds decimals to doubles, which merges long ids, so this has it hand over their digits instead. */
function exactDecimalWriter(column: SchemaElement): ((value: unknown) => string) | undefined {
  const { type, converted_type: converted, scale = 0 } = column;
  if (converted !== "DECIMAL" || (type !== "INT64" && type !== "FIXED_LEN_BYTE_ARRAY")) return undefined;
  column.converted_type = column.logical_type = undefined;
  return (value) => {
    if (value === null || value === undefined) return "";
    const whole =
      value instanceof Uint8Array
        ? BigInt.asIntN(8 * value.length, BigInt(`0x${Buffer.from(value).toString("hex")}`))
        : (value as bigint);
    const digits = String(whole < 0 ? -whole : whole).padStart(scale + 1, "0");
    const point = digits.length - scale;
    return `${whole < 0 ? "-" : ""}${digits.slice(0, point)}${`.${digits.slice(point)}`.replace(/\.0*$|(?<!0)0+$/, "")}`;
  };
}

/** Returns how a value of one column is written as text. */
function writerFor(
  { type, logical_type: logical, converted_type: converted }: SchemaElement,
  clock?: LocalClock,
): (value: unknown) => string {
  // A date, and a timestamp that is not adjusted to UTC, are on the local clock and name no zone.
  const isLocal =
    converted === "DATE" || logical?.type === "DATE" || (logical?.type === "TIMESTAMP" && !logical.isAdjustedToUTC);
  return (value) => {
    if (typeof value === "string") return value;
    if (value === null || value === undefined || Number.isNaN(value)) return "";
    if (value instanceof Date && clock && !isLocal)
      return isoText(value.getTime(), clock.offsetAt(value.getTime())) ?? "";
    if (value instanceof Date) return (value.toJSON() ?? "").slice(0, isLocal ? -1 : undefined);
    if (logical?.type === "TIME")
      return new Date(Number(value) * MILLISECONDS_IN[logical.unit]).toISOString().slice(11, -1);
    if (typeof value === "object") return JSON.stringify(toJson(value));
    return type === "FLOAT" ? String(Number((value as number).toPrecision(7))) : String(value);
  };
}

/** The least that the library takes for each row of a group, and for each value. */
const BYTES = { row: 48, value: 8 };

/** Refuses by the sizes in the file's footer, before anything is unpacked. */
function checkSizes({ row_groups: groups }: FileMetaData, name: string, memory: number): void {
  let cells = 0;
  for (const { num_rows: rowCount, columns } of groups) {
    const rows = Number(rowCount);
    const values = columns.reduce((sum, { meta_data: facts }) => sum + Number(facts?.num_values ?? 0), 0);
    const unpacked = columns.reduce(
      (sum, { meta_data: facts }) => sum + Number(facts?.total_uncompressed_size ?? 0),
      0,
    );
    cells += rows * columns.length;
    if (cells > LIMITS.cells) throw new InputError(`${name} has over 2 billion cells. Export fewer rows or columns.`);
    if (Math.max(unpacked, BYTES.row * rows + BYTES.value * values) > memory)
      throw new InputError(
        `${name} has a row group of ${counted(rows, "row")} that is too large to unpack. Export it with smaller row groups, or as CSV.`,
      );
  }
}

/** The header, and then the rows of each row group. One group at a time must fit in `memory` bytes. */
export async function* parquetRows(
  file: AsyncBuffer,
  name: string,
  memory: number,
): AsyncGenerator<Iterable<string[]>> {
  const metadata = await parquetMetadataAsync(file);
  checkSizes(metadata, name, memory);
  const columns = parquetSchema(metadata).children.map(({ element }) => element);
  const clocks = arrowClocks(metadata.key_value_metadata?.find(({ key }) => key === "ARROW:schema")?.value ?? "");
  const writers = columns.map((column) => exactDecimalWriter(column) ?? writerFor(column, clocks.get(column.name)));
  yield [columns.map(({ name }) => name)];
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    let rows: unknown[][] = [];
    const onComplete = (read: unknown[][]): void => {
      rows = read;
    };
    await parquetRead({ file, metadata, compressors, rowStart, rowEnd, onComplete });
    yield (function* () {
      for (const row of rows) yield row.map((value, column) => writers[column](value));
    })();
    rowStart = rowEnd;
  }
}

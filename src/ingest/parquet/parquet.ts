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
import { MINUTE } from "../../log/time-units.ts";
import type { LocalClock } from "../../log/time-zone.ts";
import type { Report } from "../io/conversion.ts";
import { LIMITS } from "../limits.ts";
import type { Cell } from "../table/cells.ts";
import type { ColumnType } from "../table/table-source.ts";
import { arrowClocks } from "./arrow-zones.ts";

const MILLISECONDS_IN = { MILLIS: 1, MICROS: 1e-3, NANOS: 1e-6 };
const TYPES: Record<string, ColumnType> = {
  BOOLEAN: "boolean",
  INT32: "number",
  INT64: "integer",
  INT96: "time",
  FLOAT: "number",
  DOUBLE: "number",
  BYTE_ARRAY: "text",
};

/** The library rounds decimals to doubles, which merges long ids, so this has it hand over their digits instead. */
function exactDecimalWriter(column: SchemaElement): ((value: unknown) => string) | undefined {
  const { type, converted_type: converted, scale = 0 } = column;
  if (converted !== "DECIMAL" || (type !== "INT64" && type !== "FIXED_LEN_BYTE_ARRAY")) return undefined;
  column.converted_type = column.logical_type = undefined;
  return (value) => {
    const whole =
      value instanceof Uint8Array
        ? BigInt.asIntN(8 * value.length, BigInt(`0x${Buffer.from(value).toString("hex")}`))
        : (value as bigint);
    const digits = String(whole < 0 ? -whole : whole).padStart(scale + 1, "0");
    const point = digits.length - scale;
    return `${whole < 0 ? "-" : ""}${digits.slice(0, point)}${`.${digits.slice(point)}`.replace(/\.0*$|(?<!0)0+$/, "")}`;
  };
}

/** The type of a column, and how a value of it that is not missing becomes a cell. */
function readerOf(column: SchemaElement, clock?: LocalClock): [ColumnType, (value: unknown) => Cell] {
  const exactDecimal = exactDecimalWriter(column);
  if (exactDecimal) return ["text", exactDecimal];
  const { type, logical_type: logical, converted_type: converted } = column;
  const kind = logical?.type ?? converted ?? "";
  if (logical?.type === "TIME")
    return ["text", (value) => new Date(Number(value) * MILLISECONDS_IN[logical.unit]).toISOString().slice(11, -1)];
  // A date, and a timestamp that is not adjusted to UTC, are on the local clock and name no zone.
  const isLocal = kind === "DATE" || (logical?.type === "TIMESTAMP" && !logical.isAdjustedToUTC);
  const cellOf = (value: unknown): Cell => {
    if (typeof value !== "object") return type === "FLOAT" ? Number((value as number).toPrecision(7)) : (value as Cell);
    if (!(value instanceof Date)) return JSON.stringify(toJson(value));
    const time = value.getTime();
    if (Number.isNaN(time)) return null;
    // Offsets are kept in whole minutes, as in every other format.
    const offset = isLocal ? Number.NaN : Math.round((clock?.offsetAt(time) ?? 0) / MINUTE) * MINUTE;
    return { wall: time + (offset || 0), offset };
  };
  if (column.repetition_type === "REPEATED" || !type) return ["mixed", cellOf];
  if (/^(DATE|TIMESTAMP)/.test(kind)) return ["time", cellOf];
  if (kind === "DECIMAL" || kind === "FLOAT16") return ["number", cellOf];
  return [kind === "JSON" ? "mixed" : (TYPES[type] ?? "mixed"), cellOf];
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
    if (cells > LIMITS.cells)
      throw new InputError("too-many-cells", `${name} has over 2 billion cells. Export fewer rows or columns.`, {
        file: name,
        limit: LIMITS.cells,
      });
    if (Math.max(unpacked, BYTES.row * rows + BYTES.value * values) > memory)
      throw new InputError(
        "row-group-too-large",
        `${name} has a row group of ${counted(rows, "row")} that is too large to unpack. Export it with smaller row groups, or as CSV.`,
        { file: name, rows },
      );
  }
}

/** Tells the columns, and then gives the rows of each row group. One group at a time must fit in `memory` bytes. */
export async function* parquetRows(
  file: AsyncBuffer,
  name: string,
  memory: number,
  tell: (report: Report) => Promise<void>,
): AsyncGenerator<Iterable<Cell[]>> {
  const metadata = await parquetMetadataAsync(file);
  checkSizes(metadata, name, memory);
  const columns = parquetSchema(metadata).children.map(({ element }) => element);
  const clocks = arrowClocks(metadata.key_value_metadata?.find(({ key }) => key === "ARROW:schema")?.value ?? "");
  const readers = columns.map((column) => readerOf(column, clocks.get(column.name)));
  await tell({ columns: columns.map((column, at) => ({ name: column.name.trim(), type: readers[at][0] })) });
  const cellOf = (value: unknown, column: number): Cell =>
    value === null || value === undefined || Number.isNaN(value) ? null : readers[column][1](value);
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    let rows: unknown[][] = [];
    const onComplete = (read: unknown[][]): void => {
      rows = read;
    };
    await parquetRead({ file, metadata, compressors, rowStart, rowEnd, onComplete });
    yield (function* () {
      for (const row of rows) yield row.map(cellOf);
    })();
    rowStart = rowEnd;
  }
}

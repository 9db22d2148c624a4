import type { FileMetaData, SchemaTree } from "hyparquet";
import { parquetMetadata, parquetSchema } from "hyparquet/src/metadata.js";
import { InputError } from "../../core/errors.ts";
import { counted } from "../../core/words.ts";
import { partOf } from "../io/seekable-file.ts";
import { LIMITS } from "../limits.ts";
import { checkStructure } from "./thrift-check.ts";

export interface ParquetFile {
  readonly name: string;
  readonly descriptor: number;
  readonly size: number;
}

/** The least that reading takes for each row of a group, and for each value. */
const BYTES = { row: 48, value: 8 };
const PLAIN_CODECS = ["UNCOMPRESSED", "SNAPPY"];
const PLAIN_ENCODINGS = ["PLAIN", "PLAIN_DICTIONARY", "RLE_DICTIONARY", "RLE", "BIT_PACKED"];

/** Undefined if it is longer than `mostBytes`. */
export function footerOf({ descriptor, size }: ParquetFile, mostBytes: number): FileMetaData | undefined {
  const end = partOf(descriptor, Math.max(0, size - 8), size);
  if (end.toString("latin1", 4) !== "PAR1" || end.readUInt32LE(0) + 8 > size) throw new Error("it is cut short");
  if (end.readUInt32LE(0) > mostBytes) return undefined;
  const { buffer } = partOf(descriptor, size - 8 - end.readUInt32LE(0), size);
  checkStructure({ view: new DataView(buffer), offset: 0 }, mostBytes);
  return parquetMetadata(buffer, { geoparquet: false });
}

export function isFlat({ element, children }: SchemaTree): boolean {
  return !children.length && element.repetition_type !== "REPEATED" && element.type !== undefined;
}

/**
 * Whether a file has only what pages.ts reads by itself, in time and memory that the file's size and its count of
 * values bound. That is so for what pandas, Arrow, Spark and DuckDB write by default, unless a column is nested.
 */
export function isPlain(footer: FileMetaData, size: number): boolean {
  const chunks = footer.row_groups.flatMap(({ columns }) => columns.map(({ meta_data: facts }) => facts));
  return (
    footer.schema.slice(1).every(({ num_children: children }) => !children) &&
    parquetSchema(footer).children.every(isFlat) &&
    chunks.every(
      (facts) =>
        facts && PLAIN_CODECS.includes(facts.codec) && facts.encodings.every((name) => PLAIN_ENCODINGS.includes(name)),
    ) &&
    chunks.reduce((sum, facts) => sum + Math.abs(Number(facts?.total_compressed_size)), 0) <= size
  );
}

/** Refuses by the sizes in the footer, before anything is unpacked. Each row group must fit in `memory` bytes. */
export function checkSizes({ row_groups: groups }: FileMetaData, name: string, memory: number): void {
  let cells = 0;
  for (const { num_rows: rowCount, columns } of groups) {
    const rows = Math.max(0, Number(rowCount));
    const total = (fact: "num_values" | "total_uncompressed_size", least: number): number =>
      columns.reduce((sum, { meta_data: facts }) => sum + Math.max(least, Number(facts?.[fact] ?? 0)), 0);
    cells += rows * columns.length;
    if (cells > LIMITS.cells)
      throw new InputError("too-many-cells", `${name} has over 2 billion cells. Export fewer rows or columns.`, {
        file: name,
        limit: LIMITS.cells,
      });
    if (
      Math.max(total("total_uncompressed_size", 0), BYTES.row * rows + BYTES.value * total("num_values", rows)) > memory
    )
      throw new InputError(
        "row-group-too-large",
        `${name} has a row group of ${counted(rows, "row")} that is too large to unpack. Export it with smaller row groups, or as CSV.`,
        { file: name, rows },
      );
  }
}

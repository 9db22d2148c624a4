import { parquetSchema } from "hyparquet/src/metadata.js";
import type { ColumnChunk, FileMetaData, SchemaElement, SchemaTree } from "hyparquet/src/types.js";
import { partOf } from "../io/seekable-file.ts";
import { BlockBuilder, type ValueBlock } from "../io/value-block.ts";
import type { Column } from "../table/table-source.ts";
import { arrowFacts, type ColumnFacts } from "./arrow-schema.ts";
import { type ColumnMeaning, ColumnReader } from "./column-reader.ts";
import { meaningOf } from "./column-types.ts";
import { isFlat, type ParquetFile } from "./footer.ts";
import { type Chunk, type Page, type PageDecoders, pagesOf } from "./pages.ts";
import { timeReaderOf } from "./time-columns.ts";

export interface Decoders extends PageDecoders {
  nested(file: ParquetFile, footer: FileMetaData, name: string, rowStart: number, rowEnd: number): Promise<Page>;
}

export interface ParquetTable {
  readonly columns: Column[];
  /** `wantsTimes` says which columns of text may give ISO times as times. */
  blocks(wantsTimes: (column: number) => boolean): AsyncGenerator<ValueBlock>;
}

/** The larger a block, the fewer of its values are new to it. So many cells still fit a core's cache. */
const BLOCK_CELLS = 1 << 17;
const JSON_TEXT = meaningOf({ name: "", type: "BYTE_ARRAY", converted_type: "JSON" });

/** A file that is not plain needs `decoders`. */
export function parquetTable(file: ParquetFile, footer: FileMetaData, decoders?: Decoders): ParquetTable {
  const trees = parquetSchema(footer).children;
  const arrowSchema = footer.key_value_metadata?.find(({ key }) => key === "ARROW:schema")?.value;
  const facts = arrowFacts(arrowSchema ?? "", trees.length);
  const meanings = trees.map((tree) => columnMeaning(tree, footer, facts.get(tree.element.name)));
  async function* blocks(wantsTimes: (column: number) => boolean): AsyncGenerator<ValueBlock> {
    let [rowStart, valuesBefore] = [0, 0];
    for (const { num_rows: rowCount, columns: chunks } of footer.row_groups) {
      const rows = trees.length ? Number(rowCount) : 0;
      if (!(rows > 0)) continue;
      const readers: ColumnReader[] = [];
      let leaf = 0;
      for (const [column, tree] of trees.entries()) {
        const nested =
          !isFlat(tree) && (await decoders?.nested(file, footer, tree.element.name, rowStart, rowStart + rows));
        const pages = nested ? [nested].values() : pagesOf(chunkOf(file, chunks[leaf], tree.element, rows), decoders);
        readers.push(new ColumnReader(pages, meanings[column]));
        leaf += leavesOf(tree);
      }
      const width = readers.length;
      for (let done = 0; done < rows; ) {
        const count = Math.min(rows - done, Math.ceil(BLOCK_CELLS / width));
        const block = new BlockBuilder(count * width, valuesBefore);
        for (const [column, reader] of readers.entries()) reader.fill(block, column, count, width, wantsTimes(column));
        valuesBefore += block.values.length - 1;
        done += count;
        yield block.finish(rowEnds(count, width));
      }
      rowStart += rows;
    }
  }
  return { columns: trees.map(({ element }, at) => ({ name: element.name.trim(), type: meanings[at].type })), blocks };
}

function columnMeaning(tree: SchemaTree, footer: FileMetaData, facts?: ColumnFacts): ColumnMeaning {
  if (!isFlat(tree)) return JSON_TEXT;
  const timesOf = timeReaderOf(tree.element, footer, facts);
  return timesOf ? { type: "time", timesOf, cellAt: () => null } : meaningOf(tree.element, facts);
}

function leavesOf({ children }: SchemaTree): number {
  return children.reduce((count, child) => count + leavesOf(child), 0) || 1;
}

function chunkOf(
  { descriptor, size }: ParquetFile,
  { meta_data: facts }: ColumnChunk,
  column: SchemaElement,
  rows: number,
): Chunk {
  // Some writers give 0 for a page that is not there.
  const starts = [facts?.dictionary_page_offset, facts?.data_page_offset].map(Number).filter((start) => start > 0);
  const start = Math.min(...starts);
  const end = start + Number(facts?.total_compressed_size);
  if (!facts || !(end >= start && end <= size)) throw new Error("a column lies outside the file");
  return { bytes: partOf(descriptor, start, end), rows, column, codec: facts.codec };
}

function rowEnds(rows: number, width: number): Int32Array {
  const ends = new Int32Array(rows);
  for (let row = 0; row < rows; row++) ends[row] = (row + 1) * width;
  return ends;
}

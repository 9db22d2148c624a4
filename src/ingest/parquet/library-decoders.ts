// What only the library reads: nested columns, and the rarer codecs and encodings. The converter process loads this.
import { type FileMetaData, parquetRead, toJson } from "hyparquet";
import { decompressPage, readDataPage } from "hyparquet/src/datapage.js";
import type { ColumnDecoder, DataPageHeader } from "hyparquet/src/types.js";
import { compressors } from "hyparquet-compressors";
import { partOf } from "../io/seekable-file.ts";
import type { ParquetFile } from "./footer.ts";
import type { Page } from "./pages.ts";
import type { Decoders } from "./parquet.ts";
import { storedValues } from "./stored-values.ts";

export const LIBRARY_DECODERS: Decoders = {
  unpack: (bytes, size, codec) => decompressPage(new Uint8Array(bytes), size, codec, compressors),
  decode(bytes, count, encoding, column) {
    // Without a path in the schema, the library takes the bytes for values alone.
    const decoder = { type: column.type, element: column, schemaPath: [] } as unknown as ColumnDecoder;
    return storedValues(readDataPage(bytes, { num_values: count, encoding } as DataPageHeader, decoder).dataPage);
  },
  nested,
};

/** The rows of a nested column as JSON text. */
async function nested(
  source: ParquetFile,
  footer: FileMetaData,
  name: string,
  rowStart: number,
  rowEnd: number,
): Promise<Page> {
  const { descriptor, size } = source;
  const slice = (start: number, end = size): ArrayBuffer => partOf(descriptor, start, Math.min(end, size)).buffer;
  // The library refuses these two types, but gives their bytes.
  const schema = footer.schema.map((element) =>
    /^(INTERVAL|BSON)$/.test(element.converted_type ?? "") ? { ...element, converted_type: undefined } : element,
  );
  let rows: unknown[][] = [];
  const onComplete = (read: unknown[][]): void => {
    rows = read;
  };
  const [file, metadata] = [
    { byteLength: size, slice },
    { ...footer, schema },
  ];
  await parquetRead({ file, metadata, compressors, columns: [name], rowStart, rowEnd, onComplete });
  return {
    places: Int32Array.from(rows, ([value], row) => (value === null || value === undefined ? -1 : row)),
    values: storedValues(rows.map(([value]) => Buffer.from(JSON.stringify(toJson(value)) ?? ""))),
  };
}

// Reads the pages of a column that is not nested. It keeps dictionaries as they are, which the library would spell out.
import { parquetHeader } from "hyparquet/src/column.js";
import { readVarInt } from "hyparquet/src/thrift.js";
import type { ColumnMetaData, PageHeader, SchemaElement } from "hyparquet/src/types.js";
import { snappyUncompressor } from "hysnappy";
import { areAllOnes, readRuns } from "./runs.ts";
import { countOf, placesOfEquals, plainValues, type StoredValues } from "./stored-values.ts";
import { checkStructure } from "./thrift-check.ts";

export interface Page {
  /** For each row the place of its value; -1 if it has none. */
  readonly places: Int32Array;
  /** Pages that share a dictionary have the same object here. */
  readonly values: StoredValues;
}

/** One column of one row group. */
export interface Chunk {
  readonly bytes: Buffer;
  readonly rows: number;
  readonly column: SchemaElement;
  readonly codec: ColumnMetaData["codec"];
}

/** For the codecs and encodings whose work nothing bounds. Only the converter process has these. */
export interface PageDecoders {
  unpack(bytes: Uint8Array, size: number, codec: Chunk["codec"]): Uint8Array;
  decode(bytes: Buffer, count: number, encoding: string, column: SchemaElement): StoredValues;
}

/** Snappy writes at most 64 bytes for three. */
const SNAPPY_RATIO = 22;
const MOST_HEADER_BYTES = 1 << 22;

export function* pagesOf(chunk: Chunk, decoders?: PageDecoders): Generator<Page> {
  const { bytes, column } = chunk;
  const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
  let dictionary: StoredValues = [];
  for (let rowsLeft = chunk.rows; rowsLeft > 0; ) {
    checkStructure(reader, MOST_HEADER_BYTES);
    const header = parquetHeader(reader);
    const start = reader.offset;
    reader.offset += header.compressed_page_size;
    if (!(reader.offset >= start && reader.offset <= bytes.length)) throw new Error("a page is cut short");
    const { levels, body } = partsOf(bytes.subarray(start, reader.offset), header, chunk, decoders);
    const data = header.data_page_header ?? header.data_page_header_v2;
    if (header.dictionary_page_header) dictionary = plainValues(body, header.dictionary_page_header.num_values, column);
    if (!data?.num_values) continue;
    if (!(data.num_values <= rowsLeft)) throw new Error("a column has more values than its table has rows");
    rowsLeft -= data.num_values;
    const isGiven = levels && !areAllOnes(levels, data.num_values) && readRuns(levels, 1, data.num_values);
    const count = isGiven ? total(isGiven) : data.num_values;
    const { places, values } = givenValues(body, count, data.encoding, { column, dictionary, decoders });
    yield { values, places: isGiven && count < isGiven.length ? withGaps(places, isGiven) : places };
  }
}

/** The bits that say which rows have a value, if the column may lack some, and the values. Both are unpacked. */
function partsOf(page: Buffer, header: PageHeader, { column, codec }: Chunk, decoders?: PageDecoders) {
  const unpacked = (bytes: Buffer, size: number): Buffer => {
    if (codec === "UNCOMPRESSED" || size === 0) return bytes;
    const { buffer, byteOffset, length } = decoders?.unpack(bytes, size, codec) ?? fromSnappy(bytes, size);
    return Buffer.from(buffer, byteOffset, length);
  };
  const isOptional = column.repetition_type !== "REQUIRED";
  const second = header.data_page_header_v2;
  if (second) {
    const end = second.repetition_levels_byte_length + second.definition_levels_byte_length;
    const rest = page.subarray(end);
    return {
      levels: isOptional ? page.subarray(second.repetition_levels_byte_length, end) : undefined,
      body: second.is_compressed === false ? rest : unpacked(rest, header.uncompressed_page_size - end),
    };
  }
  const all = unpacked(page, header.uncompressed_page_size);
  if (!isOptional || !header.data_page_header) return { body: all };
  if (header.data_page_header.definition_level_encoding !== "RLE") throw new Error("a page has an outdated encoding");
  const end = 4 + all.readUInt32LE(0);
  return { levels: all.subarray(4, end), body: all.subarray(end) };
}

let uncompress: ReturnType<typeof snappyUncompressor> | undefined;

function fromSnappy(bytes: Buffer, size: number): Uint8Array {
  if (size > SNAPPY_RATIO * bytes.length) throw new Error("a page claims more than it can hold");
  if (readVarInt({ view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 }) !== size)
    throw new Error("a page has another size than its header says");
  uncompress ??= snappyUncompressor();
  return uncompress(bytes, size);
}

function givenValues(
  body: Buffer,
  count: number,
  encoding: string,
  { column, dictionary, decoders }: { column: SchemaElement; dictionary: StoredValues; decoders?: PageDecoders },
): Page {
  if (count === 0) return { places: new Int32Array(), values: dictionary };
  if (encoding === "RLE") return { places: readRuns(body.subarray(4), 1, count), values: [false, true] };
  if (encoding.endsWith("_DICTIONARY")) {
    return { places: readRuns(body.subarray(1), body.readUInt8(0), count, countOf(dictionary)), values: dictionary };
  }
  const values =
    encoding === "PLAIN" ? plainValues(body, count, column) : decoders?.decode(body, count, encoding, column);
  if (!values || countOf(values) !== count) throw new Error("a page is not encoded as the footer says");
  return { places: placesOfEquals(values), values };
}

function total(bits: Int32Array): number {
  let sum = 0;
  for (let at = 0; at < bits.length; at++) sum += bits[at];
  return sum;
}

/** Writes over `isGiven`. */
function withGaps(places: Int32Array, isGiven: Int32Array): Int32Array {
  for (let row = 0, next = 0; row < isGiven.length; row++) isGiven[row] = isGiven[row] ? places[next++] : -1;
  return isGiven;
}

import { type Cell, cellText } from "../table/cells.ts";
import { type CodedRows, hasText } from "../table/coded-rows.ts";
import type { Batch } from "../table/table-source.ts";
import { BrokenPage, type Records, Varints } from "./sqlite-pages.ts";

export interface RecordShape {
  /** For each column, what its declared type makes of a number. */
  readonly numberCells: readonly ((value: number) => Cell)[];
  /** The column that stands for the rowid, and so is not in the record; -1 if there is none. */
  readonly rowidColumn: number;
  readonly decode: (bytes: Buffer, column: number) => string;
  /** Whether bytes under 128 stand for themselves. */
  readonly extendsAscii: boolean;
}

/** A record gives each value a type: NULL, integers of six lengths, a float, 0, 1, and from 12 on blobs and texts. */
const Type = { null: 0, longestInteger: 6, float: 7, zero: 8, one: 9, firstBlob: 12 } as const;
const LENGTHS = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, Number.NaN, Number.NaN];
const SLOT_BITS = 11;
/** A slot holds the column, the type, the start and the place of the latest value with its hash. */
const SLOT = 4;

/** The rows of some records. A value that repeats in a column is mostly decoded once. */
export class RecordBatch implements Batch {
  readonly coded: CodedRows;
  readonly lines: number[] = [];
  readonly #values: Cell[] = [null];
  readonly #texts: string[] = [""];
  readonly #slots = new Int32Array(SLOT << SLOT_BITS);
  readonly #shape: RecordShape;
  readonly #bytes: Buffer;
  readonly #view: DataView;
  readonly #latin1: string;

  constructor({ bytes, starts, ends, rowids }: Records, shape: RecordShape, firstLine: number) {
    this.#shape = shape;
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#latin1 = bytes.toString("latin1");
    const width = shape.numberCells.length;
    const cells = new Int32Array(starts.length * width);
    const coded = { texts: this.#texts, cells, starts: [] as number[], ends: [] as number[] };
    const header = new Varints(bytes);
    for (let row = 0, first = 0; row < starts.length; row++, first += width) {
      header.at = starts[row];
      const headerEnd = starts[row] + header.next();
      let at = headerEnd;
      // Rows from before a column was added end early.
      for (let column = 0; column < width && header.at < headerEnd; column++) {
        const type = header.next();
        const length = type < Type.firstBlob ? LENGTHS[type] : (type - Type.firstBlob) >>> 1;
        if (!(at + length <= ends[row])) throw new BrokenPage();
        if (type !== Type.null) cells[first + column] = this.#placeOf(column, type, at, length);
        at += length;
      }
      if (at !== ends[row]) throw new BrokenPage();
      if (shape.rowidColumn >= 0) cells[first + shape.rowidColumn] = this.#add(rowidAt(bytes, rowids[row]));
      if (!hasText(coded, first, first + width)) continue;
      coded.starts.push(first);
      coded.ends.push(first + width);
      this.lines.push(firstLine + row);
    }
    this.coded = coded;
  }

  get rows(): Cell[][] {
    const { cells, starts, ends } = this.coded;
    return starts.map((start, row) => Array.from(cells.subarray(start, ends[row]), (place) => this.#values[place]));
  }

  #placeOf(column: number, type: number, start: number, length: number): number {
    const view = this.#view;
    const slots = this.#slots;
    const end = start + length;
    let hash = (column << 16) + type;
    let bits = 0;
    let at = start;
    for (; at + 4 <= end; at += 4) {
      const word = view.getInt32(at, true);
      bits |= word;
      hash = Math.imul(hash ^ word, 0x9e3779b1) ^ (hash >>> 15);
    }
    for (; at < end; at++) {
      bits |= view.getUint8(at);
      hash = Math.imul(hash ^ view.getUint8(at), 0x9e3779b1);
    }
    const slot = SLOT * (Math.imul(hash, 0x85ebca6b) >>> (32 - SLOT_BITS));
    if (slots[slot] === column && slots[slot + 1] === type && isRepeat(view, slots[slot + 2], start, length))
      return slots[slot + 3];
    slots[slot] = column;
    slots[slot + 1] = type;
    slots[slot + 2] = start;
    const isPlainText = type > Type.firstBlob && type & 1 && !(bits & 0x80808080) && this.#shape.extendsAscii;
    slots[slot + 3] = this.#add(isPlainText ? this.#latin1.slice(start, end) : this.#cellOf(column, type, start, end));
    return slots[slot + 3];
  }

  #add(cell: Cell): number {
    this.#values.push(cell);
    return this.#texts.push(cellText(cell)) - 1;
  }

  #cellOf(column: number, type: number, start: number, end: number): Cell {
    const bytes = this.#bytes;
    if (type >= Type.firstBlob)
      return type & 1 ? this.#shape.decode(bytes.subarray(start, end), column) : bytes.toString("hex", start, end);
    if (type === Type.longestInteger) return shortened(bytes.readBigInt64BE(start));
    const number = this.#shape.numberCells[column];
    if (type >= Type.zero) return number(type - Type.zero);
    return number(type === Type.float ? bytes.readDoubleBE(start) : bytes.readIntBE(start, end - start));
  }
}

function isRepeat(view: DataView, earlier: number, start: number, length: number): boolean {
  let left = length;
  for (; left >= 4; left -= 4) if (view.getInt32(earlier + left - 4) !== view.getInt32(start + left - 4)) return false;
  while (left--) if (view.getUint8(earlier + left) !== view.getUint8(start + left)) return false;
  return true;
}

function shortened(integer: bigint): number | bigint {
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
}

function rowidAt(bytes: Buffer, start: number): number | bigint {
  const varints = new Varints(bytes);
  varints.at = start;
  const near = varints.next();
  if (Number.isSafeInteger(near)) return near;
  let exact = 0n;
  for (const [at, byte] of bytes.subarray(start, varints.at).entries())
    exact = at < 8 ? (exact << 7n) | BigInt(byte & 127) : (exact << 8n) | BigInt(byte);
  return shortened(BigInt.asIntN(64, exact));
}

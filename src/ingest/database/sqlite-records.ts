import { readFileSync } from "node:fs";
import { builtFile } from "../../core/built-file.ts";
import { type Cell, cellText } from "../table/cells.ts";
import { type CodedRows, cellAt, hasText } from "../table/coded-rows.ts";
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
  /** The columns whose ISO times are read as times instead of text. The reader names them after the sample. */
  timeColumns?: readonly number[];
}

/** A record gives each value a type: NULL, integers of six lengths, a float, 0, 1, and from 12 on blobs and texts. */
const Type = { longestInteger: 6, float: 7, zero: 8, firstBlob: 12 } as const;

/** The signature is in `kernels/sqlite/records.ts`. */
interface Kernel {
  readonly memory: WebAssembly.Memory;
  readonly freeFrom: { readonly value: number };
  readonly isTimeColumn: { readonly value: number };
  readonly usedTimes: { readonly value: number };
  splitRecords(...args: number[]): number;
}

const PAGE = 1 << 16;
/** The kernel reads whole vectors, also at the end of the bytes. */
const PADDING = 16;
/** Where a value starts, its type, its column, and whether it is ASCII. */
const SPAN = 4;

let loaded: Kernel | undefined;

/** The rows of some records. Their cells are made only for a reader that asks for them. */
export class RecordBatch implements Batch {
  readonly coded: CodedRows;
  readonly lines: number[] = [];
  /** By their places in `coded.texts`, the cells that are not just that text. */
  readonly #values: Cell[];

  constructor(records: Records, shape: RecordShape, firstLine: number) {
    const { bytes, rowids } = records;
    const width = shape.numberCells.length;
    const { cells, spans, times } = split(records, width, shape.timeColumns ?? []);
    const latin1 = bytes.toString("latin1");
    const texts = new Array<string>(spans.length / SPAN);
    const values = new Array<Cell>(texts.length);
    texts[0] = "";
    for (let place = 1; place < texts.length; place++) {
      const start = spans[SPAN * place];
      const type = spans[SPAN * place + 1];
      if (type > Type.firstBlob && type & 1 && spans[SPAN * place + 3] && shape.extendsAscii)
        texts[place] = latin1.slice(start, start + ((type - Type.firstBlob) >> 1));
      else {
        values[place] = cellOf(bytes, start, type, spans[SPAN * place + 2], shape);
        texts[place] = cellText(values[place]);
      }
    }
    const coded = { texts, cells, times, starts: [] as number[], ends: [] as number[] };
    for (let row = 0, first = 0; row < rowids.length; row++, first += width) {
      if (shape.rowidColumn >= 0) {
        cells[first + shape.rowidColumn] = values.push(rowidAt(bytes, rowids[row])) - 1;
        texts.push(cellText(values[texts.length]));
      }
      if (!hasText(coded, first, first + width)) continue;
      coded.starts.push(first);
      coded.ends.push(first + width);
      this.lines.push(firstLine + row);
    }
    this.coded = coded;
    this.#values = values;
  }

  get rows(): Cell[][] {
    const { cells, starts, ends } = this.coded;
    return starts.map((start, row) => {
      const given = new Array<Cell>(ends[row] - start);
      for (let at = start; at < ends[row]; at++)
        given[at - start] = cells[at] ? (this.#values[cells[at]] ?? cellAt(this.coded, at)) : null;
      return given;
    });
  }
}

/** `spans` is good until the next call. */
function split({ bytes, starts, ends }: Records, width: number, timeColumns: readonly number[]) {
  loaded ??= new WebAssembly.Instance(new WebAssembly.Module(readFileSync(builtFile("js/sqlite.wasm"))))
    .exports as unknown as Kernel;
  const rows = starts.length;
  const timesAt = Math.ceil(loaded.freeFrom.value / PADDING) * PADDING;
  const startsAt = timesAt + 16 * rows * timeColumns.length;
  const [endsAt, cellsAt, spansAt] = [rows, 2 * rows, (2 + width) * rows].map((words) => startsAt + 4 * words);
  const bytesAt = spansAt + 4 * SPAN * (rows * width + 1);
  const missing = bytesAt + bytes.length + PADDING - loaded.memory.buffer.byteLength;
  if (missing > 0) loaded.memory.grow(Math.ceil(missing / PAGE));
  const { buffer } = loaded.memory;
  new Int32Array(buffer, startsAt, rows).set(starts);
  new Int32Array(buffer, endsAt, rows).set(ends);
  new Uint8Array(buffer, bytesAt).set(bytes);
  const isTimeColumn = new Uint8Array(buffer, loaded.isTimeColumn.value, width).fill(0);
  for (const column of timeColumns) isTimeColumn[column] = 1;
  const count = loaded.splitRecords(bytesAt, startsAt, endsAt, rows, width, cellsAt, spansAt, timesAt);
  if (count < 0) throw new BrokenPage();
  return {
    cells: new Int32Array(buffer, cellsAt, rows * width).slice(),
    times: new Float64Array(buffer, timesAt, 2 * loaded.usedTimes.value).slice(),
    spans: new Int32Array(buffer, spansAt, SPAN * count),
  };
}

function cellOf(bytes: Buffer, start: number, type: number, column: number, shape: RecordShape): Cell {
  if (type >= Type.firstBlob) {
    const value = bytes.subarray(start, start + ((type - Type.firstBlob) >> 1));
    return type & 1 ? shape.decode(value, column) : value.toString("hex");
  }
  if (type === Type.longestInteger) return shortened(bytes.readBigInt64BE(start));
  const number = shape.numberCells[column];
  if (type >= Type.zero) return number(type - Type.zero);
  // The type of a shorter integer is its length, but 5 stands for six bytes.
  return number(type === Type.float ? bytes.readDoubleBE(start) : bytes.readIntBE(start, type === 5 ? 6 : type));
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

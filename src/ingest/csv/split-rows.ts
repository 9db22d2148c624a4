import { readFileSync } from "node:fs";
import { builtFile } from "../../core/built-file.ts";
import { LIMITS } from "../limits.ts";
import type { CodedBlock } from "../table/coded-rows.ts";

export interface Dialect {
  readonly separator: string;
  readonly newline: "\n" | "\r";
  /** The columns whose ISO times are read as times instead of text. */
  readonly timeColumns?: readonly number[];
}

/** How far a text is split. */
export interface Extent {
  /** Otherwise a last row without a line end is left. */
  readonly isWhole: boolean;
  readonly mostRows?: number;
  /** Rows that start at this byte or later are left. */
  readonly until?: number;
}

/** The rows at the start of a text, in a form that goes to another thread quickly. Cells are not trimmed. */
export interface Split extends Required<Omit<CodedBlock, "texts">> {
  /** The texts one after another, and where each ends. */
  readonly joined: string;
  readonly textEnds: Int32Array;
  /** The first row with a quote that is not closed properly; -1 if there is none. */
  readonly brokenRow: number;
  /** How many bytes the rows take. */
  readonly length: number;
}

type Global = "freeFrom" | "isTimeColumn" | "usedLength" | "usedNumbers" | "usedTimes" | "brokenRow";

/** The signatures are in `kernels/csv`. */
type Kernel = Record<Global, { readonly value: number }> &
  Record<"splitRows" | "joinTexts" | "readTimes", (...args: (number | boolean)[]) => number> & {
    readonly memory: WebAssembly.Memory;
  };

const PAGE = 1 << 16;
/** The kernel reads whole vectors, also at the end of the text. */
const PADDING = 32;

let loaded: Kernel | undefined;

/** The kernel, and the addresses of a copy of `bytes` and of arrays of the given sizes. */
function kernelWith(bytes: Uint8Array, sizes: readonly number[]): [Kernel, ...number[]] {
  loaded ??= new WebAssembly.Instance(new WebAssembly.Module(readFileSync(builtFile("js/csv.wasm")))).exports as Kernel;
  let end = loaded.freeFrom.value;
  const addresses = [bytes.length, ...sizes].map((size) => {
    const address = Math.ceil(end / PADDING) * PADDING;
    end = address + size + PADDING;
    return address;
  });
  // The kernel starts with room for a usual part. Growing detaches a buffer, which slows every typed array of the thread.
  const missing = end - loaded.memory.buffer.byteLength;
  if (missing > 0) loaded.memory.grow(Math.ceil(missing / PAGE));
  new Uint8Array(loaded.memory.buffer).set(bytes, addresses[0]);
  return [loaded, ...addresses];
}

/** Splits UTF-8 text into rows, the empty ones included. */
export function splitBytes(bytes: Uint8Array, dialect: Dialect, extent: Extent): Split {
  const { length } = bytes;
  const { isWhole, mostRows = length, until = length } = extent;
  // There is room for a cell and a row at each byte. What is never written takes no memory.
  const sizes = [1, 4, 4, 4, 4, 12, 1].map((each) => each * (length + 1));
  const [kernel, textAt, joinedAt, textEndsAt, ...arrays] = kernelWith(bytes, sizes);
  const [cellsAt, cellEndsAt, lineEndsAt, , timesAt] = arrays;
  const { buffer } = kernel.memory;
  const isTimeColumn = new Uint8Array(buffer, kernel.isTimeColumn.value, LIMITS.attributes).fill(0);
  for (const column of dialect.timeColumns ?? []) isTimeColumn[column] = 1;
  const marks = [dialect.separator.charCodeAt(0), dialect.newline.charCodeAt(0)];
  const rows = kernel.splitRows(textAt, length, ...marks, isWhole, mostRows, until, ...arrays);
  const joinedLength = kernel.joinTexts(kernel.usedNumbers.value, joinedAt, textEndsAt);
  const cellEnds = new Int32Array(buffer, cellEndsAt, rows).slice();
  return {
    joined: Buffer.from(buffer, joinedAt, joinedLength).toString(),
    textEnds: new Int32Array(buffer, textEndsAt, kernel.usedNumbers.value).slice(),
    cells: new Int32Array(buffer, cellsAt, cellEnds.at(-1) ?? 0).slice(),
    times: new Float64Array(buffer, timesAt, 2 * kernel.usedTimes.value).slice(),
    cellEnds,
    lineEnds: new Int32Array(buffer, lineEndsAt, rows).slice(),
    brokenRow: kernel.brokenRow.value < rows ? kernel.brokenRow.value : -1,
    length: kernel.usedLength.value,
  };
}

export function textsOf({ joined, textEnds }: Split): string[] {
  const texts = new Array<string>(textEnds.length);
  for (let at = 0; at < texts.length; at++) texts[at] = joined.slice(at ? textEnds[at - 1] : 0, textEnds[at]);
  return texts;
}

/** The rows of a short text as strings, and the first of them with a quote that is not closed properly, or -1. */
export function splitText(text: string, dialect: Dialect, mostRows?: number): { rows: string[][]; brokenRow: number } {
  const split = splitBytes(Buffer.from(text), dialect, { isWhole: true, mostRows });
  const { cells, cellEnds, brokenRow } = split;
  const texts = textsOf(split);
  const rows = Array.from(cellEnds, (end, row) =>
    Array.from(cells.subarray(row ? cellEnds[row - 1] : 0, end), (cell) => texts[cell]),
  );
  return { rows, brokenRow };
}

/** For parts of UTF-8 text, given by pairs of a start and an end: pairs of a wall time and an offset, or of NaN. */
export function isoTimesIn(bytes: Uint8Array, bounds: Int32Array): Float64Array {
  const [kernel, textAt, boundsAt, timesAt] = kernelWith(bytes, [4 * bounds.length, 8 * bounds.length]);
  new Int32Array(kernel.memory.buffer, boundsAt, bounds.length).set(bounds);
  kernel.readTimes(textAt, boundsAt, bounds.length / 2, timesAt);
  return new Float64Array(kernel.memory.buffer, timesAt, bounds.length).slice();
}

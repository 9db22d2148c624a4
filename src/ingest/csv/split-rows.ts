import { readFileSync } from "node:fs";
import { builtFile } from "../../core/built-file.ts";
import { type CodedCells, textsBetween } from "../table/coded-rows.ts";

export interface Dialect {
  readonly separator: string;
  readonly newline: "\n" | "\r";
}

/** The rows at the start of a text, the empty ones included. Cells are not trimmed. */
export interface SplitRows extends CodedCells {
  /** For each row, how many cells and how many lines there are up to its end. */
  readonly cellEnds: Int32Array;
  readonly lineEnds: Int32Array;
  /** The first row with a quote that is not closed properly; -1 if there is none. */
  readonly brokenRow: number;
  /** The start of a row that has not ended yet. */
  readonly rest: string;
}

/** The signatures are in `kernels/csv/rows.ts`. */
type Kernel = Record<"freeFrom" | "usedLength" | "usedNumbers" | "brokenRow", { readonly value: number }> & {
  readonly memory: WebAssembly.Memory;
  splitRows(...args: (number | boolean)[]): number;
};

const PAGE = 1 << 16;
/** The kernel reads whole vectors, also at the end of the text. */
const PADDING = 16;

let loaded: Kernel | undefined;

/** Unless the text `isWhole`, a last row without a line end is left as the rest. */
export function splitRows(text: string, dialect: Dialect, isWhole: boolean, mostRows = text.length): SplitRows {
  loaded ??= new WebAssembly.Instance(new WebAssembly.Module(readFileSync(builtFile("js/csv.wasm")))).exports as Kernel;
  const kernel = loaded;
  // There is room for a cell and a row at each character. What is never written takes no memory.
  const room = 4 * (text.length + PADDING);
  const [textAt, cellsAt, cellEndsAt, lineEndsAt, spansAt, end] = [0, 1, 2, 3, 4, 7].map(
    (rooms) => Math.ceil(kernel.freeFrom.value / PADDING) * PADDING + rooms * room,
  );
  const missing = end - kernel.memory.buffer.byteLength;
  if (missing > 0) kernel.memory.grow(Math.ceil(missing / PAGE));
  const { buffer } = kernel.memory;
  Buffer.from(buffer, textAt, room).write(text, "utf16le");
  const units = [dialect.separator.charCodeAt(0), dialect.newline.charCodeAt(0)];
  const arrays = [cellsAt, spansAt, cellEndsAt, lineEndsAt];
  const rows = kernel.splitRows(textAt, text.length, ...units, isWhole, mostRows, ...arrays);
  const cellEnds = new Int32Array(buffer, cellEndsAt, rows).slice();
  return {
    texts: textsOf(text, new Int32Array(buffer, spansAt, 3 * kernel.usedNumbers.value)),
    cells: new Int32Array(buffer, cellsAt, cellEnds.at(-1) ?? 0).slice(),
    cellEnds,
    lineEnds: new Int32Array(buffer, lineEndsAt, rows).slice(),
    brokenRow: kernel.brokenRow.value < rows ? kernel.brokenRow.value : -1,
    rest: text.slice(kernel.usedLength.value),
  };
}

function textsOf(text: string, spans: Int32Array): string[] {
  const texts = new Array<string>(spans.length / 3);
  texts[0] = "";
  for (let at = 1; at < texts.length; at++) {
    const written = text.slice(spans[3 * at], spans[3 * at + 1]);
    texts[at] = spans[3 * at + 2] & 1 ? written.replaceAll('""', '"') : written;
  }
  return texts;
}

/** The cells of each row. */
export function rowsOf({ texts, cells, cellEnds }: SplitRows): string[][] {
  return Array.from(cellEnds, (end, row) => textsBetween({ texts, cells }, row ? cellEnds[row - 1] : 0, end));
}

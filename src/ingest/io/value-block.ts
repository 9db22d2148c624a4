import { withRoom } from "../../core/arrays.ts";
import { InputError } from "../../core/errors.ts";
import { LIMITS } from "../limits.ts";
import { lineError } from "../line-error.ts";
import type { Cell } from "../table/cells.ts";
import type { CodedBlock } from "../table/coded-rows.ts";

/** Rows of typed cells in flat parts, which also go to another process quickly. `values` starts with null. */
export interface ValueBlock extends Required<Pick<CodedBlock, "cells" | "times" | "cellEnds">> {
  readonly values: Cell[];
}

/** What counts as the length of a cell that is no text. */
const VALUE_LENGTH = 8;
/** Values up to this length cannot make a row too long, and cost no more for each repeat than any cell does. */
const SHORT_LENGTH = 200;

export function lengthOf(cell: Cell): number {
  return 1 + (typeof cell === "string" ? cell.length : cell === null ? 0 : VALUE_LENGTH);
}

export class BlockBuilder {
  readonly cells: Int32Array;
  readonly values: Cell[] = [null];
  /** How many values the earlier blocks have. */
  readonly valuesBefore: number;
  #times: Float64Array = new Float64Array(1024);
  #timeCount = 0;

  constructor(cells: number, valuesBefore = 0) {
    this.cells = new Int32Array(cells);
    this.valuesBefore = valuesBefore;
  }

  /** Both return what stands for it in `cells`. */
  addValue(cell: Cell): number {
    return cell === null ? 0 : this.values.push(cell) - 1;
  }

  addTime(wall: number, offset: number): number {
    const at = 2 * this.#timeCount;
    if (at >= this.#times.length) this.#times = withRoom(this.#times, at + 2);
    this.#times[at] = wall;
    this.#times[at + 1] = offset;
    return ~this.#timeCount++;
  }

  finish(cellEnds: Int32Array): ValueBlock {
    return { values: this.values, cells: this.cells, times: this.#times.subarray(0, 2 * this.#timeCount), cellEnds };
  }
}

export function blockOf(rows: readonly (readonly Cell[])[]): ValueBlock {
  const block = new BlockBuilder(rows.reduce((count, row) => count + row.length, 0));
  let at = 0;
  const cellEnds = Int32Array.from(rows, (row) => {
    for (const cell of row)
      block.cells[at++] =
        typeof cell === "object" && cell ? block.addTime(cell.wall, cell.offset) : block.addValue(cell);
    return at;
  });
  return block.finish(cellEnds);
}

/** Workbooks and Parquet files keep a repeated text once, so a small file can stand for an endless table. */
export class LengthCheck {
  readonly #file: string;
  #left: number;

  constructor(file: string, fileSize: number) {
    this.#file = file;
    this.#left = Math.max(LIMITS.workbookBytes, LIMITS.unpackRatio * fileSize);
  }

  add(block: ValueBlock, firstLine: number): void {
    if (block.values.some((value) => lengthOf(value) > SHORT_LENGTH)) this.#addRows(block, firstLine);
    else this.#left -= block.cells.length + VALUE_LENGTH * (block.values.length + block.times.length / 2);
    if (this.#left >= 0) return;
    const problem = `${this.#file} unpacks to over ${LIMITS.unpackRatio} times its size. Export it as CSV.`;
    throw new InputError("unpacks-too-far", problem, { file: this.#file, ratio: LIMITS.unpackRatio });
  }

  #addRows({ values, cells, cellEnds }: ValueBlock, firstLine: number): void {
    const lengths = values.map(lengthOf);
    for (let [row, at] = [0, 0]; row < cellEnds.length; row++) {
      let length = 0;
      for (const end = cellEnds[row]; at < end; at++) length += cells[at] < 0 ? 1 + VALUE_LENGTH : lengths[cells[at]];
      if (length > LIMITS.rowLength) {
        const problem = "this row has over 4 million characters. Export less text.";
        throw lineError("row-too-long", this.#file, firstLine + row, problem, { limit: LIMITS.rowLength });
      }
      this.#left -= length;
    }
  }
}

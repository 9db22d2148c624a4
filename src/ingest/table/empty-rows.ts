import { LIMITS } from "../limits.ts";
import { lineError } from "../line-error.ts";
import { type CodedBlock, type CodedCells, type CodedRows, hasText } from "./coded-rows.ts";

/** Doubled line ends, and gaps between cases, are no fault in a file of any length. */
const EMPTY_PER_FILLED = 4;

/** Refuses a table that goes on and on without data. */
export class EmptyRows {
  readonly #file: string;
  #left: number = LIMITS.emptyRows;

  constructor(file: string) {
    this.#file = file;
  }

  /** Counts a row, and says whether to keep it. */
  keeps(isFilled: boolean, line: number): boolean {
    this.#left = isFilled ? Math.min(LIMITS.emptyRows, this.#left + EMPTY_PER_FILLED) : this.#left - 1;
    if (this.#left >= 0) return isFilled;
    const problem = "over 2 million rows are empty. Remove them, or export the file again.";
    throw lineError("too-many-empty-rows", this.#file, line, problem, { limit: LIMITS.emptyRows });
  }
}

/** Takes the blocks of a file in order, and picks their rows that are filled. */
export class FilledRows {
  /** Where the next block starts. */
  line: number;
  readonly #emptyRows: EmptyRows;
  readonly #isDecoration?: (text: string) => boolean;

  /** `isDecoration` tells a row of a single cell that is no data. */
  constructor(file: string, firstLine: number, isDecoration?: (text: string) => boolean) {
    this.line = firstLine;
    this.#emptyRows = new EmptyRows(file);
    this.#isDecoration = isDecoration;
  }

  of({ texts, cells, times, cellEnds, lineEnds }: CodedBlock): { coded: CodedRows; lines: number[] } {
    const [starts, ends, lines] = [0, 1, 2].map(() => new Array<number>(cellEnds.length));
    const coded = { texts, cells, times, starts, ends };
    starts.length = ends.length = lines.length = this.#pick(coded, lines, cellEnds, lineEnds);
    return { coded, lines };
  }

  /** Writes the rows that it keeps, and returns their number. */
  #pick(
    rows: CodedCells & Record<"starts" | "ends", number[]>,
    lines: number[],
    cellEnds: Int32Array,
    lineEnds?: Int32Array,
  ): number {
    const firstLine = this.line;
    let count = 0;
    for (let row = 0, start = 0; row < cellEnds.length; start = cellEnds[row++]) {
      const isData = cellEnds[row] !== start + 1 || !this.#isDecoration?.(rows.texts[rows.cells[start]] ?? "");
      if (this.#emptyRows.keeps(isData && hasText(rows, start, cellEnds[row]), this.line)) {
        rows.starts[count] = start;
        rows.ends[count] = cellEnds[row];
        lines[count++] = this.line;
      }
      this.line = firstLine + (lineEnds ? lineEnds[row] : row + 1);
    }
    return count;
  }
}

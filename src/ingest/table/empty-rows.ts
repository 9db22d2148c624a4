import { LIMITS } from "../limits.ts";
import { lineError } from "../line-error.ts";
import { type CodedBlock, type CodedRows, hasText } from "./coded-rows.ts";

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

  of(block: CodedBlock): { coded: CodedRows; lines: number[] } {
    const { texts, cells, times, cellEnds, lineEnds } = block;
    const [starts, ends, lines] = [0, 1, 2].map(() => new Array<number>(cellEnds.length));
    const firstLine = this.line;
    let count = 0;
    for (let row = 0; row < cellEnds.length; row++) {
      const start = row ? cellEnds[row - 1] : 0;
      const isData = cellEnds[row] !== start + 1 || !this.#isDecoration?.(texts[cells[start]] ?? "");
      if (this.#emptyRows.keeps(isData && hasText(block, start, cellEnds[row]), this.line)) {
        starts[count] = start;
        ends[count] = cellEnds[row];
        lines[count++] = this.line;
      }
      this.line = firstLine + (lineEnds ? lineEnds[row] : row + 1);
    }
    starts.length = ends.length = lines.length = count;
    return { coded: { texts, cells, times, starts, ends }, lines };
  }
}

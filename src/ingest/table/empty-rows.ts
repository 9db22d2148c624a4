import { LIMITS } from "../limits.ts";
import { lineError } from "../line-error.ts";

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

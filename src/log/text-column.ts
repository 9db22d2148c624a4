import { withRoom } from "../core/arrays.ts";
import { InputError } from "../core/errors.ts";
import { counted, quoted } from "../core/words.ts";
import type { TextColumn } from "./log.ts";

// A Map holds at most 2^24 entries.
const MOST_TEXTS = 16_000_000;

/** Collects a column of text, keeping each distinct value once. */
export class TextColumnBuilder {
  readonly name: string;
  readonly texts: string[] = [""];
  readonly #codeOf = new Map<string, number>([["", 0]]);
  #codes: Int32Array = new Int32Array(0);
  #lastText = "";
  #lastCode = 0;

  constructor(name: string) {
    this.name = name;
  }

  set(row: number, text: string): void {
    if (text !== this.#lastText) {
      this.#lastText = text;
      this.#lastCode = this.intern(text);
    }
    if (this.#lastCode === 0) return;
    if (row >= this.#codes.length) this.#codes = withRoom(this.#codes, row + 256);
    this.#codes[row] = this.#lastCode;
  }

  /** The code at `row`; 0 when nothing was set. */
  code(row: number): number {
    return row < this.#codes.length ? this.#codes[row] : 0;
  }

  intern(text: string): number {
    return this.#codeOf.get(text) ?? this.#add(text.trim());
  }

  finish(rows: number): TextColumn {
    return { codes: withRoom(this.#codes, rows).subarray(0, rows), texts: this.texts };
  }

  #add(trimmed: string): number {
    const known = this.#codeOf.get(trimmed);
    if (known !== undefined) return known;
    if (this.texts.length > MOST_TEXTS) {
      throw new InputError(
        `${quoted(this.name)} has over ${counted(MOST_TEXTS, "value")}. Leave it out with --ignore.`,
      );
    }
    // V8 keeps a whole chunk of the file alive for a slice of it; joining and cutting again makes a true copy.
    const text = ` ${trimmed}`.slice(1);
    this.#codeOf.set(text, this.texts.length);
    return this.texts.push(text) - 1;
  }
}

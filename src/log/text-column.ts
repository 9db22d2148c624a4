import { withRoom } from "../core/arrays.ts";
import { InputError } from "../core/errors.ts";
import { counted, quoted } from "../core/words.ts";
import { LIMITS } from "./limits.ts";
import type { TextColumn } from "./log.ts";

const RECENT = 1024;

/** Numbers the distinct texts of one column, without their surrounding spaces. The empty text has code 0. */
export class TextCodes {
  readonly name: string;
  readonly texts: string[] = [""];
  readonly #codeOf = new Map<string, number>([["", 0]]);
  /** Recent codes by a few characters of their text. A hit spares the Map from hashing all of it. */
  readonly #recent = new Int32Array(RECENT);

  constructor(name: string) {
    this.name = name;
  }

  codeOf(text: string): number {
    const last = text.length - 1;
    if (last < 0) return 0;
    const ending = text.charCodeAt(last) + 11 * text.charCodeAt(last > 0 ? last - 1 : 0);
    const place = (ending + 113 * text.charCodeAt(last >> 1) + 59 * last) & (RECENT - 1);
    if (this.texts[this.#recent[place]] !== text) this.#recent[place] = this.#codeOf.get(text) ?? this.#add(text);
    return this.#recent[place];
  }

  #add(untrimmed: string): number {
    const trimmed = untrimmed.trim();
    const known = trimmed.length < untrimmed.length ? this.#codeOf.get(trimmed) : undefined;
    if (known !== undefined) return known;
    if (this.texts.length > LIMITS.distinctValues) {
      throw new InputError(
        `${quoted(this.name)} has over ${counted(LIMITS.distinctValues, "value")}. Leave it out with --ignore.`,
      );
    }
    if (trimmed.length > LIMITS.valueLength)
      throw new InputError(
        `${quoted(this.name)} has a value of over a million characters: ${quoted(trimmed)}. Shorten it, or --ignore the column.`,
      );
    // V8 keeps a whole chunk of the file alive for a slice of it; joining and cutting again makes a true copy.
    const text = ` ${trimmed}`.slice(1);
    this.#codeOf.set(text, this.texts.length);
    return this.texts.push(text) - 1;
  }
}

/** Collects a column of text, keeping each distinct value once. */
export class TextColumnBuilder extends TextCodes {
  #codes: Int32Array = new Int32Array(0);

  set(row: number, text: string): void {
    const code = this.codeOf(text);
    if (code === 0) return;
    if (row >= this.#codes.length) this.#codes = withRoom(this.#codes, row + 256);
    this.#codes[row] = code;
  }

  /** The code at `row`; 0 when nothing was set. */
  code(row: number): number {
    return row < this.#codes.length ? this.#codes[row] : 0;
  }

  finish(rows: number): TextColumn {
    const codes = this.#codes.length >= rows ? this.#codes.subarray(0, rows) : new Int32Array(rows);
    if (this.#codes.length < rows) codes.set(this.#codes);
    return { codes, texts: this.texts };
  }
}

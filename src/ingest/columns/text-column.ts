import { withRoom } from "../../core/arrays.ts";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { TextIndex } from "../../core/tables/text-index.ts";
import { counted, quoted } from "../../core/words.ts";
import type { TextColumn } from "../../log/log.ts";
import { LIMITS } from "../limits.ts";
import type { CodedRows } from "../table/coded-rows.ts";

/** A recent text takes four numbers: a few of its characters in two (all, if it is short), its length, and its code. */
const ENTRY = 4;
const SHORT = 8;
const MOST_RECENT = 4096;
/** V8 copies a shorter part of a string by itself. */
const SLICED_FROM = 13;

/** Numbers the distinct texts of one column, without their surrounding spaces. The empty text has code 0. */
export class TextCodes {
  readonly name: string;
  readonly texts: string[] = [""];
  readonly #index = new TextIndex(this.texts);
  /** Spares the index most look-ups. A short text is known by its entry alone, with one read of memory. */
  #recent = new Int32Array(64 * ENTRY);

  constructor(name: string) {
    this.name = name;
  }

  codeOf(text: string): number {
    if (!text) return 0;
    let low = text.length > SHORT ? text.charCodeAt(text.length >> 1) : 0;
    let high = 0;
    let bits = 0;
    for (let at = text.length > SHORT ? text.length - 3 : 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      bits |= unit;
      high = (high << 8) | (low >>> 24);
      low = (low << 8) | unit;
    }
    // A character beyond one byte spills into its neighbour, so such a text counts as long.
    const length = bits < 256 ? text.length : text.length + SHORT;
    const recent = this.#recent;
    const hash = Math.imul(low ^ Math.imul(high + length, 0x85ebca6b), 0x9e3779b1);
    const place = (hash >>> (Math.clz32(recent.length) + 1)) & -ENTRY;
    const isAlike = recent[place] === low && recent[place + 1] === high && recent[place + 2] === length;
    if (isAlike && (length <= SHORT || this.texts[recent[place + 3]] === text)) return recent[place + 3];
    const trimmed = text.trim();
    const code = trimmed ? this.#index.placeOf(trimmed, this.#admit) : 0;
    recent[place] = low;
    recent[place + 1] = high;
    recent[place + 2] = length;
    recent[place + 3] = code;
    if (recent.length < ENTRY * Math.min(MOST_RECENT, 4 * this.texts.length))
      this.#recent = new Int32Array(2 * recent.length);
    return code;
  }

  readonly #admit = (trimmed: string): number => {
    if (this.texts.length > LIMITS.distinctValues) {
      throw new InputError(
        "too-many-values",
        said`${quoted(this.name)} has over ${counted(LIMITS.distinctValues, "value")}. Leave it out with ${option("ignore")}.`,
        { column: this.name, limit: LIMITS.distinctValues },
      );
    }
    if (trimmed.length > LIMITS.valueLength)
      throw new InputError(
        "value-too-long",
        said`${quoted(this.name)} has a value of over a million characters: ${quoted(trimmed)}. Shorten it, or leave the column out with ${option("ignore")}.`,
        { column: this.name, limit: LIMITS.valueLength },
      );
    // V8 keeps a whole chunk of the file alive for a slice of it; joining and cutting again makes a true copy.
    return this.texts.push(trimmed.length < SLICED_FROM ? trimmed : ` ${trimmed}`.slice(1)) - 1;
  };
}

/** Collects a column of text, keeping each distinct value once. */
export class TextColumnBuilder extends TextCodes {
  #codes: Int32Array = new Int32Array(0);

  set(row: number, text: string): void {
    this.#setCode(row, this.codeOf(text));
  }

  /** Sets a column of `rows` from `firstRow` on. `codes` remembers the code of each of their texts, and starts at -1. */
  setColumn(firstRow: number, { texts, cells, starts }: CodedRows, column: number, codes: Int32Array): void {
    // A column that few rows fill takes no room for the rest.
    let first = 0;
    while (first < starts.length && cells[starts[first] + column] === 0) first++;
    if (first === starts.length) return;
    this.#codes = withRoom(this.#codes, firstRow + starts.length);
    this.#fill(this.#codes.subarray(firstRow, firstRow + starts.length), texts, cells.subarray(column), starts, codes);
  }

  #fill(
    kept: Int32Array,
    texts: readonly string[],
    cells: Int32Array,
    starts: readonly number[],
    codes: Int32Array,
  ): void {
    for (let row = 0; row < kept.length; row++) {
      const text = cells[starts[row]];
      if (text === 0) continue;
      let code = codes[text];
      if (code < 0) code = codes[text] = this.codeOf(texts[text]);
      kept[row] = code;
    }
  }

  #setCode(row: number, code: number): void {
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

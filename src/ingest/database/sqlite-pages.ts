// Finds a table's rows in its pages, as https://www.sqlite.org/fileformat.html lays them out. libsql hands over rows
// at a tenth of this speed, cuts their text at a NUL, and aborts the process on text that is not UTF-8.
// SQLite still holds the lock, and fetches the pages if they may lie in a write-ahead log or a temporary table.
import { readSync } from "node:fs";
import { encodingOf, type SqliteFile } from "./sqlite-file.ts";

const [INTERIOR, LEAF] = [5, 13];
/** Blocks of this size and what is cut from them die young. */
const BLOCK_BYTES = 120_000;

/** Thrown where the bytes break the format. A read past their end throws a `RangeError`. */
export class BrokenPage extends Error {}

/** Some rows of a table, each as a record: the types of its values, and then the values. */
export interface Records {
  readonly bytes: Buffer;
  readonly starts: readonly number[];
  readonly ends: readonly number[];
  /** Where the rowid of each row is written. */
  readonly rowids: readonly number[];
  /** The share of the table up to here. */
  readonly done: number;
}

/** Reads SQLite's integers of one to nine bytes, exactly up to 2^53. */
export class Varints {
  readonly #bytes: Buffer;
  at = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  next(): number {
    let value = 0;
    for (let count = 0; count < 8; count++) {
      const byte = this.#bytes[this.at++];
      if (byte < 128) return 128 * value + byte;
      value = 128 * value + byte - 128;
    }
    return 256 * value + this.#bytes[this.at++];
  }
}

export class TablePages {
  readonly #fetch: (numbers: readonly number[]) => Buffer;
  readonly #size: number;
  /** Without the bytes that an extension may keep at the end of each page. */
  readonly #usable: number;
  /** A page belongs to one place, so one that comes again is a loop. */
  readonly #seen = new Set<number>();

  constructor(file: SqliteFile, schema: "main" | "temp") {
    const { descriptor } = file;
    this.#fetch = schema === "main" && descriptor !== undefined ? fromFile(descriptor) : fromSqlite(file, schema);
    const first = this.#pages([1]);
    this.#size = first.length;
    this.#usable = first.length - first[20];
  }

  /** The rows of the table whose tree starts at the page `root`, in the order of their rowids. */
  *records(root: number): Generator<Records> {
    let level = [root];
    // All leaves lie equally deep.
    for (let first = this.#pages(level); first[0] !== LEAF; first = this.#pages(level.slice(0, 1))) {
      const parent = (number: number, at: number): Buffer => (at ? this.#pages([number]) : first);
      level = level.flatMap((number, at) => childrenOf(parent(number, at)));
    }
    this.#seen.delete(level[0]);
    const step = Math.ceil(BLOCK_BYTES / this.#size);
    for (let at = 0; at < level.length; at += step)
      yield this.#recordsIn(this.#pages(level.slice(at, at + step)), Math.min(1, (at + step) / level.length));
  }

  /** These pages, one after the other. */
  #pages(numbers: readonly number[]): Buffer {
    const known = this.#seen.size;
    for (const number of numbers) this.#seen.add(number);
    if (this.#seen.size !== known + numbers.length) throw new BrokenPage();
    return this.#fetch(numbers);
  }

  #recordsIn(bytes: Buffer, done: number): Records {
    const [starts, ends, rowids]: number[][] = [[], [], []];
    const varints = new Varints(bytes);
    // Records that go on in other pages are put together after the last page.
    const parts = [bytes];
    let end = bytes.length;
    for (let page = 0; page < bytes.length; page += this.#size) {
      if (bytes[page] !== LEAF) throw new BrokenPage();
      const count = bytes.readUInt16BE(page + 3);
      for (let cell = 0; cell < count; cell++) {
        varints.at = page + 256 * bytes[page + 8 + 2 * cell] + bytes[page + 9 + 2 * cell];
        const length = varints.next();
        rowids.push(varints.at);
        varints.next();
        const local = this.#localLength(length);
        if (!(varints.at + local <= page + this.#usable)) throw new BrokenPage();
        const start = local < length ? end : varints.at;
        starts.push(start);
        ends.push(start + length);
        if (local === length) continue;
        parts.push(bytes.subarray(varints.at, varints.at + local));
        this.#addOverflow(parts, bytes.readUInt32BE(varints.at + local), length - local);
        end += length;
      }
    }
    return { bytes: parts.length > 1 ? Buffer.concat(parts) : bytes, starts, ends, rowids, done };
  }

  /** How much of a record lies in its leaf. */
  #localLength(length: number): number {
    const most = this.#usable - 35;
    if (length <= most) return length;
    const least = Math.floor(((this.#usable - 12) * 32) / 255) - 23;
    const filling = least + ((length - least) % (this.#usable - 4));
    return filling <= most ? filling : least;
  }

  #addOverflow(parts: Buffer[], firstPage: number, length: number): void {
    for (let [next, left] = [firstPage, length]; left > 0; left -= this.#usable - 4) {
      const page = this.#pages([next]);
      parts.push(page.subarray(4, Math.min(this.#usable, 4 + left)));
      next = page.readUInt32BE(0);
    }
  }
}

function fromFile(descriptor: number): (numbers: readonly number[]) => Buffer {
  const header = Buffer.alloc(2);
  readSync(descriptor, header, 0, 2, 16);
  // The largest size does not fit, and is written as 1.
  const size = header.readUInt16BE() === 1 ? 1 << 16 : header.readUInt16BE();
  return (numbers) => {
    const bytes = Buffer.allocUnsafe(size * numbers.length);
    for (let at = 0, run = 1; at < numbers.length; at += run) {
      for (run = 1; numbers[at + run] === numbers[at] + run; ) run++;
      const read = numbers[at] && readSync(descriptor, bytes, at * size, run * size, (numbers[at] - 1) * size);
      if (read < run * size) throw new BrokenPage();
    }
    return bytes;
  };
}

function fromSqlite({ sqlite }: SqliteFile, schema: string): (numbers: readonly number[]) => Buffer {
  // One value for many pages is three times as fast. It passes as text, which only UTF-8 leaves as it is.
  const joined =
    encodingOf(sqlite) === "UTF-8" ? "CAST(group_concat(data, '') AS BLOB)" : "unhex(group_concat(hex(data), ''))";
  const pages = sqlite
    .prepare(`SELECT count(*), ${joined} FROM json_each(?) CROSS JOIN sqlite_dbpage('${schema}') ON pgno = value`)
    .raw();
  return (numbers) => {
    const [count, bytes] = pages.get([JSON.stringify(numbers)]) as [number, Buffer];
    if (count !== numbers.length) throw new BrokenPage();
    return bytes;
  };
}

function childrenOf(page: Buffer): number[] {
  if (page[0] !== INTERIOR) throw new BrokenPage();
  const childAt = (_: unknown, cell: number): number => page.readUInt32BE(page.readUInt16BE(12 + 2 * cell));
  return [...Array.from({ length: page.readUInt16BE(3) }, childAt), page.readUInt32BE(8)];
}

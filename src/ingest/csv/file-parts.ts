// A file is split part by part, each part being the rows that start within one stretch of its bytes.
import { isUtf8 } from "node:buffer";
import { readSync } from "node:fs";
import { type Dialect, type Split, splitBytes } from "./split-rows.ts";

/** What a thread needs to split any part of a file. */
export interface PartedFile {
  readonly descriptor: number;
  readonly size: number;
  readonly partBytes: number;
  readonly dialect: Dialect;
}

export interface Part {
  /** The byte of the file at which its first row starts. */
  readonly start: number;
  readonly split: Split;
  readonly isValidText: boolean;
}

/** The places in the counters that threads share: the next part to take, and the first that may not be taken yet. */
export const COUNTER = { next: 0, limit: 1 };

/** How far a part's last row may reach into the next at first. */
export function usualOverhang({ partBytes }: PartedFile): number {
  return Math.ceil(partBytes / 32);
}

let room = Buffer.alloc(0);

/** The bytes are good until the next call. */
export function bytesBetween({ descriptor, size }: PartedFile, start: number, end: number): Buffer {
  const length = Math.min(end, size) - start;
  if (room.length < length) room = Buffer.allocUnsafeSlow(length);
  if (readSync(descriptor, room, 0, length, start) < length) throw new Error("it got shorter while it was read");
  return room.subarray(0, length);
}

/** The rows from the one at `start` on that start before `end`, and end within `overhang` bytes of it. */
export function partFrom(file: PartedFile, start: number, end: number, overhang: number): Part {
  return partIn(file, bytesBetween(file, start, end + overhang), start, end);
}

/**
 * Splits a part without knowing where the row before it ends, by taking its first line end for that place. The guess
 * is wrong if that line end is within quotes, which the reader sees by `start`.
 */
export function guessedPart(file: PartedFile, index: number): Part {
  const [from, end] = [Math.max(0, index * file.partBytes - 1), (index + 1) * file.partBytes];
  const bytes = bytesBetween(file, from, end + usualOverhang(file));
  const skipped = index ? bytes.indexOf(file.dialect.newline) + 1 : 0;
  return partIn(file, bytes.subarray(skipped), from + skipped, end);
}

function partIn({ size, dialect }: PartedFile, bytes: Buffer, start: number, end: number): Part {
  const split = splitBytes(bytes, dialect, { isWhole: start + bytes.length === size, until: end - start });
  return { start, split, isValidText: isUtf8(bytes.subarray(0, split.length)) };
}

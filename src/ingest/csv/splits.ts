// The two ways to split all of a text: as it streams in, or part by part from its file.
import { open } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { type TextFile, wrongCharset } from "../io/text-source.ts";
import { checkMemory, LIMITS } from "../limits.ts";
import { bytesBetween, type Part, partFrom, usualOverhang } from "./file-parts.ts";
import { SharedParts } from "./shared-parts.ts";
import { type Dialect, type Split, splitBytes } from "./split-rows.ts";

/** Takes the splits of a text in order. */
export interface SplitReader {
  take(split: Split): void;
  /** The error for the row after those taken. */
  tooLong(): Error;
}

export interface Sharing {
  readonly partBytes: number;
  /** Beside the thread that reads. */
  readonly workers: number;
}

/** The larger a part, the fewer of its texts are new to it. Beyond this, its cells no longer fit a core's cache. */
export const PART_BYTES = 1 << 19;
/** Splitting so many bytes takes about twice as long as starting a thread. */
const BYTES_PER_WORKER = 1 << 25;
/** More would only wait for the thread that puts the parts together. */
const MOST_WORKERS = 2;

export function sharingFor(size: number): Sharing {
  const workers = Math.min(MOST_WORKERS, availableParallelism() - 1, Math.floor(size / BYTES_PER_WORKER));
  return { partBytes: PART_BYTES, workers };
}

export async function splitStream(chunks: AsyncIterable<string>, dialect: Dialect, reader: SplitReader): Promise<void> {
  let [rest, gathered] = [Buffer.alloc(0), ""];
  const split = (isWhole: boolean): void => {
    const bytes = Buffer.concat([rest, Buffer.from(gathered)]);
    const rows = splitBytes(bytes, dialect, { isWhole });
    [rest, gathered] = [bytes.subarray(rows.length), ""];
    reader.take(rows);
    if (isTooLong(rest)) throw reader.tooLong();
  };
  for await (const chunk of chunks) {
    gathered += chunk;
    if (gathered.length >= PART_BYTES / 8) split(false);
  }
  split(true);
}

/** Gives the rows that `splitStream` would, however many threads split them. */
export async function splitFile(text: TextFile, dialect: Dialect, reader: SplitReader, sharing: Sharing) {
  const { name, size, onRead } = text;
  const handle = await open(text.path);
  const file = { descriptor: handle.fd, size, partBytes: sharing.partBytes, dialect };
  let parts: SharedParts | undefined;
  try {
    parts = new SharedParts(file, sharing.workers);
    for (let [index, start] = [0, text.start]; start < size; index++) {
      const end = Math.min(size, (index + 1) * file.partBytes);
      let part: Part | undefined = await parts.take(index);
      for (let overhang = usualOverhang(file); start < end; overhang *= 2, part = undefined) {
        if (part?.start !== start) part = partFrom(file, start, end, overhang);
        if (!part.isValidText) throw wrongCharset(name, "utf-8");
        reader.take(part.split);
        start += part.split.length;
        if (start < end && isTooLong(bytesBetween(file, start, end + overhang))) throw reader.tooLong();
      }
      checkMemory(name);
      onRead(end);
    }
  } finally {
    await parts?.close();
    await handle.close();
  }
}

function isTooLong(row: Buffer): boolean {
  return row.length > LIMITS.rowLength && row.toString().length > LIMITS.rowLength;
}

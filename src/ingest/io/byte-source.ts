import { createReadStream, statSync } from "node:fs";
import { basename } from "node:path";
import type { Readable } from "node:stream";
import { InputError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { LIMITS } from "../limits.ts";
import { type Bytes, seekableFile } from "./seekable-file.ts";
import { checked, Unpacker } from "./unpacking.ts";
import { onlyEntry } from "./zip-archive.ts";

// Chunks of this size and what is cut from them die young, which the garbage collector handles cheaply.
export const CHUNK_BYTES = 1 << 16;
/** Each read of a file waits for another thread, so one read fetches several chunks. */
const READ_BYTES = 4 * CHUNK_BYTES;
/** Enough to tell a format and an encoding. */
const START_BYTES = 1024;
const GZIP_MAGIC = "\x1f\x8b";
const ZIP_MAGIC = "PK\x03\x04";

export const STANDARD_INPUT = "-";

export function nameOf(path: string): string {
  return path === STANDARD_INPUT ? "standard input" : path;
}

export function streamOf(path: string): Readable {
  return path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: READ_BYTES });
}

export type { Bytes };

async function peeked(source: AsyncGenerator<Buffer>): Promise<Bytes> {
  let start = Buffer.alloc(0);
  for (let next = await source.next(); !next.done; next = await source.next()) {
    start = Buffer.concat([start, next.value]);
    if (start.length >= START_BYTES) break;
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    try {
      yield start;
      yield* source;
    } finally {
      await source.return(undefined);
    }
  }
  return { start, chunks: chunks() };
}

/** The bytes of a file or of standard input, unpacked if they are gzipped or the one file of a zip archive. */
export async function bytesOf(path: string, name: string, { onProgress }: Reporter): Promise<Bytes> {
  if (path === STANDARD_INPUT && process.stdin.isTTY)
    throw new InputError("no-standard-input", "Nothing is piped to standard input. Name a file instead of -.");
  const size = path === STANDARD_INPUT ? 0 : statSync(path).size;
  const task = `Reading ${basename(name)}`;
  const onRead = (read: number): void => (size ? onProgress?.({ task, done: Math.min(1, read / size) }) : undefined);
  async function* counted(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let read = 0;
    for await (const chunk of stream) {
      read += chunk.length;
      onRead(read);
      for (let at = 0; at < chunk.length; at += CHUNK_BYTES) yield chunk.subarray(at, at + CHUNK_BYTES);
    }
  }
  const unpacker = new Unpacker(name);
  async function unzipped(archive: Bytes): Promise<Bytes> {
    const file = await seekableFile(archive, LIMITS.workbookBytes);
    // The stream closes the file.
    const part = (start: number, end = Infinity) =>
      counted(file.createReadStream({ start, end: end - 1, highWaterMark: READ_BYTES }));
    try {
      const entry = onlyEntry(file.fd, (await file.stat()).size, name);
      if (!entry) return { ...(await peeked(part(0))), path: archive.path };
      const packed = part(entry.start, entry.end);
      return await peeked(
        checked(entry.isDeflated ? unpacker.unpacked(packed, "deflate") : packed, entry.checksum, name),
      );
    } catch (error) {
      await file.close();
      throw error;
    }
  }
  const startsWith = ({ start }: Bytes, magic: string): boolean => start.toString("latin1", 0, magic.length) === magic;
  let bytes: Bytes = { ...(await peeked(counted(streamOf(path)))), path: size ? path : undefined, onRead };
  if (startsWith(bytes, ZIP_MAGIC)) bytes = await unzipped(bytes);
  return startsWith(bytes, GZIP_MAGIC) ? peeked(unpacker.unpacked(bytes.chunks, "gzip")) : bytes;
}

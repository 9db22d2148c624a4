import { createReadStream, statSync } from "node:fs";
import { basename } from "node:path";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { LIMITS } from "../limits.ts";

// Chunks of this size and what is cut from them die young, which the garbage collector handles cheaply.
export const CHUNK_BYTES = 1 << 16;
/** Each read of a file waits for another thread, so one read fetches several chunks. */
const READ_BYTES = 4 * CHUNK_BYTES;
/** Enough to tell a format and an encoding. */
const START_BYTES = 1024;
const GZIP_MAGIC = "\x1f\x8b";

export const STANDARD_INPUT = "-";

export function nameOf(path: string): string {
  return path === STANDARD_INPUT ? "standard input" : path;
}

export function streamOf(path: string): Readable {
  return path === STANDARD_INPUT ? process.stdin : createReadStream(path, { highWaterMark: READ_BYTES });
}

/** The first bytes, and all of them. */
export interface Bytes {
  readonly start: Buffer;
  readonly chunks: AsyncGenerator<Buffer>;
  /** The file that holds just these bytes, unless they come from a pipe or are unpacked. */
  readonly path?: string;
}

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

/** The bytes of a file or of standard input, unpacked if they are gzipped. */
export async function bytesOf(path: string, name: string, { onProgress }: Reporter): Promise<Bytes> {
  if (path === STANDARD_INPUT && process.stdin.isTTY)
    throw new InputError("no-standard-input", "Nothing is piped to standard input. Name a file instead of -.");
  const size = path === STANDARD_INPUT ? 0 : statSync(path).size;
  const task = `Reading ${basename(name)}`;
  let read = 0;
  async function* counted(): AsyncGenerator<Buffer> {
    for await (const chunk of streamOf(path)) {
      read += chunk.length;
      if (size) onProgress?.({ task, done: Math.min(1, read / size) });
      for (let at = 0; at < chunk.length; at += CHUNK_BYTES) yield chunk.subarray(at, at + CHUNK_BYTES);
    }
  }
  async function* gunzipped(packed: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
    // Room for several chunks lets zlib's thread work ahead of the parser.
    const room = { chunkSize: 4 * CHUNK_BYTES, readableHighWaterMark: 16 * CHUNK_BYTES };
    const gunzip = createGunzip(room);
    // Unpacking is far quicker than parsing, so what looks like a bomb is held back until it is known to be none.
    const held: Buffer[] = [];
    let unpacked = 0;
    for await (const chunk of pipeline(Readable.from(packed, { highWaterMark: 1 }), gunzip, () => {})) {
      unpacked += chunk.length;
      held.push(chunk);
      const isSuspect = unpacked > Math.min(LIMITS.unpackedBytes, LIMITS.unpackRatio * gunzip.bytesWritten);
      if (!isSuspect) yield* held.splice(0);
      else if (unpacked > LIMITS.ratioFrom) {
        const problem = `${name} unpacks to over ${LIMITS.unpackRatio} times its size, or over 64 GB, which no real log does`;
        throw new InputError("unpacks-too-far", `${problem}. If it is one, unpack it first.`, {
          file: name,
          ratio: LIMITS.unpackRatio,
        });
      }
    }
    yield* held;
  }
  const bytes = await peeked(counted());
  if (bytes.start.toString("latin1", 0, 2) === GZIP_MAGIC) return peeked(gunzipped(bytes.chunks));
  return { ...bytes, path: size ? path : undefined };
}

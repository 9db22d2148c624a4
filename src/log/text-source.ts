import { open } from "node:fs/promises";
import { basename } from "node:path";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { getEncoding } from "encoding-sniffer/sniffer";
import { fileError, InputError } from "../core/errors.ts";
import type { Reporter } from "../core/reporter.ts";
import { quoted } from "../core/words.ts";

export interface TextOptions extends Reporter {
  /** The encoding of a file that is not UTF-8 and does not say what it is, such as windows-1252. */
  readonly charset?: string;
  /** What messages call the file, if not by its path. */
  readonly name?: string;
}

export interface TextSource {
  readonly name: string;
  /** The start of the text: enough to tell its format and find a header. */
  readonly head: string;
  /** All of the text, the head included. */
  readonly chunks: AsyncIterable<string>;
}

// Chunks of this size and what is cut from them die young, which the garbage collector handles cheaply.
const CHUNK_BYTES = 1 << 16;
const HEAD_LENGTH = 1 << 18;
const GZIP_MAGIC = 0x1f8b;

/** Opens a text file, gzipped or not, for the time that `read` takes. */
export async function withText<T>(
  path: string,
  options: TextOptions,
  read: (source: TextSource) => Promise<T>,
): Promise<T> {
  const { name = path } = options;
  const text = decoded(path, { ...options, name });
  try {
    let head = "";
    for (let next = await text.next(); !next.done; next = await text.next()) {
      head += next.value;
      if (head.length >= HEAD_LENGTH) break;
    }
    async function* chunks(): AsyncGenerator<string> {
      yield head;
      yield* text;
    }
    return await read({ name, head, chunks: chunks() });
  } catch (error) {
    throw fileError(name, error);
  } finally {
    await text.return(undefined);
  }
}

async function* bytesOf(path: string, { name = path, onProgress }: TextOptions): AsyncGenerator<Buffer> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const { buffer, bytesRead } = await file.read(Buffer.alloc(CHUNK_BYTES), 0, CHUNK_BYTES);
    refuseOtherFormats(name, buffer.toString("latin1", 0, 4));
    const raw = file.createReadStream({ highWaterMark: CHUNK_BYTES, autoClose: false });
    raw.unshift(buffer.subarray(0, bytesRead));
    // Room for several chunks lets zlib's thread work ahead of the parser.
    const unzip = { chunkSize: 4 * CHUNK_BYTES, readableHighWaterMark: 16 * CHUNK_BYTES };
    const bytes: Readable = buffer.readUInt16BE() === GZIP_MAGIC ? pipeline(raw, createGunzip(unzip), () => {}) : raw;
    const task = `Reading ${basename(name)}`;
    for await (const chunk of bytes) {
      if (size) onProgress?.({ task, done: raw.bytesRead / size });
      yield chunk;
    }
  } finally {
    await file.close();
  }
}

function refuseOtherFormats(path: string, magic: string): void {
  const format = {
    "PK\x03\x04": "a zip archive or an Excel workbook",
    "\xd0\xcf\x11\xe0": "an Excel workbook",
    PAR1: "a Parquet file",
  }[magic];
  if (format) throw new InputError(`${path}: this is ${format}. Unpack it, or save it as CSV.`);
}

async function* decoded(path: string, options: TextOptions): AsyncGenerator<string> {
  let decode: ((bytes?: Uint8Array) => string) | undefined;
  for await (const chunk of bytesOf(path, options)) {
    decode ??= decoderFor(options.name ?? path, options.charset ?? getEncoding(chunk, { defaultEncoding: "utf-8" }));
    for (let at = 0; at < chunk.length; at += CHUNK_BYTES) yield decode(chunk.subarray(at, at + CHUNK_BYTES));
  }
  yield decode?.() ?? "";
}

/** Returns a function that decodes the next bytes, and ends the text when given none. */
function decoderFor(path: string, charset: string): (bytes?: Uint8Array) => string {
  const remedy = "Name the encoding with --charset (Excel on Windows often saves windows-1252).";
  if (!normalizeEncoding(charset)) throw new InputError(`${quoted(charset)} is not a known encoding. ${remedy}`);
  const decoder = new TextDecoder(charset, { fatal: true });
  return (bytes) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw new InputError(`${path}: the text is not valid ${decoder.encoding.toUpperCase()}. ${remedy}`);
    }
  };
}

import { pipeline, Readable } from "node:stream";
import { crc32, createGunzip, createInflateRaw } from "node:zlib";
import { InputError } from "../../core/errors.ts";
import { LIMITS } from "../limits.ts";

// Room for several chunks lets zlib's thread work ahead of the parser.
const ROOM = { chunkSize: 1 << 18, readableHighWaterMark: 1 << 20 };

/** Unpacks one file. The limits hold for all its layers together, such as a gzipped log in a zip archive. */
export class Unpacker {
  readonly #file: string;
  #outermost?: { readonly bytesWritten: number };

  constructor(file: string) {
    this.#file = file;
  }

  async *unpacked(packed: AsyncIterable<Buffer>, method: "gzip" | "deflate"): AsyncGenerator<Buffer> {
    const stream = method === "gzip" ? createGunzip(ROOM) : createInflateRaw(ROOM);
    this.#outermost ??= stream;
    // Unpacking is far quicker than parsing, so what looks like a bomb is held back until it is known to be none.
    const held: Buffer[] = [];
    let size = 0;
    for await (const chunk of pipeline(Readable.from(packed, { highWaterMark: 1 }), stream, () => {})) {
      size += chunk.length;
      held.push(chunk);
      const isSuspect = size > Math.min(LIMITS.unpackedBytes, LIMITS.unpackRatio * this.#outermost.bytesWritten);
      if (!isSuspect) yield* held.splice(0);
      else if (size > LIMITS.ratioFrom) {
        const problem = `${this.#file} unpacks to over ${LIMITS.unpackRatio} times its size, or over 64 GB, which no real log does`;
        throw new InputError("unpacks-too-far", `${problem}. If it is one, unpack it first.`, {
          file: this.#file,
          ratio: LIMITS.unpackRatio,
        });
      }
    }
    yield* held;
  }
}

export function damagedArchive(file: string): InputError {
  const problem = "this workbook or zip archive is damaged or cut short";
  return new InputError("damaged-file", `${file}: ${problem}. Download or export it again.`, { file, format: "xlsx" });
}

/** Passes on the bytes of a file in a zip archive, and fails at their end unless they have its checksum. */
export async function* checked(chunks: AsyncIterable<Buffer>, checksum: number, file: string): AsyncGenerator<Buffer> {
  let sum = 0;
  try {
    for await (const chunk of chunks) {
      sum = crc32(chunk, sum);
      yield chunk;
    }
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code?.startsWith("Z_") ? damagedArchive(file) : error;
  }
  if (sum !== checksum) throw damagedArchive(file);
}

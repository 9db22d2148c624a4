import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { getEncoding } from "encoding-sniffer/sniffer";
import { fileError, InputError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { quoted } from "../../core/words.ts";
import { checkMemory, LIMITS } from "../limits.ts";
import { bytesOf, CHUNK_BYTES, nameOf } from "./byte-source.ts";
import type { Purpose } from "./conversion.ts";

export interface TextOptions extends Reporter {
  /** The encoding of a file without a byte order mark, such as windows-1252. */
  readonly charset?: string;
  /** The name or number of a workbook's sheet. By default the one that has the right header. */
  readonly sheet?: string;
  /** What messages call the file, if not by its path. */
  readonly name?: string;
}

export interface TextSource {
  readonly name: string;
  /** Set for a typed table, which comes as CSV. */
  readonly converted?: "xlsx" | "parquet";
  /** The start of the text: enough to tell its format and find a header. */
  readonly head: string;
  /** All of the text, the head included. */
  readonly chunks: AsyncIterable<string>;
}

const HEAD_LENGTH = 1 << 18;
const CHUNKS_PER_CHECK = 4;

/** Opens a file, or standard input for "-", as text for the time that `read` takes. */
export async function withText<T>(
  path: string,
  options: TextOptions,
  purpose: Purpose,
  read: (source: TextSource) => Promise<T>,
): Promise<T> {
  const { name = nameOf(path) } = options;
  let text: AsyncGenerator<string> | undefined;
  try {
    const bytes = await bytesOf(path, name, options);
    const { start } = bytes;
    const magic = start.toString("latin1", 0, 4);
    const converted = magic === "PK\x03\x04" ? "xlsx" : magic === "PAR1" ? "parquet" : undefined;
    const source = converted
      ? decoded(
          (await import("./conversion.ts")).asCsv(bytes, { format: converted, name, sheet: options.sheet, ...purpose }),
          name,
          "utf-8",
        )
      : decoded(
          bytes.chunks,
          name,
          getBOMEncoding(start) ?? options.charset ?? getEncoding(start, { defaultEncoding: "utf-8" }),
        );
    text = source;
    const first: string[] = [];
    let head = "";
    for (let next = await source.next(); !next.done; next = await source.next()) {
      first.push(next.value);
      head += next.value;
      // It goes on to the end of a long line, which may be the header.
      if (head.length >= (/[\r\n]/.test(next.value) ? HEAD_LENGTH : 2 * LIMITS.valueLength)) break;
    }
    async function* chunks(): AsyncGenerator<string> {
      yield* first;
      yield* source;
    }
    return await read({ name, converted, head, chunks: chunks() });
  } catch (error) {
    throw fileError(name, error);
  } finally {
    await text?.return(undefined);
  }
}

async function* decoded(bytes: AsyncIterable<Buffer>, name: string, charset: string): AsyncGenerator<string> {
  let decode: ((bytes?: Uint8Array) => string) | undefined;
  let chunks = 0;
  for await (const chunk of bytes) {
    if (!decode && chunk.toString("latin1", 0, 4) === "\xd0\xcf\x11\xe0")
      throw new InputError(
        `${name} is an old or password-protected Excel workbook. Save it as a plain .xlsx, or as CSV.`,
      );
    decode ??= decoderFor(name, charset);
    for (let at = 0; at < chunk.length; at += CHUNK_BYTES) {
      if (++chunks % CHUNKS_PER_CHECK === 0) checkMemory(name);
      yield decode(chunk.subarray(at, at + CHUNK_BYTES));
    }
  }
  yield decode?.() ?? "";
}

/** Returns a function that decodes the next bytes, and ends the text when given none. */
function decoderFor(name: string, charset: string): (bytes?: Uint8Array) => string {
  const remedy = "Name the encoding with --charset (Excel on Windows often saves windows-1252).";
  if (!normalizeEncoding(charset) || normalizeEncoding(charset) === "replacement")
    throw new InputError(`${quoted(charset)} is not a known encoding. ${remedy}`);
  const decoder = new TextDecoder(charset, { fatal: true });
  return (bytes) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw new InputError(`${name}: the text is not valid ${decoder.encoding.toUpperCase()}. ${remedy}`);
    }
  };
}

import { statSync } from "node:fs";
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { getEncoding } from "encoding-sniffer/sniffer";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import { checkMemory, LIMITS } from "../limits.ts";
import { type Bytes, CHUNK_BYTES } from "./byte-source.ts";

/** A file of UTF-8 text, any part of which can be read. */
export interface TextFile {
  readonly name: string;
  readonly path: string;
  /** Where the text starts, after a byte order mark, and where it ends. */
  readonly start: number;
  readonly size: number;
  /** Takes how many bytes have been read. */
  readonly onRead: (bytes: number) => void;
}

export interface TextSource {
  readonly name: string;
  /** The start of the text: enough to tell its format and find a header. */
  readonly head: string;
  /** All of the text, the head included. */
  readonly chunks: AsyncIterable<string>;
  /** The same text, if it lies in such a file. */
  readonly file?: TextFile;
}

const HEAD_LENGTH = 1 << 18;
const CHUNKS_PER_CHECK = 4;
const CHARSET_REMEDY = said`Name the encoding with ${option("charset")} (Excel on Windows often saves windows-1252).`;

/** Decodes bytes for the time that `read` takes. */
export async function withText<T>(
  { start, chunks: bytes, path, onRead }: Bytes,
  name: string,
  charset: string | undefined,
  read: (source: TextSource) => Promise<T>,
): Promise<T> {
  const marked = getBOMEncoding(start);
  const encoding = marked ?? charset ?? getEncoding(start, { defaultEncoding: "utf-8" });
  const source = decoded(bytes, name, encoding);
  const isPlain = path && onRead && normalizeEncoding(encoding) === "utf-8";
  const file = isPlain ? { name, path, start: marked ? 3 : 0, size: statSync(path).size, onRead } : undefined;
  try {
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
    return await read({ name, head, chunks: chunks(), file });
  } finally {
    await source.return(undefined);
  }
}

async function* decoded(bytes: AsyncIterable<Buffer>, name: string, charset: string): AsyncGenerator<string> {
  let decode: ((bytes?: Uint8Array) => string) | undefined;
  let chunks = 0;
  for await (const chunk of bytes) {
    if (!decode && chunk.toString("latin1", 0, 4) === "\xd0\xcf\x11\xe0")
      throw new InputError(
        "old-workbook",
        `${name} is an old or password-protected Excel workbook. Save it as a plain .xlsx, or as CSV.`,
        { file: name },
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
  if (!normalizeEncoding(charset) || normalizeEncoding(charset) === "replacement")
    throw new InputError("unknown-charset", said`${quoted(charset)} is not a known encoding. ${CHARSET_REMEDY}`, {
      charset,
    });
  const decoder = new TextDecoder(charset, { fatal: true });
  return (bytes) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw wrongCharset(name, decoder.encoding);
    }
  };
}

export function wrongCharset(file: string, charset: string): InputError {
  const problem = `the text is not valid ${charset.toUpperCase()}`;
  return new InputError("wrong-charset", said`${file}: ${problem}. ${CHARSET_REMEDY}`, { file, charset });
}

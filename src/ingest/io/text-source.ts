import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { getEncoding } from "encoding-sniffer/sniffer";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import { checkMemory, LIMITS } from "../limits.ts";
import { type Bytes, CHUNK_BYTES } from "./byte-source.ts";

export interface TextSource {
  readonly name: string;
  /** The start of the text: enough to tell its format and find a header. */
  readonly head: string;
  /** All of the text, the head included. */
  readonly chunks: AsyncIterable<string>;
}

const HEAD_LENGTH = 1 << 18;
const CHUNKS_PER_CHECK = 4;

/** Decodes bytes for the time that `read` takes. */
export async function withText<T>(
  { start, chunks: bytes }: Bytes,
  name: string,
  charset: string | undefined,
  read: (source: TextSource) => Promise<T>,
): Promise<T> {
  const source = decoded(
    bytes,
    name,
    getBOMEncoding(start) ?? charset ?? getEncoding(start, { defaultEncoding: "utf-8" }),
  );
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
    return await read({ name, head, chunks: chunks() });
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
  const remedy = said`Name the encoding with ${option("charset")} (Excel on Windows often saves windows-1252).`;
  if (!normalizeEncoding(charset) || normalizeEncoding(charset) === "replacement")
    throw new InputError("unknown-charset", said`${quoted(charset)} is not a known encoding. ${remedy}`, { charset });
  const decoder = new TextDecoder(charset, { fatal: true });
  return (bytes) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw new InputError(
        "wrong-charset",
        said`${name}: the text is not valid ${decoder.encoding.toUpperCase()}. ${remedy}`,
        { file: name, charset: decoder.encoding },
      );
    }
  };
}

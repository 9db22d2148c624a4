import { TextDecoder } from "@exodus/bytes/encoding.js";
import { MOST_LINE_LENGTH } from "./event-reader.ts";

/** The lines that each chunk of UTF-8 completes. One past the limit is cut there, so that it takes no more memory. */
export async function* linesOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of chunks) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = rest.length > MOST_LINE_LENGTH ? rest : rest + lines[0];
    rest = lines.pop() ?? "";
    if (lines.length) yield lines;
  }
  if (rest) yield [rest];
}

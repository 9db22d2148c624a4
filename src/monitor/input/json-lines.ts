import { TextDecoder } from "@exodus/bytes/encoding.js";
import { MOST_LINE_LENGTH } from "./record.ts";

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

/** The lines that are not empty, and the number of each if so many came `before` them. */
export function filledLines(all: readonly string[], before = 0): { lines: string[]; numbers: number[] } {
  const [lines, numbers]: [string[], number[]] = [[], []];
  for (let at = 0; at < all.length; at++) {
    if (!all[at].trim()) continue;
    lines.push(all[at]);
    numbers.push(before + at + 1);
  }
  return { lines, numbers };
}

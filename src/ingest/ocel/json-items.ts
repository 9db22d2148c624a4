import type { InputError } from "../../core/errors.ts";
import type { TextSource } from "../io/text-source.ts";
import { LIMITS } from "../limits.ts";
import { lineError } from "../line-error.ts";

/** The objects in the lists of the outermost object lie this deep. */
const ITEM_DEPTH = 3;
/** A text, or what JSON.parse cannot take: a whole number that it would round, and Python's NaN and Infinity. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\d.eE+-])(-?\d{16,})(?![\d.eE])|(NaN|-?Infinity)/g;
const [QUOTE, BACKSLASH, NEWLINE, SPACE, OPEN, CLOSE] = [...'"\\\n {}'].map((character) => character.charCodeAt(0));
/** Makes [ and ] into { and }. */
const BRACE_BIT = 32;

/**
 * Reads a document like {"events": [{...}, {...}]} one item at a time, since a whole one may be too long for a string.
 * `onItem` also hears the name of the item's list.
 */
export async function readJsonItems(
  { name, chunks }: TextSource,
  onItem: (list: string, item: Record<string, unknown>, line: number) => void,
): Promise<void> {
  let [depth, line, itemLine] = [0, 1, 1];
  let [inText, isEscaped] = [false, false];
  let list = "";
  /** What earlier chunks held of the item or the name that is being read. */
  let held: string | undefined;
  const malformed = (at: number, fault: string): InputError =>
    lineError("malformed-json", name, at, `the JSON is ${fault}. Export or download the file again.`);
  const parsed = (text: string): Record<string, unknown> => {
    const exact = /NaN|Infinity|[^.\d]\d{16}/.test(text)
      ? text.replace(TOKEN, (token, digits, gap) => (digits ? `"${digits}"` : gap ? "null" : token))
      : text;
    try {
      return JSON.parse(exact);
    } catch {
      throw malformed(itemLine, "malformed in the entry that starts here");
    }
  };
  for await (const chunk of chunks) {
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const unit = chunk.charCodeAt(at);
      if (unit === SPACE && !isEscaped) continue;
      if (inText) {
        if (isEscaped) isEscaped = false;
        else if (unit === BACKSLASH) isEscaped = true;
        else if (unit === QUOTE) {
          inText = false;
          if (depth === 1) [list, held] = [held + chunk.slice(start, at), undefined];
        }
      } else if (unit === QUOTE) {
        inText = true;
        if (depth === 1) [held, start] = ["", at + 1];
      } else if (unit === NEWLINE) line++;
      else if ((unit | BRACE_BIT) === OPEN) {
        if (++depth === ITEM_DEPTH) [held, start, itemLine] = ["", at, line];
      } else if ((unit | BRACE_BIT) === CLOSE && depth-- === ITEM_DEPTH) {
        onItem(list, parsed(held + chunk.slice(start, at + 1)), itemLine);
        held = undefined;
      }
    }
    if (held === undefined) continue;
    held += chunk.slice(start);
    // An object may have a great many relations.
    if (held.length > 16 * LIMITS.rowLength) throw malformed(itemLine, "over 64 million characters long in one entry");
  }
  if (depth || inText) throw malformed(line, "cut short");
}

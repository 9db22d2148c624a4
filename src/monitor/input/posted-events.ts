import { InputError } from "../../core/errors.ts";
import { quoted, thousands } from "../../core/words.ts";
import { type Refused, refused } from "../results.ts";
import type { EventReader } from "./event-reader.ts";
import { MOST_LINE_LENGTH, recordOf } from "./record.ts";

/** Input with more is some other file, and an answer to each of its lines would take minutes and gigabytes. */
export const MOST_BAD_LINES = 10_000;

export interface PostedEvents {
  /** The answer takes the same form. */
  readonly form: "one" | "array" | "lines";
  readonly lines: string[];
  /** The line of each event, or its place in the array, from 1. */
  readonly numbers: number[];
}

/** One JSON object, an array of them, or JSON Lines. The text is split as it is checked, so rubbish is refused early. */
export function postedEvents(text: string, type: string | undefined, reader: EventReader): PostedEvents {
  const saysLines = /ndjson|jsonl/.test(type ?? "");
  const trimmed = text.trim();
  const isArray = !saysLines && trimmed.startsWith("[") && trimmed.endsWith("]");
  if (!saysLines && !isArray && isShortJson(trimmed)) return { form: "one", lines: [trimmed], numbers: [1] };

  const [lines, numbers]: [string[], number[]] = [[], []];
  let [number, checked, bad] = [0, 0, 0];
  let first: (Refused & { line: number }) | undefined;
  for (const line of isArray ? elementsOf(trimmed) : linesIn(text)) {
    number++;
    if (!line.trim()) continue;
    lines.push(line);
    numbers.push(number);
    // A batch that is too short to pass the limit is spared a second reading.
    for (; lines.length > MOST_BAD_LINES && checked < lines.length; checked++) {
      const fault = faultIn(lines[checked], reader);
      if (!fault) continue;
      first ??= { ...fault, line: numbers[checked] };
      if (++bad > MOST_BAD_LINES)
        throw new InputError(
          "too-many-bad-lines",
          `Nothing was taken: over ${thousands(MOST_BAD_LINES)} lines are no events. Line ${first.line}: ${first.error}`,
          { most: MOST_BAD_LINES, first },
        );
    }
  }
  return { form: isArray ? "array" : lines.length === 1 && !saysLines ? "one" : "lines", lines, numbers };
}

function isShortJson(text: string): boolean {
  try {
    recordOf(text);
    return true;
  } catch {
    return false;
  }
}

function faultIn(line: string, reader: EventReader): Refused | undefined {
  try {
    reader.read(recordOf(line));
    return undefined;
  } catch (error) {
    return refused(error);
  }
}

function* linesIn(text: string): Generator<string> {
  for (let from = 0; from < text.length; ) {
    const end = text.indexOf("\n", from);
    const to = end < 0 ? text.length : end;
    yield text.slice(from, to);
    from = to + 1;
  }
}

/** The text of each element of a JSON array. Parsing the whole could make millions of objects before any is refused. */
function* elementsOf(array: string): Generator<string> {
  const last = array.length - 1;
  if (!array.slice(1, last).trim()) return;
  let [from, depth, inString] = [1, 0, false];
  for (let at = 1; at <= last; at++) {
    const character = array[at];
    if (at === last || (character === "," && !depth && !inString)) {
      const element = array.slice(from, at).trim();
      if (element.length <= MOST_LINE_LENGTH && !isShortJson(element)) throw notJson(element);
      yield element;
      from = at + 1;
    } else if (character === '"') inString = !inString;
    else if (inString) at += Number(character === "\\" && at + 1 < last);
    else if (character === "{" || character === "[") depth++;
    else if (character === "}" || character === "]") depth--;
  }
}

function notJson(element: string): InputError {
  return new InputError("not-json", `Nothing was taken: ${quoted(element)} in the array is not JSON. Correct it.`);
}

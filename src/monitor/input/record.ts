import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";

export const MOST_LINE_LENGTH = 1 << 20;

/** Adds fields to a line that holds an event. They come last, and so overrule those of the same names. */
export function withFields(line: string, fields: object): string {
  return `${line.trimEnd().slice(0, -1)},${JSON.stringify(fields).slice(1)}`;
}

/** The event that a line of JSON holds. */
export function recordOf(line: string): object {
  if (line.length > MOST_LINE_LENGTH)
    throw new InputError("line-too-long", "the line is over a million characters long.", { most: MOST_LINE_LENGTH });
  try {
    return JSON.parse(line);
  } catch {
    if (line.includes("\0")) throw new InputError("not-utf-8", "the line is not UTF-8 text. Save the events as UTF-8.");
    if (/\}\s*\{/.test(line))
      throw new InputError(
        "several-events-on-line",
        "the line holds several events. Keep their line ends; curl does with --data-binary.",
      );
    throw new InputError("not-json", `${quoted(line)} is not JSON. Write each event as one object on one line.`);
  }
}

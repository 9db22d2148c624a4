import { parseCompact } from "./counted-times.ts";
import { parseSpelled } from "./spellings.ts";
import { Stamp, setClock, setDate, setOffset } from "./stamp.ts";

export { spanOf } from "./counted-times.ts";
export { midnight, Stamp, wallTime } from "./stamp.ts";

/** Reads a date with an optional time and zone into `stamp`. It checks that the date exists only if it is all digits. */
export function parseStamp(text: string, stamp: Stamp): boolean {
  return parseIso(text, stamp) || parseCompact(text, stamp) || parseSpelled(text, stamp);
}

/** The common case, YYYY-MM-DDThh:mm:ss with an optional fraction and offset, without a regular expression. */
function parseIso(text: string, stamp: Stamp): boolean {
  if (text.length < 19 || text[4] !== "-" || text[7] !== "-" || text[13] !== ":" || text[16] !== ":") return false;
  if (text[10] !== "T" && text[10] !== " ") return false;
  let at = 19;
  let fraction = 0;
  if (text[at] === ".") {
    for (let unit = 100; digit(text, ++at) >= 0; unit /= 10) fraction += unit * digit(text, at);
  }
  const rest = text.length - at;
  if (rest === 0) stamp.offset = Number.NaN;
  else if (rest === 1 && text[at] === "Z") stamp.offset = 0;
  else if (rest === 6 && (text[at] === "+" || text[at] === "-") && text[at + 3] === ":") {
    if (!setOffset(stamp, text[at], twoDigits(text, at + 1), twoDigits(text, at + 4))) return false;
  } else return false;
  setDate(stamp, 100 * twoDigits(text, 0) + twoDigits(text, 2), twoDigits(text, 5), twoDigits(text, 8));
  const dated = stamp.first + stamp.second + stamp.third >= 0;
  return dated && setClock(stamp, twoDigits(text, 11), twoDigits(text, 14), twoDigits(text, 17), fraction);
}

function digit(text: string, at: number): number {
  const value = at < text.length ? text.charCodeAt(at) - 48 : -1;
  return value >= 0 && value <= 9 ? value : Number.NaN;
}

function twoDigits(text: string, at: number): number {
  return 10 * digit(text, at) + digit(text, at + 1);
}

const scratch = new Stamp();

export function looksLikeDate(text: string): boolean {
  return parseStamp(text, scratch);
}

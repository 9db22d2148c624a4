import { parseCompact } from "./counted-times.ts";
import { parseSpelled } from "./spellings.ts";
import { Stamp, setClock, setDate, setOffset } from "./stamp.ts";

export { spanOf } from "./counted-times.ts";
export { midnight, Stamp, wallTime } from "./stamp.ts";

/** Two numbers with something between them, and not a decimal. Other text is spared the search through all spellings. */
const SEVERAL_NUMBERS = /^(?!\d+[.,]\d+$)[^\d０-９]*[\d０-９]+[^\d０-９]+[\d０-９]/;

/** Reads a date with an optional time and zone into `stamp`. It checks that the date exists only if it is all digits. */
export function parseStamp(text: string, stamp: Stamp): boolean {
  return (
    parseIso(text, stamp) || parseCompact(text, stamp) || (SEVERAL_NUMBERS.test(text) && parseSpelled(text, stamp))
  );
}

const [DASH, COLON, DOT, SPACE, PLUS, T, Z] = Array.from("-:. +TZ", (mark) => mark.charCodeAt(0));

/** The common case, YYYY-MM-DDThh:mm:ss with an optional fraction and offset, without a regular expression. */
export function parseIso(text: string, stamp: Stamp): boolean {
  if (text.length < 19 || text.charCodeAt(4) !== DASH || text.charCodeAt(7) !== DASH) return false;
  const between = text.charCodeAt(10);
  if ((between !== T && between !== SPACE) || text.charCodeAt(13) !== COLON || text.charCodeAt(16) !== COLON)
    return false;
  let at = 19;
  let fraction = 0;
  if (at < text.length && text.charCodeAt(at) === DOT) {
    for (let unit = 100; digit(text, ++at) >= 0; unit /= 10) fraction += unit * digit(text, at);
  }
  const rest = text.length - at;
  const mark = rest && text.charCodeAt(at);
  if (rest === 0) stamp.offset = Number.NaN;
  else if (rest === 1 && mark === Z) stamp.offset = 0;
  else if (rest === 6 && (mark === PLUS || mark === DASH) && text.charCodeAt(at + 3) === COLON) {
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

/** Both must lie within the text. */
function twoDigits(text: string, at: number): number {
  const tens = text.charCodeAt(at) - 48;
  const ones = text.charCodeAt(at + 1) - 48;
  return tens >>> 0 <= 9 && ones >>> 0 <= 9 ? 10 * tens + ones : Number.NaN;
}

const scratch = new Stamp();

export function looksLikeDate(text: string): boolean {
  return parseStamp(text, scratch);
}

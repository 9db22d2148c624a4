import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import type { DateOrder } from "../../log/time-units.ts";
import { CLOCK_AND_ZONE, HALF, type Spelling, spelling, WORD, ZONE } from "./spellings.ts";

/** A user's own spelling of times, such as YYYYMMDD HHmm. */
export interface DatePattern {
  readonly text: string;
  readonly spelling: Spelling;
  readonly hasClock: boolean;
  /** How many digits its clock has, if nothing stands between them. */
  readonly clockDigits?: number;
  /** Whether the usual spellings would swap its day and month, as in YYYY-DD-MM. */
  readonly isExclusive: boolean;
}

interface Piece {
  /** Left out for text that stands as it is. */
  readonly part?: string;
  readonly source: string;
  readonly digits?: number;
}

const STRFTIME: Partial<Record<string, string>> = {
  ...{ Y: "YYYY", y: "YY", m: "MM", b: "MMM", B: "MMM", h: "MMM", d: "DD", e: "DD", j: "DDD", a: "EEE", A: "EEE" },
  ...{ H: "HH", I: "HH", M: "MI", S: "ss", f: "ffffff", p: "A", z: "Z", Z: "Z" },
  ...{ F: "YYYY-MM-DD", D: "MM/DD/YY", T: "HH:MI:ss", R: "HH:MI" },
};

const pair = (part: string): Piece => ({ part, source: "\\d\\d?", digits: 2 });

/** The letters of Java, .NET, Oracle, spreadsheets and JavaScript libraries. The first that fits counts. */
const TOKENS: readonly [RegExp, (token: string, earlier: readonly (string | undefined)[]) => Piece][] = [
  [/^(yyyy|rrrr|uuuu)/i, () => ({ part: "year", source: "\\d{4}", digits: 4 })],
  [/^(yy|rr)/i, () => ({ part: "year", source: "\\d\\d", digits: 2 })],
  [/^y/i, () => ({ part: "year", source: "\\d{4}|\\d\\d", digits: 4 })],
  [/^(month|mon|m{3,4})/i, () => ({ part: "month", source: `${WORD}` })],
  [/^(mi|nn)/i, () => pair("minute")],
  [/^mm?/i, (_, earlier) => pair(earlier.at(-1) === "hour" ? "minute" : "month")],
  [/^DDD(?!D)/, () => ({ part: "dayOfYear", source: "\\d{3}", digits: 3 })],
  [/^(d{3,4}|e{1,4}|day)/i, () => ({ source: "[^\\d\\s,]+" })],
  [/^dd?/i, () => pair("day")],
  [/^(hh(24|12)?|h)/i, () => pair("hour")],
  [/^(ss?|S+)/, (token, earlier) => (earlier.includes("second") ? fraction(token) : pair("second"))],
  [/^f+\d?/i, fraction],
  [/^(am\/pm|[ap]m|aa?|tt)/i, () => ({ part: "half", source: HALF })],
  [/^('Z'|tzh:tzm|z+|x+)/i, () => ({ source: ZONE })],
  [/^('[^']*'|"[^"]*"|\[[^\]]*\])/, (token) => literal(token.slice(1, -1))],
  [/^(\s+|T|[^a-zA-Z%])/, literal],
];

function fraction(token: string): Piece {
  return { part: "fraction", source: "\\d+", digits: token.length };
}

function literal(text: string): Piece {
  return {
    source: text
      .normalize("NFKC")
      .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
      .replace(/\s+/g, " "),
  };
}

/** Reads what the user gave as `dateFormat`: an order of day, month and year, or a pattern, which has an order too. */
export function dateFormatOf(format: string): { order: DateOrder; pattern?: DatePattern } {
  const named = /^(day|month|year)([-_ ]?first)?$/i.exec(format.trim());
  if (named) return { order: `${named[1].toLowerCase()}-first` as DateOrder };
  const pieces = piecesOf(format.trim());
  const parts = pieces.flatMap(({ part }) => part ?? []);
  const date = parts.filter((part) => /^(year|month|day)/.test(part));
  const isWhole = /^(day,month,year|dayOfYear,year)$/.test(date.toSorted().join());
  if (!isWhole || new Set(parts).size < parts.length) {
    const remedy =
      "Use day-first, month-first, year-first, or a pattern with a year, month and day, such as DD/MM/YYYY HH:mm:ss.";
    throw new InputError(
      "unknown-date-format",
      said`${option("dateFormat")} ${quoted(format)} is not understood. ${remedy}`,
      { dateFormat: format },
    );
  }
  const hour = pieces.findIndex(({ part }) => part === "hour");
  const clock = hour < 0 ? [] : pieces.slice(hour);
  const pattern = {
    text: format,
    spelling: spelling(pieces.map(sourceOf).join("") + (hour < 0 && !pieces.some(isZone) ? CLOCK_AND_ZONE : "")),
    hasClock: hour >= 0,
    clockDigits: clock.reduce((sum, { digits }) => sum + (digits ?? Number.NaN), 0) || undefined,
    isExclusive: date.join() === "year,day,month",
  };
  return { order: `${date[0].replace("OfYear", "")}-first` as DateOrder, pattern };
}

function isZone({ source }: Piece): boolean {
  return source === ZONE;
}

/** Empty if some letter means nothing. */
function piecesOf(format: string): Piece[] {
  const pieces: Piece[] = [];
  let rest = format.includes("%")
    ? format.replace(/%[-:#]?(.)|[a-z]+/gi, (all, letter?: string) => (letter ? (STRFTIME[letter] ?? all) : `'${all}'`))
    : format;
  while (rest) {
    const [letters, pieceOf] = TOKENS.find(([start]) => start.test(rest)) ?? [];
    const token = letters?.exec(rest)?.[0];
    if (!token || !pieceOf || format.length > 100) return [];
    pieces.push(
      pieceOf(
        token,
        pieces.flatMap(({ part }) => part ?? []),
      ),
    );
    rest = rest.slice(token.length);
  }
  return pieces;
}

function sourceOf({ part, source, digits }: Piece, at: number, pieces: readonly Piece[]): string {
  if (!part) return source;
  // In a run of digits only the first number can have lost its zero. A clock from another column follows a space.
  const follows = digits && pieces[at - 1]?.digits && part !== "fraction";
  return `${follows && part === "hour" ? " ?" : ""}(?<${part}>${follows ? `\\d{${digits}}` : source})`;
}

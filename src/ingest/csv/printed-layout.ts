// Recognises a table that was printed for reading: an SAP list download, or what a SQL client writes.
import { splitText } from "./split-rows.ts";

/** How the lines of a printed table are cut into cells. */
export interface PrintedLayout {
  /** The place of the header among the lines. */
  readonly headerLine: number;
  readonly header: readonly string[];
  /** The character that starts and ends each row, if the table has a frame. */
  readonly frame?: string;
  /** Trimmed cells; undefined if the line does not keep to the columns. */
  readonly cut: (line: string) => string[] | undefined;
}

type Cutter = Pick<PrintedLayout, "frame" | "cut">;

/** How far down the header may be. */
export const TITLE_LINES = 60;
const TAB_STOP = 8;
/** Characters that a terminal shows two columns wide. */
const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\uffe0-\uffe6\p{Emoji_Presentation}]/u;

/** What clients write below the rows: their count, in several languages, and the session's next prompt. */
const CLOSING_LINES = [
  /^\(\d+ \p{L}[\p{L}() ]*\)$/u,
  /^\d+ (rows?|record\(s\)|Zeilen?|lignes?|filas?|rijen) [\p{L} ]+(\.|\([\d.a-z ]+\))?$/u,
  /^(Completion time|Elapsed|Time|Run Time): /,
  /^(SQL|mysql|sqlite)> /,
];

/** Whether a line is no part of its table: a ruled line, or what a client writes below the rows. */
export function isDecoration(line: string): boolean {
  return isRuled(line) || (line.length < 200 && CLOSING_LINES.some((form) => form.test(line.trim())));
}

function isRuled(line: string): boolean {
  return /^[-=+|:,;"\s\u2500-\u257f]+$/.test(line) && /[-=─═]{2}/.test(line);
}

/** Looks for a header above a ruled line. Of several, one with known names counts, and then the widest. */
export function printedLayout(
  lines: readonly string[],
  isHeader: (row: readonly string[]) => boolean,
): PrintedLayout | undefined {
  const layouts = lines.flatMap((line, headerLine) => {
    const rule = lines[headerLine + 1] ?? "";
    const cutter = isRuled(rule) && !isRuled(line) ? cutterFor(line, rule) : undefined;
    const header = cutter?.cut(line);
    return cutter && header?.some((name) => /\p{L}/u.test(name)) ? [{ ...cutter, headerLine, header }] : [];
  });
  const named = layouts.find(({ header }) => header.length > 1 && isHeader(header));
  if (named) return named;
  // Otherwise the rule may be under a title, or between the rows of ordinary CSV.
  const hasOtherHeader = lines.some((line) => /[,;\t|]/.test(line) && isHeader(line.split(/[,;\t|]/)));
  // A frame has a rule below its last row too.
  const isRow = ({ headerLine }: PrintedLayout, at: number): boolean =>
    layouts.slice(0, at).some(({ cut, header }) => cut(lines[headerLine])?.length === header.length);
  const headed = hasOtherHeader ? [] : layouts.filter((layout, at) => !isRow(layout, at));
  return headed.sort((a, b) => b.header.length - a.header.length)[0];
}

function cutterFor(header: string, rule: string): Cutter | undefined {
  const bar = /[|│]/.exec(header)?.[0];
  const separator = /^[\s"]*-+"? *([,;\t]) *"?-/.exec(rule)?.[1];
  if (separator && header.includes(separator)) return { cut: (line) => separated(line, separator) };
  if (bar) return betweenBars(header.trimEnd(), bar);
  return /^\s*-+(\s+-+)+\s*$/.test(rule) ? underDashes(rule) : undefined;
}

/** Clients put no quotes around values unless the query does. */
function separated(line: string, separator: string): string[] {
  const split = line.includes('"') ? splitText(line, { separator, newline: "\n" }) : undefined;
  return trimmed(split && split.brokenRow < 0 ? split.rows[0] : line.split(separator));
}

function betweenBars(header: string, bar: string): Cutter {
  const frame = header.trimStart().startsWith(bar) && header.endsWith(bar) ? bar : undefined;
  const bars = placesOf(header).flatMap((character, place) => (character === bar ? [place] : []));
  const cut = (line: string): string[] => {
    const pieces = line.split(bar);
    // A value may hold a bar. Then only those under the header's part the cells.
    const cells = (pieces.length > bars.length + 1 && cutAt(line, bars, bar)) || pieces;
    return trimmed(frame ? cells.slice(1, -1) : cells);
  };
  return { frame, cut };
}

function underDashes(rule: string): Cutter {
  const gaps = Array.from(withoutTabs(rule).matchAll(/(?<=- +)-/g), ({ index }) => index - 1);
  const cut = (line: string): string[] | undefined => {
    const cells = cutAt(withoutTabs(line), gaps, " ");
    return cells && trimmed(cells);
  };
  return { cut };
}

/** Cuts a line at the places where `mark` must stand. Some programs count a wide character twice, and some once. */
function cutAt(line: string, cuts: readonly number[], mark: string): string[] | undefined {
  const countings: (string | string[])[] = /[^\0-\u10ff]/.test(line) ? [placesOf(line), [...line]] : [line];
  const places = countings.find((counted) => cuts.every((cut) => (counted[cut] ?? " ") === mark));
  if (places === undefined) return undefined;
  return [-1, ...cuts].map((cut, at) => {
    const cell = places.slice(cut + 1, cuts[at]);
    return typeof cell === "string" ? cell : cell.join("");
  });
}

/** What a terminal shows in each place of a line. */
function placesOf(line: string): string[] {
  return [...line].flatMap((character) => (WIDE.test(character) ? [character, ""] : character));
}

/** SQL*Plus pads with tabs. */
function withoutTabs(line: string): string {
  let added = 0;
  return line.replaceAll("\t", (_, at: number) => {
    const spaces = TAB_STOP - ((at + added) % TAB_STOP);
    added += spaces - 1;
    return " ".repeat(spaces);
  });
}

function trimmed(cells: readonly string[]): string[] {
  return cells.map((cell) => cell.trim());
}

import { Readable } from "node:stream";
import Papa from "papaparse";
import { errorAt, InputError } from "../../core/errors.ts";
import type { TextSource } from "../io/text-source.ts";
import { LIMITS } from "../limits.ts";

/** The first rows of delimited text, for deciding what its columns are. */
export interface TableHead {
  readonly separator: string;
  readonly newline: "\n" | "\r";
  /** Trimmed cells, without the empty rows. */
  readonly rows: readonly string[][];
}

const SEPARATORS = [",", ";", "\t", "|"];
/** Doubled line ends, and gaps between cases, are no fault in a file of any length. */
const EMPTY_PER_FILLED = 4;

export function filledCells(row: readonly string[]): number {
  return row.reduce((count, cell) => count + (cell ? 1 : 0), 0);
}

/** Picks the separator that cuts most rows into one width; `isHeader` settles it when a header can be told. */
export function tableHead(
  { name, head, converted }: TextSource,
  isHeader: (row: readonly string[]) => boolean,
): TableHead {
  if (head.includes("\0")) {
    throw new InputError(`${name}: this is not a text file. If it is UTF-16 text, add --charset utf-16le.`);
  }
  const newline = head.includes("\n") ? "\n" : "\r";
  const rowsUnder = (delimiter: string, preview: number): string[][] =>
    Papa.parse<string[]>(head, { delimiter, newline, preview, fastMode: false })
      .data.map((row) => row.map((cell) => cell.trim()))
      .filter(filledCells);
  const fit = (separator: string): number => {
    const rows = rowsUnder(separator, 60);
    const widths = rows.map((row) => row.length).sort((a, b) => a - b);
    const width = widths[widths.length >> 1] ?? 1;
    const headed = rows.some((row) => row.length > 1 && isHeader(row));
    const even = width > 1 ? widths.filter((other) => other === width).length + width / 1000 : 0;
    return even + (headed ? 100 : 0);
  };
  const fits = SEPARATORS.map(fit);
  const separator = converted ? "," : SEPARATORS[fits.indexOf(Math.max(...fits))];
  return { separator, newline, rows: rowsUnder(separator, 1000) };
}

/** Calls `onRow` with each row that is not empty and the line on which it starts. Cells are not trimmed. */
export function readRows(
  source: TextSource,
  { separator, newline }: TableHead,
  onRow: (cells: string[], line: number) => void,
): Promise<void> {
  let line = 1;
  let quotesSeen = false;
  let lengthWithoutRow = 0;
  let emptyRowsLeft: number = LIMITS.emptyRows;
  async function* watched(): AsyncGenerator<string> {
    for await (const chunk of source.chunks) {
      quotesSeen ||= chunk.includes('"');
      lengthWithoutRow += chunk.length;
      if (lengthWithoutRow > LIMITS.rowLength) {
        throw errorAt(source.name, line, "this row runs on for over 4 million characters. Look for an open quote.");
      }
      yield chunk;
    }
  }
  const takeChunk = ({ data, errors }: Papa.ParseResult<string[]>): void => {
    if (data.length) lengthWithoutRow = 0;
    const brokenRow = errors.find(({ type }) => type === "Quotes")?.row;
    for (let row = 0; row < data.length; row++) {
      if (row === brokenRow) {
        throw errorAt(source.name, line, 'a quoted value is not closed properly. Write a quote inside a value as "".');
      }
      const cells = data[row];
      if (cells.some(hasText)) {
        emptyRowsLeft = Math.min(LIMITS.emptyRows, emptyRowsLeft + EMPTY_PER_FILLED);
        onRow(cells, line);
      } else if (--emptyRowsLeft < 0) {
        throw errorAt(source.name, line, "over 2 million rows are empty. Remove them, or export the file again.");
      }
      line += quotesSeen ? 1 + breaksIn(cells, newline) : 1;
    }
  };
  const stream = Readable.from(watched(), { highWaterMark: 1 });
  return new Promise<void>((complete, error) => {
    Papa.parse<string[]>(stream, {
      delimiter: separator,
      newline,
      // Its general mode is the quicker one, also without quotes.
      fastMode: false,
      chunk: takeChunk,
      complete: () => complete(),
      error,
    });
  }).finally(() => stream.destroy());
}

function hasText(cell: string): boolean {
  return cell.trim() !== "";
}

function breaksIn(cells: readonly string[], newline: string): number {
  let breaks = 0;
  for (const cell of cells) {
    for (let at = cell.indexOf(newline); at >= 0; at = cell.indexOf(newline, at + 1)) breaks++;
  }
  return breaks;
}

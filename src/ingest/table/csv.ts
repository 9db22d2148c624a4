import { Readable } from "node:stream";
import Papa from "papaparse";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import type { TextSource } from "../io/text-source.ts";
import { LIMITS } from "../limits.ts";
import { lineError } from "../line-error.ts";
import { filledCells } from "./cells.ts";
import { EmptyRows } from "./empty-rows.ts";
import { type Batch, belowHeader, type Purpose, SAMPLE_ROWS, type TableSource } from "./table-source.ts";

/** The first rows of delimited text, for deciding what its columns are. */
interface TableHead {
  readonly separator: string;
  readonly newline: "\n" | "\r";
  /** Trimmed cells, without the empty rows. */
  readonly rows: readonly string[][];
}

const SEPARATORS = [",", ";", "\t", "|"];

/** Delimited text as a table. All its columns are text. */
export function csvTable(source: TextSource, purpose: Purpose): TableSource {
  const head = tableHead(source, purpose.isHeader);
  return {
    name: source.name,
    format: "csv",
    likelyMark: head.separator === ";" ? "," : ".",
    ...belowHeader(head.rows, purpose, "text", (onBatch) => readRows(source, head, onBatch)),
  };
}

/** Picks the separator that cuts most rows into one width; `isHeader` settles it when a header can be told. */
function tableHead({ name, head }: TextSource, isHeader: (row: readonly string[]) => boolean): TableHead {
  if (head.includes("\0")) {
    throw new InputError(
      "not-text",
      said`${name}: this is not a text file. If it is UTF-16 text, add ${option("charset", "utf-16le")}.`,
      { file: name },
    );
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
  const separator = SEPARATORS[fits.indexOf(Math.max(...fits))];
  return { separator, newline, rows: rowsUnder(separator, SAMPLE_ROWS) };
}

/** Makes a batch of each chunk of the text. Cells are not trimmed. */
function readRows(
  source: TextSource,
  { separator, newline }: TableHead,
  onBatch: (batch: Batch) => void,
): Promise<void> {
  let line = 1;
  let quotesSeen = false;
  let lengthWithoutRow = 0;
  const emptyRows = new EmptyRows(source.name);
  async function* watched(): AsyncGenerator<string> {
    for await (const chunk of source.chunks) {
      quotesSeen ||= chunk.includes('"');
      lengthWithoutRow += chunk.length;
      if (lengthWithoutRow > LIMITS.rowLength) {
        throw lineError(
          "row-too-long",
          source.name,
          line,
          "this row runs on for over 4 million characters. Look for an open quote.",
          { limit: LIMITS.rowLength },
        );
      }
      yield chunk;
    }
  }
  const takeChunk = ({ data, errors }: Papa.ParseResult<string[]>): void => {
    if (data.length) lengthWithoutRow = 0;
    const brokenRow = errors.find(({ type }) => type === "Quotes")?.row;
    const [rows, lines]: [string[][], number[]] = [[], []];
    for (let row = 0; row < data.length && row !== brokenRow; row++) {
      const cells = data[row];
      if (emptyRows.keeps(cells.some(hasText), line)) {
        rows.push(cells);
        lines.push(line);
      }
      line += quotesSeen ? 1 + breaksIn(cells, newline) : 1;
    }
    onBatch({ rows, lines });
    if (brokenRow !== undefined && brokenRow < data.length)
      throw lineError(
        "unclosed-quote",
        source.name,
        line,
        'a quoted value is not closed properly. Write a quote inside a value as "".',
      );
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

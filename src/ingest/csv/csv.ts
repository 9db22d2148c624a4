import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import type { TextSource } from "../io/text-source.ts";
import { LIMITS } from "../limits.ts";
import { lineError, rowTooLong } from "../line-error.ts";
import { filledCells } from "../table/cells.ts";
import { CodedBatch, hasText } from "../table/coded-rows.ts";
import { EmptyRows } from "../table/empty-rows.ts";
import { type Batch, belowHeader, type Purpose, SAMPLE_ROWS, type TableSource } from "../table/table-source.ts";
import { isDecoration } from "./printed-layout.ts";
import { printedTable } from "./printed-table.ts";
import { type Dialect, rowsOf, splitRows } from "./split-rows.ts";

/** The first rows of delimited text, for deciding what its columns are. */
interface TableHead extends Dialect {
  /** Trimmed cells, without the empty rows. */
  readonly rows: readonly string[][];
}

const SEPARATORS = [",", ";", "\t", "|"];

/** Delimited text as a table. All its columns are text. */
export function csvTable(source: TextSource, purpose: Purpose): TableSource {
  const printed = printedTable(source, purpose);
  if (printed) return printed;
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
  // Decoding takes off one byte order mark, and some exports have two.
  const text = head.replace(/^\ufeff/, "");
  const rowsUnder = (separator: string, mostRows: number): string[][] =>
    rowsOf(splitRows(text, { separator, newline }, true, mostRows))
      .map((row) => row.map((cell) => cell.trim()))
      .filter((row) => filledCells(row) && !(row.length === 1 && isDecoration(row[0])));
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
async function readRows(source: TextSource, dialect: Dialect, onBatch: (batch: Batch) => void): Promise<void> {
  let line = 1;
  let rest = "";
  let lengthWithoutRow = 0;
  const emptyRows = new EmptyRows(source.name);
  const take = (chunk: string, isLast: boolean): void => {
    const split = splitRows(rest + chunk, dialect, isLast);
    const { texts, cells, cellEnds, lineEnds, brokenRow } = split;
    rest = split.rest;
    if (cellEnds.length) lengthWithoutRow = 0;
    const [starts, ends, lines]: number[][] = [[], [], []];
    const firstLine = line;
    for (let row = 0; row < cellEnds.length && row !== brokenRow; row++) {
      const start = row ? cellEnds[row - 1] : 0;
      const isData = cellEnds[row] > start + 1 || !isDecoration(texts[cells[start]]);
      if (emptyRows.keeps(isData && hasText(split, start, cellEnds[row]), line)) {
        starts.push(start);
        ends.push(cellEnds[row]);
        lines.push(line);
      }
      line = firstLine + lineEnds[row];
    }
    onBatch(new CodedBatch({ texts, cells, starts, ends }, lines));
    if (brokenRow >= 0)
      throw lineError(
        "unclosed-quote",
        source.name,
        line,
        'a quoted value is not closed properly. Write a quote inside a value as "".',
      );
  };
  for await (const chunk of source.chunks) {
    lengthWithoutRow += chunk.length;
    if (lengthWithoutRow > LIMITS.rowLength) throw rowTooLong(source.name, line);
    take(chunk, false);
  }
  take("", true);
}

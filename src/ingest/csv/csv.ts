import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import type { TextSource } from "../io/text-source.ts";
import { lineError, rowTooLong } from "../line-error.ts";
import { filledCells } from "../table/cells.ts";
import { CodedBatch } from "../table/coded-rows.ts";
import { FilledRows } from "../table/empty-rows.ts";
import { type Batch, belowHeader, type Purpose, SAMPLE_ROWS, type TableSource } from "../table/table-source.ts";
import { isDecoration } from "./printed-layout.ts";
import { printedTable } from "./printed-table.ts";
import { type Dialect, type Split, splitText, textsOf } from "./split-rows.ts";
import { PART_BYTES, type Sharing, sharingFor, splitFile, splitStream } from "./splits.ts";

/** The first rows of delimited text, for deciding what its columns are. */
interface TableHead extends Dialect {
  /** Trimmed cells, without the empty rows. */
  readonly rows: readonly string[][];
}

const SEPARATORS = [",", ";", "\t", "|"];

/** Delimited text as a table. All its columns are text. `sharing` follows the size of the file unless it is given. */
export function csvTable(source: TextSource, purpose: Purpose, sharing?: Sharing): TableSource {
  const printed = printedTable(source, purpose);
  if (printed) return printed;
  const { rows, separator, newline } = tableHead(source, purpose.isHeader);
  return {
    name: source.name,
    format: "csv",
    likelyMark: separator === ";" ? "," : ".",
    ...belowHeader(rows, purpose, "text", (onBatch, timeColumns) =>
      readRows(source, { separator, newline, timeColumns }, onBatch, sharing),
    ),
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
    splitText(text, { separator, newline }, mostRows)
      .rows.map((row) => row.map((cell) => cell.trim()))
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

/** Makes a batch of each stretch of the text. Cells are not trimmed. */
function readRows(source: TextSource, dialect: Dialect, onBatch: (batch: Batch) => void, sharing?: Sharing) {
  const { name, file } = source;
  const filled = new FilledRows(name, 1, isDecoration);
  const take = (split: Split): void => {
    const { cells, times, lineEnds, brokenRow } = split;
    const cellEnds = brokenRow < 0 ? split.cellEnds : split.cellEnds.subarray(0, brokenRow);
    const { coded, lines } = filled.of({ texts: textsOf(split), cells, times, cellEnds, lineEnds });
    onBatch(new CodedBatch(coded, lines));
    if (brokenRow < 0) return;
    const problem = 'a quoted value is not closed properly. Write a quote inside a value as "".';
    throw lineError("unclosed-quote", name, filled.line, problem);
  };
  const reader = { take, tooLong: () => rowTooLong(name, filled.line) };
  return file && (sharing || file.size > PART_BYTES)
    ? splitFile(file, dialect, reader, sharing ?? sharingFor(file.size))
    : splitStream(source.chunks, dialect, reader);
}

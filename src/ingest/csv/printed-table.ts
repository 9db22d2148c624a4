import { quoted } from "../../core/words.ts";
import type { TextSource } from "../io/text-source.ts";
import { LIMITS } from "../limits.ts";
import { lineError, rowTooLong } from "../line-error.ts";
import { filledCells } from "../table/cells.ts";
import { EmptyRows } from "../table/empty-rows.ts";
import { type Batch, type Purpose, SAMPLE_ROWS, type TableSource } from "../table/table-source.ts";
import { isDecoration, type PrintedLayout, printedLayout, TITLE_LINES } from "./printed-layout.ts";

/** SAP marks a total with stars in the first column. */
const TOTAL = /^\*+( |$)/;

/** A text as a table whose header is underlined; undefined if it has no such header. */
export function printedTable(source: TextSource, { isHeader }: Purpose): TableSource | undefined {
  const { name, head } = source;
  const lineEnd = head.includes("\n") ? /\r?\n/ : /\r/;
  const lines = head.split(lineEnd, 4 * SAMPLE_ROWS);
  const layout = printedLayout(lines.slice(0, TITLE_LINES), isHeader);
  if (!layout) return undefined;
  const titles = lines.slice(0, layout.headerLine).filter((line) => line.trim() && !isDecoration(line));
  // The head may end within a line.
  const whole = lines.length > layout.headerLine + 3 ? lines.slice(0, -1) : lines;
  return {
    name,
    format: "csv",
    likelyMark: ".",
    columns: layout.header.map((column) => ({ name: column, type: "text" })),
    titles: titles.map((line) => [line.trim()]),
    sample: new PrintedRows(name, layout).batchOf(whole).rows.slice(0, SAMPLE_ROWS),
    read: (onBatch) => readLines(source, lineEnd, new PrintedRows(name, layout), onBatch),
  };
}

async function readLines(
  { name, chunks }: TextSource,
  lineEnd: RegExp,
  rows: PrintedRows,
  onBatch: (batch: Batch) => void,
) {
  let rest = "";
  for await (const chunk of chunks) {
    const lines = (rest + chunk).split(lineEnd);
    rest = lines.pop() ?? "";
    onBatch(rows.batchOf(lines));
    if (rest.length + rows.unclosed.length > LIMITS.rowLength) throw rowTooLong(name, rows.firstLine);
  }
  onBatch(rows.batchOf([rest]));
  if (rows.unclosed) throw rows.misfit(rows.unclosed);
}

/** Takes the lines of a printed table in order, and gives the rows among them. */
class PrintedRows {
  /** The lines so far of a framed row that has a line break in a value. */
  unclosed = "";
  /** Where the latest row starts. */
  firstLine = 0;
  #line = 0;
  readonly #file: string;
  readonly #layout: PrintedLayout;
  readonly #emptyRows: EmptyRows;

  constructor(file: string, layout: PrintedLayout) {
    this.#file = file;
    this.#layout = layout;
    this.#emptyRows = new EmptyRows(file);
  }

  batchOf(texts: readonly string[]): { rows: string[][]; lines: number[] } {
    const [rows, lines]: [string[][], number[]] = [[], []];
    for (const text of texts) {
      if (this.#line++ <= this.#layout.headerLine) continue;
      if (!this.unclosed) this.firstLine = this.#line;
      const row = this.#rowOf(text);
      if (!this.#emptyRows.keeps(filledCells(row) > 0, this.#line)) continue;
      rows.push(row);
      lines.push(this.firstLine);
    }
    return { rows, lines };
  }

  misfit(text: string): Error {
    const problem = `the row ${quoted(text)} does not keep to the columns of the header`;
    const remedy = "Export it with lines that are wide enough, or as CSV.";
    return lineError("misaligned-row", this.#file, this.firstLine, `${problem}. ${remedy}`);
  }

  /** Empty for what is no data: ruled lines, the title and header of each page, and totals. */
  #rowOf(line: string): string[] {
    const { frame, header, cut } = this.#layout;
    if (!this.unclosed && (isDecoration(line) || (frame && !line.includes(frame)))) return [];
    const text = this.unclosed + line;
    this.unclosed = frame && !line.trimEnd().endsWith(frame) ? `${text}\n` : "";
    if (this.unclosed) return [];
    const cells = cut(text);
    if (!cells) throw this.misfit(text);
    if (cells.every((cell, column) => cell === header[column])) return [];
    // A spreadsheet pads a closing line with empty cells.
    if (filledCells(cells) === 1 && isDecoration(cells.join(""))) return [];
    const isTotal = TOTAL.test(cells[0]) && cells.includes("");
    if (frame && (isTotal || (cells.length === 1 && header.length > 1))) return [];
    if (frame && cells.length < header.length) throw this.misfit(text);
    return cells.map((cell) => (cell === "NULL" ? "" : cell));
  }
}

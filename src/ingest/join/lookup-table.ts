import { resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import { type Message, message, option, said, worded } from "../../core/messages.ts";
import { listed, quoted } from "../../core/words.ts";
import { findName, type LogChoices, type TextColumn } from "../../log/log.ts";
import { TextColumnBuilder } from "../columns/text-column.ts";
import { isDatabaseAddress, withoutPassword } from "../database/address.ts";
import { asksForCharset } from "../io/charset-fault.ts";
import { LIMITS } from "../limits.ts";
import { BadRows, widthFault } from "../rows/bad-rows.ts";
import { cellText, filledCells } from "../table/cells.ts";
import { type FileOptions, withTable } from "../table/open-table.ts";
import { columnNames, headerRow } from "../table/table-columns.ts";
import type { Purpose, TableSource, TextRows } from "../table/table-source.ts";
import type { JoinRequest } from "./join-request.ts";

/** A table of orders, vendors or users, held whole. Its rows start at 1, and row 0 is empty. */
export interface LookupTable extends Pick<TableSource, "name" | "format" | "likelyMark"> {
  /** Where a model finds it again. */
  readonly file: string;
  readonly sheet?: string;
  readonly names: readonly string[];
  readonly columns: readonly TextColumn[];
  /** The line of each row. */
  readonly lines: readonly number[];
  /** How many bad rows were left out. */
  readonly skippedRows: number;
  readonly notices: readonly Message[];
}

const TITLE_ROWS = 50;

/** `expected` are names that its header may have. The log's charset is used only if the table needs one. */
export async function readLookupTable(
  request: JoinRequest,
  expected: readonly string[],
  { charset, onProgress, skipBadRows = false }: FileOptions & Pick<LogChoices, "skipBadRows">,
): Promise<LookupTable> {
  const { path, sheet } = request;
  const name = request.name ?? withoutPassword(path);
  const file = (request.name ?? (isDatabaseAddress(path) ? name : resolve(path))) + (sheet ? `#${sheet}` : "");
  const read = (options: FileOptions): Promise<LookupTable> =>
    withTable(
      path,
      { ...options, name, sheet, onProgress },
      { ...purposeOf(expected), query: sheet },
      async (source) => ({
        ...(await wholeTable(source, skipBadRows)),
        ...{ file, sheet },
      }),
    );
  return read({})
    .catch((error) => {
      if (charset !== undefined && error instanceof InputError && asksForCharset(error)) return read({ charset });
      throw error;
    })
    .catch((error) => {
      const sheets = error instanceof InputError && (error.fields.sheets ?? error.fields.tables);
      if (!Array.isArray(sheets) || !sheets.length) throw error;
      // The usual remedy is an option that belongs to the log.
      const problem = sheet === undefined ? "cannot tell which one to join" : `there is no ${quoted(sheet)}`;
      const remedy = said`Name one after a #, as in ${option("join", `${name}#${sheets.at(-1)}`)}`;
      throw new InputError(error.code, said`${name}: ${problem} among ${listed(sheets, 30)}. ${remedy}.`, {
        file: name,
        sheet,
        sheets,
      });
    });
}

function purposeOf(expected: readonly string[]): Purpose {
  const isHeader = (row: readonly string[]): boolean =>
    filledCells(row) > 1 && row.some((cell) => findName(expected, cell) >= 0);
  const headerIn = (rows: TextRows): number => {
    // A title such as "Vendor: all" has an expected name too, but is narrower than the rows.
    const usual = rows.map(filledCells).sort((a, b) => a - b)[rows.length >> 1];
    const named = rows.slice(0, TITLE_ROWS).findIndex((row) => isHeader(row) && filledCells(row) >= usual - 1);
    return named >= 0 ? named : headerRow(rows);
  };
  return { holds: "labels", isHeader, headerRow: headerIn };
}

async function wholeTable(source: TableSource, maySkip: boolean): Promise<Omit<LookupTable, "file">> {
  const { name, format, likelyMark, titles } = source;
  const header = source.columns.map((column) => column.name);
  if (header.length > LIMITS.attributes)
    throw new InputError("too-many-columns", `${name} has over ${LIMITS.attributes} columns. Export fewer.`, {
      file: name,
      limit: LIMITS.attributes,
    });
  const builders = columnNames(header).map((column) => new TextColumnBuilder(column));
  const lines = [0];
  const badRows = new BadRows();
  await source.read((batch) => {
    for (const [at, cells] of batch.rows.entries()) {
      const fault = cells.length > header.length && widthFault(cells, header, []);
      if (fault) {
        badRows.add(fault, batch.lines[at], lines.length - 1, false);
        continue;
      }
      // A long download repeats its header.
      if (cells[0] === header[0] && header.every((cell, column) => cells[column] === cell)) continue;
      const row = lines.push(batch.lines[at]) - 1;
      for (let column = 0; column < builders.length; column++)
        builders[column].set(row, cellText(cells[column] ?? null));
    }
  });
  const skipped: Message[] = [];
  const skippedRows = badRows.finish(name, lines.length - 1, maySkip, skipped);
  if (lines.length < 2)
    throw new InputError("empty-file", `${name} has no rows below a header. Export the table again.`, { file: name });
  const kept = builders.filter(({ texts }, column) => header[column] || texts.length > 1);
  const title = titles.length ? quoted(titles[0].join(" ").trim()) : undefined;
  return {
    ...{ name, format, likelyMark, lines, skippedRows },
    names: kept.map((builder) => builder.name),
    columns: kept.map((builder) => builder.finish(lines.length)),
    notices: [
      ...(title
        ? [
            message("title-skipped", `Skipped the title above the header of ${name}: ${title}.`, {
              rows: titles.length,
            }),
          ]
        : []),
      ...skipped.map((notice) => message(notice.code, `${name}: ${worded(notice)}`, notice.fields)),
    ],
  };
}

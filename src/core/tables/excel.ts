import { InputError } from "../errors.ts";
import { MOST_ROWS, sheetName, xlsxOf } from "../files/xlsx.ts";
import type { Cell } from "../files/xlsx-cells.ts";
import { texts } from "../files/xlsx-table.ts";
import { thousands } from "../words.ts";
import { shortFloat } from "./byte-text.ts";
import { columnNames, type Table, type TableColumn } from "./table.ts";

/** Excel sets the first two. More cells would make a sheet of over 4 GB, which a plain zip file cannot hold. */
const MOST = { rows: MOST_ROWS - 1, columns: 16_384, cells: 50_000_000 };
/** In characters. */
const WIDTH = { least: 12, ofText: 20, most: 50 };

/** One sheet, with a header that stays in view. A table that is too large for it is refused before any row is read. */
export async function* excelChunks<Row>(table: Table<Row>, path: string): AsyncGenerator<Uint8Array> {
  const { columns, floats, rowCount } = table;
  const names = columnNames(table);
  checkSize(path, { rows: rowCount, columns: names.length, cells: rowCount * names.length });
  const batches: Iterable<Row>[] = [];
  for await (const batch of table.batches) batches.push(batch);
  function* rows(): Generator<Cell[]> {
    yield texts("heading", ...names);
    for (const batch of batches) {
      for (const row of batch) {
        const cells = columns.map((column) => cellOf(column, row));
        for (const value of floats?.of(row) ?? [])
          cells.push({ value: Number.isNaN(value) ? undefined : value && shortFloat(value) });
        yield cells;
      }
    }
  }
  const widths = names.map(({ length }, at) =>
    Math.min(WIDTH.most, Math.max(length + 4, columns[at]?.type === "text" ? WIDTH.ofText : WIDTH.least)),
  );
  yield await xlsxOf([{ name: sheetName(table.name), widths, rows: rows(), tableRows: rowCount + 1 }]);
}

function cellOf<Row>({ type, of }: TableColumn<Row>, row: Row): Cell {
  return { value: type === "flag" ? (of(row) ? "yes" : "") : of(row) };
}

function checkSize(path: string, size: typeof MOST): void {
  for (const unit of ["rows", "columns", "cells"] as const) {
    if (size[unit] <= MOST[unit]) continue;
    throw new InputError(
      "too-large-for-excel",
      `${path} would have ${thousands(size[unit])} ${unit}, and a sheet has room for ${thousands(MOST[unit])}. Write a .parquet or .csv file instead.`,
      { path, [unit]: size[unit], most: MOST[unit] },
    );
  }
}

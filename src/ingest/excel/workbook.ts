import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { listed, quoted } from "../../core/words.ts";
import { columnsNamedFor } from "../../log/column-names.ts";
import { findName } from "../../log/log.ts";
import type { Conversion, Report } from "../io/conversion.ts";
import { type Cell, cellText } from "../table/cells.ts";
import { isLogHeader } from "../table/table-columns.ts";
import { readSheet, type Sheet } from "./sheet-xml.ts";
import { openWorkbook } from "./workbook-xml.ts";

const HEADER_ROWS = 50;
const OF_LABELS = /label|fraud|deviant/i;
/** So many cells of each kind show that Excel has mistaken days for months. */
const LEAST_SWAPPED = 5;

/** The rows, from the first, of the sheet that is asked for or, failing that, of the only one that can be meant. */
export async function workbookRows(
  bytes: Buffer,
  { name: file, sheet: wanted, holds }: Conversion,
  tell: (report: Report) => Promise<void>,
): Promise<Iterable<readonly Cell[]>> {
  const workbook = openWorkbook(bytes);
  const all = workbook.sheets.map((sheet) => readSheet(workbook, sheet));
  const sheets = all.map(({ name }) => name);
  const filled = all.filter(({ rows }) => rows.length);
  const taken =
    wanted === undefined
      ? onlySheetFor(holds, all, filled)
      : (all[findName(sheets, wanted)] ?? all[Number(wanted) - 1]);
  await tell({ sheets, taken: wanted === undefined && filled.length > 1 ? taken?.name : undefined });
  if (!taken && (filled.length || wanted !== undefined)) {
    const problem =
      wanted === undefined ? `cannot tell which sheet holds the ${holds}` : `there is no sheet ${quoted(wanted)}`;
    throw new InputError(
      wanted === undefined ? "unclear-sheet" : "unknown-sheet",
      said`${file}: ${problem}. Give ${option("sheet")} one of ${listed(sheets, 30)}, hidden ones included.`,
      { file, sheet: wanted, sheets },
    );
  }
  if (!taken) return [];
  checkSheet(file, taken, holds === "labels" && !hasLabels(taken));
  fillMerged(taken);
  return (function* () {
    for (const row of taken.rows) yield row ? padded(row, taken.width) : [];
  })();
}

function padded(row: Cell[], width: number): Cell[] {
  return row.length < width ? row.concat(Array(width - row.length).fill(null)) : row;
}

function headOf({ rows, width }: Sheet): string[][] {
  return rows.slice(0, HEADER_ROWS).flatMap((row) => (row ? [padded(row, width).map(cellText)] : []));
}

function namesActivity(row: readonly string[]): boolean {
  return columnsNamedFor("activity", row).length > 0;
}

function hasLabels(sheet: Sheet): boolean {
  return sheet.width > 1 && headOf(sheet).some((row) => row.some((cell) => OF_LABELS.test(cell)));
}

function onlySheetFor(holds: Conversion["holds"], all: Sheet[], filled: Sheet[]): Sheet | undefined {
  const isLog = (sheet: Sheet): boolean =>
    headOf(sheet).some((row) => isLogHeader(row) && (holds === "log" || namesActivity(row)));
  const fitting = filled.filter((sheet) => isLog(sheet) === (holds === "log"));
  const likeliest = fitting.filter((sheet) =>
    holds === "log" ? headOf(sheet).some(namesActivity) : hasLabels(sheet) || OF_LABELS.test(sheet.name),
  );
  return [all, filled, fitting, likeliest].find(({ length }) => length === 1)?.[0];
}

/** Only the top cell of a merged range has the value. A tall title or header stays in its one row. */
function fillMerged({ rows, width, merged }: Sheet): void {
  const header = rows.slice(0, HEADER_ROWS).findIndex((row = []) => row.filter((cell) => cell !== null).length > 1);
  let cellsLeft = rows.length * width;
  for (const { column, top, bottom } of merged) {
    if (top <= header || !(column >= 0 && column < width)) continue;
    // Ranges cannot overlap, so only a damaged file runs out of cells.
    for (let row = top + 1; row <= bottom && row < rows.length && cellsLeft-- > 0; row++) {
      const cells = rows[row];
      if (!cells) continue;
      while (cells.length < column) cells.push(null);
      cells[column] = rows[top]?.[column] ?? null;
    }
  }
}

/** Refuses a sheet whose cells say something else than what its author sees. */
function checkSheet(file: string, { name, rows, width, uncalculated, hasHiddenRows }: Sheet, isIdList: boolean): void {
  const fault = (code: string, problem: string, fields = {}): InputError =>
    new InputError(code, `${file}, sheet ${quoted(name)}${problem}`, { file, sheet: name, ...fields });
  if (uncalculated)
    throw fault(
      "uncalculated-formula",
      `: the formula in ${uncalculated} has no saved value, as the program that wrote it does not calculate. Open and save the file in Excel.`,
      { cell: uncalculated },
    );
  if (hasHiddenRows && isIdList)
    throw fault(
      "hidden-rows",
      " has hidden or filtered rows, which would count as deviants too. Copy the visible ids to a new sheet.",
    );
  const filledRows = rows.filter((row) => row !== undefined);
  for (let column = 0; column < width; column++) {
    const cells = filledRows.map((row) => row[column]);
    const dates = cells.filter((cell) => typeof cell === "object" && cell !== null);
    if (dates.length < LEAST_SWAPPED || dates.some(({ wall }) => new Date(wall).getUTCDate() > 12)) continue;
    const texts = cells
      .filter((cell) => typeof cell === "string")
      .filter((text) => /^\d\d?[-/.]\d\d?[-/.]\d\d/.test(text));
    if (texts.length < LEAST_SWAPPED || !texts.every((text) => /^(\d\d?\D)?(1[3-9]|[23]\d)\D/.test(text))) continue;
    const problem = `dates up to the 12th are date cells, and later ones text such as ${quoted(texts[0])}`;
    throw fault(
      "swapped-day-and-month",
      `: ${problem}. Excel has swapped day and month in the former. Use the original CSV file.`,
      { value: texts[0] },
    );
  }
}

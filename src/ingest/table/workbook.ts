import readExcelFile from "read-excel-file/node";
import { InputError } from "../../core/errors.ts";
import { listed, quoted } from "../../core/words.ts";
import { columnsNamedFor } from "../../log/column-names.ts";
import { findName } from "../../log/log.ts";
import type { Conversion, Report } from "../io/conversion.ts";
import { DAY_ZERO } from "../time/clock-columns.ts";
import { factsOfSheet, type SheetFacts } from "./sheet-xml.ts";
import { isLogHeader } from "./table-columns.ts";

const HEADER_ROWS = 50;
const OF_LABELS = /label|fraud|deviant/i;
/** So many cells of each kind show that Excel has mistaken days for months. */
const LEAST_SWAPPED = 5;

function textOf(cell: unknown): string {
  if (cell instanceof Date) {
    // The library rounds a fraction of a day down, which makes many a whole second a millisecond short.
    const time = cell.getTime() + (cell.getUTCMilliseconds() === 999 ? 1 : 0);
    return (new Date(time).toJSON() ?? "").replace(DAY_ZERO, "").replace(/(\.000)?Z$/, "");
  }
  // Excel shows 15 digits, and what follows is the noise of its arithmetic.
  if (typeof cell === "number" && !Number.isInteger(cell)) return String(Number(cell.toPrecision(15)));
  return String(cell ?? "");
}

function namesActivity(row: readonly string[]): boolean {
  return columnsNamedFor("activity", row).length > 0;
}

/**
 * The library halves its chunks of XML whenever one takes 7 ms, and copies all rows after each. On a long sheet or a
 * busy machine that ends at one copy for each row. With the clock stopped, which only the converter sees, they double.
 */
async function sheetsOf(bytes: Buffer): ReturnType<typeof readExcelFile<number>> {
  const { now } = Date;
  Date.now = () => 0;
  try {
    return await readExcelFile(bytes);
  } finally {
    Date.now = now;
  }
}

/** The rows of the sheet that is asked for or, failing that, of the only one that can be meant. */
export async function workbookRows(
  bytes: Buffer,
  { name, sheet, holds }: Conversion,
  tell: (report: Report) => unknown,
): Promise<Iterable<string[]>> {
  const all = await sheetsOf(bytes);
  const sheets = all.map((own) => own.sheet);
  const headOf = ({ data }: (typeof all)[number]): string[][] =>
    data.slice(0, HEADER_ROWS).map((row) => row.map(textOf));
  const filled = all.filter(({ data }) => data.length);
  const isLog = (own: (typeof all)[number]): boolean =>
    headOf(own).some((row) => isLogHeader(row) && (holds === "log" || namesActivity(row)));
  const hasLabels = (own: (typeof all)[number]): boolean =>
    headOf(own).some((row) => row.length > 1 && row.some((cell) => OF_LABELS.test(cell)));
  const fitting = filled.filter((own) => isLog(own) === (holds === "log"));
  const likeliest = fitting.filter((own) =>
    holds === "log" ? headOf(own).some(namesActivity) : hasLabels(own) || OF_LABELS.test(own.sheet),
  );
  const taken =
    sheet === undefined
      ? [all, filled, fitting, likeliest].find(({ length }) => length === 1)?.[0]
      : (all[findName(sheets, sheet)] ?? all[Number(sheet) - 1]);
  await tell({ sheets, taken: sheet === undefined && filled.length > 1 ? taken?.sheet : undefined });
  if (!taken && (filled.length || sheet !== undefined)) {
    const problem =
      sheet === undefined ? `cannot tell which sheet holds the ${holds}` : `there is no sheet ${quoted(sheet)}`;
    throw new InputError(
      `${name}: ${problem}. Give ${holds === "log" ? "--sheet" : "--labels-sheet"} one of ${listed(sheets, 30)}, hidden ones included.`,
    );
  }
  if (!taken) return [];
  const facts = factsOfSheet(bytes, all.indexOf(taken));
  checkSheet(`${name}, sheet ${quoted(taken.sheet)}`, taken.data, facts, holds === "labels" && !hasLabels(taken));
  fillMerged(taken.data, facts);
  return (function* () {
    for (const row of taken.data) yield row.map(textOf);
  })();
}

/** Only the top cell of a merged range has the value. A tall title or header stays in its one row. */
function fillMerged(rows: unknown[][], { merged }: SheetFacts): void {
  const header = rows.slice(0, HEADER_ROWS).findIndex((row) => row.filter((cell) => cell !== null).length > 1);
  let cellsLeft = rows.length * (rows[0]?.length ?? 0);
  for (const { column, top, bottom } of merged) {
    if (top <= header || !(column < rows[top]?.length)) continue;
    // Ranges cannot overlap, so only a damaged file runs out of cells.
    for (let row = top + 1; row <= bottom && row < rows.length && cellsLeft-- > 0; row++)
      if (rows[row].some((cell) => cell !== null)) rows[row][column] = rows[top][column];
  }
}

/** Refuses a sheet whose cells say something else than what its author sees. */
function checkSheet(place: string, rows: readonly unknown[][], facts: SheetFacts, isIdList: boolean): void {
  if (facts.uncalculated)
    throw new InputError(
      `${place}: the formula in ${facts.uncalculated} has no saved value. Open and save the file in Excel.`,
    );
  if (facts.hasHiddenRows && isIdList)
    throw new InputError(
      `${place} has hidden or filtered rows, which would count as deviants too. Copy the visible ids to a new sheet.`,
    );
  for (let column = 0; column < (rows[0]?.length ?? 0); column++) {
    const dates = rows.map((row) => row[column]).filter((cell) => cell instanceof Date);
    if (dates.length < LEAST_SWAPPED || dates.some((date) => date.getUTCDate() > 12)) continue;
    const texts = rows.map((row) => String(row[column])).filter((text) => /^\d\d?[-/.]\d\d?[-/.]\d\d/.test(text));
    if (texts.length < LEAST_SWAPPED || !texts.every((text) => /^(\d\d?\D)?(1[3-9]|[23]\d)\D/.test(text))) continue;
    const problem = `dates up to the 12th are date cells, and later ones text such as ${quoted(texts[0])}`;
    throw new InputError(
      `${place}: ${problem}. Excel has swapped day and month in the former. Use the original CSV file.`,
    );
  }
}

import readExcelFile from "read-excel-file/node";
import { InputError } from "../core/errors.ts";
import { listed, quoted } from "../core/words.ts";
import type { Conversion, Report } from "./conversion.ts";
import { findName } from "./log.ts";
import { isLogHeader } from "./table-columns.ts";

const HEADER_ROWS = 50;
/** Excel stores a time of day as a date on the first day of its calendar. */
const DAY_ZERO = /^(1899-12-3[01]|1904-01-01)T/;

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

/** The rows of the sheet that is asked for or, failing that, of the only one that can be meant. */
export async function workbookRows(
  bytes: Buffer,
  { name, sheet, holds }: Conversion,
  tell: (report: Report) => unknown,
): Promise<Iterable<string[]>> {
  const all = await readExcelFile(bytes);
  const sheets = all.map((own) => own.sheet);
  const headOf = ({ data }: (typeof all)[number]): string[][] =>
    data.slice(0, HEADER_ROWS).map((row) => row.map(textOf));
  const filled = all.filter(({ data }) => data.length);
  const fitting = filled.filter((own) => headOf(own).some(isLogHeader) === (holds === "log"));
  const named = fitting.filter(
    (own) => holds === "labels" && /label|fraud|deviant/i.test([own.sheet, ...headOf(own).flat()].join()),
  );
  const taken =
    sheet === undefined
      ? [all, filled, fitting, named].find(({ length }) => length === 1)?.[0]
      : (all[findName(sheets, sheet)] ?? all[Number(sheet) - 1]);
  await tell({ sheets, taken: sheet === undefined && filled.length > 1 ? taken?.sheet : undefined });
  if (!taken && (filled.length || sheet !== undefined)) {
    const problem =
      sheet === undefined ? `cannot tell which sheet holds the ${holds}` : `there is no sheet ${quoted(sheet)}`;
    throw new InputError(
      `${name}: ${problem}. Give ${holds === "log" ? "--sheet" : "--labels-sheet"} one of ${listed(sheets, 30)}.`,
    );
  }
  return (function* () {
    for (const row of taken?.data ?? []) yield row.map(textOf);
  })();
}

// Lays rows of any kind out as the cells and sheets of a workbook.
import { MOST_ROWS, type Sheet, sheetName } from "./xlsx.ts";
import type { Cell, Style, Value } from "./xlsx-cells.ts";

export interface Column<Row> {
  readonly name: string;
  readonly of: (row: Row) => Value;
  /** How its values look. A number in a column of another form, or of none, shows all of its digits. */
  readonly form?: "count" | "money" | "share" | "short" | "prose";
}

const STYLES = { count: "count", money: "money", share: "share", short: undefined, prose: undefined } as const;
const WIDTH = { rowsMeasured: 200, ofDate: 18, most: 90 };

export function texts(style: Style, ...values: string[]): Cell[] {
  return values.map((value) => ({ value, style }));
}

/** The header, and then each row. */
export function* tableRows<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  textStyle?: Style,
): Generator<Cell[]> {
  yield texts("heading", ...columns.map(({ name }) => name));
  for (const row of rows)
    yield columns.map(({ of, form }) => ({ value: of(row), style: (form && STYLES[form]) ?? textStyle }));
}

function widthOf(value: Value): number {
  if (typeof value === "number") return Math.ceil(value.toFixed(2).length * 1.25);
  return typeof value === "object" ? WIDTH.ofDate : (value?.length ?? 0);
}

/** Wide enough for the header and the first rows, and for every number, which would otherwise show as ####. */
export function widthsOf<Row>(columns: readonly Column<Row>[], rows: readonly Row[], most: number): number[] {
  return columns.map(({ name, of, form }) => {
    const measured = form && STYLES[form] ? rows : rows.slice(0, WIDTH.rowsMeasured);
    return Math.min(most, 2 + measured.reduce((width, row) => Math.max(width, widthOf(of(row))), name.length + 2));
  });
}

/** One table with filters. It goes on in further sheets if it has more rows than Excel allows. Parts count from 1. */
export function tableSheets<Row>(
  nameOf: (part: number) => string,
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  mostRows: number = MOST_ROWS,
): Sheet[] {
  const room = mostRows - 1;
  return Array.from({ length: Math.max(1, Math.ceil(rows.length / room)) }, (_, at) => {
    const part = rows.slice(at * room, (at + 1) * room);
    return {
      name: sheetName(nameOf(at + 1)),
      widths: widthsOf(columns, part, WIDTH.most),
      rows: tableRows(columns, part),
      tableRows: part.length + 1,
    };
  });
}

import type { Layout } from "../../log/log.ts";
import type { DecimalMark } from "../../log/values.ts";
import type { Cell } from "./cells.ts";
import { CodedBatch, type CodedRows } from "./coded-rows.ts";

/** An "integer" is a bigint. In a "mixed" column, as in a sheet, each cell has a type of its own. */
export type ColumnType = "text" | "number" | "integer" | "boolean" | "time" | "mixed";

export interface Column {
  /** As the source has it, so it may be empty or repeated. */
  readonly name: string;
  readonly type: ColumnType;
}

/** Some rows of a table, none of them empty. A row of text may be shorter or longer than the header. */
export interface Batch {
  readonly rows: readonly (readonly Cell[])[];
  /** Where each row starts, for messages. The first line of a file, or the header of a table with a schema, is 1. */
  readonly lines: readonly number[];
  /** The same rows in a form that is quicker to read, if the source has it. */
  readonly coded?: CodedRows;
}

export type TextRows = readonly (readonly string[])[];

/** A table from a file or a database. test/ingest/table-source.test.ts holds each kind to this contract. */
export interface TableSource {
  /** What messages call it. */
  readonly name: string;
  readonly format: Layout["format"];
  /** Empty if the table has no header. */
  readonly columns: readonly Column[];
  /** The rows above the header. */
  readonly titles: TextRows;
  /** Up to a thousand of the first rows below the header, as trimmed text, for deciding what the columns are for. */
  readonly sample: TextRows;
  /** The decimal mark to assume in text where nothing else tells. */
  readonly likelyMark: DecimalMark;
  /**
   * Hands over all rows below the header, in order. It can be called once, and stops if `onBatch` throws. ISO text in
   * `isoColumns` may come as times, and coded rows may have `times` there and in `timeColumns`.
   */
  read(onBatch: (batch: Batch) => void, isoColumns?: readonly number[], timeColumns?: readonly number[]): Promise<void>;
}

/** What a table is read for. A source without a schema needs this to find its sheet, its separator and its header. */
export interface Purpose {
  readonly holds: "log" | "labels";
  /** Whether a row has the names that are looked for. */
  readonly isHeader: (row: readonly string[]) => boolean;
  /** The place of the header among the first rows; -1 if there is none. */
  readonly headerRow: (rows: TextRows) => number;
  readonly onSheets?: (sheets: readonly string[], taken?: string) => void;
}

export const SAMPLE_ROWS = 1000;

/** Cuts a grid of cells at its header. `head` has the first rows of those that `read` gives. */
export function belowHeader(
  head: TextRows,
  { headerRow }: Purpose,
  type: ColumnType,
  read: TableSource["read"],
): Pick<TableSource, "columns" | "titles" | "sample" | "read"> {
  const header = head.length ? headerRow(head) : -1;
  let rowsToSkip = header + 1;
  return {
    columns: (head[header] ?? []).map((name) => ({ name, type })),
    titles: head.slice(0, Math.max(0, header)),
    sample: head.slice(header + 1),
    read: (onBatch, ...columns) =>
      read(
        (batch) => {
          const skipped = Math.min(rowsToSkip, batch.lines.length);
          rowsToSkip -= skipped;
          onBatch(skipped ? withoutFirst(batch, skipped) : batch);
        },
        ...columns,
      ),
  };
}

function withoutFirst(batch: Batch, count: number): Batch {
  if (batch instanceof CodedBatch) return batch.slice(count);
  return { rows: batch.rows.slice(count), lines: batch.lines.slice(count) };
}

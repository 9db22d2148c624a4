import type { TextColumn } from "../../log/log.ts";
import type { TextColumnBuilder } from "../columns/text-column.ts";

/** Sets the rows from `firstRow` on to the values in some slots of a column. Each distinct text is looked up once. */
export function setGathered(
  builder: TextColumnBuilder,
  firstRow: number,
  { codes, texts }: TextColumn,
  slots: readonly number[],
): void {
  const rows = { texts, cells: codes, starts: slots, ends: slots };
  builder.setColumn(firstRow, rows, 0, new Int32Array(texts.length).fill(-1));
}

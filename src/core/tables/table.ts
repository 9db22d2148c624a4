/**
 * `text` stays text, whatever it looks like. A `score` lies between 0 and 1, and a `decimal` is any other number. CSV
 * rounds both, and the other formats hold them whole.
 */
export type TableColumn<Row> = { readonly name: string } & (
  | { readonly type: "text"; readonly of: (row: Row) => string }
  | { readonly type: "whole"; readonly of: (row: Row) => number }
  | { readonly type: "score" | "decimal"; readonly of: (row: Row) => number | undefined }
  | { readonly type: "flag"; readonly of: (row: Row) => boolean }
);

/** Many columns of 32-bit floats, which a row gives all at once. NaN is a missing value. */
export interface FloatColumns<Row> {
  readonly names: readonly string[];
  readonly of: (row: Row) => Float32Array;
}

/** A result that can be written in any of the formats. Its rows may be worked out while they are written. */
export interface Table<Row> {
  /** What the sheet of a workbook is called. */
  readonly name: string;
  readonly columns: readonly TableColumn<Row>[];
  /** They come after the other columns. */
  readonly floats?: FloatColumns<Row>;
  readonly rowCount: number;
  readonly batches: AsyncIterable<Iterable<Row>> | Iterable<Iterable<Row>>;
}

export function columnNames<Row>({ columns, floats }: Table<Row>): string[] {
  return [...columns.map(({ name }) => name), ...(floats?.names ?? [])];
}

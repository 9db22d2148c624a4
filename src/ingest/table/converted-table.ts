import type { Bytes } from "../io/byte-source.ts";
import { type Conversion, reportsOn } from "../io/conversion.ts";
import { LengthCheck, type ValueBlock } from "../io/value-block.ts";
import { checkMemory } from "../limits.ts";
import { type Cell, cellText, trimmedTexts } from "./cells.ts";
import { CodedBatch, timeAt } from "./coded-rows.ts";
import { FilledRows } from "./empty-rows.ts";
import { belowHeader, type Column, type Purpose, SAMPLE_ROWS, type TableSource } from "./table-source.ts";

/** Wide rows end the sample early, after so many blocks. */
const SAMPLE_BLOCKS = 4;

/** A workbook or a Parquet file as a table, for the time that `use` takes. */
export async function withConvertedTable<T>(
  bytes: Bytes,
  conversion: Conversion,
  purpose: Purpose,
  use: (table: TableSource) => Promise<T>,
): Promise<T> {
  const { name, format } = conversion;
  const filled = new FilledRows(name, format === "xlsx" ? 1 : 2);
  let columns: readonly Column[] | undefined;
  let isoColumns: readonly number[] = [];
  async function* received(): AsyncGenerator<TypedRows> {
    let lengths: LengthCheck | undefined;
    for await (const report of reportsOn(bytes, conversion, (column) => isoColumns.includes(column))) {
      if (report.size !== undefined) lengths = new LengthCheck(name, report.size);
      if (report.sheets) purpose.onSheets?.(report.sheets, report.taken);
      columns ??= report.columns;
      checkMemory(name);
      if (!report.block) continue;
      lengths?.add(report.block, filled.line);
      yield new TypedRows(report.block, filled, format === "xlsx");
    }
  }
  const blocks = received();
  try {
    const first: TypedRows[] = [];
    const head: string[][] = [];
    while (first.length < SAMPLE_BLOCKS && head.length < SAMPLE_ROWS) {
      const next = await blocks.next();
      if (next.done) break;
      if (next.value.batch.lines.length) first.push(next.value);
      head.push(...next.value.batch.slice(0, SAMPLE_ROWS - head.length).rows.map(trimmedTexts));
    }
    const read: TableSource["read"] = async (onBatch, iso = [], timeColumns = iso) => {
      isoColumns = iso;
      const asText = (column: number): boolean =>
        !timeColumns.includes(column) && (columns?.[column].type ?? "time") === "time";
      for (const rows of first.splice(0)) onBatch(rows.withTimesAsText(asText));
      for await (const rows of blocks) onBatch(rows.withTimesAsText(asText));
    };
    const table = columns ? { columns, titles: [], sample: head, read } : belowHeader(head, purpose, "mixed", read);
    return await use({ name, format, likelyMark: ".", ...table });
  } finally {
    await blocks.return(undefined);
  }
}

/** The filled rows of a block. Its values keep their types in the batch's rows, and are texts in its coded form. */
class TypedRows {
  readonly batch: CodedBatch;
  readonly #values: Cell[];
  readonly #texts: string[];
  readonly #cellOf: (at: number) => Cell;

  constructor(block: ValueBlock, filled: FilledRows, brief: boolean) {
    const { values, cells, times } = block;
    this.#values = values;
    this.#texts = new Array<string>(values.length);
    for (let at = 0; at < values.length; at++) this.#texts[at] = cellText(values[at]);
    this.#cellOf = (at) => (cells[at] < 0 ? { ...timeAt(times, cells[at]), brief } : values[cells[at]]);
    const { coded, lines } = filled.of({ ...block, texts: this.#texts });
    this.batch = new CodedBatch(coded, lines, this.#cellOf);
  }

  withTimesAsText(asText: (column: number) => boolean): CodedBatch {
    const { cells, starts, ends, times = new Float64Array() } = this.batch.coded;
    for (let column = 0; column < ends[0] - starts[0]; column++) {
      if (!asText(column)) continue;
      const codes = new Map<number | string, number>();
      for (const start of starts) {
        const at = start + column;
        if (cells[at] >= 0) continue;
        const { wall, offset } = timeAt(times, cells[at]);
        const key = Number.isNaN(offset) ? wall : `${wall} ${offset}`;
        if (!codes.has(key)) {
          this.#texts.push(cellText(this.#cellOf(at)));
          codes.set(key, this.#values.push(this.#cellOf(at)) - 1);
        }
        cells[at] = codes.get(key) as number;
      }
    }
    return this.batch;
  }
}

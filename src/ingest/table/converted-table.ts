import type { Bytes } from "../io/byte-source.ts";
import { type Conversion, reportsOn } from "../io/conversion.ts";
import { unpacked } from "../io/packed-batch.ts";
import { checkMemory } from "../limits.ts";
import { trimmedTexts } from "./cells.ts";
import { type Batch, belowHeader, type Column, type Purpose, SAMPLE_ROWS, type TableSource } from "./table-source.ts";

/** Wide rows end the sample early, after some 256,000 characters. */
const SAMPLE_BATCHES = 4;

/** A workbook or a Parquet file, whose cells come from the converter process, for the time that `use` takes. */
export async function withConvertedTable<T>(
  bytes: Bytes,
  conversion: Conversion,
  purpose: Purpose,
  use: (table: TableSource) => Promise<T>,
): Promise<T> {
  const { name, format } = conversion;
  let columns: readonly Column[] | undefined;
  async function* received(): AsyncGenerator<Batch> {
    for await (const report of reportsOn(bytes, conversion)) {
      if (report.sheets) purpose.onSheets?.(report.sheets, report.taken);
      columns ??= report.columns;
      checkMemory(name);
      if (report.batch) yield unpacked(report.batch);
    }
  }
  const batches = received();
  try {
    const first: Batch[] = [];
    while (first.length < SAMPLE_BATCHES) {
      const next = await batches.next();
      if (next.done) break;
      first.push(next.value);
    }
    const head = first
      .flatMap(({ rows }) => rows)
      .slice(0, SAMPLE_ROWS)
      .map(trimmedTexts);
    const read: TableSource["read"] = async (onBatch) => {
      for (const batch of first.splice(0)) onBatch(batch);
      for await (const batch of batches) onBatch(batch);
    };
    const table = columns ? { columns, titles: [], sample: head, read } : belowHeader(head, purpose, "mixed", read);
    return await use({ name, format, likelyMark: ".", ...table });
  } finally {
    await batches.return(undefined);
  }
}

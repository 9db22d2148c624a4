import { trimmedTexts } from "./cells.ts";
import { type Batch, SAMPLE_ROWS, type TableSource } from "./table-source.ts";

/** Reads ahead for the sample, and then gives all batches. */
export async function sampled(batches: AsyncGenerator<Batch>): Promise<Pick<TableSource, "sample" | "read">> {
  const [first, sample]: [Batch[], string[][]] = [[], []];
  while (sample.length < SAMPLE_ROWS) {
    const next = await batches.next();
    if (next.done) break;
    first.push(next.value);
    sample.push(...next.value.rows.slice(0, SAMPLE_ROWS - sample.length).map(trimmedTexts));
  }
  const read: TableSource["read"] = async (onBatch) => {
    for (const batch of first.splice(0)) onBatch(batch);
    for await (const batch of batches) onBatch(batch);
  };
  return { sample, read };
}

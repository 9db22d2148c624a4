import { on } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { FileMetaData } from "hyparquet";
import { builtFile } from "../../core/built-file.ts";
import type { ValueBlock } from "../io/value-block.ts";
import type { ParquetFile } from "./footer.ts";
import type { ParquetTable } from "./parquet.ts";

export interface BlockJob {
  readonly file: ParquetFile;
  readonly footer: FileMetaData;
  /** By column, whether its ISO text becomes times. */
  readonly isoColumns: readonly boolean[];
  readonly firstBlock: number;
  /** How many of the thread's blocks the reader has taken. */
  readonly taken: Int32Array;
}

/** Fewer cells are unpacked before a thread would pay for its start. */
const THREAD_FROM_CELLS = 4e6;
/** The reader unpacks so many blocks itself while the thread starts. */
const OWN_BLOCKS = 6;

export function isWorthThread({ num_rows: rows, schema }: FileMetaData): boolean {
  return availableParallelism() > 1 && Number(rows) * (schema.length - 1) >= THREAD_FROM_CELLS;
}

/** The blocks of a plain file, of which another thread unpacks all but the first few. */
export async function* threadedBlocks(
  { file, footer }: Pick<BlockJob, "file" | "footer">,
  table: ParquetTable,
  wantsTimes: (column: number) => boolean,
): AsyncGenerator<ValueBlock> {
  const own = table.blocks(wantsTimes);
  // The reader has chosen its time columns by the time it asks for the second block, unless rows are very wide.
  const first = await own.next();
  if (first.done) return;
  yield first.value;
  const taken = new Int32Array(new SharedArrayBuffer(4));
  const isoColumns = table.columns.map((_, column) => wantsTimes(column));
  const workerData: BlockJob = { file, footer, isoColumns, firstBlock: OWN_BLOCKS, taken };
  const worker = new Worker(builtFile("js/block-worker.js"), { workerData, execArgv: [], env: {} });
  try {
    const messages = on(worker, "message") as AsyncIterable<[ValueBlock | undefined]>;
    let count = 1;
    for await (const block of own) {
      yield block;
      if (++count >= OWN_BLOCKS) break;
    }
    for await (const [block] of messages) {
      if (!block) return;
      Atomics.add(taken, 0, 1);
      Atomics.notify(taken, 0);
      yield block;
    }
  } finally {
    await worker.terminate();
  }
}

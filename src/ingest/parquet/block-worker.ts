// The thread that threaded-blocks.ts starts. It unpacks the blocks of a plain Parquet file ahead of their reader.
import { parentPort, workerData } from "node:worker_threads";
import { parquetTable } from "./parquet.ts";
import type { BlockJob } from "./threaded-blocks.ts";

/** So many blocks may wait for their turn, which bounds the memory that they take. */
const AHEAD = 8;

const { file, footer, isoColumns, firstBlock, taken }: BlockJob = workerData;
let index = 0;
for await (const block of parquetTable(file, footer).blocks((column) => isoColumns[column])) {
  if (index++ < firstBlock) continue;
  for (let count = 0; index - firstBlock > count + AHEAD; count = Atomics.load(taken, 0)) Atomics.wait(taken, 0, count);
  const buffers = [block.cells, block.times, block.cellEnds].map(({ buffer }) => buffer as ArrayBuffer);
  parentPort?.postMessage(block, buffers);
}
parentPort?.postMessage(undefined);

// The process that conversion.ts starts: a workbook or a Parquet file is its standard input, and reports go out.
import { once } from "node:events";
import { fstatSync } from "node:fs";
import type { FileMetaData } from "hyparquet";
import { collectBeforeExit } from "../../core/before-exit.ts";
import type { Cell } from "../table/cells.ts";
import { type Conversion, MEGABYTE, type Report, readingError } from "./conversion.ts";
import { partOf } from "./seekable-file.ts";
import { blockOf, lengthOf } from "./value-block.ts";

/** About so many characters of a sheet make a block. */
const BLOCK_LENGTH = 1 << 16;

const conversion: Conversion = JSON.parse(process.argv[2]);
const { name, format } = conversion;
const memory = MEGABYTE * Number(process.argv[3]);

// Node's own cap covers the heap alone, and an archive may lie about how far it unpacks.
setInterval(() => process.memoryUsage.rss() > 1.5 * memory && process.exit(1), 50).unref();

let isTaken: Promise<unknown> | undefined;

/** Waits until the report before has been taken, so that blocks never pile up in the reader. */
async function tell(report: Report): Promise<void> {
  await isTaken;
  isTaken = once(process, "message");
  process.send?.(report);
}

async function tellWorkbook(size: number): Promise<void> {
  const { workbookRows } = await import("../excel/workbook.ts");
  let [rows, length] = [[] as (readonly Cell[])[], 0];
  for (const row of await workbookRows(partOf(0, 0, size), conversion, tell)) {
    rows.push(row);
    for (const cell of row) length += lengthOf(cell);
    if (length < BLOCK_LENGTH && rows.length < BLOCK_LENGTH) continue;
    await tell({ block: blockOf(rows) });
    [rows, length] = [[], 0];
  }
  await tell({ block: blockOf(rows) });
}

async function tellParquet(size: number): Promise<void> {
  const { checkSizes, footerOf } = await import("../parquet/footer.ts");
  const { parquetTable } = await import("../parquet/parquet.ts");
  const { LIBRARY_DECODERS } = await import("../parquet/library-decoders.ts");
  const file = { name, descriptor: 0, size };
  const footer = footerOf(file, size) as FileMetaData;
  checkSizes(footer, name, memory);
  const { columns, blocks } = parquetTable(file, footer, LIBRARY_DECODERS);
  await tell({ columns });
  for await (const block of blocks(() => false)) await tell({ block });
}

try {
  await (format === "xlsx" ? tellWorkbook : tellParquet)(fstatSync(0).size);
  await tell({ done: true });
} catch (error) {
  const { code, fields, wording } = readingError(error, conversion);
  await tell({ problem: { code, fields, wording } });
}
// The reader ends this process once it has the last report. It ends by itself only if the reader is gone.
process.once("disconnect", collectBeforeExit);
await isTaken;

// The process that conversion.ts starts: a workbook or a Parquet file is its standard input, and reports go out.
import { once } from "node:events";
import { fstatSync } from "node:fs";
import { collectBeforeExit } from "../../core/before-exit.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import { LIMITS } from "../limits.ts";
import { lineError } from "../line-error.ts";
import { type Cell, isFilled } from "../table/cells.ts";
import { EmptyRows } from "../table/empty-rows.ts";
import { type Conversion, FORMAT_NAMES, MEGABYTE, type Report } from "./conversion.ts";
import { packed } from "./packed-batch.ts";
import { partOf } from "./seekable-file.ts";

/** About so many characters of cells make a batch. */
const BATCH_LENGTH = 1 << 16;
/** What counts for a cell that is no text. */
const VALUE_LENGTH = 8;

const conversion: Conversion = JSON.parse(process.argv[2]);
const { name, format } = conversion;
const memory = MEGABYTE * Number(process.argv[3]);

// Node's own cap covers the heap alone, and an archive may lie about how far it unpacks.
setInterval(() => process.memoryUsage.rss() > 1.5 * memory && process.exit(1), 50).unref();

let isTaken: Promise<unknown> | undefined;

/** Waits until the report before has been taken, so that batches never pile up in the reader. */
async function tell(report: Report): Promise<void> {
  await isTaken;
  isTaken = once(process, "message");
  process.send?.(report);
}

async function tellRows(blocks: AsyncIterable<Iterable<readonly Cell[]>>, firstLine: number, fileSize: number) {
  const emptyRows = new EmptyRows(name);
  // Both formats keep a repeated text once, so a small file can stand for an endless table.
  const mostLength = Math.max(LIMITS.workbookBytes, LIMITS.unpackRatio * fileSize);
  let batch = { rows: [] as (readonly Cell[])[], lines: [] as number[] };
  let [line, length, toldLength] = [firstLine - 1, 0, 0];
  for await (const rows of blocks) {
    for (const row of rows) {
      line++;
      let rowLength = row.length;
      for (const cell of row) rowLength += typeof cell === "string" ? cell.length : cell === null ? 0 : VALUE_LENGTH;
      if (rowLength > LIMITS.rowLength)
        throw lineError("row-too-long", name, line, "this row has over 4 million characters. Export less text.", {
          limit: LIMITS.rowLength,
        });
      length += rowLength;
      if (length > mostLength)
        throw new InputError(
          "unpacks-too-far",
          `${name} unpacks to over ${LIMITS.unpackRatio} times its size. Export it as CSV.`,
          { file: name, ratio: LIMITS.unpackRatio },
        );
      if (!emptyRows.keeps(row.some(isFilled), line)) continue;
      batch.rows.push(row);
      batch.lines.push(line);
      if (length - toldLength < BATCH_LENGTH) continue;
      await tell({ batch: packed(batch) });
      [batch, toldLength] = [{ rows: [], lines: [] }, length];
    }
  }
  await tell({ batch: packed(batch) });
}

try {
  const { size } = fstatSync(0);
  if (format === "xlsx") {
    const { workbookRows } = await import("../excel/workbook.ts");
    await tellRows(workbookRows(partOf(0, 0, size), conversion, tell), 1, size);
  } else {
    const { parquetRows } = await import("../parquet/parquet.ts");
    const slice = (start: number, end = size): ArrayBuffer => partOf(0, start, Math.min(end, size)).buffer;
    await tellRows(parquetRows({ byteLength: size, slice }, name, memory, tell), 2, size);
  }
  await tell({ done: true });
} catch (error) {
  const damaged = `${name}: this ${FORMAT_NAMES[format]} cannot be read (${messageOf(error).slice(0, 200)}). Export it again, or as CSV.`;
  const { code, fields, wording } =
    error instanceof InputError ? error : new InputError("damaged-file", damaged, { file: name, format });
  await tell({ problem: { code, fields, wording } });
}
// The reader ends this process once it has the last report. It ends by itself only if the reader is gone.
process.once("disconnect", collectBeforeExit);
await isTaken;

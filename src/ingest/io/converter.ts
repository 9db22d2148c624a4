// The process that conversion.ts starts: a workbook or a Parquet file is its standard input, and CSV goes out.
import { fstatSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { collectBeforeExit } from "../../core/before-exit.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import { inBatches } from "../../core/files/write-file.ts";
import { type Conversion, FORMAT_NAMES, MEGABYTE, type Report } from "./conversion.ts";
import { partOf } from "./seekable-file.ts";

const conversion: Conversion = JSON.parse(process.argv[2]);
const memory = MEGABYTE * Number(process.argv[3]);
const tell = (report: Report): Promise<unknown> =>
  new Promise((resolve) => process.send?.(report, undefined, undefined, resolve));

// Node's own cap covers the heap alone, and an archive may lie about how far it unpacks.
setInterval(() => process.memoryUsage.rss() > 1.5 * memory && process.exit(1), 50).unref();

function* csvLines(rows: Iterable<readonly string[]>): Generator<string> {
  // Quotes around other separators keep the reader from taking those for the separator.
  for (const row of rows)
    yield `${row.map((cell) => (/[",;|\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(",")}\n`;
}

try {
  const { size } = fstatSync(0);
  const slice = (start: number, end = size): ArrayBuffer => partOf(0, start, Math.min(end, size)).buffer;
  const blocks =
    conversion.format === "xlsx"
      ? [await (await import("../table/workbook.ts")).workbookRows(partOf(0, 0, size), conversion, tell)]
      : (await import("../table/parquet.ts")).parquetRows({ byteLength: size, slice }, conversion.name, memory);
  await pipeline(async function* () {
    for await (const rows of blocks) yield* inBatches(csvLines(rows));
  }, process.stdout);
} catch (error) {
  const damaged = `${conversion.name}: this ${FORMAT_NAMES[conversion.format]} cannot be read (${messageOf(error).slice(0, 200)}). Export it again, or as CSV.`;
  await tell({ problem: error instanceof InputError ? error.message : damaged });
  process.exitCode = 1;
}
process.disconnect?.();
collectBeforeExit();

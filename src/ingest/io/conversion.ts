import { on } from "node:events";
import type { FileHandle } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import { builtFile } from "../../core/built-file.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import type { Message } from "../../core/messages.ts";
import { LIMITS } from "../limits.ts";
import type { Column, Purpose } from "../table/table-source.ts";
import type { Bytes } from "./byte-source.ts";
import { partOf, seekableFile } from "./seekable-file.ts";
import { damagedArchive } from "./unpacking.ts";
import type { ValueBlock } from "./value-block.ts";

export interface Conversion {
  readonly format: "xlsx" | "parquet";
  readonly name: string;
  readonly holds: Purpose["holds"];
  readonly sheet?: string;
}

/** What a reading tells: the size of the file, the sheets or the columns, then blocks, and last that it is done or has a problem. */
export interface Report {
  readonly size?: number;
  readonly sheets?: readonly string[];
  readonly taken?: string;
  readonly columns?: readonly Column[];
  readonly block?: ValueBlock;
  readonly done?: boolean;
  readonly problem?: Message;
}

const FORMAT_NAMES = { xlsx: "Excel workbook", parquet: "Parquet file" };
const MOST_SIZE = { xlsx: "500 MB", parquet: "2 GB" };
export const MEGABYTE = 2 ** 20;
/** The memory in MB that a conversion may take, and for each MB of a workbook's XML or of a Parquet file. */
const MEMORY = { xlsx: { least: 200, each: 8 }, parquet: { least: 600, each: 100 }, most: 4000 };
/** The seconds that it may go without output, and for each such MB. */
const PATIENCE = { least: 20, each: 1 };
/** A footer takes up to a hundred times its size once it is parsed. */
const MOST_PLAIN_FOOTER = MEGABYTE;

/**
 * Reads a workbook or a Parquet file. Both can unpack to any size, so that happens in a process of its own, whose memory
 * and time are capped by the size of the file. A plain Parquet file cannot, and is read here.
 */
export async function* reportsOn(
  bytes: Bytes,
  conversion: Conversion,
  wantsTimes: (column: number) => boolean,
): AsyncGenerator<Report> {
  const most = conversion.format === "xlsx" ? LIMITS.workbookBytes : LIMITS.parquetBytes;
  const file = await seekableFile(bytes, most);
  try {
    const { size } = await file.stat();
    if (size > most)
      throw new InputError(
        "file-too-large",
        `${conversion.name} is over ${MOST_SIZE[conversion.format]}. Export it as CSV.`,
        { file: conversion.name, limit: most },
      );
    yield { size };
    const isRead = conversion.format === "parquet" && (yield* plainParquet(file, size, conversion, wantsTimes));
    if (!isRead) yield* converted(file, size, conversion);
  } finally {
    await file.close();
  }
}

/** Returns false, having told nothing, unless the file is plain. */
async function* plainParquet(
  { fd: descriptor }: FileHandle,
  size: number,
  conversion: Conversion,
  wantsTimes: (column: number) => boolean,
): AsyncGenerator<Report, boolean> {
  const { checkSizes, footerOf, isPlain } = await import("../parquet/footer.ts");
  const { parquetTable } = await import("../parquet/parquet.ts");
  const { isWorthThread, threadedBlocks } = await import("../parquet/threaded-blocks.ts");
  const file = { name: conversion.name, descriptor, size };
  try {
    const footer = footerOf(file, MOST_PLAIN_FOOTER);
    if (!footer || !isPlain(footer, size)) return false;
    checkSizes(footer, file.name, MEGABYTE * memoryFor("parquet", size / MEGABYTE));
    const table = parquetTable(file, footer);
    yield { columns: table.columns };
    const blocks = isWorthThread(footer)
      ? threadedBlocks({ file, footer }, table, wantsTimes)
      : table.blocks(wantsTimes);
    for await (const block of blocks) yield await setImmediate({ block });
    return true;
  } catch (error) {
    throw readingError(error, conversion);
  }
}

/** Whatever else a reader trips over is damage to the file. */
export function readingError(error: unknown, { name, format }: Conversion): InputError {
  if (error instanceof InputError) return error;
  const problem = `this ${FORMAT_NAMES[format]} cannot be read (${messageOf(error).slice(0, 200)})`;
  return new InputError("damaged-file", `${name}: ${problem}. Export it again, or as CSV.`, { file: name, format });
}

function memoryFor(format: Conversion["format"], megabytes: number): number {
  return Math.ceil(Math.min(MEMORY.most, MEMORY[format].least + MEMORY[format].each * megabytes));
}

async function* converted(file: FileHandle, size: number, conversion: Conversion): AsyncGenerator<Report> {
  const { format, name } = conversion;
  const megabytes = (format === "xlsx" ? await unpackedSize(partOf(file.fd, 0, size), name) : size) / MEGABYTE;
  const memory = memoryFor(format, megabytes);
  const { fork } = await import("node:child_process");
  const child = fork(builtFile("js/converter.js"), [JSON.stringify(conversion), String(memory)], {
    execArgv: [`--max-old-space-size=${memory}`],
    env: { ...process.env, NODE_OPTIONS: "" },
    stdio: [file.fd, "ignore", "ignore", "ipc"],
    serialization: "advanced",
  });
  const closed = new AbortController();
  child.on("close", () => closed.abort());
  const watchdog = setTimeout(() => child.kill("SIGKILL"), 1000 * (PATIENCE.least + PATIENCE.each * megabytes));
  try {
    for await (const [report] of on(child, "message", { signal: closed.signal }) as AsyncIterable<[Report]>) {
      if (report.problem) throw new InputError(report.problem.code, report.problem.wording, report.problem.fields);
      if (report.done) return;
      // If this cannot be sent, the process has ended, which the loop hears of next.
      child.send("taken", () => {});
      yield report;
      watchdog.refresh();
    }
  } catch (error) {
    if (error instanceof InputError || !closed.signal.aborted) throw error;
    throw new InputError(
      "conversion-stopped",
      `${name}: this ${FORMAT_NAMES[format]} is damaged, or needs far more memory than its size suggests. Export it again, or as CSV.`,
      { file: name, format },
    );
  } finally {
    clearTimeout(watchdog);
    child.kill("SIGKILL");
  }
}

async function unpackedSize(bytes: Buffer, name: string): Promise<number> {
  const { unzipSync } = await import("fflate");
  let [size, isWorkbook] = [0, false];
  try {
    unzipSync(bytes, {
      filter(entry) {
        if (/\.(xml|rels)$/.test(entry.name)) size += entry.originalSize;
        isWorkbook ||= entry.name === "xl/workbook.xml";
        return false;
      },
    });
  } catch {
    throw damagedArchive(name);
  }
  if (!isWorkbook)
    throw new InputError(
      "not-a-workbook",
      `${name} is a zip archive, but no .xlsx workbook. Unpack it, or save it as .xlsx or CSV.`,
      { file: name },
    );
  if (size > LIMITS.workbookBytes)
    throw new InputError("unpacks-too-far", `${name} unpacks to over 500 MB. Save the sheet as CSV.`, {
      file: name,
      limit: LIMITS.workbookBytes,
    });
  return size;
}

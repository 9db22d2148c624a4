import { fork } from "node:child_process";
import { once } from "node:events";
import type { FileHandle } from "node:fs/promises";
import type { Readable } from "node:stream";
import { unzipSync } from "fflate";
import { builtFile } from "../../core/built-file.ts";
import { InputError } from "../../core/errors.ts";
import { LIMITS } from "../limits.ts";
import type { Bytes } from "./byte-source.ts";
import { partOf, seekableFile } from "./seekable-file.ts";

/** What a file is read for, which picks the sheet of a workbook. */
export interface Purpose {
  readonly holds: "log" | "labels";
  readonly onSheets?: (sheets: readonly string[], taken?: string) => void;
}

export interface Conversion extends Purpose {
  readonly format: "xlsx" | "parquet";
  readonly name: string;
  readonly sheet?: string;
}

/** What the converter tells, beside the CSV that it writes. */
export interface Report {
  readonly sheets?: readonly string[];
  readonly taken?: string;
  readonly problem?: string;
}

export const FORMAT_NAMES = { xlsx: "Excel workbook", parquet: "Parquet file" };
const MOST_SIZE = { xlsx: "500 MB", parquet: "2 GB" };
export const MEGABYTE = 2 ** 20;
/** The memory in MB that a conversion may take, and for each MB of a workbook's XML or of a Parquet file. */
const MEMORY = { xlsx: { least: 200, each: 8 }, parquet: { least: 600, each: 100 }, most: 4000 };
/** The seconds that it may go without output, and for each such MB. */
const PATIENCE = { least: 20, each: 1 };

/**
 * A workbook or a Parquet file as CSV, so that one reader serves all tables. Their libraries set no limits, so they run
 * in a process of its own, whose memory and time are capped by the size of the file.
 */
export async function* asCsv(bytes: Bytes, conversion: Conversion): AsyncGenerator<Buffer> {
  const most = conversion.format === "xlsx" ? LIMITS.workbookBytes : LIMITS.parquetBytes;
  const file = await seekableFile(bytes, most);
  try {
    const { size } = await file.stat();
    if (size > most)
      throw new InputError(`${conversion.name} is over ${MOST_SIZE[conversion.format]}. Export it as CSV.`);
    yield* converted(file, size, conversion);
  } finally {
    await file.close();
  }
}

async function* converted(
  file: FileHandle,
  size: number,
  { onSheets, ...conversion }: Conversion,
): AsyncGenerator<Buffer> {
  const { format, name } = conversion;
  const megabytes = (format === "xlsx" ? unpackedSize(partOf(file.fd, 0, size), name) : size) / MEGABYTE;
  const memory = Math.ceil(Math.min(MEMORY.most, MEMORY[format].least + MEMORY[format].each * megabytes));
  const child = fork(builtFile("js/converter.js"), [JSON.stringify(conversion), String(memory)], {
    execArgv: [`--max-old-space-size=${memory}`],
    // The library reads some date cells as local times.
    env: { ...process.env, TZ: "UTC", NODE_OPTIONS: "" },
    stdio: [file.fd, "pipe", "ignore", "ipc"],
  });
  const ended = once(child, "close");
  const watchdog = setTimeout(() => child.kill("SIGKILL"), 1000 * (PATIENCE.least + PATIENCE.each * megabytes));
  let problem = `${name}: this ${FORMAT_NAMES[format]} is damaged, or needs far more memory than its size suggests. Export it again, or as CSV.`;
  child.on("message", (report: Report) => {
    if (report.sheets) onSheets?.(report.sheets, report.taken);
    problem = report.problem ?? problem;
  });
  // Both formats keep a repeated text once, so a small file can stand for an endless table.
  let bytesLeft = Math.max(LIMITS.workbookBytes, LIMITS.unpackRatio * size);
  try {
    for await (const chunk of child.stdout as Readable) {
      bytesLeft -= chunk.length;
      if (bytesLeft < 0)
        throw new InputError(`${name} unpacks to over ${LIMITS.unpackRatio} times its size. Export it as CSV.`);
      yield chunk;
      watchdog.refresh();
    }
    if ((await ended)[0] !== 0) throw new InputError(problem);
  } finally {
    clearTimeout(watchdog);
    child.kill("SIGKILL");
  }
}

function unpackedSize(bytes: Buffer, name: string): number {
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
    throw new InputError(`${name}: this workbook or zip archive is damaged or cut short. Download or export it again.`);
  }
  if (!isWorkbook)
    throw new InputError(`${name} is a zip archive, but no .xlsx workbook. Unpack it, or save it as .xlsx or CSV.`);
  if (size > LIMITS.workbookBytes) throw new InputError(`${name} unpacks to over 500 MB. Save the sheet as CSV.`);
  return size;
}

import { totalmem } from "node:os";
import { getHeapStatistics } from "node:v8";
import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";

/** All lie well above real logs. docs/formats.md states them. */
export const LIMITS = {
  /** Columns, or XES attribute keys. */
  attributes: 2000,
  valueLength: 1_000_000,
  /** A CSV row, or the stretch from one XML tag to the next. */
  rowLength: 4_000_000,
  /** Beyond a few for each filled row. A spreadsheet saves up to a million empty rows below its data. */
  emptyRows: 2_000_000,
  nesting: 64,
  /** Later steps put the values in a Map, which holds at most 2^24 entries. */
  distinctValues: 16_000_000,
  /** Events times their columns. */
  cells: 2e9,
  unpackedBytes: 64 * 2 ** 30,
  /** Real logs unpack to up to some 60 times their size. The ratio counts from `ratioFrom` bytes on. */
  unpackRatio: 400,
  ratioFrom: 64 * 2 ** 20,
  parquetBytes: 2 ** 31 - 1,
  workbookBytes: 500 * 2 ** 20,
} as const;

/** The heap's limit counts the room for young objects, which lasting text cannot use. */
const YOUNG_BYTES = 48 * 2 ** 20;

/** Asking for it reads several files of the system. */
let machineBytes: number | undefined;

/** Stops a reading with a message, shortly before Node would crash or the machine would run out of memory. */
export function checkMemory(file: string): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  const remedy = said`Leave out columns with ${option("ignore")}, above all those of ids and free text`;
  if (used > 0.75 * limit - YOUNG_BYTES)
    throw new InputError(
      "heap-full",
      said`${file} holds more text than fits in memory. ${remedy}, or raise Node's max-old-space-size.`,
      { file },
    );
  machineBytes ??= Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const most = 0.7 * machineBytes;
  // The peak is far quicker to ask for than the present size.
  if (1024 * process.resourceUsage().maxRSS > most && process.memoryUsage.rss() > most)
    throw new InputError("memory-full", said`${file} is too large for this machine's memory. ${remedy}.`, { file });
}

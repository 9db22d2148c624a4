import { InputError } from "../core/errors.ts";
import { message, option, said } from "../core/messages.ts";
import { quoted } from "../core/words.ts";
import type { EventLog } from "../log/log.ts";
import { nameOf } from "./io/byte-source.ts";
import { type LogOptions, readSettings } from "./settings.ts";
import { type FileOptions, withTable } from "./table/open-table.ts";
import { headerRow, isLogHeader } from "./table/table-columns.ts";
import type { TableSource } from "./table/table-source.ts";

export interface ReadLogOptions extends LogOptions, FileOptions {}

/**
 * Reads an XES, CSV, Excel or Parquet log, gzipped or not, or standard input for "-".
 * The contents decide the format, whatever the file is called.
 */
export async function readLog(path: string, options: ReadLogOptions = {}): Promise<EventLog> {
  const settings = readSettings(options.name ?? nameOf(path), options);
  const onSheets = (sheets: readonly string[], taken?: string): void => {
    options.onNames?.({ sheets });
    if (taken !== undefined)
      settings.notices.push(
        message("sheet-taken", said`Read the sheet ${quoted(taken)}. For another, give ${option("sheet")}.`, {
          sheet: taken,
        }),
      );
  };
  const purpose = { holds: "log", isHeader: isLogHeader, headerRow, onSheets } as const;
  const readTable = async (table: TableSource): Promise<EventLog> =>
    (await import("./table/read-table-log.ts")).readTableLog(table, settings);
  return withTable(path, options, purpose, readTable, async (source) => {
    if (/^\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head|body)\b/is.test(source.head.slice(0, 2000))) {
      throw new InputError(
        "not-a-log",
        `${source.name} is a web page (HTML), not an event log. Download the log itself.`,
        { file: source.name, found: "html" },
      );
    }
    if (/^\s*(\{\s*"|\[\s*\{)/.test(source.head)) {
      throw new InputError(
        "not-a-log",
        `${source.name} is JSON, not an event log. Export the log as XES or CSV. A monitor takes JSON Lines on standard input.`,
        { file: source.name, found: "json" },
      );
    }
    if (/^\s*<([?!]|(\w+:)?log\b|\w[^,;\t\n]*>\s*<)/.test(source.head)) {
      return (await import("./xes/xes.ts")).readXesLog(source, settings);
    }
    return undefined;
  });
}

export type EventRecord = Readonly<Record<string, string | number | boolean | Date | null | undefined>>;

/** Builds a log from one object for each event, such as `{ case, activity, time, amount }`. */
export async function logFromEvents(events: Iterable<EventRecord>, options: LogOptions = {}): Promise<EventLog> {
  const records = [...events];
  const keys = new Set<string>(records.length ? [] : ["case", "activity", "time"]);
  for (const record of records) for (const key in record) keys.add(key);
  const header = [...keys];
  const cellsOf = (record: EventRecord): string[] =>
    header.map((key) => {
      const value = record[key] ?? "";
      if (value instanceof Date) return value.toJSON() ?? String(value);
      return typeof value === "object" ? JSON.stringify(value) : String(value);
    });
  const { TableLog } = await import("./table/table-log.ts");
  const settings = readSettings("the log", { decimalMark: ".", ...options });
  const table = new TableLog(header, records.slice(0, 1000).map(cellsOf), settings);
  for (const [at, record] of records.entries()) table.add(cellsOf(record), at + 1);
  return table.finish("objects", ".");
}

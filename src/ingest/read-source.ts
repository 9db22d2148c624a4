import { InputError } from "../core/errors.ts";
import { message, option, said } from "../core/messages.ts";
import { quoted } from "../core/words.ts";
import type { EventLog } from "../log/log.ts";
import { nameOf } from "./io/byte-source.ts";
import { type LogOptions, readSettings } from "./settings.ts";
import { type FileOptions, withTable } from "./table/open-table.ts";
import { headerRow, isLogHeader } from "./table/table-columns.ts";
import type { TableSource } from "./table/table-source.ts";

export interface SourceOptions extends LogOptions, FileOptions {}

/**
 * Reads an XES, CSV, Excel or Parquet log, gzipped or not, or standard input for "-".
 * The contents decide the format, whatever the file is called.
 */
export async function readSource(path: string, options: SourceOptions): Promise<EventLog> {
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

import { InputError } from "../core/errors.ts";
import { type Message, message, option, said, withNotices } from "../core/messages.ts";
import { quoted } from "../core/words.ts";
import type { EventLog } from "../log/log.ts";
import { withoutPassword } from "./database/address.ts";
import type { SqliteFile } from "./database/sqlite-file.ts";
import { nameOf } from "./io/byte-source.ts";
import type { TextSource } from "./io/text-source.ts";
import { hasOcelColumns, hasOcelTables, ocelTextForm } from "./ocel/forms.ts";
import type { ObjectLog } from "./ocel/object-log.ts";
import { type LogOptions, type ReadSettings, readSettings } from "./settings.ts";
import { type FileOptions, withTable } from "./table/open-table.ts";
import { headerRow, isLogHeader } from "./table/table-columns.ts";
import type { TableSource } from "./table/table-source.ts";

export interface SourceOptions extends LogOptions, FileOptions {}

/**
 * Reads an XES, CSV, Excel, Parquet, SQLite or OCEL log, gzipped or not, standard input for "-", or a PostgreSQL
 * database. The contents of a file decide the format, whatever it is called.
 */
export async function readSource(path: string, options: SourceOptions): Promise<EventLog> {
  const settings = readSettings(withoutPassword(options.name ?? nameOf(path)), options);
  const onSheets = (sheets: readonly string[], taken?: string): void => {
    options.onNames?.({ sheets });
    if (taken !== undefined)
      settings.notices.push(
        message("sheet-taken", said`Read the sheet ${quoted(taken)}. For another, give ${option("sheet")}.`, {
          sheet: taken,
        }),
      );
  };
  const query = options.query ?? options.like?.query;
  const purpose = { holds: "log", isHeader: isLogHeader, headerRow, onSheets, query, takesQuery: true } as const;
  let isQueried = false;
  const readTable = async (table: TableSource): Promise<EventLog> => {
    isQueried = table.format === "sqlite" || table.format === "postgres";
    // Whoever names a case column wants the rows as they are.
    const isFlat = options.objectType === undefined && (options.caseColumn !== undefined || hadFlatRows(options));
    if (!isFlat && hasOcelColumns(table.columns))
      return flatLog((await import("./ocel/ocel-table.ts")).objectLogOfTable(table, settings), settings);
    return (await import("./table/read-table-log.ts")).readTableLog(table, settings);
  };
  const sqlite = async (file: SqliteFile): Promise<EventLog | undefined> =>
    query === undefined && hasOcelTables(file.name, file.tables)
      ? flatLog((await import("./ocel/ocel-sqlite.ts")).objectLogOfSqlite(file, options.charset), settings)
      : undefined;
  const log = await withTable(path, options, purpose, readTable, { sqlite, text: (text) => readText(text, settings) });
  const unused = [
    ...unusedNotice(options.query !== undefined && !isQueried, "query", `${log.name} is no database`),
    ...unusedNotice(
      options.objectType !== undefined && !log.layout.objectType,
      "objectType",
      `${log.name} is not object-centric`,
    ),
  ];
  const layout = isQueried && query !== undefined ? { ...log.layout, query } : log.layout;
  return { ...log, layout, ...withNotices([...unused, ...log.codedNotices]) };
}

/** Whether the earlier log was a table of this kind that was not read as object-centric. */
function hadFlatRows({ like }: LogOptions): boolean {
  return like?.activityColumn === "ocel:activity" && like.objectType === undefined;
}

function unusedNotice(isUnused: boolean, name: string, reason: string): Message[] {
  return isUnused ? [message("option-unused", said`${reason}, so ${option(name)} is not used.`, { option: name })] : [];
}

async function flatLog(objectLog: Promise<ObjectLog>, settings: ReadSettings): Promise<EventLog> {
  const source = await objectLog;
  return (await import("./ocel/read-object-log.ts")).readObjectLog(source, settings);
}

/** Returns undefined for a text that may be CSV. */
async function readText(source: TextSource, settings: ReadSettings): Promise<EventLog | undefined> {
  if (/^\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head|body)\b/is.test(source.head.slice(0, 2000))) {
    throw new InputError(
      "not-a-log",
      `${source.name} is a web page (HTML), not an event log. Download the log itself.`,
      { file: source.name, found: "html" },
    );
  }
  const form = ocelTextForm(source);
  if (form === "json") return flatLog((await import("./ocel/ocel-json.ts")).objectLogOfJson(source), settings);
  if (form === "xml") return flatLog((await import("./ocel/ocel-xml.ts")).objectLogOfXml(source), settings);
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
}

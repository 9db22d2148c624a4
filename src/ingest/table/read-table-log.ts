import { InputError } from "../../core/errors.ts";
import { message } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import type { EventLog } from "../../log/log.ts";
import type { ReadSettings } from "../settings.ts";
import { looksLikeDate } from "../time/timestamps.ts";
import { TableLog } from "./table-log.ts";
import type { TableSource } from "./table-source.ts";

/** Reads a table with one row for each event. */
export async function readTableLog(source: TableSource, settings: ReadSettings): Promise<EventLog> {
  const { name: file, columns, titles } = source;
  const header = columns.map(({ name }) => name);
  if (!header.length) throw new InputError("empty-file", `${file} is empty. Export the log again.`, { file });
  if (header.some(looksLikeDate))
    throw new InputError("no-header", `${file} has no header row. Add a first line that names the columns.`, { file });
  if (titles.length)
    settings.notices.push(
      message("title-skipped", `Skipped the title above the header: ${quoted(titles[0].join(" ").trim())}.`, {
        rows: titles.length,
      }),
    );
  const log = new TableLog(header, source.sample, settings);
  // The user's pattern decides how text is read, also text that looks like ISO 8601.
  await source.read((batch) => log.addBatch(batch), settings.pattern ? [] : log.timeColumns, log.timeColumns);
  return log.finish(source.format, source.likelyMark);
}

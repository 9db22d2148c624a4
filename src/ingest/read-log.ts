import type { EventLog } from "../log/log.ts";
import { readSource, type SourceOptions } from "./read-source.ts";
import { type LogOptions, readSettings } from "./settings.ts";

export interface ReadLogOptions extends SourceOptions {
  /** Tables whose columns are added to the log, each as FILE or KEY=FILE. */
  readonly join?: readonly string[];
}

/** Reads a log from a file, or from standard input for "-". */
export function readLog(paths: string | readonly string[], options: ReadLogOptions = {}): Promise<EventLog> {
  return readSource([paths].flat()[0], options);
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

import { InputError } from "../core/errors.ts";
import { type Message, withNotices } from "../core/messages.ts";
import { matcherOf } from "../log/column-names.ts";
import type { Attribute, EventLog } from "../log/log.ts";
import { numbersOf } from "../log/values.ts";
import type { EventRecord } from "./event-record.ts";
import { type EventFile, eventFiles } from "./input-files.ts";
import { type JoinRequest, joinRequestOf, placesOfRemembered } from "./join/join-request.ts";
import type { JoiningOptions } from "./join/join-tables.ts";
import { readSource, type SourceOptions } from "./read-source.ts";
import { type LogOptions, readSettings } from "./settings.ts";

export type { EventRecord };

export interface ReadLogOptions extends SourceOptions {
  /** Tables whose columns are added to the log, each as FILE, KEY=FILE or KEY=COLUMN=FILE. */
  readonly join?: readonly string[];
}

/** All that a reading opens. */
export interface LogInputs {
  readonly files: readonly EventFile[];
  readonly tables: readonly JoinRequest[];
  readonly notices?: readonly Message[];
}

/** What paths and options stand for. A folder or a wildcard brings in no joined table, and none of `others`. */
export function logInputs(
  paths: string | readonly string[],
  { join, like }: Pick<ReadLogOptions, "join" | "like">,
  others: readonly string[] = [],
): Required<LogInputs> & { readonly paths: readonly string[] } {
  const given = [paths].flat();
  if (!given.length) throw new InputError("no-files", "No log is named. Give the path of a file.");
  const tables = [join ?? []].flat().map(joinRequestOf);
  const remembered = (like?.joins ?? []).flatMap((old) => placesOfRemembered(old, given[0]));
  const joined = [...tables, ...remembered].map(({ path }) => path);
  const { paths: found, notices } = eventFiles(given, [...others, ...joined]);
  return { files: found.map((path) => ({ path })), tables, notices, paths: [...found, ...joined] };
}

/** Reads a log from a file, from standard input for "-", or from several files, a folder or a wildcard. */
export async function readLog(paths: string | readonly string[], options: ReadLogOptions = {}): Promise<EventLog> {
  return readInputs(logInputs(paths, options), options);
}

/** Merges the files and joins the tables. It takes each path as it is, and looks for no other unless `like` has joins. */
export async function readInputs(
  { files, tables, notices = [] }: LogInputs,
  options: JoiningOptions,
): Promise<EventLog> {
  const [{ path, name = options.name }] = files;
  const read = async (how: SourceOptions): Promise<EventLog> =>
    files.length > 1
      ? (await import("./merge/read-files.ts")).readFiles(files, how)
      : readSource(path, { ...how, name });
  const log =
    tables.length || options.like?.joins?.length
      ? await (await import("./join/join-tables.ts")).withTables(read, tables, path, options)
      : await read(options);
  // A column that is to be ignored need be in only one of the files.
  const isSettled = ({ code, fields }: Message): boolean =>
    code === "unmatched-glob" && log.layout.ignored.some(matcherOf([String(fields.glob)]));
  const attributes = files.length > 1 || log.layout.joins ? inOneMark(log) : log.attributes;
  return {
    ...log,
    attributes,
    ...withNotices([...notices, ...log.codedNotices.filter((notice) => !isSettled(notice))]),
  };
}

/** A model has one decimal mark for all the text of a stream, so the numbers of other files take the log's comma. */
function inOneMark({ attributes, layout }: EventLog): Attribute[] {
  return attributes.map((attribute) => {
    if (layout.decimalMark !== "," || attribute.type !== "number" || attribute.decimalMark === ",") return attribute;
    const numbers = numbersOf(attribute);
    const texts = attribute.texts.map((text, code) =>
      Number.isNaN(numbers[code]) ? text : String(numbers[code]).replace(".", ","),
    );
    return { ...attribute, texts, decimalMark: "," };
  });
}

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

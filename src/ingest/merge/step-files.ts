// Files that each hold one step of a process, and so have no column of activities.
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { folded, listed } from "../../core/words.ts";
import { columnsNamedFor } from "../../log/column-names.ts";
import { type EventLog, findName } from "../../log/log.ts";
import { isRowCounter } from "../columns/attribute-types.ts";
import { type EventFile, stemOf } from "../input-files.ts";
import type { SourceOptions } from "../read-source.ts";
import { readSettings } from "../settings.ts";
import { withTable } from "../table/open-table.ts";
import { readTableLog } from "../table/read-table-log.ts";
import { columnNames, headerRow, isLogHeader } from "../table/table-columns.ts";
import type { TableSource, TextRows } from "../table/table-source.ts";
import { looksLikeDate } from "../time/timestamps.ts";

export type NamedFile = Required<EventFile>;

/** The first rows of a file. */
export interface Head {
  readonly file: NamedFile;
  readonly names: readonly string[];
  readonly rows: TextRows;
}

const ACTIVITY = "activity";
const MONTH =
  /^(jan|feb|m(ar|är|rz)|apr|ma[yi]$|ju[nl]|aug|sep|o[ck]t|nov|de[cz])(uary?|ruary?|ch|z|il|[eiy]|ust|t|t?ember|ober)?$/i;
/** With more rows than this for each case, a file holds more than one step. */
const ROWS_OF_ONE_STEP = 1.5;
/** With so many times in a row, a file has a column for each step. */
const TIMES_OF_MANY_STEPS = 3;

function withRows<T>(file: NamedFile, options: SourceOptions, read: (table: TableSource) => Promise<T>): Promise<T> {
  const query = options.query ?? options.like?.query;
  const purpose = { holds: "log", isHeader: isLogHeader, headerRow, query, takesQuery: true } as const;
  return withTable(file.path, { ...options, name: file.name }, purpose, read);
}

export function headOf(file: NamedFile, options: SourceOptions): Promise<Head> {
  return withRows(file, options, async ({ columns, sample }) => ({
    file,
    names: columnNames(columns.map(({ name }) => name)),
    rows: sample,
  }));
}

/** A file's name, without a date at its start or end, so that next month's file names the same step. */
export function stepOf({ name }: NamedFile): string {
  const date = /(19|20)\d\d([-_.]?(\d\d|q\d)){0,2}/.source;
  return stemOf(name).replace(new RegExp(`^${date}[-_ .]+|[-_ .]+${date}$`, "i"), "");
}

function valuesOf({ rows }: Head, column: number): string[] {
  return rows.map((row) => row[column] ?? "").filter(Boolean);
}

function holdsDates(head: Head, column: number): boolean {
  const values = valuesOf(head, column);
  return values.filter(looksLikeDate).length > values.length / 2;
}

/** The name of each file's case column, where one is told or named, or else of the best column that all files have. */
export function caseColumnsOf(heads: readonly Head[], options: SourceOptions): (string | undefined)[] {
  const variety = (name: string): number =>
    Math.min(
      ...heads.map((head) => {
        const column = findName(head.names, name);
        const isOther = column < 0 || isRowCounter(name) || columnsNamedFor("resource", [name]).length;
        return isOther || holdsDates(head, column) ? 0 : new Set(valuesOf(head, column)).size / (head.rows.length || 1);
      }),
    );
  // Each table may number its own rows as "id", and amounts vary as much as ids do.
  const merit = (name: string, column: number): number =>
    valuesOf(heads[0], column).some((value) => /^\d+[.,]\d*[1-9]/.test(value))
      ? 0
      : variety(name) * (folded(name) === "id" ? 0.1 : 1);
  const merits = heads[0].names.map(merit);
  const shared = heads[0].names.find((_, at) => merits[at] > 0 && merits[at] === Math.max(...merits));
  return heads.map(({ names }) => {
    const recalled = names[findName(names, options.like?.caseColumn ?? "")];
    return options.caseColumn ?? recalled ?? names[columnsNamedFor("case", names)[0]] ?? shared;
  });
}

/**
 * Whether files without a named activity column are one a step. They are not if their names tell only periods, or if
 * they are tables of one shape that were read by a guess and look like whole logs.
 */
export function areSteps(heads: readonly Head[], readByGuess: readonly EventLog[], files: number): boolean {
  const withoutPeriod = ({ file }: Head): string =>
    stemOf(file.name)
      .split(/[^\p{L}]+/u)
      .filter((word) => !MONTH.test(word))
      .join("");
  if (heads.length === files && new Set(heads.map(withoutPeriod)).size === 1 && readByGuess.length) return false;
  if (heads.some((head) => !withoutPeriod(head))) return false;
  const isOneShape = new Set(heads.map(({ names }) => String(names.map(folded).sort()))).size === 1;
  const isWhole = (log: EventLog): boolean => log.time.length > ROWS_OF_ONE_STEP * log.caseIds.length;
  const times = heads[0].names.filter((_, column) => holdsDates(heads[0], column)).length;
  const wholeLogs = readByGuess.filter(isWhole).length;
  return !(wholeLogs > heads.length / 2 && (isOneShape || times >= TIMES_OF_MANY_STEPS));
}

/** Reads a file as if it had a column with its own name in every row. */
export function readStep(head: Head, caseColumn: string | undefined, options: SourceOptions): Promise<EventLog> {
  const { file, names } = head;
  if (caseColumn === undefined)
    throw new InputError(
      "column-not-found",
      said`${file.name}: found no case column among ${listed(names, 30)}. Give it one name in all files, and name it with ${option("caseColumn")}.`,
      { file: file.name, role: "case", columns: names },
    );
  const step = stepOf(file);
  const withStep = (table: TableSource): TableSource => ({
    ...table,
    columns: [{ name: ACTIVITY, type: "text" }, ...table.columns],
    sample: table.sample.map((row) => [step, ...row]),
    read: (onBatch) => table.read(({ rows, lines }) => onBatch({ rows: rows.map((row) => [step, ...row]), lines })),
  });
  const settings = readSettings(file.name, { ...options, caseColumn, activityColumn: ACTIVITY });
  return withRows(file, options, (table) => readTableLog(withStep(table), settings));
}

/** Steps in the order in which they mostly come, which settles the order of a case's events on one day. */
export function inUsualOrder(logs: readonly EventLog[]): EventLog[] {
  const totals = new Map<string, { time: number; count: number }>();
  const firstTime = ({ time, caseStart }: EventLog, at: number): number => time[caseStart[at]] || 0;
  for (const log of logs)
    for (const [at, id] of log.caseIds.entries()) {
      const { time = 0, count = 0 } = totals.get(id) ?? {};
      totals.set(id, { time: time + firstTime(log, at), count: count + 1 });
    }
  const lateness = (log: EventLog): number =>
    log.caseIds.reduce((total, id, at) => {
      const { time = 0, count = 1 } = totals.get(id) ?? {};
      return total + (firstTime(log, at) - time / count) / log.caseIds.length;
    }, 0);
  const ranked = logs.map((log) => ({ log, lateness: lateness(log) }));
  return ranked.sort((a, b) => a.lateness - b.lateness).map(({ log }) => log);
}

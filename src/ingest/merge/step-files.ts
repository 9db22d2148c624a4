// Files that each hold one step of a process, and so have no column of activities.
import { sum } from "../../core/arrays.ts";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { folded, listed, quoted } from "../../core/words.ts";
import { columnsNamedFor } from "../../log/column-names.ts";
import { idSpelling } from "../../log/id-spelling.ts";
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

/** The share of the first rows' values in some columns, one of each file, that another file has too. */
function sharedShare(heads: readonly Head[], columns: readonly (string | undefined)[]): number {
  const sets = heads.map(
    (head, at) => new Set(valuesOf(head, findName(head.names, columns[at] ?? "")).map(idSpelling)),
  );
  const all = sets.flatMap((values) => [...values]);
  return all.length && 1 - new Set(all).size / all.length;
}

/** Distinct values for each row. */
function varietyOf(head: Head, name = ""): number {
  return new Set(valuesOf(head, findName(head.names, name))).size / (head.rows.length || 1);
}

/** The name of each file's case column, where one is told or named, or else of the best column that all files have. */
export function caseColumnsOf(heads: readonly Head[], options: SourceOptions): (string | undefined)[] {
  const couldBeId = (head: Head, name: string): boolean => {
    const column = findName(head.names, name);
    if (column < 0 || isRowCounter(name) || columnsNamedFor("resource", [name]).length) return false;
    return !holdsDates(head, column) && !valuesOf(head, column).some((value) => /^\d+[.,]\d*[1-9]/.test(value));
  };
  const merit = (name: string): number => {
    if (!heads.every((head) => couldBeId(head, name))) return 0;
    const columns = heads.map(() => name);
    // Each table may number its own rows as "id".
    const isDoubtful = folded(name) === "id" || (heads.length > 1 && !sharedShare(heads, columns));
    return sum(heads.map((head) => varietyOf(head, name))) * (isDoubtful ? 0.1 : 1);
  };
  const merits = heads[0].names.map(merit);
  const shared = heads[0].names.find((_, at) => merits[at] > 0 && merits[at] === Math.max(...merits));
  return heads.map(({ names }) => {
    const recalled = names[findName(names, options.like?.caseColumn ?? "")];
    return options.caseColumn ?? recalled ?? names[columnsNamedFor("case", names)[0]] ?? shared;
  });
}

/**
 * Whether files without a named activity column are one a step. They are not if their names tell only periods. If most
 * can also be read by a guess and they have the same columns, they must have about one row for each of the same cases.
 */
export function areSteps(
  heads: readonly Head[],
  caseColumns: readonly (string | undefined)[],
  guessed: number,
): boolean {
  const withoutPeriod = heads.map(({ file }) =>
    stemOf(file.name)
      .split(/[^\p{L}]+/u)
      .filter((word) => !MONTH.test(word))
      .join(""),
  );
  if (withoutPeriod.includes("")) return false;
  const sharesCases = sharedShare(heads, caseColumns) > 0;
  // Such as approval-1 and approval-2, or else part-1 and part-2.
  if (heads.length > 1 && new Set(withoutPeriod).size === 1)
    return !guessed && sharesCases && new Set(heads.map(({ file }) => stepOf(file))).size > 1;
  const isOneShape = new Set(heads.map(({ names }) => String(names.map(folded).sort()))).size === 1;
  if (guessed <= heads.length / 2) return true;
  const single = heads.filter((head, at) => varietyOf(head, caseColumns[at]) * ROWS_OF_ONE_STEP >= 1);
  return (!isOneShape || single.length >= heads.length / 2) && (sharesCases || heads.length === 1);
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

/** Refuses what only lies among the event files, such as labels or a table of vendors. */
export function checkSteps(logs: readonly EventLog[], steps: readonly number[]): void {
  if (!steps.length) return;
  const files = new Map<string, number>();
  for (const { caseIds } of logs)
    for (const id of new Set(caseIds.map(idSpelling))) files.set(id, (files.get(id) ?? 0) + 1);
  for (const { name: file, layout, caseIds } of steps.map((at) => logs[at])) {
    const isApart = caseIds.length && caseIds.every((id) => files.get(idSpelling(id)) === 1);
    if (layout.timeColumn !== undefined && !isApart) continue;
    const problem =
      layout.timeColumn === undefined
        ? "no times"
        : `no value in ${quoted(layout.caseColumn)} that is a case of another file`;
    throw new InputError(
      "not-a-step",
      said`${file} has no activities and ${problem}, so it is no step of this log. Leave it out, add its columns with ${option("join")}, or name the cases with ${option("caseColumn")}.`,
      { file },
    );
  }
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

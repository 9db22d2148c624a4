import { extentOf } from "../core/arrays.ts";
import type { WithNotices } from "../core/messages.ts";
import { once } from "../core/once.ts";
import { type PlainIndex, TextIndex } from "../core/tables/text-index.ts";
import { folded } from "../core/words.ts";
import type { DateOrder } from "./time-units.ts";
import type { LocalClock } from "./time-zone.ts";

/** Interned text. Code 0 is the missing value, and `texts[0]` is empty. */
export interface TextColumn {
  readonly codes: Int32Array;
  readonly texts: readonly string[];
}

/** Categories, numbers and dates become features. */
export type AttributeType = "category" | "number" | "date" | "id" | "empty";

export interface Attribute extends TextColumn {
  readonly name: string;
  readonly type: AttributeType;
  /** "case" when no case holds two different values, even if the one value shows only at a late event. */
  readonly level: "case" | "event";
  /** Whether `codes` has a slot for each case, known from its start, or for each event. */
  readonly perCase: boolean;
  readonly decimalMark: "." | ",";
}

/** What the user may say about a log. Each choice left out is found from the file. */
export interface LogChoices {
  /** A column, or several with a plus between them, such as "document+item". */
  readonly caseColumn?: string;
  /** A column, or the name of an XES classifier. */
  readonly activityColumn?: string;
  readonly timeColumn?: string;
  /** When each event began, in a log that has the end as its time. */
  readonly startColumn?: string;
  /** "day-first", "month-first", "year-first", or a pattern such as DD/MM/YYYY or YYYYMMDD HHmmss. */
  readonly dateFormat?: string;
  /** The unit of times that are plain numbers, such as "seconds" or "days". */
  readonly timeUnit?: string;
  /**
   * The zone of hours, weekdays and shown dates, and of times that name none, such as Europe/Amsterdam. By default each
   * time is on the clock that it was written in.
   */
  readonly timeZone?: string;
  /** Columns to leave unread; `*` and `?` are wildcards. */
  readonly ignore?: readonly string[];
  readonly decimalMark?: "." | ",";
  /** Goes on without the rows that cannot be read, and counts them. */
  readonly skipBadRows?: boolean;
  /** The SQL that selects the events of a database. */
  readonly query?: string;
  /** The type of object that is the case, in an object-centric log. */
  readonly objectType?: string;
}

export const FORMATS = ["xes", "csv", "xlsx", "parquet", "sqlite", "postgres", "ocel", "objects"] as const;

/** A table that has added columns to a log. */
export interface JoinedTable {
  /** The log's column that holds the keys. */
  readonly key: string;
  readonly file: string;
  /** The names that its columns have in the log. */
  readonly columns: readonly string[];
}

/** The columns of a time whose date, time of day and AM or PM stand apart. */
export interface SplitTime {
  readonly date: string;
  readonly clock?: string;
  readonly half?: string;
  /** The milliseconds in the unit of a time of day that counts from midnight. */
  readonly clockUnit?: number;
}

/** How a log was understood. */
export interface Layout {
  readonly format: (typeof FORMATS)[number];
  readonly caseColumn: string;
  readonly activityColumn: string;
  readonly timeColumn?: string;
  readonly startColumn?: string;
  readonly splitTime?: SplitTime;
  readonly splitStart?: SplitTime;
  readonly lifecycleColumn?: string;
  readonly resourceColumn?: string;
  /** Set when the dates could have been read in another order. */
  readonly dateOrder?: DateOrder;
  /** Set when the user gave a full pattern. */
  readonly dateFormat?: string;
  readonly timeUnit?: string;
  readonly timeZone?: string;
  /** Set when the user or the file settled it. */
  readonly decimalMark?: "." | ",";
  readonly ignore: readonly string[];
  readonly ignored: readonly string[];
  /** How many bad rows were left out. */
  readonly skippedRows?: number;
  readonly query?: string;
  readonly objectType?: string;
  readonly joins?: readonly JoinedTable[];
}

/** A log in columns. Events are grouped by case, and in time order within each case. */
export interface EventLog extends WithNotices {
  readonly name: string;
  readonly layout: Layout;
  readonly caseIds: readonly string[];
  /** The events of case `c` are `caseStart[c]` up to `caseStart[c + 1]`. */
  readonly caseStart: Int32Array;
  readonly activity: TextColumn;
  /** Milliseconds since 1970 in UTC; NaN where the log has no time. */
  readonly time: Float64Array;
  /** The offset that each time was written with, in milliseconds. Left out if all are 0, or if a zone was named. */
  readonly offsets?: Int32Array;
  /** When each event began, in a log with start and end columns. */
  readonly began?: Float64Array;
  /** Each event's `Phase`, in a log with lifecycle transitions. */
  readonly phase?: Uint8Array;
  readonly attributes: readonly Attribute[];
  /** The zone that was named, or UTC. For the clock of an event, see `offsetOf`. */
  readonly localClock: LocalClock;
  /** XES events that stand outside every trace. */
  readonly strayEvents: number;
}

/** XES trace attributes carry this prefix, as they do in pm4py's CSV exports. */
export const CASE_PREFIX = "case:";

/** Without that prefix, or Disco's. */
export function bareName(column: string): string {
  return column.replace(/^(case:|\(case\) )/, "");
}

/** The place of `wanted` among `names`, or -1. An exact match wins over one in another spelling. */
export function findName(names: readonly string[], wanted: string): number {
  const found = findWholeName(names, wanted);
  return found >= 0 ? found : findSpelled(names, wanted, [(name) => folded(bareName(name))]);
}

/** The same, but a prefix counts as part of the name. */
export function findWholeName(names: readonly string[], wanted: string): number {
  return findSpelled(names, wanted, [(name) => name, folded]);
}

function findSpelled(names: readonly string[], wanted: string, spellings: ((name: string) => string)[]): number {
  for (const spelling of spellings) {
    const target = spelling(wanted);
    const found = target ? names.findIndex((name) => spelling(name) === target) : -1;
    if (found >= 0) return found;
  }
  return -1;
}

export function findAttribute(log: EventLog, wanted: string): Attribute | undefined {
  const names = log.attributes.map(({ name }) => name);
  return log.attributes[findName(names, wanted)];
}

const givenCounts = new WeakMap<Int32Array, number>();

/** How many slots of a column have a value. */
export function givenCount({ codes }: TextColumn): number {
  return once(givenCounts, codes, () => nonZeros(codes));
}

function nonZeros(codes: Int32Array): number {
  let given = 0;
  for (let at = 0; at < codes.length; at++) if (codes[at]) given++;
  return given;
}

export type CasePlaces = Pick<TextIndex, "plain" | "size" | "get" | "has">;

const places = new WeakMap<readonly string[], CasePlaces>();

/** The place of each case by its id. `known` is what another thread or run has made of the same ids. */
export function casePlaces({ caseIds }: EventLog, known?: PlainIndex): CasePlaces {
  return once(places, caseIds, () => new TextIndex(caseIds, known));
}

/** How far the clock of an event is ahead of UTC, in milliseconds. */
export function offsetOf({ offsets, localClock, time }: EventLog, event: number): number {
  return offsets ? offsets[event] : localClock.offsetAt(time[event]);
}

/** The time of an event on its clock, from which its hour, weekday and date follow. NaN if it has none. */
export function wallTimeOf(log: EventLog, event: number): number {
  return log.time[event] + offsetOf(log, event);
}

/** When a case began, and how long it lasted in milliseconds. NaN without times. */
export function caseTimes({ caseStart, time }: EventLog, caseIndex: number): { start: number; duration: number } {
  const first = caseStart[caseIndex];
  const end = caseStart[caseIndex + 1];
  const start = first < end ? time[first] : Number.NaN;
  return { start, duration: time[end - 1] - start };
}

export function caseLength(log: EventLog, caseIndex: number): number {
  return log.caseStart[caseIndex + 1] - log.caseStart[caseIndex];
}

/** The codes that one case has for an attribute: one, or one for each of its events. */
export function codesInCase(log: EventLog, { codes, perCase }: Attribute, caseIndex: number): Int32Array {
  return perCase
    ? codes.subarray(caseIndex, caseIndex + 1)
    : codes.subarray(log.caseStart[caseIndex], log.caseStart[caseIndex + 1]);
}

/** The code of the last value that a case gives for an attribute; 0 if it gives none. */
export function lastCode({ caseStart }: EventLog, { codes, perCase }: Attribute, caseIndex: number): number {
  if (perCase) return codes[caseIndex];
  let event = caseStart[caseIndex + 1] - 1;
  while (event >= caseStart[caseIndex] && !codes[event]) event--;
  return event < caseStart[caseIndex] ? 0 : codes[event];
}

/** The earliest and latest time in the log, if it has any. */
export function timeSpan(log: EventLog): { first: number; last: number } | undefined {
  const [first, last] = extentOf(log.time, log.began ?? []);
  return first <= last ? { first, last } : undefined;
}

/** Visits the events of each of the `cases`, by where they start and end. V8 compiles a visitor far sooner than a long loop. */
export function eachCase(
  { caseStart }: EventLog,
  cases: Int32Array,
  visit: (from: number, to: number, at: number) => void,
): void {
  for (let at = 0; at < cases.length; at++) visit(caseStart[cases[at]], caseStart[cases[at] + 1], at);
}

import { once } from "../../core/once.ts";
import { caseLength, casePlaces, type EventLog, wallTimeOf } from "../../log/log.ts";
import { type SharedColumn, sharedColumns } from "./pair-columns.ts";

const DAY = 86_400_000;
/** What exports cut their times down to, in milliseconds. */
const STEPS = [DAY, 60_000, 1000];

/** A log that may have been merged from files whose times differ in precision. */
export interface MergedLog extends EventLog {
  /** For each case, the step of the coarsest times in it. */
  readonly timeSteps?: Float64Array;
}

/** A case that both logs have, by its place in each. */
export interface SharedCase {
  readonly older: number;
  readonly newer: number;
  /** Times are compared in steps of so many milliseconds. */
  readonly step: number;
  /** Whether both have an event of the same activity and time. */
  readonly overlaps: boolean;
}

/** Which events of two logs are the same ones. */
export interface Pairing {
  readonly cases: readonly SharedCase[];
  /** For each event of the newer log, the same one in the older, or -1. */
  readonly twins: Int32Array;
  /** How many pairs differ in a value, and in which columns. */
  readonly changed: number;
  readonly changedColumns: readonly string[];
  /** Events that have the activity and time of an older one, but are second ones by their values. */
  readonly seconds: number;
}

export function timeStepOf(log: EventLog): number {
  const fits = (step: number): boolean => log.time.every((_, event) => !(wallTimeOf(log, event) % step));
  return STEPS.find(fits) ?? 1;
}

export function eventsOf(log: EventLog, caseIndex: number): number[] {
  const events: number[] = [];
  for (let event = log.caseStart[caseIndex]; event < log.caseStart[caseIndex + 1]; event++) events.push(event);
  return events;
}

/** The time of an event, in whole steps. A day is one on the event's clock. */
export function momentOf(log: EventLog, event: number, step: number): number {
  return Math.floor((step === DAY ? wallTimeOf(log, event) : log.time[event]) / step);
}

/**
 * Pairs events one to one, by case, activity and time, so that two payments at one time stay two. With `exact`, times
 * must be equal to the millisecond and values play no part, which is how stores of format 1 were merged.
 */
export function pairEvents(older: MergedLog, newer: MergedLog, exact = false): Pairing {
  const inOlder = casePlaces(older);
  const columns = exact ? [] : sharedColumns(older, newer);
  const [olderStep, newerStep] = [older, newer].map((log) => (log.timeSteps ? 1 : timeStepOf(log)));
  const twins = new Int32Array(newer.time.length).fill(-1);
  const cases: SharedCase[] = [];
  for (const [after, id] of newer.caseIds.entries()) {
    const before = inOlder.get(id);
    if (before === undefined) continue;
    const step = exact ? 1 : Math.max(older.timeSteps?.[before] ?? olderStep, newer.timeSteps?.[after] ?? newerStep);
    const shared = { older: before, newer: after, step, overlaps: false };
    shared.overlaps = pairCase(older, newer, shared, columns, twins, exact);
    cases.push(shared);
  }
  return { cases, twins, ...settleDifferences(older, newer, cases, columns, twins) };
}

function pairCase(
  older: EventLog,
  newer: EventLog,
  shared: SharedCase,
  columns: readonly SharedColumn[],
  twins: Int32Array,
  exact: boolean,
): boolean {
  const [before, after] = [eventsOf(older, shared.older), eventsOf(newer, shared.newer)];
  // Most cases that two exports share only go on in the newer one. Two steps leave room for clocks that differ.
  const end = before.reduce((latest, event) => Math.max(latest, older.time[event]), -Infinity);
  if (before.length && after.every((event) => newer.time[event] >= end + 2 * shared.step)) return false;
  const lacksTimes = (log: EventLog, events: number[]): boolean => events.every((at) => Number.isNaN(log.time[at]));
  const isTimeless = lacksTimes(older, before) || (!exact && lacksTimes(newer, after));
  const keyOf = (log: EventLog, event: number): string => {
    const time = exact ? log.time[event] : isTimeless ? "" : momentOf(log, event, shared.step);
    return `${time} ${log.activity.texts[log.activity.codes[event]]}`;
  };
  const [olderKeys, newerKeys] = [before.map((at) => keyOf(older, at)), after.map((at) => keyOf(newer, at))];
  const startsAlike = olderKeys.every((key, at) => key === newerKeys[at]);
  if (startsAlike && (isTimeless || new Set(newerKeys).size === after.length)) {
    for (const [at, event] of before.entries()) twins[after[at]] = event;
    return before.length > 0;
  }
  // Without times, a step that comes again is a new one, unless the newer case starts with all of the older.
  if (isTimeless) return false;
  const taken = new Set<number>();
  // Among events of one activity and time, those with equal values find each other first.
  for (const compared of [columns, []]) {
    const waiting = new Map<string, number[]>();
    for (let at = before.length - 1; at >= 0; at--) {
      const values = compared.map(({ inOlder }) => inOlder(shared.older, before[at]));
      if (!taken.has(before[at])) once(waiting, `${values} ${olderKeys[at]}`, (): number[] => []).push(before[at]);
    }
    for (const [at, event] of after.entries()) {
      if (twins[event] >= 0) continue;
      const values = compared.map(({ inNewer }) => inNewer(shared.newer, event));
      twins[event] = waiting.get(`${values} ${newerKeys[at]}`)?.pop() ?? -1;
      if (twins[event] >= 0) taken.add(twins[event]);
    }
  }
  return taken.size > 0;
}

/**
 * A pair with other values is a correction where the newer log tells the case's past again. Where the two logs only
 * touch at one moment, it is a second event, and the pair is parted.
 */
function settleDifferences(
  older: EventLog,
  newer: EventLog,
  cases: readonly SharedCase[],
  columns: readonly SharedColumn[],
  twins: Int32Array,
): Pick<Pairing, "changed" | "changedColumns" | "seconds"> {
  const pairedIn = (shared: SharedCase): number[] => eventsOf(newer, shared.newer).filter((at) => twins[at] >= 0);
  const differing = (shared: SharedCase, event: number): SharedColumn[] =>
    columns.filter(({ inOlder, inNewer }) => {
      const [before, after] = [inOlder(shared.older, twins[event]), inNewer(shared.newer, event)];
      return before && after && before !== after;
    });
  const changes = new Map<SharedColumn, number>();
  let [changed, retold, seconds] = [0, 0, 0];
  const count = (found: readonly SharedColumn[]): void => {
    if (found.length) changed++;
    for (const column of found) changes.set(column, (changes.get(column) ?? 0) + 1);
  };
  const touching: SharedCase[] = [];
  for (const shared of cases) {
    const paired = pairedIn(shared);
    const moments = paired.map((event) => momentOf(newer, event, shared.step));
    if (moments.every((moment) => moment === moments[0])) touching.push(shared);
    else {
      retold += paired.length;
      for (const event of paired) count(differing(shared, event));
    }
  }
  // Such as a row number or the date of the export.
  const unsteady = new Set(columns.filter((column) => (changes.get(column) ?? 0) > retold / 2));
  for (const shared of touching) {
    const paired = pairedIn(shared);
    const isRetold = retold > 0 && paired.length === caseLength(older, shared.older);
    // A lone event cannot show that a value belongs to its case.
    const tellsApart = (column: SharedColumn): boolean =>
      !unsteady.has(column) && !(column.isOfCase && caseLength(newer, shared.newer) > 1);
    for (const event of paired) {
      const found = differing(shared, event);
      if (isRetold || !found.some(tellsApart)) count(found);
      else {
        twins[event] = -1;
        seconds++;
      }
    }
  }
  return { changed, changedColumns: Array.from(changes.keys(), ({ name }) => name), seconds };
}

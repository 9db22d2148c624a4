import { type Attribute, type EventLog, wallTimeOf } from "../../log/log.ts";
import { DAY, HOUR, weekdayOf } from "../../log/time-units.ts";
import type { ActivitySet } from "../declare.ts";
import type { Trace } from "../rule.ts";
import type { Scope } from "../scope.ts";
import { codeReader } from "./columns.ts";

/** Opens a case, and then answers for its events, which must be asked for in order. So a case is gone through once. */
export type Reading<T = number> = (trace: Trace) => (at: number) => T;

export type Kind = "text" | "number" | "date" | "time" | "weekday" | "span";

/** One side of a comparison. */
export interface Operand {
  readonly name: string;
  /** Left out for a column, which is read as the comparison needs it. */
  readonly kind?: Kind;
  readonly column?: Attribute;
  /** What an event has: the code for a column, or else a number. NaN if it has none. */
  readonly read: Reading;
  /** The activities at whose steps it is read. */
  readonly steps?: ActivitySet;
  readonly isLatest?: boolean;
  /** It counts steps, of which there may have been more before the log. */
  readonly isCount?: boolean;
  /** A step without a value leaves none, as when nobody is named for it. */
  readonly forgets?: boolean;
}

const NONE = Number.NaN;

/** The latest value up to each event, from all events or from the `steps`. */
export function carried(read: Reading, steps?: ActivitySet, forgets = false): Reading {
  return (trace) => {
    const valueAt = read(trace);
    let [next, latest] = [0, NONE];
    return (at) => {
      for (; next <= at; next++) {
        if (steps && !steps[trace.steps[next]]) continue;
        const value = valueAt(next);
        if (forgets || !Number.isNaN(value)) latest = value;
      }
      return latest;
    };
  };
}

/** How many steps of some activities a case has had, up to each event or, with a `lag` of 1, before it. */
export function counting(steps: ActivitySet, lag = 0): Reading {
  return (trace) => {
    let [next, count] = [0, 0];
    return (at) => {
      for (; next <= at - lag; next++) count += steps[trace.steps[next]];
      return count;
    };
  };
}

/** The index of the step before each event, or -1. */
export const previousStep: Reading = (trace) => {
  let [next, previous] = [0, -1];
  return (at) => {
    for (; next < at; next++) if (trace.steps[next]) previous = next;
    return previous;
  };
};

export function columnOperand(log: EventLog, column: Attribute): Operand {
  const codeAt = codeReader(log, column);
  const read: Reading = (trace) => (at) => codeAt(trace, at) || NONE;
  // What describes the whole case stays known, though only one event may show it.
  return { name: column.name, column, read: column.level === "case" && !column.perCase ? carried(read) : read };
}

/** Midnight sharp is how a date without a time reads. */
export const timeOfDay = (wall: number): number => wall - Math.floor(wall / DAY) * DAY || NONE;

const onClock =
  (kind: Kind, from: (wall: number) => number) =>
  (scope: Scope): Omit<Operand, "name"> => {
    const { log } = scope;
    scope.needTimes();
    return { kind, read: (trace) => (at) => from(wallTimeOf(log, log.caseStart[trace.caseIndex] + at)) };
  };

const wait: Reading = (trace) => {
  const previous = previousStep(trace);
  return (at) => Math.max(0, trace.times[at] - trace.times[previous(at)]);
};

/** What every event has, by its name in a rule. */
export const EVENT_FACTS: ReadonlyMap<string, (scope: Scope) => Omit<Operand, "name">> = new Map(
  Object.entries({
    person: (scope: Scope) => ({ ...columnOperand(scope.log, scope.people()), kind: "text" as const, forgets: true }),
    time: onClock("time", (wall) => wall),
    date: onClock("date", (wall) => Math.floor(wall / DAY) * DAY),
    hour: onClock("number", (wall) => Math.floor(timeOfDay(wall) / HOUR)),
    weekday: onClock("weekday", (wall) => (Number.isNaN(wall) ? NONE : weekdayOf(Math.floor(wall / DAY)))),
    day: onClock("number", (wall) => new Date(wall).getUTCDate()),
    month: onClock("number", (wall) => new Date(wall).getUTCMonth() + 1),
    wait: (scope: Scope) => {
      scope.needTimes();
      return { kind: "span" as const, read: wait };
    },
  }),
);

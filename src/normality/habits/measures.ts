import { DAY, HOUR } from "../../log/time-units.ts";
import { ANY_STEP, END, type Habit, signOf } from "./habit.ts";
import type { History, Step } from "./history.ts";

/** What a habit finds at the next step of a case, or NaN where it does not apply. At the end there is no step. */
export type Measure = (history: History, step: Step) => number;

/** Waits are measured in factors, and this keeps a wait of 0 from being infinitely short. */
const SHORTEST_WAIT = 60_000;

export const waitMeasure = (milliseconds: number): number => Math.log(SHORTEST_WAIT + milliseconds);
export const waitOf = (measure: number): number => Math.max(0, Math.exp(measure) - SHORTEST_WAIT);

/** NaN at midnight sharp, which is how a date without a time reads. */
export function hourOf(wallTime: number): number {
  const sinceMidnight = wallTime - Math.floor(wallTime / DAY) * DAY;
  return sinceMidnight ? Math.floor(sinceMidnight / HOUR) : Number.NaN;
}

/** 1 January 1970 was a Thursday. */
export function isWeekend(wallTime: number): boolean {
  return (((Math.floor(wallTime / DAY) + 3) % 7) + 7) % 7 >= 5;
}

const NONE = Number.NaN;

export function measureOf(habit: Habit): Measure {
  const { kind, activity, other = 0, given = ANY_STEP, column = 0, otherColumn = 0, unit = 1, peers } = habit;
  const sign = signOf(habit);
  switch (kind) {
    case "missing":
      return (history) => (history.times(activity) || history.isMidway ? NONE : Number(!history.times(other)));
    case "lacks":
      return (history) =>
        history.isMidway || (given !== ANY_STEP && !history.times(given)) ? NONE : Number(!history.times(other));
    case "after":
      return (history) => (history.times(activity) || history.isMidway ? NONE : Number(history.times(other) > 0));
    case "repeat":
      return (history) => history.times(activity) + 1;
    case "samePerson":
    case "otherPerson":
      return (history, { person }) => {
        const earlier = history.personOf(other);
        return person && earlier ? Number((person === earlier) === (kind === "samePerson")) : NONE;
      };
    case "rush":
    case "delay":
      return (history, { time }) =>
        history.previous === other ? sign * waitMeasure(Math.max(0, time - history.lastTime)) : NONE;
    case "hours": {
      const [from, to] = habit.hours ?? [0, 0];
      return (_, { wallTime }) => {
        const hour = hourOf(wallTime);
        return Number.isNaN(hour) ? NONE : Number(hour >= from && hour < to);
      };
    }
    case "weekend":
      return (_, { wallTime }) => (Number.isNaN(wallTime) ? NONE : Number(isWeekend(wallTime)));
    case "high":
    case "low":
      return (history, step) => {
        const level = peers ? (peers.levels[history.latest(peers.column)] ?? 0) : 0;
        return sign * (Math.asinh(history.brought(step, column) / unit) - level);
      };
    case "above":
    case "below":
      return (history, step) => {
        const [value, base] = [history.brought(step, column), history.valueAt(other, otherColumn)];
        return value > 0 && base > 0 ? sign * Math.log(value / base) : NONE;
      };
  }
}

export type TestListener = (habit: number, measure: number) => void;

const NO_STEP: Step = { activity: END, phase: 0, time: NONE, wallTime: NONE, person: 0, values: new Float64Array(0) };

/** Tests a list of habits, each at the steps that it is about. */
export class HabitTests {
  readonly #habits: readonly Habit[];
  readonly #measures: readonly Measure[];
  /** By activity, with `END` and `ANY_STEP` in front. */
  readonly #places: number[][] = [];

  constructor(habits: readonly Habit[]) {
    this.#habits = habits;
    this.#measures = habits.map(measureOf);
    for (const [at, { activity }] of habits.entries()) {
      while (this.#places.length <= activity - END) this.#places.push([]);
      this.#places[activity - END].push(at);
    }
  }

  atStep(history: History, step: Step, hear: TestListener): void {
    this.#test(ANY_STEP, history, step, hear);
    this.#test(step.activity, history, step, hear);
  }

  atEnd(history: History, hear: TestListener): void {
    this.#test(END, history, NO_STEP, hear);
  }

  #test(activity: number, history: History, step: Step, hear: TestListener): void {
    if (activity - END >= this.#places.length) return;
    const places = this.#places[activity - END];
    for (let at = 0; at < places.length; at++) {
      const measure = this.#measures[places[at]](history, step);
      if (Number.isNaN(measure)) continue;
      const { unless } = this.#habits[places[at]];
      if (!unless || !history.meets(unless)) hear(places[at], measure);
    }
  }
}

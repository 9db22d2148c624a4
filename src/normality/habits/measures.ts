import { FLAG_BITS, type FlagKind, isFlagKind, type Note } from "../../context/flags.ts";
import { once } from "../../core/once.ts";
import { ANY_STEP, DOWNWARD, END, HABIT_KINDS, type Habit, type HabitKind, signOf } from "./habit.ts";
import type { History, Step } from "./history.ts";

/** Waits are measured in factors, and this keeps a wait of 0 from being infinitely short. */
const SHORTEST_WAIT = 60_000;

export const waitMeasure = (milliseconds: number): number => Math.log(SHORTEST_WAIT + milliseconds);
export const waitOf = (measure: number): number => Math.max(0, Math.exp(measure) - SHORTEST_WAIT);

const NONE = Number.NaN;

/** Hears what a habit measured where it applies. */
export type TestListener = (habit: number, measure: number) => void;

const NO_STEP: Step = { activity: END, phase: 0, time: NONE, wallTime: NONE, person: 0, values: [] };

/** A habit with every field set, so that all have one shape. */
interface Test extends Required<Pick<Habit, "activity" | "other" | "given" | "column" | "otherColumn" | "unit">> {
  readonly kind: Exclude<HabitKind, FlagKind>;
  readonly place: number;
  readonly sign: number;
  /** It measures the same as the test before it, in the other direction. */
  readonly isTwin: boolean;
  readonly hours: readonly [number, number];
  readonly peers: Habit["peers"];
  readonly unless: Habit["unless"];
}

/** The tests at one activity. Most of them need only look at its first step, or at one that follows a certain other. */
interface TestsAt {
  readonly always: Test[];
  readonly first: Test[];
  readonly after: Map<number, Test[]>;
}

/** Tests a list of habits, each at the steps that it is about. */
export class HabitTests {
  /** By activity, with `END` and `ANY_STEP` in front. */
  readonly #tests: TestsAt[] = [];
  readonly #acrossCases: (Pick<Test, "place" | "unless"> & { readonly kind: FlagKind; readonly bit: number })[] = [];

  constructor(habits: readonly Habit[]) {
    for (const [place, habit] of habits.entries()) {
      const { kind, activity, other = 0, given = ANY_STEP, column = 0, otherColumn = 0, unit = 1 } = habit;
      const { hours = [0, 0], peers, unless } = habit;
      if (isFlagKind(kind)) {
        this.#acrossCases.push({ place, unless, kind, bit: FLAG_BITS[kind] });
        continue;
      }
      while (this.#tests.length <= activity - END) this.#tests.push({ always: [], first: [], after: new Map() });
      const { always, first, after } = this.#tests[activity - END];
      const isWait = kind === "rush" || kind === "delay";
      const list = isWait
        ? once(after, other, (): Test[] => [])
        : kind === "missing" || kind === "after"
          ? first
          : always;
      list.push({
        // A name that came from another thread or from a file is a string of its own, and far slower to compare.
        kind: HABIT_KINDS[HABIT_KINDS.indexOf(kind)] as typeof kind,
        activity,
        other,
        given,
        column,
        otherColumn,
        unit,
        place,
        sign: signOf(habit),
        isTwin: list.at(-1)?.place === place - 1 && areTwins(habits[place - 1], habit),
        hours,
        peers,
        unless,
      });
    }
  }

  atStep(history: History, step: Step, hear: TestListener): void {
    const { activity } = step;
    if (step.note) this.atNote(history, step.note, hear);
    if (ANY_STEP - END < this.#tests.length) run(this.#tests[ANY_STEP - END].always, history, step, hear);
    if (activity < 0 || activity - END >= this.#tests.length) return;
    const { always, first, after } = this.#tests[activity - END];
    run(always, history, step, hear);
    if (!history.times(activity) && !history.isMidway) run(first, history, step, hear);
    const waits = after.get(history.previous);
    if (waits) run(waits, history, step, hear);
  }

  atNote(history: History, { tested, flags }: Note, hear: TestListener): void {
    for (const { place, unless, kind, bit } of this.#acrossCases)
      if (tested & bit && !(unless && history.mayMeet(unless)))
        hear(place, flags.length && flags.some((flag) => flag.kind === kind) ? 1 : 0);
  }

  atEnd(history: History, hear: TestListener): void {
    if (this.#tests.length && !history.isMidway) run(this.#tests[0].always, history, NO_STEP, hear);
  }
}

function areTwins(first: Habit, second: Habit): boolean {
  const measured = ({ activity, other, column, otherColumn, unit, peers }: Habit): string =>
    JSON.stringify([activity, other, column, otherColumn, unit, peers]);
  return DOWNWARD[first.kind] === second.kind && measured(first) === measured(second);
}

function run(tests: readonly Test[], history: History, step: Step, hear: TestListener): void {
  for (let at = 0, measure = NONE; at < tests.length; at++) {
    const test = tests[at];
    measure = test.isTwin ? -measure : measureOf(test, history, step);
    if (!Number.isNaN(measure) && !(test.unless && history.mayMeet(test.unless))) hear(test.place, measure);
  }
}

/** What a habit finds at the next step of a case, or NaN where it does not apply. */
function measureOf(test: Test, history: History, step: Step): number {
  switch (test.kind) {
    case "samePerson":
    case "otherPerson": {
      const earlier = history.personOf(test.other);
      if (!step.person || !earlier) return NONE;
      return (step.person === earlier) === (test.kind === "samePerson") ? 1 : 0;
    }
    case "unchecked":
      return step.person
        ? Number(history.previous === test.other && history.personOf(test.other) === step.person)
        : NONE;
    case "after":
      return history.times(test.other) ? 1 : 0;
    case "hours":
      return history.hour < 0 ? NONE : history.hour >= test.hours[0] && history.hour < test.hours[1] ? 1 : 0;
    case "missing":
      return history.times(test.other) ? 0 : 1;
    case "lacks":
      return test.given !== ANY_STEP && !history.times(test.given) ? NONE : history.times(test.other) ? 0 : 1;
    case "repeat":
      return history.times(test.activity) + 1;
    case "weekend":
      return history.weekday < 0 ? NONE : history.weekday >= 5 ? 1 : 0;
    case "rush":
    case "delay":
      return test.sign * waitMeasure(Math.max(0, step.time - history.lastTime));
    case "high":
    case "low":
      return valueMeasure(test, history, history.brought(step, test.column));
    case "above":
    case "below": {
      const value = history.brought(step, test.column);
      const base = history.valueAt(test.other, test.otherColumn);
      return value > 0 && base > 0 ? test.sign * Math.log(value / base) : NONE;
    }
  }
}

function valueMeasure({ sign, unit, peers }: Test, history: History, value: number): number {
  if (Number.isNaN(value)) return NONE;
  const group = peers ? history.latest(peers.column) : NONE;
  const level = peers && group >= 0 && group < peers.levels.length ? peers.levels[group] : 0;
  return sign * (Math.asinh(value / unit) - level);
}

import { FLAG_BITS, type FlagKind, isFlagKind, type Note } from "../../context/flags.ts";
import { ANY_STEP, DOWNWARD, END, HABIT_KINDS, type Habit, type HabitKind, signOf } from "./habit.ts";
import type { History, Step } from "./history.ts";
import {
  amountMeasure,
  endMeasure,
  orderMeasure,
  peopleMeasure,
  type Test,
  timeMeasure,
  waitMeasure,
} from "./measures.ts";

/** Hears what a habit measured where it applies. */
export type TestListener = (habit: number, measure: number) => void;

/** The tests at one activity, by what they look at. Each list has a short loop of its own, which is far quicker than one for all. */
class TestsAt {
  readonly people: Test[] = [];
  readonly times: Test[] = [];
  readonly amounts: Test[] = [];
  readonly repeats: Test[] = [];
  /** These apply to its first step only. */
  readonly order: Test[] = [];
  /** By the activity of the step before. */
  readonly waits: Test[][] = [];
}

const LISTS: Partial<Record<HabitKind, Exclude<keyof TestsAt, "waits">>> = {
  samePerson: "people",
  otherPerson: "people",
  unchecked: "people",
  hours: "times",
  weekend: "times",
  high: "amounts",
  low: "amounts",
  above: "amounts",
  below: "amounts",
  repeat: "repeats",
  missing: "order",
  after: "order",
};

/** Tests a list of habits, each at the steps that it is about. */
export class HabitTests {
  hear: TestListener = () => {};
  readonly #history: History;
  readonly #all: Test[];
  readonly #byActivity: TestsAt[];
  readonly #atAnyStep = new TestsAt();
  readonly #atEnd: Test[] = [];
  readonly #acrossCases: { readonly test: Test; readonly kind: FlagKind; readonly bit: number }[] = [];

  /** The listener hears only of breaches, or of all measures. */
  constructor(habits: readonly Habit[], history: History, heard: "breaches" | "all" = "breaches") {
    this.#history = history;
    this.#byActivity = history.plan.activities.map(() => new TestsAt());
    this.#all = habits.map((habit, place) => testOf(habit, place, heard, habits[place - 1]));
    for (const test of this.#all) {
      const { kind, activity, other } = test;
      if (isFlagKind(kind)) this.#acrossCases.push({ test, kind, bit: FLAG_BITS[kind] });
      else if (activity === END) this.#atEnd.push(test);
      else {
        const tests = activity === ANY_STEP ? this.#atAnyStep : this.#byActivity[activity];
        const list = LISTS[kind];
        while (!list && tests.waits.length <= other) tests.waits.push([]);
        (list ? tests[list] : tests.waits[other])?.push(test);
      }
    }
  }

  /** For each habit, how often it has applied so far, or in how many cases. */
  applied(counted: "times" | "cases"): Int32Array {
    return Int32Array.from(this.#all, (test) => test[counted]);
  }

  atStep(step: Step): void {
    const history = this.#history;
    const { activity } = step;
    if (step.note) this.atNote(step.note);
    if (this.#atAnyStep.amounts.length) this.#testAmounts(this.#atAnyStep.amounts, step);
    if (activity < 0) return;
    const { people, times, amounts, repeats, order, waits } = this.#byActivity[activity];
    const before = history.times(activity);
    for (let at = 0; at < repeats.length; at++) this.#take(repeats[at], before + 1);
    for (let at = 0; at < times.length; at++) this.#take(times[at], timeMeasure(times[at], history));
    if (step.person) this.#testPeople(people, step.person);
    if (amounts.length) this.#testAmounts(amounts, step);
    if (!before && !history.isMidway) this.#testOrder(order);
    const { previous } = history;
    if (previous >= 0 && previous < waits.length && waits[previous].length) this.#testWaits(waits[previous], step.time);
  }

  atNote({ tested, flags }: Note): void {
    for (let at = 0; at < this.#acrossCases.length; at++) {
      const { test, kind, bit } = this.#acrossCases[at];
      if (tested & bit) this.#take(test, flags.length && flags.some((flag) => flag.kind === kind) ? 1 : 0);
    }
  }

  atEnd(): void {
    const tests = this.#atEnd;
    if (this.#history.isMidway) return;
    for (let at = 0; at < tests.length; at++) this.#take(tests[at], endMeasure(tests[at], this.#history));
  }

  #testPeople(tests: readonly Test[], person: number): void {
    for (let at = 0; at < tests.length; at++) this.#take(tests[at], peopleMeasure(tests[at], this.#history, person));
  }

  #testOrder(tests: readonly Test[]): void {
    for (let at = 0; at < tests.length; at++) this.#take(tests[at], orderMeasure(tests[at], this.#history));
  }

  #testWaits(tests: readonly Test[], time: number): void {
    const wait = waitMeasure(Math.max(0, time - this.#history.lastTime));
    for (let at = 0; at < tests.length; at++) this.#take(tests[at], tests[at].sign * wait);
  }

  #testAmounts(tests: readonly Test[], step: Step): void {
    for (let at = 0, measure = Number.NaN; at < tests.length; at++) {
      measure = tests[at].isTwin ? -measure : amountMeasure(tests[at], this.#history, step);
      this.#take(tests[at], measure);
    }
  }

  #take(test: Test, measure: number): void {
    if (Number.isNaN(measure) || (test.unless !== undefined && this.#history.mayMeet(test.unless))) return;
    test.times++;
    if (test.latestCase !== this.#history.cases) {
      test.latestCase = this.#history.cases;
      test.cases++;
    }
    if (measure > test.heardAbove) this.hear(test.place, measure);
  }
}

function testOf(habit: Habit, place: number, heard: "breaches" | "all", previous?: Habit): Test {
  const { activity, other = 0, given = ANY_STEP, column = 0, otherColumn = 0, unit = 1, hours = [0, 0] } = habit;
  return {
    // A name that came from another thread or from a file is a string of its own, and far slower to compare.
    kind: HABIT_KINDS[HABIT_KINDS.indexOf(habit.kind)],
    activity,
    other,
    given,
    column,
    otherColumn,
    unit,
    place,
    sign: signOf(habit),
    isTwin: !!previous && areTwins(previous, habit),
    fromHour: hours[0],
    toHour: hours[1],
    peers: habit.peers,
    unless: habit.unless,
    heardAbove: heard === "all" ? -Infinity : habit.limit,
    times: 0,
    cases: 0,
    latestCase: 0,
  };
}

function areTwins(first: Habit, second: Habit): boolean {
  const measured = ({ activity, other, column, otherColumn, unit, peers }: Habit): string =>
    JSON.stringify([activity, other, column, otherColumn, unit, peers]);
  return DOWNWARD[first.kind] === second.kind && measured(first) === measured(second);
}

import type { History, Step } from "./history.ts";
import { type SampledCase, walk } from "./sampled-cases.ts";

/** Repetitions are counted up to this. */
export const MOST_REPEATS = 32;

/** What a sample shows of each activity, and of each pair of the commonest. A pair (a, b) lies at `a * paired + b`. */
export class StepCounts {
  readonly paired: number;
  /** At `activity * MOST_REPEATS + n`: the cases that have it more than n times. */
  readonly repeats: Int32Array;
  /** At `activity * 24 + hour`: its steps in that hour. */
  readonly hours: Int32Array;
  readonly dated: Int32Array;
  readonly weekends: Int32Array;
  /** At `activity * columns + column`: its steps that bring a value. */
  readonly values: Int32Array;
  /** Among the cases whose beginning is known: those with b, and those in which a comes before the first b. */
  readonly begun: Int32Array;
  readonly before: Int32Array;
  /** The steps of b that come directly after a. */
  readonly direct: Int32Array;
  /** The cases in which both have a person, and those in which it is the same. */
  readonly staffed: Int32Array;
  readonly samePerson: Int32Array;
  /** The whole cases, and those of them that have both a and b. */
  wholeCases = 0;
  readonly together: Int32Array;

  constructor(cases: readonly SampledCase[], history: History) {
    const { activities, attributes } = history.plan;
    this.paired = history.paired;
    const byActivity = (each: number): Int32Array => new Int32Array(activities.length * each);
    [this.repeats, this.hours, this.values] = [MOST_REPEATS, 24, attributes.length].map(byActivity);
    [this.dated, this.weekends, this.begun] = [1, 1, 1].map(byActivity);
    const byPair = (): Int32Array => new Int32Array(this.paired ** 2);
    [this.before, this.direct, this.staffed, this.samePerson, this.together] = Array.from({ length: 5 }, byPair);
    const seen: number[] = [];
    walk(cases, history, {
      atStep: (step) => {
        if (!history.steps) seen.length = 0;
        if (step.activity < 0) return;
        this.#countAlone(history, step);
        if (step.activity < this.paired) this.#countPairs(history, step, seen);
      },
      atEnd: () => {
        if (history.isMidway || !history.steps) return;
        this.wholeCases++;
        for (const a of seen) for (const b of seen) this.together[a * this.paired + b]++;
      },
    });
  }

  #countAlone(history: History, { activity, values }: Step): void {
    const times = history.times(activity);
    if (times < MOST_REPEATS) this.repeats[activity * MOST_REPEATS + times]++;
    for (let column = 0; column < values.length; column++)
      if (!Number.isNaN(values[column])) this.values[activity * values.length + column]++;
    const { hour, weekday } = history;
    if (weekday < 0) return;
    this.dated[activity]++;
    if (weekday >= 5) this.weekends[activity]++;
    if (hour >= 0) this.hours[activity * 24 + hour]++;
  }

  #countPairs(history: History, { activity, person }: Step, seen: number[]): void {
    const { paired } = this;
    const { previous, isMidway } = history;
    if (previous >= 0 && previous < paired) this.direct[previous * paired + activity]++;
    if (history.times(activity)) return;
    if (!isMidway) this.begun[activity]++;
    for (const earlier of seen) {
      const pair = earlier * paired + activity;
      if (!isMidway) this.before[pair]++;
      if (!person || !history.personOf(earlier)) continue;
      this.staffed[pair]++;
      if (person === history.personOf(earlier)) this.samePerson[pair]++;
    }
    seen.push(activity);
  }
}

import type { FeaturePlan } from "../../features/plan.ts";
import { CaseState, type EncodedEvent } from "../../features/state/case-state.ts";
import { DAY, HOUR, weekdayOf } from "../../log/time-units.ts";
import { ANY_STEP, type Condition } from "./habit.ts";

/** What a history reads of an event. */
export interface Step extends Pick<EncodedEvent, "activity" | "phase" | "time" | "wallTime" | "person" | "note"> {
  readonly values: ArrayLike<number>;
}

/** Habits relate only the commonest activities, since pairs grow with the square. */
export const PAIRED_ACTIVITIES = 256;
/** Only so many columns of numbers are compared with each other, and with themselves at earlier steps. */
const COMPARED_COLUMNS = 8;

/** A state leaves out what is 0, so a 0 that was given is kept as this. */
const ZERO = Number.MIN_VALUE;
const [STEPS, PREVIOUS, LAST_TIME, MIDWAY, SLOTS] = [0, 1, 2, 3, 4];

/** What has happened in a case so far. It lies in a `CaseState`, so that a monitor can pack it between events. */
export class History {
  static readonly FIRST_FREE_SLOT = SLOTS;
  readonly state: CaseState;
  /** Of the current event, with Monday as 0; -1 if unknown. Midnight sharp is how a date without a time reads. */
  hour = -1;
  weekday = -1;
  /** How many cases it has started on. */
  cases = 0;
  readonly plan: FeaturePlan;
  /** The places of the columns that are compared. */
  readonly compared: readonly number[];
  readonly paired: number;
  readonly #people: number;
  readonly #latest: number;
  readonly #judged: number;
  readonly #atActivity: number;
  readonly #caseNumbers: readonly number[];
  readonly #isOfCase: readonly boolean[];
  readonly #comparedAt: readonly number[];

  /** A user of the history may keep `slots` numbers of its own in the state, from `History.FIRST_FREE_SLOT` on. */
  constructor(plan: FeaturePlan, slots = 0) {
    const { activities, attributes } = plan;
    this.plan = plan;
    this.compared = [...attributes.keys()].filter((place) => !attributes[place].values).slice(0, COMPARED_COLUMNS);
    this.paired = Math.min(activities.length, PAIRED_ACTIVITIES);
    this.#people = activities.length;
    this.#latest = this.#people + this.paired;
    this.#judged = this.#latest + attributes.length;
    this.#atActivity = this.#judged + attributes.length;
    this.state = new CaseState(this.#atActivity + this.paired * this.compared.length, SLOTS + slots);
    this.#caseNumbers = [...attributes.keys()].filter(
      (place) => attributes[place].level === "case" && !attributes[place].values,
    );
    this.#isOfCase = attributes.map(({ level }) => level === "case");
    this.#comparedAt = attributes.map((_, place) => this.compared.indexOf(place));
  }

  /** Starts on another case. One that is joined `midway` may have done anything before. */
  restart(midway = false): void {
    this.cases++;
    this.state.reset();
    if (midway) this.state.keep(MIDWAY, 1);
  }

  get isMidway(): boolean {
    return this.state.slot(MIDWAY) === 1;
  }

  get steps(): number {
    return this.state.slot(STEPS);
  }

  /** The activity of the latest step; -1 if there is none, or it is rare. */
  get previous(): number {
    return (this.state.slot(PREVIOUS) | 0) - 1;
  }

  get lastTime(): number {
    return this.state.slot(LAST_TIME) || Number.NaN;
  }

  times(activity: number): number {
    return this.state.values[activity];
  }

  /** Who last did one of the paired activities, or 0. */
  personOf(activity: number): number {
    return this.state.values[this.#people + activity];
  }

  /** The latest value of a column, the current event included; NaN if none was given. */
  latest(column: number): number {
    return given(this.state.values[this.#latest + column]);
  }

  /** The value that the current step brings. A case attribute comes once, with the first step at which it is known. */
  brought(step: Step, column: number): number {
    if (!this.#isOfCase[column]) return step.values[column];
    return this.state.values[this.#judged + column] ? Number.NaN : this.latest(column);
  }

  /** A compared column's value at the latest step of an activity, or its latest of all for `ANY_STEP`. */
  valueAt(activity: number, column: number): number {
    if (activity === ANY_STEP) return this.latest(column);
    return given(this.state.values[this.#atActivity + activity * this.compared.length + this.#comparedAt[column]]);
  }

  /** A case that is joined midway may have had any step before. */
  mayMeet({ about, place, is, value }: Condition): boolean {
    if (about === "activity" && this.isMidway) return true;
    const known = about === "activity" ? this.times(place) : this.latest(place);
    return is === "equal" ? known === value : is === "below" ? known < value : known >= value;
  }

  /** Takes in the values of an event, before anything is tested at it. */
  read({ values, wallTime }: Step): void {
    const day = Math.floor(wallTime / DAY);
    const sinceMidnight = wallTime - day * DAY;
    this.hour = sinceMidnight ? (sinceMidnight / HOUR) | 0 : -1;
    this.weekday = Number.isNaN(day) ? -1 : weekdayOf(day);
    for (let column = 0; column < values.length; column++)
      if (!Number.isNaN(values[column])) this.state.set(this.#latest + column, values[column] || ZERO);
  }

  /** Takes in the rest of a step, after the tests. */
  add({ activity, person, time, values }: Step): void {
    const { state, compared } = this;
    state.keep(STEPS, this.steps + 1);
    state.keep(PREVIOUS, activity + 1);
    state.keep(LAST_TIME, Number.isNaN(time) ? 0 : time || ZERO);
    for (const column of this.#caseNumbers)
      if (state.values[this.#latest + column]) state.set(this.#judged + column, 1);
    if (activity < 0) return;
    state.add(activity, 1);
    if (activity >= this.paired) return;
    state.set(this.#people + activity, person);
    for (let at = 0; at < compared.length; at++) {
      const value = this.#isOfCase[compared[at]] ? Number.NaN : values[compared[at]];
      if (!Number.isNaN(value)) state.set(this.#atActivity + activity * compared.length + at, value || ZERO);
    }
  }
}

function given(kept: number): number {
  return kept === ZERO ? 0 : kept || Number.NaN;
}

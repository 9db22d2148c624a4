import type { Note } from "../../context/flags.ts";
import { Executions } from "../../log/lifecycle.ts";
import { PersonActivities } from "./person-activities.ts";

/** Features are stored as 32-bit floats, in which sums of larger numbers would overflow. */
export function bounded(value: number): number {
  return Math.max(-1e18, Math.min(1e18, value));
}

/** One event, in the numbers of a `FeaturePlan`. Readers fill the same object again for each event. */
export class EncodedEvent {
  /** The place in the plan's activities; -1 for an unseen activity. */
  activity = -1;
  /** Any number that tells activities apart, unseen ones too. */
  activityKey = 0;
  phase = 0;
  time = Number.NaN;
  /** The time on the local clock, and when the work began; NaN where unknown. */
  wallTime = Number.NaN;
  began = Number.NaN;
  /** Any number that tells people apart; 0 for nobody. */
  person = 0;
  /** For each planned attribute a number, or the place of a category value (-1 if unseen). NaN when not given. */
  readonly values: Float64Array;
  /** What the earlier cases say at this event. */
  note?: Note = undefined;

  constructor(attributes: number) {
    this.values = new Float64Array(attributes);
  }
}

/** What the encoder knows about one case after the events so far, and which features the latest events changed. */
export class CaseState {
  /** Features first, and then the slots in which families keep their running totals. All start at 0. */
  readonly values: Float64Array;
  readonly features: number;
  executions = new Executions();
  readonly done = new PersonActivities();
  events = 0;
  /** Whether the current event opens an execution, rather than continuing one. */
  opens = true;

  /** The features that changed since `clearChanges`, in `changed[0..changedCount)`. */
  readonly changed: Int32Array;
  changedCount = 0;
  /** The features that this case has ever set, in `touched[0..touchedCount)`. */
  readonly touched: Int32Array;
  touchedCount = 0;
  /** For each feature: 0 untouched in this case, 1 touched, 2 in `changed`. */
  readonly #marks: Uint8Array;
  readonly #lastPlace: number = 0;

  constructor(features: number, slots: number) {
    this.features = features;
    this.values = new Float64Array(features + slots);
    this.#lastPlace = features + slots - 1;
    this.changed = new Int32Array(features);
    this.touched = new Int32Array(features);
    this.#marks = new Uint8Array(features);
  }

  set(feature: number, value: number): void {
    if (this.values[feature] === value) return;
    this.values[feature] = value;
    const mark = this.#marks[feature];
    if (mark === 2) return;
    if (mark === 0) this.touched[this.touchedCount++] = feature;
    this.#marks[feature] = 2;
    this.changed[this.changedCount++] = feature;
  }

  /** Puts back a feature or a slot of a fresh state, by its place in `values`. It counts as no change. */
  restore(place: number, value: number): void {
    this.values[place] = value;
    if (place >= this.features) return;
    this.#marks[place] = 1;
    this.touched[this.touchedCount++] = place;
  }

  add(feature: number, amount: number): void {
    this.set(feature, this.values[feature] + amount);
  }

  /** A family's running total. Slots count from the end, so that they can be handed out before all features are. */
  slot(slot: number): number {
    return this.values[this.#lastPlace - slot];
  }

  keep(slot: number, value: number): void {
    this.values[this.#lastPlace - slot] = value;
  }

  clearChanges(): void {
    for (let at = 0; at < this.changedCount; at++) this.#marks[this.changed[at]] = 1;
    this.changedCount = 0;
  }

  /** Forgets the case, at a cost that follows what it touched rather than the number of features. */
  reset(): void {
    const { values, touched, touchedCount } = this;
    const marks = this.#marks;
    for (let at = 0; at < touchedCount; at++) {
      const feature = touched[at];
      values[feature] = 0;
      marks[feature] = 0;
    }
    values.fill(0, this.features);
    this.touchedCount = this.changedCount = this.events = 0;
    this.executions.reset();
    this.done.clear();
  }
}

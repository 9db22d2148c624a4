import { spread } from "../../core/arrays.ts";
import { once } from "../../core/once.ts";
import type { FeaturePlan } from "../../features/plan.ts";
import { caseLength, type EventLog } from "../../log/log.ts";

/** What stands before the first event of a case. No activity has an empty name. */
export const START = "";
/** So that a stream whose every event has another name cannot fill the memory. */
const MOST_STEPS = 50_000;
const SAMPLE = { events: 200_000, values: 2_000_000, leastCases: 200, eventsOfCase: 500 };

/** Counts what the events of a log or of a stream hold, in the terms of one plan. */
export class Census {
  cases = 0;
  events = 0;
  /** For each activity, how often each other one stood directly before it. An immediate repeat is no step. */
  readonly steps = new Map<string, Map<string, { count: number }>>();
  /** For each planned category, how often each value occurred, after a first slot for those that the plan lacks. */
  readonly categories: readonly (Int32Array | undefined)[];
  /** For each planned number, the sizes of its values other than 0 up to its reach. */
  readonly sizes: readonly number[][];
  readonly #reaches: readonly number[];
  #distinctSteps = 0;

  /** `reaches` says for each planned number at how many of a case's first events it is counted. */
  constructor({ attributes }: FeaturePlan, reaches: readonly number[]) {
    this.categories = attributes.map(({ values }) => values && new Int32Array(values.length + 1));
    this.sizes = attributes.map(() => []);
    this.#reaches = reaches;
  }

  /** Takes the event at `position` in its case, from 1. `values` are those of an `EncodedEvent`. */
  add(position: number, previous: string, activity: string, values: ArrayLike<number>): void {
    this.events++;
    if (position === 1) this.cases++;
    if (previous !== activity) this.#addStep(previous, activity);
    for (let place = 0; place < this.categories.length; place++) {
      const value = values[place];
      if (Number.isNaN(value)) continue;
      const counts = this.categories[place];
      if (counts) counts[value + 1]++;
      else if (value && position <= this.#reaches[place]) this.sizes[place].push(Math.abs(value));
    }
  }

  #addStep(previous: string, activity: string): void {
    const step = this.steps.get(activity)?.get(previous);
    if (step) step.count++;
    else if (this.#distinctSteps++ < MOST_STEPS)
      once(this.steps, activity, () => new Map()).set(previous, { count: 1 });
  }
}

/** The first `lengths[i]` events of each of the `cases`. */
export interface Sample {
  readonly cases: Int32Array;
  readonly lengths: Int32Array;
}

/** Cases from all over a log, as far as the model was trained to read them, and few enough to count in a moment. */
export function sampleOf(
  log: EventLog,
  { plan, prefixes = Infinity }: { readonly plan: FeaturePlan; readonly prefixes?: number },
  mostEvents: number = SAMPLE.events,
): Sample {
  const longest = Math.min(prefixes, SAMPLE.eventsOfCase);
  const events = Math.min(mostEvents, SAMPLE.values / plan.attributes.length);
  const usualLength = Math.min(longest, log.time.length / log.caseIds.length) || 1;
  const cases = spread(log.caseIds.length, Math.max(SAMPLE.leastCases, Math.ceil(events / usualLength)));
  return { cases, lengths: cases.map((caseIndex) => Math.min(longest, caseLength(log, caseIndex))) };
}

import type { Family, FeaturePlan } from "./plan.ts";
import type { CaseState, EncodedEvent } from "./state.ts";

export interface Feature {
  /** In the log's own words, such as "times Change Price occurs". */
  readonly name: string;
  readonly family: Family;
  /** The column that it is made from, if it is not made from activities and times alone. */
  readonly attribute?: string;
  /** How its value reads: a count whose name starts with "times", a yes or no, or any other number. */
  readonly form: "times" | "flag" | "amount";
  /** What a flag of 0 says. */
  readonly denial?: string;
  /** The activities that it relates. */
  readonly involves?: readonly string[];
}

/** A name alone stands for an amount. */
export type NewFeature = string | Pick<Feature, "name" | "form" | "denial" | "involves">;

export function times(what: string, involves?: readonly string[]): NewFeature {
  return { name: `times ${what}`, form: "times", involves };
}

export function isFlag(subject: string, value: string): Exclude<NewFeature, string> {
  return { name: `${subject} is ${value}`, form: "flag", denial: `${subject} is not ${value}` };
}

/** Hands out the places of features and of running totals while the families are set up. */
export interface Registry {
  readonly plan: FeaturePlan;
  /** Adds features, and returns the place of the first. */
  features(added: readonly NewFeature[], attribute?: string): number;
  slots(count: number): number;
  /** Adds a step that reads only case attributes, and so can run before the first event. */
  describes(step: Step): void;
}

/** Updates a case's features for its next event. It sees no other event, so no feature can look ahead. */
export type Step = (event: EncodedEvent, state: CaseState) => void;

/** Returns a function that moves a single 1 among the features from `first`; a place below 0 clears it. */
export function oneHot(registry: Registry, first: number): (state: CaseState, place: number) => void {
  const current = registry.slots(1);
  return (state, place) => {
    const before = state.slot(current) - 1;
    if (before === place) return;
    if (before >= 0) state.set(first + before, 0);
    if (place >= 0) state.set(first + place, 1);
    state.keep(current, place + 1);
  };
}

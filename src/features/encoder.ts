import { aggregation, caseAttributes, lastValues } from "./attribute-families.ts";
import type { Feature, Registry, Step } from "./family.ts";
import { activityCounts, directlyFollows, lastActivity, sharedDuties, unusualOrder } from "./flow-families.ts";
import { patternCounts } from "./pattern-family.ts";
import type { Family, FeaturePlan } from "./plan.ts";
import { CaseState, type EncodedEvent } from "./state.ts";
import { lengthFeatures, timeFeatures } from "./time-family.ts";

// Model files store features by their place, so the order in which families add them is part of the file format.
const SET_UP: Record<Family, (registry: Registry) => Step[]> = {
  activities: activityCounts,
  pairs: directlyFollows,
  patterns: patternCounts,
  order: unusualOrder,
  duties: sharedDuties,
  aggregation,
  last: (registry) => [...lastActivity(registry), ...lastValues(registry)],
  length: lengthFeatures,
  time: timeFeatures,
  case: caseAttributes,
};

/** Turns a case into features, one event at a time. Training and scoring both go through it. */
export class Encoder {
  readonly features: Feature[] = [];
  readonly #eventSteps: Step[] = [];
  readonly #caseSteps: Step[] = [];
  #slots = 0;

  constructor(plan: FeaturePlan) {
    for (const family of plan.families) {
      const steps = SET_UP[family]({
        plan,
        features: (added, attribute) => {
          for (const own of added) {
            const {
              name,
              form = "amount",
              denial,
              involves,
            }: Partial<Feature> & { name: string } = typeof own === "string" ? { name: own } : own;
            this.features.push({ name, form, denial, involves, family, attribute });
          }
          return this.features.length - added.length;
        },
        slots: (count) => {
          this.#slots += count;
          return this.#slots - count;
        },
        describes: (step) => this.#caseSteps.push(step),
      });
      this.#eventSteps.push(...steps);
    }
  }

  newState(): CaseState {
    return new CaseState(this.features.length, this.#slots);
  }

  /** Takes in the case attributes that `event` gives. They may come before the first event, or with any later one. */
  describe(state: CaseState, event: EncodedEvent): void {
    for (const step of this.#caseSteps) step(event, state);
  }

  push(state: CaseState, event: EncodedEvent): void {
    state.events++;
    state.opens = state.executions.opens(event.activityKey, event.phase, event.time);
    for (const step of this.#eventSteps) step(event, state);
  }
}

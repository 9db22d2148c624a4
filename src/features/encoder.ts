import { shownName, type WithColumns } from "../log/column-names.ts";
import type { FeatureBuilder, Step } from "./family.ts";
import type { Feature } from "./feature.ts";
import type { FeaturePlan } from "./plan.ts";
import { familyNamed } from "./registry.ts";
import { CaseState, type EncodedEvent } from "./state/case-state.ts";

/** Turns a case into features, one event at a time. Training and scoring both go through it. */
export class Encoder {
  readonly features: Feature[] = [];
  readonly #eventSteps: Step[] = [];
  readonly #caseSteps: Step[] = [];
  #slots = 0;

  /** The features' words tell each column from the others in `columns`. */
  constructor(plan: FeaturePlan, columns: WithColumns = plan) {
    for (const family of plan.families) {
      const builder: FeatureBuilder = {
        plan,
        shownName: (column) => shownName(columns, column),
        features: (added, { scope = "events", attribute } = {}) => {
          for (const { measure, value, involves, name, form, phrase, ofSomeEvent } of added)
            this.features.push({ family, measure, attribute, value, involves, scope, name, form, phrase, ofSomeEvent });
          return this.features.length - added.length;
        },
        slots: (count) => {
          this.#slots += count;
          return this.#slots - count;
        },
        describes: (step) => this.#caseSteps.push(step),
      };
      this.#eventSteps.push(...familyNamed(family).setUp(builder, plan));
    }
  }

  newState(): CaseState {
    return new CaseState(this.features.length, this.#slots);
  }

  /** Takes in the case attributes that `event` gives. They may come before the first event, or with any later one. */
  describe(state: CaseState, event: EncodedEvent): void {
    run(this.#caseSteps, event, state);
  }

  push(state: CaseState, event: EncodedEvent): void {
    state.events++;
    state.opens = state.executions.opens(event.activityKey, event.phase, event.time);
    run(this.#eventSteps, event, state);
  }
}

function run(steps: readonly Step[], event: EncodedEvent, state: CaseState): void {
  for (let at = 0; at < steps.length; at++) steps[at](event, state);
}

import type { ZodRawShape } from "zod";
import type { StoredForms } from "../core/stored-forms.ts";
import type { Attribute } from "../log/log.ts";
import type { Feature, NewFeature } from "./feature.ts";
import type { FeaturePlan } from "./plan.ts";
import type { CaseState, EncodedEvent } from "./state/case-state.ts";
import type { MiningSet, TrainingSpan } from "./support.ts";

/**
 * One kind of feature. `Fitted` is what it learns from the training cases. The plan holds those fields beside its
 * shared ones, so their names must be the family's alone.
 */
export interface FeatureFamily<Name extends string = string, Fitted extends object = object> {
  readonly name: Name;
  /** Families add their features in this order. A model keeps the order that it was trained with. */
  readonly position: number;
  /** What it needs of a log beyond the activities. A count of the open cases needs all of them, so it is made only on request. */
  readonly reads?: readonly (
    | "case attributes"
    | "event attributes"
    | "dates"
    | "times"
    | "start times"
    | "other cases"
    | "open cases"
  )[];
  /** Whether `fit` looks at labels. Such a family is used only on request, and some cases are kept from it as a test. */
  readonly learnsFromLabels?: boolean;
  fit?(context: FitContext): Fitted;
  /** The schema of each field of `Fitted`. `activity` is that of a place among the plan's activities. */
  stored?(forms: StoredForms, activity: StoredForms["count"]): ZodRawShape;
  /**
   * Adds the features, and returns the steps that update them. Model files store weights by the features' places, so
   * a change in their order needs a migration.
   */
  setUp(builder: FeatureBuilder, fitted: Fitted): Step[];
}

export function family<const Name extends string, Fitted extends object>(
  definition: FeatureFamily<Name, Fitted>,
): FeatureFamily<Name, Fitted> {
  return definition;
}

export interface FitContext {
  readonly span: TrainingSpan;
  /** How many activities the plan has, and for each activity code of the log its place among them, or -1. */
  readonly activities: number;
  readonly placeOf: Int32Array;
  /** The column that names the person behind each event, if the model may read it. */
  readonly people?: Attribute;
  readonly mining?: MiningSet;
}

/** Hands out the places of features and of running totals while the families are set up. */
export interface FeatureBuilder {
  readonly plan: FeaturePlan;
  /** What the words of a feature call a case attribute. */
  shownName(column: string): string;
  /** Adds features that share a scope and a column, and returns the place of the first. */
  features(added: readonly NewFeature[], shared?: Partial<Pick<Feature, "scope" | "attribute">>): number;
  /** Adds numbers of a case's state that are no features, and returns the place of the first. */
  slots(count: number): number;
  /** Adds a step that reads only case attributes, and so can run before the first event. */
  describes(step: Step): void;
}

/** Updates a case's features for its next event. It sees no other event, so no feature can look ahead. */
export type Step = (event: EncodedEvent, state: CaseState) => void;

/** Returns a function that moves a single 1 among the features from `first`; a place below 0 clears it. */
export function oneHot(builder: FeatureBuilder, first: number): (state: CaseState, place: number) => void {
  const current = builder.slots(1);
  return (state, place) => {
    const before = state.slot(current) - 1;
    if (before === place) return;
    if (before >= 0) state.set(first + before, 0);
    if (place >= 0) state.set(first + place, 1);
    state.keep(current, place + 1);
  };
}

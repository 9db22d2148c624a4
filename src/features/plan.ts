import type { ContextSettings } from "../context/settings.ts";
import type { DateOrder } from "../log/time-units.ts";

/** Two places in `FeaturePlan.activities`. */
export type ActivityPair = readonly [number, number];

export interface PlannedAttribute {
  readonly name: string;
  readonly level: "case" | "event";
  /** The known values of a category; left out for a number or a date. */
  readonly values?: readonly string[];
  /** Set for a date, whose value is its time on the clock. An event sees it from `knownAfter` milliseconds after that. */
  readonly date?: { readonly order?: DateOrder; readonly knownAfter?: number };
  /** Places in `FeaturePlan.activities`. The value is held back until one of them has occurred. */
  readonly knownFrom?: readonly number[];
}

/** A column that counts only once one of some activities has occurred. */
export interface LateColumn {
  readonly column: string;
  readonly knownFrom: readonly string[];
}

/**
 * Everything that was learnt from the training cases about which features exist. It is stored in the model. Beside
 * these shared fields, it has those that its families fitted.
 */
export interface FeaturePlan {
  readonly families: readonly string[];
  readonly activities: readonly string[];
  /** The column that names the person behind each event. */
  readonly resource?: string;
  /** The columns that the features of time were made from. */
  readonly time?: string;
  readonly start?: string;
  /** Marks a model of format 1, whose hours are those of UTC or a named zone, and which knows no aborted work. */
  readonly utcHours?: true;
  readonly attributes: readonly PlannedAttribute[];
  /** How each case is compared with earlier ones, in a log that names a party. */
  readonly context?: ContextSettings;
}

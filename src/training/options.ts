import type { ContextChoices } from "../context/settings.ts";
import type { Reporter } from "../core/reporter.ts";
import type { Family } from "../features/registry.ts";
import type { LabelList } from "../labels/labels.ts";
import type { LossName } from "../learners/loss.ts";
import type { LearnerName, LearnerOption } from "../learners/registry.ts";

/** Each learner adds its numbers, such as `epochs` for the networks. */
export interface TrainOptions extends Reporter, ContextChoices, Readonly<Partial<Record<LearnerOption, number>>> {
  /** Labels, or the ids of known deviants. Without these or `labelColumn`, the model finds what is unusual. */
  readonly labels?: LabelList;
  readonly labelColumn?: string;
  /** Trains for running cases, on each case's first 1 to this many events. */
  readonly prefixes?: number;
  /** The activities that finish a case. They are inferred from the log when left out. */
  readonly closedBy?: readonly string[];
  readonly learner?: LearnerName;
  readonly loss?: LossName;
  /** The share of all deviants that are labelled. It is estimated when left out. */
  readonly labelFrequency?: number;
  /** The feature families. */
  readonly encoding?: readonly Family[];
  /** Columns to use from the first event, even if they seem to restate the labels or to be filled in later. */
  readonly keep?: readonly string[];
  /** Each is `COLUMN=ACTIVITY`: the column counts only once that activity has occurred. */
  readonly knownFrom?: readonly string[];
  /** The ids of the cases that a network validates on, instead of a random share. */
  readonly validationCases?: readonly string[];
  readonly seed?: number;
  /** The model is the same for any number. */
  readonly threads?: number;
  /** Has the workers of this Redis or Valkey count what is usual. */
  readonly redis?: string;
  /** Hears the score that each labelled case got from a fit that never saw it. A label far from it may be wrong. */
  readonly onHeldOut?: (id: string, score: number) => void;
}

import type { Message } from "../core/messages.ts";
import { SUMMARY_REASONS } from "../features/hindsight/summaries.ts";
import type { LateColumn } from "../features/plan.ts";

/** What training found out, for the user. */
export interface TrainingReport {
  readonly labels: LabelCounts;
  /** Present when some cases could not be compared with the known deviants. They are not among `labels`. */
  readonly setAside?: SetAside;
  readonly features: number;
  /** Present in a model that knows what is usual. */
  readonly habits?: number;
  readonly quality: Quality;
  /** Present when unlabelled cases took part. */
  readonly labelFrequency?: LabelFrequency;
  /** Whether the labelled cases look picked by their scores, as those of `suggest` are. */
  readonly labelsPicked: boolean;
  readonly leftOut: readonly LeftOut[];
  /** The columns that count only from some activity on. */
  readonly late?: readonly LateColumn[];
  /** The activities that were found to settle the outcome. The quality is that of the prefixes before them. */
  readonly deciders?: readonly Decider[];
  readonly suspects: readonly Suspect[];
  readonly notices: readonly string[];
  /** Absent in a model of format 1. */
  readonly codedNotices?: readonly Message[];
}

export interface LabelCounts {
  readonly deviant: number;
  readonly normal: number;
  readonly unlabelled: number;
}

/** How many cases training did not use, for each reason. */
export interface SetAside {
  readonly running: number;
  readonly beganEarlier: number;
  readonly otherPeriods: number;
}

/** How the model does on training cases that were held out from the fit that scored them. */
export interface Quality {
  /** The chance that a deviant's row scores above another case's row, with a 95% interval. */
  readonly auc: number;
  readonly low: number;
  readonly high: number;
  /** How many known deviants it rests on. */
  readonly deviants: number;
  /**
   * What the known deviants are compared with. Unlabelled cases hide deviants, so they understate the quality.
   * Without labels, `damaged` copies of real cases stand in for the deviants, and are compared with the real ones.
   */
  readonly against: "normal" | "unlabelled" | "damaged";
  readonly betterThanChance: boolean;
  /** The share of the known deviants that is flagged, and of the cases that they are compared with. */
  readonly recall: number;
  readonly othersFlagged: number;
  /** Only against normal cases. `trivialF1` is what flagging everything would reach. */
  readonly precision?: number;
  readonly f1?: number;
  readonly trivialF1?: number;
}

/** The share of all deviants that are labelled, with a 90% interval. */
export interface LabelFrequency {
  readonly estimate: number;
  readonly low: number;
  readonly high: number;
  readonly given: boolean;
}

export const LEAK_REASONS = ["holds the labels", "restates the labels", ...SUMMARY_REASONS] as const;

export interface LeftOut {
  readonly column: string;
  readonly reason: (typeof LEAK_REASONS)[number];
}

/** Activities whose occurrence all but coincides with one label. */
export interface Decider {
  readonly label: "deviant" | "normal";
  readonly activities: readonly string[];
}

/** A feature that nearly separates the classes alone. It may be the real cause, or the answer in disguise. */
export interface Suspect {
  readonly feature: string;
  /** The mean of the shares of deviant and of other cases that one cut-off on it gets right. */
  readonly accuracy: number;
}

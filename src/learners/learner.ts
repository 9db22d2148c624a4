import type { Family } from "../features/registry.ts";
import type { Algorithm } from "./algorithm.ts";
import type { LossName } from "./loss.ts";

/** What `train` can be asked for by name: its options and defaults, and the algorithms that it fits. */
export interface Learner<Name extends string = string, Option extends string = string> {
  readonly name: Name;
  /** The numbers that a user may set, each with its line of help. They become flags and library options. */
  readonly options?: Readonly<Record<Option, string>>;
  /** All that its methods can leave in a model. */
  readonly algorithms: readonly Algorithm[];
  /** Checks the options and fills in the defaults. */
  method(options: Partial<Record<Option, number>> & { readonly prefixes?: number }): Method;
  /** Unless a loss is named, it learns a teacher's probabilities for the unlabelled cases. */
  readonly usesTeacher?: boolean;
  /** It must be given every prefix of a case in order to score the last. */
  readonly readsInOrder?: boolean;
  /** It fits in one long job, which threads cannot share, and scores far more slowly than trees. */
  readonly isSlow?: boolean;
  /** Which cases it asks about. By default a varied batch. */
  readonly asksBy?: "uncertainty" | "disagreement";
  /** In active learning, a new model must beat the last on fixed validation cases. */
  readonly keepsBestRound?: boolean;
}

export function learner<const Name extends string, Option extends string = never>(
  definition: Learner<Name, Option>,
): Learner<Name, Option> {
  return definition;
}

/** A learner with the user's options filled in. */
export interface Method {
  /** Their margins are blended. */
  readonly parts: readonly Part[];
  /** The loss when both classes are labelled. By default cross-entropy. */
  readonly loss?: LossName;
  /** The feature families, unless the user names others. By default the usual ones. */
  readonly families?: readonly Family[];
  /** The share of cases that tests an algorithm which cannot be bagged. */
  readonly validation?: number;
  /** Under this loss its output is taken as it is, with the threshold at one half. */
  readonly uncalibratedUnder?: LossName;
}

export interface Part {
  readonly algorithm: Algorithm;
  /** Plain data, since it travels to other threads. */
  readonly settings: unknown;
}

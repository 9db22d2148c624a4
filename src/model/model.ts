import type { ContextSettings } from "../context/settings.ts";
import type { FeaturePlan } from "../features/plan.ts";
import { type FeatureMatrix, rowCount } from "../features/rows/matrix.ts";
import type { Prediction, Predictor } from "../learners/algorithm.ts";
import type { LossName } from "../learners/loss.ts";
import type { LearnerName } from "../learners/registry.ts";
import { algorithmOf, learnerNamed } from "../learners/registry.ts";
import type { Layout } from "../log/log.ts";
import type { PrefixProfiles, Profile } from "../normality/profiles/profile.ts";
import { blended } from "./blend.ts";
import type { Calibration } from "./calibration.ts";
import type { Baseline } from "./changes/baseline.ts";
import type { ModelNormality } from "./mix.ts";
import type { TrainingReport } from "./report.ts";

/** What the training log looked like to the model, so that a monitor can tell when a stream differs. */
export interface Expected {
  /** Also those that are too rare, or come too late, to be features. */
  readonly activities: readonly string[];
  /** For each prefix length, the share of `cases` sampled cases that scored above each of the `cuts`. */
  readonly cases: number;
  readonly cuts: readonly number[];
  readonly above: readonly (readonly number[])[];
}

/** When a monitor raises an alarm, and what that did to cases held out from training. A level of 1 means never. */
export interface AlarmLevels {
  readonly level: number;
  /** At `level`, the share of the deviants that alarm before their outcome, and of the normal cases that ever do. */
  readonly caught: number;
  readonly normalsAlarmed: number;
  /** The lowest level that needs evidence and spares three in four normal cases. */
  readonly lowest: number;
  readonly deviantShare: number;
  readonly casesPerDay: number;
  /** For rising levels, the share of the deviants that is caught, and of all cases that alarm. */
  readonly curve: readonly (readonly [level: number, caught: number, alarmed: number])[];
}

/** What a model for finished cases must see of a case, because it takes a step that is missing there for deviance. */
export interface Needs {
  readonly end: boolean;
  readonly beginning: boolean;
  /** The closing activities, if the user named them. */
  readonly closedBy?: readonly string[];
}

/** A trained model. It is plain data, and never changes. */
export interface Model {
  readonly learner: LearnerName;
  readonly loss: LossName;
  /** The longest prefix that it was trained on; left out in a model for finished cases. */
  readonly prefixes?: number;
  readonly seed: number;
  /** How its log was read. Give it to `readLog` as `like`, to read new logs the same way. */
  readonly layout: Layout;
  /** The activities that finished a case in its log. */
  readonly closing?: readonly string[];
  /** In a model for finished cases that cannot judge partial ones. */
  readonly needs?: Needs;
  readonly plan: FeaturePlan;
  /** The weighted margins of the parts add up, and the calibration turns the sum into the score. Without labels there are none. */
  readonly parts: readonly { readonly weight: number; readonly predictor: Predictor }[];
  readonly calibration: Calibration;
  /** A score at or above this gets the verdict "deviant". */
  readonly threshold: number;
  readonly profile: Profile;
  /** In a model for running cases. */
  readonly expected?: Expected;
  /** In a model for running cases, from format 2 on. */
  readonly alarms?: AlarmLevels;
  readonly prefixProfiles?: PrefixProfiles;
  /** Absent in a model of format 1. */
  readonly baseline?: Baseline;
  /** In a model from few labels, or from none. */
  readonly normality?: ModelNormality;
  readonly report: TrainingReport;
}

/** A case that `isOpen` lacks steps that the model would miss, and is not flagged whatever it scores. */
export function verdictOf({ threshold }: Model, score: number, isOpen = false): "deviant" | "normal" {
  return score >= threshold && !isOpen ? "deviant" : "normal";
}

/** How the model compares a case with earlier ones, if it does. */
export function contextSettingsOf({ plan, normality }: Model): ContextSettings | undefined {
  return plan.context ?? normality?.plan.context;
}

/** Whether the model must be given every prefix of a case in order to score the last. */
export function readsInOrder({ learner }: Model): boolean {
  return !!learnerNamed(learner).readsInOrder;
}

/** The classifier's margin of each row, before the calibration, and those of the members of an ensemble. */
export function predictRows({ parts }: Model, matrix: FeatureMatrix): Prediction {
  if (!parts.length) return { margins: new Float32Array(rowCount(matrix)) };
  const predictions = parts.map(({ predictor }) => algorithmOf(predictor).predict(predictor, matrix));
  const margins = blended(
    predictions.map((prediction) => prediction.margins),
    parts.map(({ weight }) => weight),
  );
  return { margins, members: parts.length === 1 ? predictions[0].members : undefined };
}

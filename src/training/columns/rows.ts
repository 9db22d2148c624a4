import { gathered, range } from "../../core/arrays.ts";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import type { Feature } from "../../features/feature.ts";
import { fitPlan } from "../../features/fit-plan.ts";
import type { FeaturePlan } from "../../features/plan.ts";
import type { Family } from "../../features/registry.ts";
import { familyNamed } from "../../features/registry.ts";
import { type FeatureMatrix, LogEncoder } from "../../features/rows/matrix.ts";
import { caseLength } from "../../log/log.ts";
import { knownDeviants, type TrainingSet } from "../cases/training-set.ts";
import type { ColumnUse } from "./column-use.ts";

export interface RowChoices extends ColumnUse {
  readonly unlinked?: readonly string[];
  readonly families: readonly Family[];
  /** A row for each usable prefix, or one for each whole trace. */
  readonly asPrefixes: boolean;
  /** Whether a case's label may help to choose the patterns. It must not if the case is to test the model. */
  readonly mayMine?: (at: number) => boolean;
}

export interface TrainingRows {
  readonly plan: FeaturePlan;
  readonly features: readonly Feature[];
  readonly matrix: FeatureMatrix;
  /** Whether labels chose some of the features. */
  readonly learntFromLabels: boolean;
}

/** Chooses features on the rows that will be learnt from, and encodes those rows. */
export function trainingRows(set: TrainingSet, choices: RowChoices): TrainingRows {
  const { families, leftOut, unlinked = [], late, pastDates, context, asPrefixes, mayMine } = choices;
  const { log, cases } = set;
  const lengths = asPrefixes ? set.lengths : cases.map((caseIndex) => caseLength(log, caseIndex));
  const mined = range(cases.length).filter((at) => mayMine?.(at));
  const mining = {
    log,
    cases: gathered(cases, mined),
    lengths: gathered(lengths, mined),
    isDeviant: gathered(knownDeviants(set.status), mined),
  };
  const plan = fitPlan(
    { log, cases, lengths },
    { families, leaveOut: [...leftOut.map(({ column }) => column), ...unlinked], late, pastDates, mining, context },
  );
  const encoder = new LogEncoder(log, plan);
  const { features } = encoder.encoder;
  if (!features.length)
    throw new InputError(
      "no-features",
      said`${log.name} gives no features for ${option("encoding", families.join())}. Add others.`,
      { families },
    );
  const learntFromLabels = features.some(({ family }) => familyNamed(family).learnsFromLabels);
  return {
    plan,
    features,
    learntFromLabels,
    matrix: asPrefixes ? encoder.prefixes(cases, lengths) : encoder.wholeCases(cases),
  };
}

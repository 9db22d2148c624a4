import { FAMILIES, type Family, familyNamed, USUAL_FAMILIES } from "../features/registry.ts";
import type { Learner, Method } from "../learners/learner.ts";
import type { LossName } from "../learners/loss.ts";
import { DEFAULT_LEARNER, type LearnerName, learnerNamed } from "../learners/registry.ts";
import type { TrainOptions } from "./options.ts";

/** The method that the options ask for, with nothing left to defaults. */
export interface ChosenMethod extends Method {
  readonly name: LearnerName;
  readonly learner: Learner;
  readonly loss: LossName;
  readonly families: readonly Family[];
  /** Whether each part is fitted once for each fold. If not, the validation cases are kept from its one fit. */
  readonly isBagged: boolean;
  /** The share of cases that is kept from such a fit, and from the families that learn from labels. */
  readonly validation: number;
}

const VALIDATION = 0.3;

export function methodFor(options: TrainOptions): ChosenMethod {
  const { learner: name = DEFAULT_LEARNER, encoding } = options;
  const learner = learnerNamed(name);
  const method = learner.method(options as Parameters<Learner["method"]>[0]);
  const families = FAMILIES.filter((family) => (encoding ?? method.families ?? USUAL_FAMILIES).includes(family));
  const isBagged = method.parts.every(({ algorithm }) => algorithm.mean);
  const needsValidation = !isBagged || families.some((family) => familyNamed(family).learnsFromLabels);
  const { loss = "ce", validation = needsValidation ? VALIDATION : 0 } = method;
  return { ...method, name, learner, loss, families, isBagged, validation };
}

import { range } from "../core/arrays.ts";
import { InputError } from "../core/errors.ts";
import { type Message, option, said } from "../core/messages.ts";
import { fitPlan } from "../features/fit-plan.ts";
import type { FeaturePlan } from "../features/plan.ts";
import { familyNamed } from "../features/registry.ts";
import { Status } from "../labels/labels.ts";
import type { EventLog } from "../log/log.ts";
import { columnCaveats } from "../training/caveats.ts";
import { checkOptions } from "../training/check-options.ts";
import { columnUse } from "../training/columns/column-use.ts";
import { methodFor } from "../training/method.ts";
import type { TrainOptions } from "../training/options.ts";

/** They choose the features as they do for `train`, and so have no use beside a model. */
export const FITTING_OPTIONS = ["encoding", "keep", "knownFrom", "partyColumn", "referenceColumn"] as const;

export type FittingOptions = Pick<TrainOptions, (typeof FITTING_OPTIONS)[number] | "closedBy">;

/** The features that training would choose on all cases of a log, whose `lengths` these are, if it had no label. */
export function fittedPlan(
  log: EventLog,
  lengths: Int32Array,
  options: FittingOptions & { readonly everyPrefix?: boolean },
): { plan: FeaturePlan; notices: Message[] } {
  const { encoding, everyPrefix } = options;
  checkOptions({ encoding });
  const { families } = methodFor({ encoding });
  const needsLabels = families.find((name) => familyNamed(name).learnsFromLabels);
  if (needsLabels)
    throw new InputError(
      "family-needs-labels",
      said`${option("encoding", needsLabels)} chooses its features by labels. Train a model with it, and give that as ${option("model")}.`,
      { family: needsLabels },
    );
  // As for an early model, a prefix must not show a column that was filled in after it.
  const prefixes = everyPrefix ? lengths.reduce((longest, length) => Math.max(longest, length), 1) : undefined;
  const status = new Int8Array(lengths.length).fill(Status.unlabelled);
  const columns = columnUse(log, { status }, { ...options, prefixes });
  const span = { log, cases: range(lengths.length), lengths };
  return {
    plan: fitPlan(span, { ...columns, families, leaveOut: columns.leftOut.map(({ column }) => column) }),
    notices: columnCaveats(columns),
  };
}

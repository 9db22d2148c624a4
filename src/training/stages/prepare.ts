import { gathered } from "../../core/arrays.ts";
import type { Random } from "../../core/random.ts";
import type { LogLabels } from "../../labels/labels.ts";
import { matcherOf } from "../../log/column-names.ts";
import type { EventLog } from "../../log/log.ts";
import type { LabelCounts, LabelFrequency, SetAside } from "../../model/report.ts";
import { fairCases } from "../cases/fair-cases.ts";
import { dealFolds, drawValidation, type Folds } from "../cases/folds.ts";
import { labelCounts, type TrainingSet, trainingSet } from "../cases/training-set.ts";
import { columnUse } from "../columns/column-use.ts";
import { type TrainingRows, trainingRows } from "../columns/rows.ts";
import { unlinkedColumns } from "../columns/unlinked.ts";
import { givenFrequency } from "../labelling/label-frequency.ts";
import { type ChosenMethod, methodFor } from "../method.ts";
import type { TrainOptions } from "../options.ts";
import { chooseStrategy, type Strategy } from "../strategy.ts";

/** The cases, columns and rows to learn from, and how they will be learnt. */
export interface Prepared {
  readonly options: TrainOptions;
  readonly method: ChosenMethod;
  readonly strategy: Strategy;
  readonly labels: LogLabels;
  readonly set: TrainingSet;
  readonly setAside?: SetAside;
  readonly counts: LabelCounts;
  /** The label frequency, if the user gave it. */
  readonly given?: LabelFrequency;
  readonly folds: Folds;
  /** 1 for each validation case of the set. */
  readonly reserved: Uint8Array;
  readonly columns: ReturnType<typeof columnUse>;
  /** The columns of a wide log that are left out for showing no link to the labels. */
  readonly unlinked: readonly string[];
  readonly rows: TrainingRows;
}

export function prepare(log: EventLog, labels: LogLabels, options: TrainOptions, random: Random): Prepared {
  const { prefixes, labelFrequency, validationCases } = options;
  const method = methodFor(options);
  const { setAside, ...fair } = fairCases(log, labels, options);
  const fairCounts = labelCounts({ status: gathered(labels.status, fair.cases), poolWeight: 1 });
  const strategy = chooseStrategy(options, method, fairCounts);
  const asPrefixes = prefixes !== undefined || !!method.learner.readsInOrder;
  const set = trainingSet(log, labels, {
    ...fair,
    prefixes,
    needsEvents: asPrefixes,
    poolUse: strategy.poolUse,
    random,
  });
  const counts = labelCounts(set);
  const given = labelFrequency === undefined ? undefined : givenFrequency(counts, labelFrequency);
  const folds = dealFolds(set.status, random);
  const reserved = validationCases
    ? marked(set, validationCases)
    : drawValidation(set.status, method.validation, random);
  const columns = columnUse(log, labels, options);
  // The papers' learners, and an encoding that is named, take the columns as they are.
  const unlinked = method.isBagged && !options.encoding ? unlinkedColumns(set, matcherOf(options.keep ?? [])) : [];
  const mayMine = (at: number): boolean => !reserved[at];
  const rows = trainingRows(set, { families: method.families, ...columns, unlinked, asPrefixes, mayMine });
  return { options, method, strategy, labels, set, setAside, counts, given, folds, reserved, columns, unlinked, rows };
}

function marked({ log, cases }: TrainingSet, ids: readonly string[]): Uint8Array {
  const wanted = new Set(ids);
  return Uint8Array.from(cases, (caseIndex) => Number(wanted.has(log.caseIds[caseIndex])));
}

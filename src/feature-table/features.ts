import { range } from "../core/arrays.ts";
import { InputError } from "../core/errors.ts";
import { type Message, option, said, type WithNotices, withNotices } from "../core/messages.ts";
import type { Reporter } from "../core/reporter.ts";
import { isAdditive } from "../explain/exact.ts";
import { cutsOf } from "../jobs/parts.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import type { ChangeOptions } from "../model/changes/corrections.ts";
import type { Model } from "../model/model.ts";
import { encoderFor } from "../model/model-encoder.ts";
import { cautions, checkedLog, lengthCautions } from "../model/score.ts";
import type { FeatureColumn } from "./columns.ts";
import { contributionRows } from "./contribution-rows.ts";
import { FITTING_OPTIONS, type FittingOptions, fittedPlan } from "./fitted-plan.ts";
import { type FeatureRow, type RowSource, valueRows } from "./value-rows.ts";

export interface FeaturesOptions extends Reporter, ChangeOptions, FittingOptions {
  /** Gives the features that this model scores with. Without it, they are chosen on the log, with no label. */
  readonly model?: Model;
  /** A row after each event of each case, instead of one after the last. */
  readonly everyPrefix?: boolean;
  /** Gives what each feature adds to the log-odds of the model's score, instead of its value. */
  readonly contributions?: boolean;
}

/** Rows in the order of the log's cases. They are worked out as they are read, so memory stays flat. */
export interface FeatureTable extends Iterable<FeatureRow>, WithNotices {
  /** What each of a row's `values` is. */
  readonly columns: readonly FeatureColumn[];
  readonly rowCount: number;
}

const BATCH_EVENTS = 1 << 13;

/** The numbers that describe each case or prefix, or their shares of its score. */
export function features(given: EventLog, options: FeaturesOptions = {}): FeatureTable {
  checkFeaturesOptions(options);
  const { model, everyPrefix = false, onProgress } = options;
  const { log, notices: changes } = model ? checkedLog(given, { ...options, model }) : { log: given, notices: [] };
  const cases = range(log.caseIds.length);
  const lengths = cases.map((caseIndex) => caseLength(log, caseIndex));
  const { source, notices } = model ? sourceWith(model, log, lengths, options) : fittedSource(log, lengths, options);
  function* rows(): Generator<FeatureRow> {
    const cuts = cutsOf(log, BATCH_EVENTS);
    for (let at = 1; at < cuts.length; at++) {
      const [from, to] = [cuts[at - 1], cuts[at]];
      onProgress?.({ task: "Making features", done: from / cases.length });
      yield* source.rows({ cases: cases.subarray(from, to), lengths: lengths.subarray(from, to), everyPrefix });
    }
  }
  return {
    ...withNotices([...changes, ...notices]),
    columns: source.columns,
    rowCount: everyPrefix ? log.caseStart[cases.length] : cases.length,
    [Symbol.iterator]: rows,
  };
}

interface Source {
  readonly source: RowSource;
  readonly notices: readonly Message[];
}

function sourceWith(model: Model, log: EventLog, lengths: Int32Array, options: FeaturesOptions): Source {
  const encoder = encoderFor(log, model, options);
  if (!options.contributions)
    return { source: valueRows(log, model.plan, encoder.unusualness), notices: encoder.notices };
  return {
    source: contributionRows(log, model, encoder),
    notices: [...encoder.notices, ...cautions(model), ...lengthCautions(model, lengths, !!options.everyPrefix)],
  };
}

function fittedSource(log: EventLog, lengths: Int32Array, options: FeaturesOptions): Source {
  const { plan, notices } = fittedPlan(log, lengths, options);
  return { source: valueRows(log, plan), notices };
}

/** Refuses options that would have no effect. It needs no log. */
export function checkFeaturesOptions(options: FeaturesOptions): void {
  const { model, contributions } = options;
  const unused = model ? FITTING_OPTIONS : (["contributions", "rename", "scale", "allowChanges"] as const);
  const name = unused.find((name) => options[name]);
  if (name !== undefined)
    throw new InputError(
      "conflicting-options",
      model
        ? said`A model has its own features, which ${option(name)} cannot change. Drop that or ${option("model")}.`
        : said`${option(name)} needs ${option("model")}.`,
      { options: [name, "model"] },
    );
  if (model && contributions && !isAdditive(model))
    throw new InputError(
      "no-exact-contributions",
      said`A model from ${option("learner", model.learner)} has no exact contributions. Train one with ${option("learner", "auto")}, or have explain estimate them for one case.`,
      { learner: model.learner },
    );
}

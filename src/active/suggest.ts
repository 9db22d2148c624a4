import { range } from "../core/arrays.ts";
import { checkAmong } from "../core/checks.ts";
import { InputError } from "../core/errors.ts";
import { type Message, message, type WithNotices, withNotices } from "../core/messages.ts";
import { Random } from "../core/random.ts";
import { counted, quoted, thousands } from "../core/words.ts";
import { checkedCount } from "../explain/explain.ts";
import { train } from "../jobs/train.ts";
import { caseLabels, countOf, labelsOf, Status } from "../labels/labels.ts";
import type { LearnerName } from "../learners/registry.ts";
import { DEFAULT_LEARNER, LEARNERS, learnerNamed } from "../learners/registry.ts";
import { chosenAttribute } from "../log/column-names.ts";
import { codesInCase, type EventLog } from "../log/log.ts";
import { numbersOf } from "../log/values.ts";
import type { ChangeOptions } from "../model/changes/corrections.ts";
import type { Model } from "../model/model.ts";
import { tooPartialFor } from "../model/partial-cases.ts";
import { cautions, checkedLog } from "../model/score.ts";
import { unlessTooFewLabels } from "../training/cases/training-set.ts";
import { columnCaveats } from "../training/caveats.ts";
import { checkOptions } from "../training/check-options.ts";
import { type ColumnUse, columnUse } from "../training/columns/column-use.ts";
import type { TrainOptions } from "../training/options.ts";
import { coldPicks } from "./cold-start.ts";
import { assessPool, modelPicks } from "./model-picks.ts";
import { GOALS, type Goal, type Pick, type Request, randomPicks, STRATEGIES, type Strategy } from "./picks.ts";

export interface SuggestOptions extends TrainOptions, ChangeOptions {
  readonly count?: number;
  /** `learn` picks what teaches the model most, and `find` what is most likely deviant. */
  readonly goal?: Goal;
  /** With `find`: a column of amounts, to turn up the most money at risk. A case is worth its largest amount. */
  readonly valueColumn?: string;
  /** By default the paper's for Folino's learners, and `varied` for the others. */
  readonly strategy?: Strategy;
  /** Picks with this model, instead of training one on the labels. */
  readonly model?: Model;
  /** Unlabelled cases not to ask about. */
  readonly skip?: readonly string[];
}

export interface Suggestion {
  readonly case: string;
  /** Both are left out while there are too few labels for a model. The uncertainty is an entropy in nats. */
  readonly score?: number;
  readonly uncertainty?: number;
  readonly why: string;
  /** Present if chance chose it: from the whole pool, or from among cases that rank the same. */
  readonly random?: Pick["random"];
}

export interface Suggestions extends WithNotices {
  readonly cases: readonly Suggestion[];
  readonly model?: Model;
}

const MOST_SUGGESTED = 2000;
/** Below every amount, of which 0 is one. */
const NO_AMOUNT = -1;

export function usualStrategy(learner: LearnerName): Strategy {
  return learnerNamed(learner).asksBy ?? "varied";
}

/** The unlabelled cases that are most worth a review next. It works from any labels, or from none. */
export async function suggest(givenLog: EventLog, given: SuggestOptions = {}): Promise<Suggestions> {
  const options = given.labelColumn === undefined ? { ...given, labels: caseLabels(given.labels ?? []) } : given;
  const { goal = options.valueColumn === undefined ? "learn" : "find", valueColumn, seed = 1 } = options;
  const learner = options.model?.learner ?? options.learner ?? DEFAULT_LEARNER;
  checkAmong("learner", learner, LEARNERS);
  const { strategy = usualStrategy(learner) } = options;
  const wanted = checkedCount(options.count ?? 20);
  checkSuggestOptions({ ...options, count: wanted, goal, strategy });
  const { log, notices: changes } = options.model
    ? checkedLog(givenLog, { ...options, model: options.model })
    : { log: givenLog, notices: [] };
  const labels = labelsOf(log, options);
  const { status } = labels;
  const skipped = new Set(options.skip);
  const pool = range(status.length).filter((at) => status[at] === Status.unlabelled && !skipped.has(log.caseIds[at]));
  const notices = [...labels.notices, ...changes];
  if (!pool.length)
    return { cases: [], ...withNotices([...notices, message("no-case-left", "No case is left to ask about.")]) };
  if (pool.length < wanted)
    notices.push(
      message("few-cases-left", `Only ${counted(pool.length, "case is", "cases are")} still unlabelled.`, {
        cases: pool.length,
      }),
    );

  const stakes = valueColumn === undefined ? undefined : stakesOf(log, valueColumn, pool, notices);
  // The number of labels varies the draw from round to round under one seed.
  const random = new Random(seed + countOf(status, Status.unlabelled));
  const request: Request = { log, status, pool, count: Math.min(wanted, pool.length), goal, stakes, random };
  const model = options.model ?? (await train(log, options).catch(unlessTooFewLabels));
  if (!model)
    notices.push(
      message("no-model-yet", "There are too few labels for a model yet, so these cases are picked without scores."),
    );
  if (model && !options.model) notices.push(...(model.report.codedNotices ?? []));
  if (model) notices.push(...(options.model ? [] : columnCaveats(model.report)), ...cautions(model));
  const picks = model
    ? modelPicks(request, assessPool(log, pool, model, strategy, tooPartialFor(model, log, options.closedBy)))
    : picksWithoutModel(request, strategy, columnUse(log, labels, options).ofWholeTraces, notices);
  return {
    cases: picks.map(({ at, ...rest }) => ({ case: log.caseIds[pool[at]], ...rest })),
    model,
    ...withNotices(notices),
  };
}

function picksWithoutModel(request: Request, strategy: Strategy, columns: ColumnUse, notices: Message[]): Pick[] {
  if (strategy === "random") return randomPicks(request);
  notices.push(...columnCaveats(columns));
  return coldPicks(request, columns);
}

function checkSuggestOptions(options: SuggestOptions & { count: number }): void {
  const { model, learner = model?.learner ?? DEFAULT_LEARNER, prefixes = model?.prefixes } = options;
  if (model && (learner !== model.learner || prefixes !== model.prefixes)) {
    throw new InputError("--model is trained already. Drop it, or drop --learner and --prefixes.");
  }
  if (!model && (options.rename?.length || options.scale?.length))
    throw new InputError("--rename and --scale fit a log to a trained model. Add --model, or drop them.");
  checkOptions(options);
  checkAmong("goal", options.goal, GOALS);
  checkAmong("strategy", options.strategy, STRATEGIES);
  if (options.count > MOST_SUGGESTED)
    throw new InputError(`--count is at most ${MOST_SUGGESTED}. To rank all cases, use score.`);
  if (options.valueColumn !== undefined && options.goal !== "find")
    throw new InputError("--value-column needs --goal find.");
  if (options.strategy === "disagreement" && usualStrategy(learner) !== "disagreement") {
    const ensembles = LEARNERS.filter((name) => usualStrategy(name) === "disagreement");
    throw new InputError(`--strategy disagreement needs an ensemble. Choose --learner from ${ensembles.join(", ")}.`);
  }
}

function stakesOf(log: EventLog, wanted: string, cases: Int32Array, notices: Message[]): Float64Array {
  const attribute = chosenAttribute(log, wanted, "--value-column");
  const amounts = numbersOf(attribute).map((amount) => (Number.isNaN(amount) ? NO_AMOUNT : Math.abs(amount)));
  if (amounts.every((amount) => amount === NO_AMOUNT))
    throw new InputError(`${quoted(attribute.name)} holds no amounts. Give --value-column a column of numbers.`);
  const stakes = Float64Array.from(cases, (caseIndex) =>
    codesInCase(log, attribute, caseIndex).reduce((most, code) => Math.max(most, amounts[code]), NO_AMOUNT),
  );
  const given = stakes.filter((stake) => stake !== NO_AMOUNT).sort();
  const median = given[given.length >> 1] ?? 1;
  if (given.length < stakes.length) {
    const lacking = counted(stakes.length - given.length, "case");
    notices.push(
      message(
        "amounts-missing",
        `${quoted(attribute.name)} gives no amount for ${lacking}, so the median of ${thousands(median)} stands in.`,
        { column: attribute.name, median },
      ),
    );
  }
  return stakes.map((stake) => (stake === NO_AMOUNT ? median : stake));
}

import { checkAmong } from "../core/checks.ts";
import { InputError } from "../core/errors.ts";
import { message, option, said, type WithNotices, withNotices } from "../core/messages.ts";
import { counted } from "../core/words.ts";
import { checkedCount } from "../explain/explain.ts";
import { caseLabels, labelsOf } from "../labels/labels.ts";
import { DEFAULT_LEARNER, LEARNERS, type LearnerName, learnerNamed } from "../learners/registry.ts";
import type { EventLog } from "../log/log.ts";
import type { ChangeOptions } from "../model/changes/corrections.ts";
import type { Model } from "../model/model.ts";
import { cautions, checkedLog } from "../model/score.ts";
import { columnCaveats } from "../training/caveats.ts";
import { checkOptions } from "../training/check-options.ts";
import type { TrainOptions } from "../training/options.ts";
import { caseAmounts } from "./case-amounts.ts";
import { poolOf, preparePicker } from "./picker.ts";
import { GOALS, type Goal, type Pick, STRATEGIES, type Strategy } from "./picks.ts";

export interface SuggestOptions extends TrainOptions, ChangeOptions {
  readonly count?: number;
  /** `learn` picks what teaches the model most, and `find` what is likely to turn up deviants, of known kinds or new ones. */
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
  /** Both are left out if there is no model. The uncertainty is an entropy in nats. */
  readonly score?: number;
  readonly uncertainty?: number;
  readonly why: string;
  /** Present if chance chose it: from the whole pool, or from among cases that rank the same. */
  readonly random?: Pick["random"];
  /** With the goal `find`: whether it is like the `known` deviants, or odd in a `new` way. */
  readonly kind?: Pick["kind"];
}

export interface Suggestions extends WithNotices {
  readonly cases: readonly Suggestion[];
  readonly model?: Model;
}

const MOST_SUGGESTED = 2000;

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
  const pool = poolOf(log, labels.status, options.skip);
  const notices = [...labels.notices, ...changes];
  if (!pool.length)
    return { cases: [], ...withNotices([...notices, message("no-case-left", "No case is left to ask about.")]) };
  if (pool.length < wanted)
    notices.push(
      message("few-cases-left", `Only ${counted(pool.length, "case is", "cases are")} still unlabelled.`, {
        cases: pool.length,
      }),
    );

  const amounts = valueColumn === undefined ? undefined : caseAmounts(log, valueColumn, pool, notices);
  const picker = await preparePicker(
    { log, labels, pool, strategy, seed, goals: [goal], model: options.model },
    options,
  );
  const model = picker.scored?.model;
  if (!model)
    notices.push(
      message("no-model-yet", "There are too few labels for a model yet, so these cases are picked without scores."),
    );
  if (model && !options.model) notices.push(...(model.report.codedNotices ?? []), ...columnCaveats(model.report));
  notices.push(...(model ? cautions(model) : picker.caveats));
  const picks = picker.pick(goal, wanted, amounts);
  return {
    cases: picks.map(({ caseIndex, ...rest }) => ({ case: log.caseIds[caseIndex], ...rest })),
    model,
    ...withNotices(notices),
  };
}

function checkSuggestOptions(options: SuggestOptions & { count: number }): void {
  const { model, learner = model?.learner ?? DEFAULT_LEARNER, prefixes = model?.prefixes } = options;
  if (model && (learner !== model.learner || prefixes !== model.prefixes)) {
    throw new InputError(
      "conflicting-options",
      said`${option("model")} is trained already. Drop it, or drop ${option("learner")} and ${option("prefixes")}.`,
      { options: ["model", "learner", "prefixes"] },
    );
  }
  if (!model && (options.rename?.length || options.scale?.length))
    throw new InputError(
      "option-needs-other",
      said`${option("rename")} and ${option("scale")} fit a log to a trained model. Add ${option("model")}, or drop them.`,
      { option: options.rename?.length ? "rename" : "scale", needs: "model" },
    );
  checkOptions(options);
  checkAmong("goal", options.goal, GOALS);
  checkAmong("strategy", options.strategy, STRATEGIES);
  if (options.count > MOST_SUGGESTED)
    throw new InputError(
      "too-many-suggestions",
      said`${option("count")} is at most ${MOST_SUGGESTED}. To rank all cases, use score.`,
      { option: "count", value: options.count, most: MOST_SUGGESTED },
    );
  if (options.valueColumn !== undefined && options.goal !== "find")
    throw new InputError("option-needs-other", said`${option("valueColumn")} needs ${option("goal", "find")}.`, {
      option: "valueColumn",
      needs: "goal",
    });
  if (options.strategy === "disagreement" && usualStrategy(learner) !== "disagreement") {
    const ensembles = LEARNERS.filter((name) => usualStrategy(name) === "disagreement");
    throw new InputError(
      "strategy-needs-ensemble",
      said`${option("strategy", "disagreement")} needs an ensemble. Choose ${option("learner")} from ${ensembles.join(", ")}.`,
      { learner, allowed: ensembles },
    );
  }
}

import { checkAmong, checkWhole } from "../core/checks.ts";
import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";
import { counted } from "../core/words.ts";
import type { ExecutorOptions } from "../jobs/executor.ts";
import { countOf, Status } from "../labels/labels.ts";
import { LEARNER_OPTIONS, type LearnerOption, learnerNamed } from "../learners/registry.ts";
import type { EventLog } from "../log/log.ts";
import { checkPolicy, type PolicyOptions } from "../monitor/engine/policy.ts";
import { checkOptions } from "../training/check-options.ts";
import type { TrainOptions } from "../training/options.ts";
import { type Arm, type Design, EXPERIMENTS, type Experiment, PLANS } from "./experiments.ts";
import { SPLITS, type SplitKind } from "./split.ts";

export interface EvaluateOptions
  extends Design,
    PolicyOptions,
    ExecutorOptions,
    Omit<TrainOptions, "validationCases" | "onHeldOut"> {
  readonly experiment?: Experiment;
  /** By default `time` with prefixes, and `random` without. `none` is for `unlabelled` alone, in place of `random`. */
  readonly split?: SplitKind;
  /** How many runs each result is the mean of. */
  readonly seeds?: number;
  /** The k of the top-k metrics. By default a twentieth of the test cases, between 10 and 100, times their prefixes. For `unlabelled` it is 100. */
  readonly top?: number;
}

const OF_LEARNERS = [
  "learner",
  "learners",
  "loss",
  "losses",
  "labelFrequency",
  "encoding",
  ...(Object.keys(LEARNER_OPTIONS) as LearnerOption[]),
] as const;
/** So that training keeps three after the test and the hiding have taken theirs. */
const LEAST_DEVIANTS: Record<Experiment, number> = { compare: 5, unlabelled: 1, expert: 5, hidden: 15, frequency: 8 };

/** The experiment's setups, with the user's own training options under each. */
export function armsFor(experiment: Experiment, options: EvaluateOptions): Arm[] {
  checkAmong("experiment", experiment, EXPERIMENTS);
  checkAmong("split", options.split, SPLITS);
  checkWhole("seeds", options.seeds, 1, 100);
  checkWhole("top", options.top, 1, 1e9);
  checkWhole("rounds", options.rounds, 0, 1000);
  checkWhole("start", options.start, 0, 1e9);
  if (options.labels === undefined && options.labelColumn === undefined)
    throw new InputError(
      "labels-needed",
      said`It takes labels to measure a model. Give them with either ${option("labels")} or ${option("labelColumn")}.`,
    );
  checkUnlabelled(experiment, options);
  const forExpert = [options.rounds, options.start, options.counts].some((value) => value !== undefined);
  if (forExpert && experiment !== "expert")
    throw new InputError(
      "option-of-other-experiment",
      said`${option("rounds")}, ${option("start")} and ${option("counts")} need ${option("experiment", "expert")}.`,
      { experiment },
    );
  if (options.losses && (experiment === "compare" || experiment === "expert")) {
    throw new InputError(
      "option-of-other-experiment",
      said`${option("losses")} needs ${option("experiment")} to be hidden or frequency. For one loss, use ${option("loss")}.`,
      { experiment },
    );
  }
  for (const count of options.counts ?? []) checkWhole("counts", count, 1, 2000);
  const { learner, loss, labelFrequency, prefixes, encoding, keep, closedBy } = options;
  const design = {
    ...options,
    learners: options.learners ?? (learner && [learner]),
    losses: options.losses ?? (loss && [loss]),
  };
  const arms = PLANS[experiment].arms(design).map((arm): Arm => {
    const taken = Object.keys(learnerNamed(arm.options.learner).options ?? {}) as LearnerOption[];
    const forLearner = Object.fromEntries(taken.map((option) => [option, options[option]]));
    const forLabels = arm.hidden === undefined ? { loss, labelFrequency } : {};
    return { ...arm, options: { prefixes, encoding, keep, closedBy, ...forLearner, ...forLabels, ...arm.options } };
  });
  if (!arms.length)
    throw new InputError("nothing-to-evaluate", "There is nothing to evaluate. Name at least one learner and loss.");
  for (const arm of arms)
    checkOptions({
      ...arm.options,
      labels: options.labels,
      labelColumn: options.labelColumn,
      seed: options.seed,
      threads: options.threads,
    });
  return arms;
}

function checkUnlabelled(experiment: Experiment, options: EvaluateOptions): void {
  if (experiment !== "unlabelled" && options.split === "none")
    throw new InputError(
      "option-of-other-experiment",
      said`${option("split", "none")} would test on the labels that were learnt. It needs ${option("experiment", "unlabelled")}.`,
      { experiment },
    );
  const unused = OF_LEARNERS.find((name) => options[name] !== undefined);
  if (experiment === "unlabelled" && unused)
    throw new InputError(
      "option-of-other-experiment",
      said`${option("experiment", experiment)} trains no learner, so it takes no ${option(unused)}. Drop it.`,
      { experiment, option: unused },
    );
}

/** Early models are also tried on the monitor's policy, where there is one result for each. */
export function policyFor(log: EventLog, experiment: Experiment, options: EvaluateOptions): PolicyOptions | undefined {
  const { missCost, actionCost, alarmsPerDay, delay } = options;
  const policy = { missCost, actionCost, alarmsPerDay, delay };
  checkPolicy(policy);
  if (alarmsPerDay !== undefined && !log.layout.timeColumn)
    throw new InputError("needs-times", said`${log.name} has no times, so ${option("alarmsPerDay")} cannot work.`);
  if (options.prefixes && !PLANS[experiment].axis) return policy;
  if (Object.values(policy).every((value) => value === undefined)) return undefined;
  throw new InputError(
    "alarms-not-replayed",
    said`Alarms are replayed only with ${option("prefixes")}, in the experiments compare and unlabelled.`,
  );
}

export function checkLabels(status: Int8Array, experiment: Experiment, withPool: boolean): void {
  const deviants = countOf(status, Status.deviant);
  if (deviants < LEAST_DEVIANTS[experiment]) {
    throw new InputError(
      "too-few-labels",
      said`${option("experiment", experiment)} needs at least ${counted(LEAST_DEVIANTS[experiment], "case")} labelled deviant, and has ${deviants}.`,
      { needed: LEAST_DEVIANTS[experiment], found: deviants },
    );
  }
  const unlabelled = countOf(status, Status.unlabelled);
  if (experiment !== "compare" && experiment !== "unlabelled" && (withPool || unlabelled > status.length / 10)) {
    const problem = said`${option("experiment", experiment)} hides labels and needs the truth, but ${counted(unlabelled, "case has", "cases have")} none`;
    throw new InputError(
      "needs-all-labels",
      said`${problem}. Use ${option("experiment", "compare")}, or label at least nine cases in ten.`,
      { unlabelled },
    );
  }
}

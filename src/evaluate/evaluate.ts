import { basename } from "node:path";
import { sum } from "../core/arrays.ts";
import { checkAmong, checkWhole } from "../core/checks.ts";
import { InputError } from "../core/errors.ts";
import { option, said, type WithNotices, withNotices } from "../core/messages.ts";
import { once } from "../core/once.ts";
import { counted, percent, thousands } from "../core/words.ts";
import { type ExecutorOptions, executorFor } from "../jobs/executor.ts";
import { caseLabels, countOf, labelsOf, Status } from "../labels/labels.ts";
import { type LearnerOption, learnerNamed } from "../learners/registry.ts";
import type { EventLog } from "../log/log.ts";
import { plainLog } from "../log/plain-log.ts";
import { checkPolicy, type PolicyOptions, policyInWords } from "../monitor/engine/policy.ts";
import { againstPool } from "../training/calibration/quality.ts";
import { settledCases } from "../training/cases/open-outcomes.ts";
import { checkOptions } from "../training/check-options.ts";
import type { TrainOptions } from "../training/options.ts";
import type { AlarmFigures } from "./alarms.ts";
import { type Arm, type Design, EXPERIMENTS, type Experiment, PLANS } from "./experiments.ts";
import type { Metric } from "./metrics.ts";
import { adviceFor } from "./report/advice.ts";
import { screened } from "./screening.ts";
import { SPLITS, type SplitKind, TEST_SHARE, tooRecent } from "./split.ts";
import { type Estimates, estimates, meanAlarms, type Result, resultsOf } from "./summary.ts";
import { type Ground, type Outcome, TRIALS } from "./trial.ts";

export interface EvaluateOptions
  extends Design,
    PolicyOptions,
    ExecutorOptions,
    Omit<TrainOptions, "validationCases" | "onHeldOut"> {
  readonly experiment?: Experiment;
  /** By default `time` with prefixes, and `random` without. */
  readonly split?: SplitKind;
  /** How many runs each result is the mean of. */
  readonly seeds?: number;
  /** The k of the top-k metrics. By default a twentieth of the test cases, between 10 and 100, times their prefixes. */
  readonly top?: number;
}

export interface Evaluation extends WithNotices {
  readonly log: string;
  readonly experiment: Experiment;
  readonly question: string;
  /** How it was measured, in plain words. */
  readonly method: readonly string[];
  /** What `x` stands for in the results; left out when there is one result for each series. */
  readonly axis?: string;
  readonly metrics: readonly Metric[];
  readonly top: number;
  readonly results: readonly Result[];
  /** What no learning reaches: one score for every case, and every case flagged. */
  readonly trivial: Estimates;
  /** When alarms were replayed, what one at the first event of every case would do. */
  readonly trivialAlarms?: AlarmFigures;
  /** What the results suggest, in plain words. */
  readonly advice?: string;
}

const WITH_NORMALS: readonly Metric[] = ["auc", "averagePrecision", "f1", "gMean", "topPrecision", "brier"];
/** All that can be known without treating an unlabelled case as normal. */
const DEVIANTS_ONLY: readonly Metric[] = ["topRecall", "recall", "flagged"];
/** So that training keeps three after the test and the hiding have taken theirs. */
const LEAST_DEVIANTS: Record<Experiment, number> = { compare: 5, expert: 5, hidden: 15, frequency: 8 };

/** Measures learners on a log's own labels, on cases that they did not train on. */
export async function evaluate(log: EventLog, given: EvaluateOptions): Promise<Evaluation> {
  const options = given.labels ? { ...given, labels: caseLabels(given.labels) } : given;
  const { experiment = "compare", prefixes, seeds = 5, seed = 1, onProgress } = options;
  const { split = prefixes && log.layout.timeColumn ? "time" : "random" } = options;
  const arms = armsFor(experiment, { ...options, split, seeds });
  const policy = policyFor(log, experiment, options);
  const labels = labelsOf(log, options);
  const settled = settledCases(log, labels, options.closedBy);
  const status = labels.status.filter((_, caseIndex) => !settled.unsettled[caseIndex]);
  const withPool = againstPool(status);
  checkLabels(status, experiment, withPool);
  const tested = TEST_SHARE * (status.length - (withPool ? 0 : countOf(status, Status.unlabelled)));
  const rowsPerCase = Math.round(Math.min(prefixes ?? 1, Math.max(1, log.time.length / log.caseIds.length)));
  const { top = rowsPerCase * Math.max(10, Math.min(100, Math.round(tested / 20))) } = options;
  if (top > Math.max(10, tested) * rowsPerCase)
    throw new InputError("top-too-large", said`${option("top", top)} is more than the test holds. Lower it.`, { top });
  const { attributes, notices, ...foresight } = screened(log, labels, options);
  const recent = split === "time" ? tooRecent(settled) : undefined;
  const ground: Ground = {
    log: { ...plainLog(log), attributes },
    ...foresight,
    settled,
    recent,
    split,
    withPool,
    top,
    policy,
  };

  const executor = await executorFor(TRIALS, options);
  const effortOf = ({ options: { learner }, expert }: Arm): number =>
    (learnerNamed(learner).isSlow ? 3 : 1) * (1 + (expert?.rounds ?? 0));
  const started = new Map<string, Promise<Outcome>>();
  let [effort, spent] = [0, 0];
  const outcomeOf = (arm: Arm, runSeed: number): Promise<Outcome> => {
    const setup = { options: arm.options, hidden: arm.hidden, expert: arm.expert, seed: runSeed };
    return once(started, JSON.stringify(setup), () => {
      effort += effortOf(arm);
      return executor.run({ ...setup, ground }).finally(() => {
        spent += effortOf(arm);
        onProgress?.({ task: "Evaluating", done: spent / effort });
      });
    });
  };
  // Seed by seed, so that early progress has seen every kind of run and foretells the time left.
  const bySeed = await Promise.all(
    Array.from({ length: seeds }, (_, at) => Promise.all(arms.map((arm) => outcomeOf(arm, seed + at)))),
  ).finally(executor.close);

  const metrics = withPool ? DEVIANTS_ONLY : WITH_NORMALS;
  const results = arms.flatMap((arm, at) =>
    resultsOf(
      arm,
      bySeed.map((outcomes) => outcomes[at]),
      metrics,
      split,
    ),
  );
  const trivial = estimates(
    bySeed.map(([{ trivial }]) => trivial),
    metrics,
    split,
  );
  const { question, axis } = PLANS[experiment];
  const method = methodInWords(ground, prefixes, seeds);
  const advice = experiment === "compare" ? adviceFor(results, trivial, metrics[0]) : undefined;
  return {
    log: basename(log.name),
    experiment,
    question,
    method,
    axis,
    metrics,
    top,
    results,
    trivial,
    trivialAlarms: meanAlarms(bySeed.flatMap(([{ steps }]) => steps[0].trivialAlarms ?? [])),
    advice,
    ...withNotices([...labels.notices, ...notices, ...bySeed.flat().flatMap((outcome) => outcome.notices)]),
  };
}

/** The experiment's setups, with the user's own training options under each. */
function armsFor(experiment: Experiment, options: EvaluateOptions): Arm[] {
  checkAmong("experiment", experiment, EXPERIMENTS);
  checkAmong("split", options.split, SPLITS);
  checkWhole("seeds", options.seeds, 1, 100);
  checkWhole("top", options.top, 1, 1e9);
  checkWhole("rounds", options.rounds, 0, 1000);
  checkWhole("start", options.start, 0, 1e9);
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

/** Early models are also tried on the monitor's policy, when learners are compared. */
function policyFor(log: EventLog, experiment: Experiment, options: EvaluateOptions): PolicyOptions | undefined {
  const { missCost, actionCost, alarmsPerDay, delay } = options;
  const policy = { missCost, actionCost, alarmsPerDay, delay };
  checkPolicy(policy);
  if (alarmsPerDay !== undefined && !log.layout.timeColumn)
    throw new InputError("needs-times", said`${log.name} has no times, so ${option("alarmsPerDay")} cannot work.`);
  if (options.prefixes && experiment === "compare") return policy;
  if (Object.values(policy).every((value) => value === undefined)) return undefined;
  throw new InputError(
    "alarms-not-replayed",
    said`Alarms are replayed only with ${option("prefixes")}, in the experiment compare.`,
  );
}

function checkLabels(status: Int8Array, experiment: Experiment, withPool: boolean): void {
  const deviants = countOf(status, Status.deviant);
  if (deviants < LEAST_DEVIANTS[experiment]) {
    throw new InputError(
      "too-few-labels",
      said`${option("experiment", experiment)} needs at least ${LEAST_DEVIANTS[experiment]} cases labelled deviant, and has ${deviants}.`,
      { needed: LEAST_DEVIANTS[experiment], found: deviants },
    );
  }
  const unlabelled = countOf(status, Status.unlabelled);
  if (experiment !== "compare" && (withPool || unlabelled > status.length / 10)) {
    const problem = said`${option("experiment", experiment)} hides labels and needs the truth, but ${counted(unlabelled, "case has", "cases have")} none`;
    throw new InputError(
      "needs-all-labels",
      said`${problem}. Use ${option("experiment", "compare")}, or label at least nine cases in ten.`,
      { unlabelled },
    );
  }
}

function methodInWords(
  { labels, settled, recent, split, withPool, top, policy }: Ground,
  prefixes: number | undefined,
  seeds: number,
): string[] {
  const status = labels.status.filter((_, caseIndex) => !settled.unsettled[caseIndex]);
  const [open, tooNew] = [labels.status.length - status.length, sum(recent ?? [])];
  const [deviant, normal, unlabelled] = [Status.deviant, Status.normal, Status.unlabelled].map((wanted) =>
    countOf(status, wanted),
  );
  const test =
    split === "time"
      ? `the ${percent(TEST_SHARE)} that began last, with training cut off where they begin (a label without a decided_event counts as known by then)`
      : `a random ${percent(TEST_SHARE)}`;
  return [
    `Of ${thousands(deviant)} deviant, ${thousands(normal)} normal and ${thousands(unlabelled)} unlabelled cases, each run tests on ${test}.`,
    open > 0 && `${counted(open, "case is", "cases are")} set aside as running, or as begun before the log.`,
    tooNew > 0 &&
      `The test ends before the ${counted(tooNew, "latest case")}, which began too late for slow outcomes to show.`,
    prefixes ? `Every prefix of up to ${counted(prefixes, "event")} is scored.` : "Finished cases are scored.",
    `Figures are means of ${counted(seeds, "run")}, with 95% intervals. The top k is the ${top} highest scores.`,
    policy &&
      `Alarms come from playing each whole test case through the monitor's policy: ${policyInWords(policy)}. A deviant is caught if its alarm comes before its deciding event, or else before its last.`,
    withPool &&
      "Too few cases are labelled normal to know precision or AUC. Recall is that of the held-out known deviants, ranked among all test cases; unknown deviants rightly take some of the top places.",
    !withPool &&
      unlabelled > 0 &&
      "Only labelled cases are tested. If they were picked, not drawn at random, other cases may fare differently.",
  ].filter((sentence) => typeof sentence === "string");
}

import { basename } from "node:path";
import { InputError } from "../core/errors.ts";
import { option, said, type WithNotices, withNotices } from "../core/messages.ts";
import { once } from "../core/once.ts";
import { executorFor } from "../jobs/executor.ts";
import { caseLabels, countOf, labelsOf, Status } from "../labels/labels.ts";
import { learnerNamed } from "../learners/registry.ts";
import type { EventLog } from "../log/log.ts";
import { plainLog } from "../log/plain-log.ts";
import { againstPool } from "../training/calibration/quality.ts";
import { settledCases } from "../training/cases/open-outcomes.ts";
import type { AlarmFigures } from "./alarms.ts";
import { type Arm, type Experiment, PLANS } from "./experiments.ts";
import { kindsOf } from "./kinds.ts";
import type { Metric } from "./metrics.ts";
import { armsFor, checkLabels, type EvaluateOptions, policyFor } from "./options.ts";
import { adviceFor, adviceWithoutLabels } from "./report/advice.ts";
import { methodInWords } from "./report/method.ts";
import { screened } from "./screening.ts";
import { TEST_SHARE, tooRecent } from "./split.ts";
import { type Estimates, estimates, meanAlarms, type Result, resultsOf } from "./summary.ts";
import { type Ground, type Outcome, TRIALS } from "./trial.ts";

export type { EvaluateOptions };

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
/** An unusualness is no probability, so there is no Brier score. */
const WITHOUT_LABELS: readonly Metric[] = [
  "precisionAt20",
  "precisionAt100",
  "auc",
  "averagePrecision",
  "f1",
  "recall",
  "flagged",
];
/** All that can be known without treating an unlabelled case as normal. */
const DEVIANTS_ONLY: readonly Metric[] = ["topRecall", "recall", "flagged"];

/** Measures learners on a log's own labels, on cases whose labels they did not train on. */
export async function evaluate(log: EventLog, given: EvaluateOptions): Promise<Evaluation> {
  const options = given.labels ? { ...given, labels: caseLabels(given.labels) } : given;
  const { experiment = "compare", prefixes, seeds = 5, seed = 1, onProgress } = options;
  const withoutLabels = experiment === "unlabelled";
  const { split = prefixes && log.layout.timeColumn ? "time" : withoutLabels ? "none" : "random" } = options;
  const arms = armsFor(experiment, { ...options, split, seeds });
  const policy = policyFor(log, experiment, options);
  const labels = labelsOf(log, options);
  const settled = settledCases(log, labels, options.closedBy);
  const status = labels.status.filter((_, caseIndex) => !settled.unsettled[caseIndex]);
  const withPool = againstPool(status);
  checkLabels(status, experiment, withPool);
  const tested =
    (split === "none" ? 1 : TEST_SHARE) * (status.length - (withPool ? 0 : countOf(status, Status.unlabelled)));
  const rowsPerCase = Math.round(
    Math.min(withoutLabels ? 1 : (prefixes ?? 1), Math.max(1, log.time.length / log.caseIds.length)),
  );
  const { top = rowsPerCase * Math.max(10, Math.min(100, Math.floor(withoutLabels ? tested : tested / 20 + 0.5))) } =
    options;
  if (top > Math.max(10, tested) * rowsPerCase)
    throw new InputError("top-too-large", said`${option("top", top)} is more than the test holds. Lower it.`, { top });
  const { attributes, notices, ...foresight } = screened(log, labels, options, withoutLabels);
  const recent = split === "time" ? tooRecent(settled) : undefined;
  const ground: Ground = {
    log: { ...plainLog(log), attributes },
    ...foresight,
    kinds: withoutLabels ? kindsOf(log, options.labels) : undefined,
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
    const { series: _series, x: _x, ...ofArm } = arm;
    const setup = { ...ofArm, seed: runSeed };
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

  const metrics = withPool ? DEVIANTS_ONLY : withoutLabels ? withTop(WITHOUT_LABELS, options.top) : WITH_NORMALS;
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
  const usesNormality = bySeed.flat().some(({ steps }) => steps.some((step) => step.usesNormality));
  const method = methodInWords(ground, { prefixes, seeds, withoutLabels, usesNormality });
  const advice = withoutLabels
    ? adviceWithoutLabels(results[0].metrics, trivial, top)
    : experiment === "compare"
      ? adviceFor(results, trivial, metrics[0])
      : undefined;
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

/** Adds the precision at a k that the user asked for. */
function withTop(metrics: readonly Metric[], top?: number): readonly Metric[] {
  return top === undefined || top === 20 || top === 100 ? metrics : ["topPrecision", ...metrics];
}

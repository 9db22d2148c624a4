import { setImmediate } from "node:timers/promises";
import { gathered, range } from "../core/arrays.ts";
import { Random } from "../core/random.ts";
import type { Reporter } from "../core/reporter.ts";
import { quoted } from "../core/words.ts";
import { atLastRows, type FeatureMatrix } from "../features/matrix.ts";
import { labelsOf, Status } from "../labels/labels.ts";
import type { JobRunner } from "../learners/fit-job.ts";
import type { Targets } from "../learners/targets.ts";
import { absentActivities } from "../log/activity-names.ts";
import { matcherOf } from "../log/column-names.ts";
import { completenessOf } from "../log/completeness.ts";
import type { EventLog } from "../log/log.ts";
import type { Trained } from "./bagging.ts";
import { calibrate } from "./calibrate.ts";
import { baselineOf } from "./changes/baseline.ts";
import { columnUse } from "./column-use.ts";
import { qualityBeforeDecision } from "./deciding-events.ts";
import { expectedOf } from "./expected.ts";
import { fairCases } from "./fair-cases.ts";
import { fitParts } from "./fit-parts.ts";
import { dealFolds, drawValidation } from "./folds.ts";
import { forMonitor } from "./for-monitor.ts";
import { givenFrequency, ratesFor } from "./label-frequency.ts";
import { probability } from "./link.ts";
import { methodFor, USUAL_FAMILIES } from "./methods.ts";
import type { Model } from "./model.ts";
import type { TrainOptions } from "./options.ts";
import { needsOf } from "./partial-cases.ts";
import { profileOf } from "./profile.ts";
import { trainingRows } from "./rows.ts";
import { flaggedCases } from "./score.ts";
import { chooseStrategy } from "./strategy.ts";
import { findSuspects } from "./suspects.ts";
import { teach, teacherJobs } from "./teacher.ts";
import { knownDeviants, labelCounts, type TrainingSet, trainingSet } from "./training-set.ts";

/** From labels and a log to a model. The options have been checked, and `runner` does the fits. */
export async function fitModel(log: EventLog, options: TrainOptions, runner: JobRunner): Promise<Model> {
  const { learner = "auto", prefixes, seed = 1 } = options;
  const method = methodFor(options);
  const random = new Random(seed);
  const labels = labelsOf(log, options);
  const { setAside, ...fair } = fairCases(log, labels, options);
  const fairCounts = labelCounts({ status: gathered(labels.status, fair.cases), poolWeight: 1 });
  const strategy = chooseStrategy(options, method.loss, fairCounts);
  // An LSTM reads a case event by event, also when only its last score is wanted.
  const asPrefixes = prefixes !== undefined || learner === "lstm";
  const set = trainingSet(log, labels, {
    ...fair,
    prefixes,
    needsEvents: asPrefixes,
    poolUse: strategy.poolUse,
    random,
  });
  const counts = labelCounts(set);
  const given = options.labelFrequency === undefined ? undefined : givenFrequency(counts, options.labelFrequency);
  const folds = dealFolds(set.status, random);
  const reserved = reservedCases(set, options.validationCases, method.validation, random);

  const needsTeacher = counts.unlabelled > 0 && (strategy.learnsFromTeacher || !given);
  // A model for finished cases reads whole traces itself, so it is its teacher's second round.
  const rounds = prefixes && strategy.learnsFromTeacher ? 2 : 1;
  const ownJobs = method.kind === "bagged" ? method.parts.length * folds.count : NETWORK_IN_JOBS;
  const run = withProgress(runner, ownJobs + (needsTeacher ? teacherJobs(folds, rounds) : 0), options);

  const columns = columnUse(log, labels, options);
  const mayMine = (at: number): boolean => !reserved[at];
  const rows = trainingRows(set, { families: method.families, ...columns, asPrefixes, mayMine });
  const { plan, features, matrix } = rows;
  const teacherFamilies = method.kind === "bagged" ? method.families : USUAL_FAMILIES;
  const wholeTraces = (): FeatureMatrix =>
    method.kind === "bagged" && !prefixes && !plan.patterns.length
      ? matrix
      : trainingRows(set, { families: teacherFamilies, ...columns.ofWholeTraces, asPrefixes: false }).matrix;
  const lesson = needsTeacher
    ? await teach(wholeTraces(), rounds, { sample: { ...set, caseWeight: undefined }, folds, random, run, given })
    : undefined;
  const labelFrequency = counts.unlabelled ? (lesson?.frequency ?? given) : undefined;
  const frequency = labelFrequency?.estimate ?? 1;

  const known = knownDeviants(set.status);
  // A sample of the pool holds fewer hidden deviants beside the known ones than the whole pool does.
  const loss = { name: strategy.loss, labelFrequency: 1 / (1 + (1 / frequency - 1) / set.poolWeight) };
  const taught = strategy.learnsFromTeacher ? lesson : undefined;
  const weight = known.map((_, at) => (taught && set.status[at] === Status.unlabelled ? taught.poolWeight : 1));
  if (method.kind === "network") for (const at of weight.keys()) weight[at] = 1 - reserved[at];
  for (const [at, standsFor] of set.caseWeight?.entries() ?? []) weight[at] *= standsFor;
  const targetsFor = (fold: number): Targets => ({ loss, target: taught?.targets[fold] ?? known, weight });
  const deviance = lesson?.targets[0] ?? known;
  const normality = deviance.map((target) => 1 - target);
  // Each waits a turn, so that other threads have their fits by then.
  const [trained, suspects, profile] = await Promise.all([
    fitParts(method, rows, targetsFor, { folds, random, run }),
    setImmediate().then(() => findSuspects(matrix, features, known, normality)),
    setImmediate().then(() => profileOf(matrix, deviance, new Random(seed))),
  ]);
  options.onProgress?.({ task: "Training", done: 1 });

  // The labels that chose the patterns cannot also test them.
  const { judged, caseStart } = testedRows(
    trained,
    matrix,
    prefixes !== undefined,
    plan.patterns.length ? reserved : undefined,
  );
  // Folino et al. take their network's output as it is, and their loss has the threshold built in.
  const asItIs = method.kind === "network" && loss.name === "mae";
  const selection = lesson ?? { rates: ratesFor(counts, frequency), picked: 0 };
  const { quality, margins, ...scoring } = calibrate(judged, caseStart, set, asItIs ? undefined : selection);
  for (const [at, caseIndex] of options.onHeldOut ? set.cases.entries() : []) {
    const margin = labels.status[caseIndex] === Status.unlabelled ? Number.NaN : margins[caseStart[at + 1] - 1];
    if (!Number.isNaN(margin)) options.onHeldOut?.(log.caseIds[caseIndex], probability(scoring.link, margin));
  }
  const unmatched = (options.keep ?? []).filter((glob) => !log.attributes.some(({ name }) => matcherOf([glob])(name)));
  const notices = [
    ...absentActivities(log, options.closedBy),
    ...[labels, strategy, set, ...trained].flatMap((source) => source.notices),
    ...unmatched.map((glob) => `--keep ${quoted(glob)} matches no column of this log.`),
  ];
  const report = {
    labels: counts,
    setAside,
    features: features.length,
    quality,
    ...(prefixes ? qualityBeforeDecision(set, labels, { quality, margins, caseStart, ...scoring }) : {}),
    labelFrequency,
    labelsPicked:
      selection.picked > 0.5 ||
      (!!set.picks && set.picks.deviant + set.picks.normal > (counts.deviant + counts.normal) / 3),
    leftOut: columns.leftOut,
    late: columns.late,
    suspects,
    notices,
  };
  const { closing } = completenessOf(log, options.closedBy);
  const baseline = baselineOf(log, { plan, prefixes });
  const model = {
    learner,
    loss: loss.name,
    prefixes,
    seed,
    layout: log.layout,
    closing,
    plan,
    ...scoring,
    profile,
    baseline,
    report,
  };
  if (!prefixes) return { ...model, needs: needsOf(set, options.closedBy, (cases) => flaggedCases(cases, model)) };
  const heldOut = { set, labels, margins, caseStart, deviance: lesson?.targets[0] };
  return { ...model, expected: expectedOf(log, model, prefixes), ...forMonitor(model, heldOut) };
}

function reservedCases(
  set: TrainingSet,
  ids: readonly string[] | undefined,
  share: number,
  random: Random,
): Uint8Array {
  if (!ids) return drawValidation(set.status, share, random);
  const fixed = new Set(ids);
  return Uint8Array.from(set.cases, (caseIndex) => Number(fixed.has(set.log.caseIds[caseIndex])));
}

/** The held-out margins that the model is judged by: every prefix or each case's last row, of all cases or `only` some. */
function testedRows(trained: readonly Trained[], matrix: FeatureMatrix, everyPrefix: boolean, only?: Uint8Array) {
  const caseStart = everyPrefix ? matrix.caseStart : range(matrix.caseStart.length);
  const judged = trained.map((part) => {
    const heldOut = everyPrefix ? part.heldOut : atLastRows(part.heldOut, matrix);
    for (const [at, isTested] of only?.entries() ?? [])
      if (!isTested) heldOut.fill(Number.NaN, caseStart[at], caseStart[at + 1]);
    return { ...part, heldOut };
  });
  return { judged, caseStart };
}

/** About how many other fits take as long as one network, for the progress bar. */
const NETWORK_IN_JOBS = 100;

function withProgress(run: JobRunner, jobs: number, { onProgress }: Reporter): JobRunner {
  let finished = 0;
  const report = (more: number): void => onProgress?.({ task: "Training", done: (finished + more) / jobs });
  report(0);
  return async (job) => {
    const size = job.kind === "network" ? NETWORK_IN_JOBS : 1;
    const fit = await run(job, (share) => report(share * size));
    finished += size;
    report(0);
    return fit;
  };
}

import { InputError } from "../core/errors.ts";
import { Random } from "../core/random.ts";
import type { Reporter } from "../core/reporter.ts";
import { fitPlan } from "../features/fit-plan.ts";
import { type FeatureMatrix, LogEncoder } from "../features/matrix.ts";
import { FAMILIES } from "../features/plan.ts";
import { labelsInColumn, matchLabels, Status } from "../labels/labels.ts";
import type { JobRunner } from "../learners/fit-job.ts";
import type { Targets } from "../learners/targets.ts";
import { matcherOf } from "../log/column-names.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import { bagged } from "./bagging.ts";
import { type PartKind, prepare } from "./blend.ts";
import { calibrate } from "./calibrate.ts";
import { dealFolds } from "./folds.ts";
import { givenFrequency, ratesFor } from "./label-frequency.ts";
import { findLeaks, type LeftOut } from "./leaks.ts";
import type { Model } from "./model.ts";
import type { TrainOptions } from "./options.ts";
import { chooseStrategy } from "./strategy.ts";
import { findSuspects } from "./suspects.ts";
import { knownDeviants, teach, teacherJobs } from "./teacher.ts";
import { labelCounts, type TrainingSet, trainingSet } from "./training-set.ts";

/** From labels and a log to a model. The options have been checked, and `runner` does the fits. */
export async function fitModel(log: EventLog, options: TrainOptions, runner: JobRunner): Promise<Model> {
  const { learner = "auto", prefixes, seed = 1, labelColumn } = options;
  const random = new Random(seed);
  const inColumn = labelColumn === undefined ? undefined : labelsInColumn(log, labelColumn);
  const labels = inColumn ?? matchLabels(log, options.labels ?? []);
  const strategy = chooseStrategy(options, labelCounts({ status: labels.status, poolWeight: 1 }));
  const set = trainingSet(log, labels, { prefixes, poolUse: strategy.poolUse, random });
  const counts = labelCounts(set);
  const given = options.labelFrequency === undefined ? undefined : givenFrequency(counts, options.labelFrequency);
  const folds = dealFolds(set.status, random);

  const kinds: readonly PartKind[] = learner === "auto" ? ["trees", "linear"] : [learner];
  const needsTeacher = counts.unlabelled > 0 && (strategy.learnsFromTeacher || !given);
  // A model for finished cases reads whole traces itself, so it is its teacher's second round.
  const rounds = prefixes && strategy.learnsFromTeacher ? 2 : 1;
  const run = withProgress(
    runner,
    kinds.length * folds.count + (needsTeacher ? teacherJobs(folds, rounds) : 0),
    options,
  );

  const leftOut = columnsLeftOut(set, options, prefixes !== undefined, inColumn?.column);
  const { plan, features, matrix } = encode(set, options, leftOut, prefixes !== undefined);
  const wholeTraces = (): FeatureMatrix =>
    prefixes ? encode(set, options, columnsLeftOut(set, options, false, inColumn?.column), false).matrix : matrix;
  const lesson = needsTeacher
    ? await teach(wholeTraces(), rounds, { sample: set, folds, random, run, given })
    : undefined;
  const labelFrequency = counts.unlabelled ? (lesson?.frequency ?? given) : undefined;

  const known = knownDeviants(set.status);
  const loss = { name: strategy.loss, labelFrequency: labelFrequency?.estimate ?? 1 };
  const taught = strategy.learnsFromTeacher ? lesson : undefined;
  const weight = known.map((_, at) => (taught && set.status[at] === Status.unlabelled ? taught.poolWeight : 1));
  const targetsFor = (fold: number): Targets => ({ loss, target: taught?.targets[fold] ?? known, weight });
  const fitting = Promise.all(
    kinds.map((kind) => bagged(prepare(kind, "model", matrix), targetsFor, { folds, random, run })),
  );
  const normality = (lesson?.targets[0] ?? known).map((target) => 1 - target);
  const suspects = findSuspects(matrix, features, known, normality);
  const rates = ratesFor(counts, loss.labelFrequency);
  const { quality, ...scoring } = calibrate(await fitting, matrix.caseStart, set, rates);

  const notices = [...labels.notices, ...strategy.notices, ...set.notices];
  const report = { labels: counts, features: features.length, quality, labelFrequency, leftOut, suspects, notices };
  return { learner, loss: loss.name, prefixes, seed, layout: log.layout, plan, ...scoring, report };
}

function columnsLeftOut(
  set: TrainingSet,
  { keep = [] }: TrainOptions,
  isEarly: boolean,
  labelColumn?: string,
): LeftOut[] {
  const isKept = matcherOf(keep);
  const leaks = findLeaks(set, isEarly).filter(({ column }) => column !== labelColumn && !isKept(column));
  return labelColumn === undefined ? leaks : [{ column: labelColumn, reason: "holds the labels" }, ...leaks];
}

/** Chooses features on the rows that will be learnt from, prefixes or whole traces, and encodes those rows. */
function encode(
  set: TrainingSet,
  { encoding = FAMILIES }: TrainOptions,
  leftOut: readonly LeftOut[],
  asPrefixes: boolean,
) {
  const { log, cases } = set;
  const lengths = asPrefixes ? set.lengths : cases.map((caseIndex) => caseLength(log, caseIndex));
  const families = FAMILIES.filter((family) => encoding.includes(family));
  const plan = fitPlan({ log, cases, lengths }, { families, leaveOut: leftOut.map(({ column }) => column) });
  const encoder = new LogEncoder(log, plan);
  const { features } = encoder.encoder;
  if (!features.length) throw new InputError(`${log.name} gives no features for --encoding ${families}. Add others.`);
  return { plan, features, matrix: asPrefixes ? encoder.prefixes(cases, lengths) : encoder.wholeCases(cases) };
}

function withProgress(run: JobRunner, jobs: number, { onProgress }: Reporter): JobRunner {
  let finished = 0;
  onProgress?.({ task: "Training", done: 0 });
  return async (job) => {
    const fit = await run(job);
    onProgress?.({ task: "Training", done: ++finished / jobs });
    return fit;
  };
}

import { activeLearning } from "../active/learning-loop.ts";
import type { Strategy } from "../active/picks.ts";
import { InputError } from "../core/errors.ts";
import { type Message, option, said } from "../core/messages.ts";
import { Random } from "../core/random.ts";
import { counted, percent } from "../core/words.ts";
import type { JobKind } from "../jobs/job-kind.ts";
import { train } from "../jobs/train.ts";
import { type CaseLabel, Status } from "../labels/labels.ts";
import { caseLength } from "../log/log.ts";
import { type PlainLog, revived } from "../log/plain-log.ts";
import { subsetOf } from "../log/subset.ts";
import type { Model } from "../model/model.ts";
import type { PolicyOptions } from "../monitor/engine/policy.ts";
import { unlessTooFewLabels } from "../training/cases/training-set.ts";
import { columnCaveats } from "../training/caveats.ts";
import { methodFor } from "../training/method.ts";
import type { TrainOptions } from "../training/options.ts";
import { type AlarmFigures, replayAlarms } from "./alarms.ts";
import { type CaseKinds, type KindFigures, kindFigures } from "./kinds.ts";
import { type Measurement, measure, type TestRows } from "./metrics.ts";
import { type SplitKind, splitCases, TEST_SHARE } from "./split.ts";
import { caseRows, type Truth, testedCases, testRows } from "./test-rows.ts";

/** What all the trials of an evaluation share. It is plain data, so that it can go to other threads. */
export interface Ground extends Truth {
  readonly log: PlainLog;
  /** The deciding events that came with the labels. Training is told only those, as it is outside an evaluation. */
  readonly givenEvent: Int32Array;
  /** The late columns of the whole log, as `COLUMN=ACTIVITY`. */
  readonly knownFrom: readonly string[];
  readonly kinds?: CaseKinds;
  /** The cases that a split by time leaves out. */
  readonly recent?: Uint8Array;
  readonly split: SplitKind;
  readonly top: number;
  /** Given when alarms are to be replayed. */
  readonly policy?: PolicyOptions;
}

/** One way to train. */
export interface Setup {
  readonly options: Omit<TrainOptions, "labels" | "labelColumn" | "onProgress">;
  /** Keeps the labels of the deviants alone, and hides this share of those. */
  readonly hidden?: number;
  /** Trains on no label at all. */
  readonly withoutLabels?: boolean;
  /** Keeps the learner from being joined with what is usual in the log. */
  readonly alone?: boolean;
  /** Starts from `start` labels, by default half of them, and asks a simulated expert for more. */
  readonly expert?: {
    readonly start?: number;
    readonly rounds: number;
    readonly count: number;
    readonly strategy?: Strategy;
  };
}

export interface Trial extends Setup {
  readonly ground: Ground;
  readonly seed: number;
}

export interface Outcome {
  /** One for each round of an expert, and otherwise one. Rounds without a model are left out. */
  readonly steps: readonly (Measurement & {
    readonly round: number;
    readonly labels: number;
    /** Whether the model's scores rest on what is usual in the log, in whole or in part. */
    readonly usesNormality: boolean;
    readonly kinds?: readonly KindFigures[];
    readonly alarms?: AlarmFigures;
    readonly trivialAlarms?: AlarmFigures;
  })[];
  /** For giving every row the deviant share of the test as its score, and flagging them all. */
  readonly trivial: Measurement;
  readonly notices: readonly Message[];
}

export const TRIALS: JobKind<Trial, Outcome> = { name: "trial", runHere: runTrial, shared: "ground", jobsInHand: 1 };

/** Splits the log, trains on one side, and measures on the other. The result follows from the trial alone. */
export async function runTrial(trial: Trial): Promise<Outcome> {
  const { ground, seed, options: given, hidden, expert, withoutLabels, alone } = trial;
  const log = revived(ground.log);
  const { status, decidedEvent } = ground.labels;
  const { training, lengths, test } = splitCases(log, status, ground.split, seed, ground.recent);
  const past = ground.split === "none" ? log : subsetOf(log, training, lengths);
  // An outcome that was decided after the cut was not known at the time.
  const isCutOff = (caseIndex: number, at: number): boolean =>
    status[caseIndex] !== Status.unlabelled &&
    Math.min(decidedEvent[caseIndex], caseLength(log, caseIndex)) > lengths[at];
  const truth = new Random(seed).shuffle(
    Array.from(
      training.filter((caseIndex, at) => status[caseIndex] !== Status.unlabelled && !isCutOff(caseIndex, at)),
      (caseIndex): CaseLabel => ({
        case: log.caseIds[caseIndex],
        label: status[caseIndex] === Status.deviant ? "deviant" : "normal",
        decidedEvent: ground.givenEvent[caseIndex] || undefined,
      }),
    ),
  );
  const open = Array.from(
    training.filter((caseIndex, at) => ground.settled.unsettled[caseIndex] || isCutOff(caseIndex, at)),
    (caseIndex): CaseLabel => ({ case: log.caseIds[caseIndex], label: "unlabelled", open: true }),
  );
  // A named encoding is used as it is, so naming the learner's usual one leaves the learner alone.
  const encoding = alone ? (given.encoding ?? methodFor(given).families) : given.encoding;
  const options = { ...given, encoding, knownFrom: ground.knownFrom, seed, threads: 1 };
  const notices: Message[] = [];
  const steps: Outcome["steps"][number][] = [];
  let rows: TestRows | undefined;
  const record = (model: Model, round: number, labels: number): void => {
    const cases = testedCases(log, ground, test, model);
    rows = withoutLabels ? caseRows(log, ground, cases, model) : testRows(log, ground, test, cases, model);
    const kinds = ground.kinds && kindFigures(ground.kinds, cases, rows, ground.top);
    notices.push(...columnCaveats(model.report));
    const { policy, split } = ground;
    const alarms =
      policy && replayAlarms(log, test, model, { ...ground, policy, share: split === "random" ? TEST_SHARE : 1 });
    steps.push({ ...measure(rows, ground.top), round, labels, usesNormality: !!model.normality, kinds, ...alarms });
  };

  if (withoutLabels) record(await train(past, options), 0, 0);
  else if (expert) {
    const answers = new Map(truth.map((entry) => [entry.case, entry]));
    const oracle = async (asked: readonly { case: string }[]) =>
      asked.map((question) => answers.get(question.case) ?? ("unlabelled" as const));
    const labels = truth.slice(0, expert.start ?? truth.length >> 1);
    for await (const step of activeLearning(past, { ...options, ...expert, labels, oracle })) {
      if (step.model) record(step.model, step.round, step.labels.length);
    }
  } else {
    const deviants = truth.filter(({ label }) => label === "deviant");
    const labels = hidden ? deviants.slice(Math.floor(hidden * deviants.length)) : truth;
    const model = await train(past, { ...options, labels: [...labels, ...open] }).catch(unlessTooFewLabels);
    // Without a classifier, the figures would be those of the experiment `unlabelled` under a learner's name.
    if (!model?.parts.length) {
      const left = `${counted(deviants.length, "known deviant")}${hidden ? `, with ${percent(hidden)} to hide` : ""}`;
      const remedy = ground.split === "time" ? said`Try ${option("split", "random")}` : "Label more cases";
      throw new InputError(
        "too-few-labels",
        said`The training side of the split has too few labels to learn from (${left}). ${remedy}.`,
        { found: deviants.length },
      );
    }
    record(model, 0, labels.length);
  }
  if (!rows)
    throw new InputError(
      "too-few-labels",
      said`The simulated expert never had enough labels for a model. Raise ${option("start")} or ${option("rounds")}.`,
    );
  const share = rows.deviant.reduce((total, isDeviant) => total + isDeviant, 0) / rows.deviant.length;
  return {
    steps,
    notices,
    trivial: measure({ ...rows, score: rows.score.map(() => share), threshold: 0 }, ground.top),
  };
}

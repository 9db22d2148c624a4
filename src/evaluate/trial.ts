import { activeLearning } from "../active/learning-loop.ts";
import type { Strategy } from "../active/picks.ts";
import { gathered, wholeCopies } from "../core/arrays.ts";
import { InputError } from "../core/errors.ts";
import { type Message, option, said } from "../core/messages.ts";
import { Random } from "../core/random.ts";
import { counted, percent } from "../core/words.ts";
import type { JobKind } from "../jobs/job-kind.ts";
import { train } from "../jobs/train.ts";
import { type CaseLabel, type LogLabels, Status } from "../labels/labels.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import { type PlainLog, revived } from "../log/plain-log.ts";
import { subsetOf } from "../log/subset.ts";
import { probability } from "../model/calibration.ts";
import type { Model } from "../model/model.ts";
import { encoderFor } from "../model/model-encoder.ts";
import { predictInBatches } from "../model/score.ts";
import type { PolicyOptions } from "../monitor/engine/policy.ts";
import { type SettledCases, slownessWeights } from "../training/cases/open-outcomes.ts";
import { unlessTooFewLabels, usableEvents } from "../training/cases/training-set.ts";
import { columnCaveats } from "../training/caveats.ts";
import type { TrainOptions } from "../training/options.ts";
import { type AlarmFigures, replayAlarms } from "./alarms.ts";
import { type Measurement, measure, type TestRows } from "./metrics.ts";
import { type SplitKind, splitCases, TEST_SHARE } from "./split.ts";

/** What all the trials of an evaluation share. It is plain data, so that it can go to other threads. */
export interface Ground {
  readonly log: PlainLog;
  readonly labels: Pick<LogLabels, "status" | "decidedEvent">;
  /** The deciding events that came with the labels. Training is told only those, as it is outside an evaluation. */
  readonly givenEvent: Int32Array;
  /** The late columns of the whole log, as `COLUMN=ACTIVITY`. */
  readonly knownFrom: readonly string[];
  readonly settled: SettledCases;
  /** The cases that a split by time leaves out. */
  readonly recent?: Uint8Array;
  readonly split: SplitKind;
  /** Whether unlabelled test cases are ranked too, for lack of normal ones. */
  readonly withPool: boolean;
  readonly top: number;
  /** Given when alarms are to be replayed. */
  readonly policy?: PolicyOptions;
}

/** One way to train. */
export interface Setup {
  readonly options: Omit<TrainOptions, "labels" | "labelColumn" | "onProgress">;
  /** Keeps the labels of the deviants alone, and hides this share of those. */
  readonly hidden?: number;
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
    readonly alarms?: AlarmFigures;
    readonly trivialAlarms?: AlarmFigures;
  })[];
  /** For giving every row the deviant share of the test as its score, and flagging them all. */
  readonly trivial: Measurement;
  readonly notices: readonly Message[];
}

export const TRIALS: JobKind<Trial, Outcome> = { name: "trial", runHere: runTrial, shared: "ground", jobsInHand: 1 };

/** Splits the log, trains on one side, and measures on the other. The result follows from the trial alone. */
export async function runTrial({ ground, seed, options: given, hidden, expert }: Trial): Promise<Outcome> {
  const log = revived(ground.log);
  const { status, decidedEvent } = ground.labels;
  const { training, lengths, test } = splitCases(log, status, ground.split, seed, ground.recent);
  const past = subsetOf(log, training, lengths);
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
  const options = { ...given, knownFrom: ground.knownFrom, seed, threads: 1 };
  const notices: Message[] = [];
  const rowsOf = (model: Model): TestRows => testRows(log, ground, test, model);
  const steps: Outcome["steps"][number][] = [];
  let rows: TestRows | undefined;
  const record = (model: Model, round: number, labels: number): void => {
    rows = rowsOf(model);
    notices.push(...columnCaveats(model.report));
    const { policy, split } = ground;
    const alarms =
      policy && replayAlarms(log, test, model, { ...ground, policy, share: split === "time" ? 1 : TEST_SHARE });
    steps.push({ ...measure(rows, ground.top), round, labels, ...alarms });
  };

  if (expert) {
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
    if (!model) {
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

/** Scores the test cases: whole, or at each prefix that an early model could have been trained on. */
function testRows(log: EventLog, { labels, withPool, settled }: Ground, test: Int32Array, model: Model): TestRows {
  const { prefixes, calibration, threshold } = model;
  const seen = (caseIndex: number): number =>
    prefixes ? usableEvents(log, labels, prefixes, caseIndex) : caseLength(log, caseIndex);
  const cases = test.filter(
    (caseIndex) =>
      (withPool ? !settled.unsettled[caseIndex] : labels.status[caseIndex] !== Status.unlabelled) &&
      (!prefixes || seen(caseIndex)),
  );
  const copies =
    prefixes && settled.censoring && wholeCopies(gathered(slownessWeights(settled.censoring, test), cases));
  const deviants = cases.filter((caseIndex) => labels.status[caseIndex] === Status.deviant).length;
  if (!deviants || deviants === cases.length) {
    throw new InputError(
      "one-sided-test",
      said`The test cases hold ${deviants ? "only" : "no"} known deviants. Label more cases, or try the other ${option("split")}.`,
      { deviants },
    );
  }
  const [score, caseOf, prefix]: number[][] = [[], [], []];
  for (const { from, caseStart, margins } of predictInBatches(
    encoderFor(log, model),
    model,
    cases,
    cases.map(seen),
    !!prefixes,
  )) {
    for (let at = 0; at + 1 < caseStart.length; at++) {
      for (let copy = copies ? copies[from + at] : 1; copy > 0; copy--) {
        for (let row = caseStart[at]; row < caseStart[at + 1]; row++) {
          score.push(probability(calibration, margins[row]));
          caseOf.push(from + at);
          prefix.push(prefixes ? row - caseStart[at] + 1 : 0);
        }
      }
    }
  }
  const deviant = Uint8Array.from(caseOf, (at) => Number(labels.status[cases[at]] === Status.deviant));
  return {
    score: Float64Array.from(score),
    deviant,
    caseOf: Int32Array.from(caseOf),
    prefix: Int32Array.from(prefix),
    threshold,
  };
}

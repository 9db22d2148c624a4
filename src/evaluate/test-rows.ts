import { gathered, range, wholeCopies } from "../core/arrays.ts";
import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";
import { type LogLabels, Status } from "../labels/labels.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import { probability } from "../model/calibration.ts";
import type { Model } from "../model/model.ts";
import { encoderFor } from "../model/model-encoder.ts";
import { predictInBatches, scoreCases } from "../model/score.ts";
import { type SettledCases, slownessWeights } from "../training/cases/open-outcomes.ts";
import { usableEvents } from "../training/cases/training-set.ts";
import type { TestRows } from "./metrics.ts";

/** What the scores are measured against. */
export interface Truth {
  readonly labels: Pick<LogLabels, "status" | "decidedEvent">;
  readonly settled: SettledCases;
  /** Whether unlabelled test cases are ranked too, for lack of normal ones. */
  readonly withPool: boolean;
}

/** How many events of a case the model is shown. */
function seenBy(log: EventLog, labels: Truth["labels"], { prefixes }: Model): (caseIndex: number) => number {
  return (caseIndex) => (prefixes ? usableEvents(log, labels, prefixes, caseIndex) : caseLength(log, caseIndex));
}

/** The cases on the test side that can be measured. */
export function testedCases(
  log: EventLog,
  { labels, withPool, settled }: Truth,
  test: Int32Array,
  model: Model,
): Int32Array {
  const seen = seenBy(log, labels, model);
  const cases = test.filter(
    (caseIndex) =>
      (withPool ? !settled.unsettled[caseIndex] : labels.status[caseIndex] !== Status.unlabelled) &&
      (!model.prefixes || seen(caseIndex)),
  );
  const deviants = cases.filter((caseIndex) => labels.status[caseIndex] === Status.deviant).length;
  if (!deviants || deviants === cases.length) {
    throw new InputError(
      "one-sided-test",
      said`The test cases hold ${deviants ? "only" : "no"} known deviants. Label more cases, or try the other ${option("split")}.`,
      { deviants },
    );
  }
  return cases;
}

/** One row for each case, after all the events that the model is shown, so that the top of the ranking is a list of cases. */
export function caseRows(log: EventLog, { labels }: Truth, cases: Int32Array, model: Model): TestRows {
  return {
    score: scoreCases(encoderFor(log, model), model, cases, cases.map(seenBy(log, labels, model))),
    deviant: Uint8Array.from(cases, (caseIndex) => Number(labels.status[caseIndex] === Status.deviant)),
    caseOf: range(cases.length),
    prefix: new Int32Array(cases.length),
    threshold: model.threshold,
  };
}

/** Scores the tested `cases`: whole, or at each prefix that an early model could have been trained on. */
export function testRows(
  log: EventLog,
  { labels, settled }: Truth,
  test: Int32Array,
  cases: Int32Array,
  model: Model,
): TestRows {
  const { prefixes, calibration, threshold } = model;
  const copies =
    prefixes && settled.censoring && wholeCopies(gathered(slownessWeights(settled.censoring, test), cases));
  const [score, caseOf, prefix]: number[][] = [[], [], []];
  for (const { from, caseStart, margins } of predictInBatches(
    encoderFor(log, model),
    model,
    cases,
    cases.map(seenBy(log, labels, model)),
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

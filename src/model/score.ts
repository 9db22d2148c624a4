import { accumulate, range, sum } from "../core/arrays.ts";
import { type Message, message, option, said, type WithNotices, withNotices } from "../core/messages.ts";
import type { Reporter } from "../core/reporter.ts";
import { counted } from "../core/words.ts";
import { atLastRows } from "../features/rows/matrix.ts";
import type { Prediction } from "../learners/algorithm.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import { probability } from "./calibration.ts";
import type { Sample } from "./changes/census.ts";
import { type CheckedLog, checkChanges } from "./changes/check.ts";
import type { ChangeOptions } from "./changes/corrections.ts";
import { withUnusual } from "./mix.ts";
import { type Model, predictRows, readsInOrder, verdictOf } from "./model.ts";
import { encoderFor, type ModelEncoder } from "./model-encoder.ts";
import { partialInWords, tooPartialFor } from "./partial-cases.ts";
import { type Uncertainty, uncertaintyAt } from "./uncertainty.ts";

export interface ScoreOptions extends Reporter, ChangeOptions {
  readonly model: Model;
  /** Scores each case after each of its events, instead of once after the last. */
  readonly everyPrefix?: boolean;
  /** Adds the entropies of each score. */
  readonly uncertainty?: boolean;
  /** The activities that finish a case, if the log does not show them. */
  readonly closedBy?: readonly string[];
}

export interface CaseScore {
  readonly case: string;
  /** The number of events seen. */
  readonly prefix: number;
  /** The probability that the case is, or will turn out, deviant. Without labels, how unusual it is, from 0 to 1. */
  readonly score: number;
  readonly verdict: "deviant" | "normal";
  /** The case is incomplete, and a model for finished cases would take that for deviance. So it is not flagged. */
  readonly open?: true;
  readonly uncertainty?: Uncertainty;
}

/** Scores in the order of the log's cases. They are worked out as they are read, so memory stays flat. */
export interface Scores extends Iterable<CaseScore>, WithNotices {
  /** How many cases are `open`. */
  readonly openCases: number;
}

const BATCH_EVENTS = 1 << 16;

/** The predictions for some of the cases, which start at the place `from`. */
export interface Batch extends Prediction {
  readonly from: number;
  readonly caseStart: Int32Array;
  /** The classifier's own margins, in a model that also weighs how unusual a case is. */
  readonly unmixed?: Float32Array;
}

/** Predicts each case after its first `lengths[i]` events: in one row, or in one for each of them. */
export function* predictInBatches(
  encoder: ModelEncoder,
  model: Model,
  cases: Int32Array,
  lengths: Int32Array,
  everyPrefix: boolean,
): Generator<Batch> {
  for (let from = 0, to = 0; from < cases.length; from = to) {
    for (let events = 0; to < cases.length && events < BATCH_EVENTS; to++) events += lengths[to] + 1;
    const [batchCases, seen] = [cases.subarray(from, to), lengths.subarray(from, to)];
    if (model.normality && encoder.unusualness) {
      const unusual = encoder.unusualness.margins(batchCases, seen, everyPrefix);
      const { margins } = model.parts.length
        ? predictRows(model, everyPrefix ? encoder.prefixes(batchCases, seen) : encoder.wholeCases(batchCases, seen))
        : { margins: new Float32Array(unusual.length) };
      const caseStart = everyPrefix ? accumulate(Int32Array.from([0, ...seen])) : range(seen.length + 1);
      const mixed = withUnusual(margins.slice(), unusual, model.normality.mix, model.calibration);
      yield { from, caseStart, margins: mixed, unmixed: margins };
      continue;
    }
    if (everyPrefix || !readsInOrder(model)) {
      const matrix = everyPrefix ? encoder.prefixes(batchCases, seen) : encoder.wholeCases(batchCases, seen);
      yield { from, caseStart: matrix.caseStart, ...predictRows(model, matrix) };
      continue;
    }
    const matrix = encoder.prefixes(batchCases, seen);
    const margins = atLastRows(predictRows(model, matrix).margins, matrix);
    // A case without events has no last row, so it is read as one row of its case attributes.
    for (const [at, length] of seen.entries())
      if (!length) [margins[at]] = predictRows(model, encoder.wholeCases(batchCases.subarray(at, at + 1))).margins;
    yield { from, caseStart: range(batchCases.length + 1), margins };
  }
}

/** The score of each case after its first `lengths[i]` events. */
export function scoreCases(encoder: ModelEncoder, model: Model, cases: Int32Array, lengths: Int32Array): Float64Array {
  return scoresOf(predictInBatches(encoder, model, cases, lengths, false), model, cases.length);
}

/** The scores in batches that have one row for each of so many cases. */
export function scoresOf(batches: Iterable<Batch>, { calibration }: Model, cases: number): Float64Array {
  const scores = new Float64Array(cases);
  for (const { from, margins } of batches)
    for (let at = 0; at < margins.length; at++) scores[from + at] = probability(calibration, margins[at]);
  return scores;
}

function lengthsOf({ caseStart }: EventLog): Int32Array {
  return caseStart.subarray(1).map((end, caseIndex) => end - caseStart[caseIndex]);
}

export function predictLog(
  log: EventLog,
  model: Model,
  everyPrefix: boolean,
  encoder: ModelEncoder = encoderFor(log, model),
): Iterable<Batch> {
  return predictInBatches(encoder, model, range(log.caseIds.length), lengthsOf(log), everyPrefix);
}

/** The scores of a batch whose first case is case `from` of the log. */
export function* scoresIn(
  log: EventLog,
  batch: Batch,
  { model, everyPrefix, uncertainty }: ScoreOptions,
  open?: Uint8Array,
): Generator<CaseScore> {
  const { from, caseStart, margins } = batch;
  for (let at = 0; at + 1 < caseStart.length; at++) {
    for (let row = caseStart[at]; row < caseStart[at + 1]; row++) {
      const value = probability(model.calibration, margins[row]);
      const scored: CaseScore = {
        case: log.caseIds[from + at],
        prefix: everyPrefix ? row - caseStart[at] + 1 : caseLength(log, from + at),
        score: value,
        verdict: verdictOf(model, value, !!open?.[from + at]),
      };
      const marked: CaseScore = open?.[from + at] ? { ...scored, open: true } : scored;
      yield uncertainty ? { ...marked, uncertainty: uncertaintyAt(batch, row, model.calibration) } : marked;
    }
  }
}

export function score(log: EventLog, options: ScoreOptions): Scores {
  return scoreChecked(checkedLog(log, options), options);
}

export function scoreChecked({ log, notices }: CheckedLog, options: ScoreOptions): Scores {
  const { model, everyPrefix = false, onProgress } = options;
  const open = tooPartialFor(model, log, options.closedBy);
  const openCases = sum(open ?? []);
  const encoder = encoderFor(log, model, options);
  function* rows(): Generator<CaseScore> {
    for (const batch of predictLog(log, model, everyPrefix, encoder)) {
      onProgress?.({ task: "Scoring", done: batch.from / log.caseIds.length });
      yield* scoresIn(log, batch, options, open);
    }
  }
  return {
    ...withNotices([
      ...encoder.notices,
      ...notices,
      ...cautions(model),
      ...lengthCautions(model, lengthsOf(log), everyPrefix),
      ...(open ? [partialInWords(openCases)] : []),
    ]),
    openCases,
    [Symbol.iterator]: rows,
  };
}

/** The log with the user's corrections, and how it differs from the training log. It throws if that is too much. */
export function checkedLog(log: EventLog, options: ChangeOptions & { readonly model: Model }): CheckedLog {
  return checkChanges(log, options, flagsOf);
}

/** Whether the model flags each case of a log after all of its events. */
export function flaggedCases(log: EventLog, model: Model): boolean[] {
  return flagsOf(log, model, { cases: range(log.caseIds.length), lengths: lengthsOf(log) }).flat();
}

function flagsOf(log: EventLog, model: Model, { cases, lengths }: Sample): boolean[][] {
  const flags: boolean[][] = [];
  const batches = predictInBatches(encoderFor(log, model), model, cases, lengths, !!model.prefixes);
  for (const { caseStart, margins } of batches) {
    const isFlagged = Array.from(
      margins,
      (margin) => verdictOf(model, probability(model.calibration, margin)) === "deviant",
    );
    for (let at = 0; at + 1 < caseStart.length; at++) flags.push(isFlagged.slice(caseStart[at], caseStart[at + 1]));
  }
  return flags;
}

/** Reasons to distrust what the model says about any log. */
export function cautions({ report }: Model): Message[] {
  return report.quality.betterThanChance
    ? []
    : [
        message(
          "no-better-than-chance",
          "In training this model was no better than chance could be. Do not rely on its scores.",
        ),
      ];
}

export function lengthCautions({ prefixes }: Model, lengths: Int32Array, unfinished: boolean): Message[] {
  if (!prefixes)
    return unfinished
      ? [
          message(
            "model-for-finished-cases",
            said`This model knows finished cases only. For running ones, train with ${option("prefixes")}.`,
          ),
        ]
      : [];
  const longer = lengths.filter((length) => length > prefixes).length;
  return longer
    ? [
        message(
          "longer-than-trained",
          `The model was trained on up to ${counted(prefixes, "event")}; ${counted(longer, "case has", "cases have")} more.`,
          { prefixes, cases: longer },
        ),
      ]
    : [];
}

import { spread } from "../../core/arrays.ts";
import { caseLength, type EventLog } from "../../log/log.ts";
import { probability } from "../../model/calibration.ts";
import type { Expected, Model } from "../../model/model.ts";
import { encoderFor } from "../../model/model-encoder.ts";
import { predictInBatches } from "../../model/score.ts";

const MOST_CASES = 2000;
const MOST_ROWS = 10_000;
const MOST_ACTIVITIES = 20_000;
/** A prefix length that fewer sampled cases reach is not compared. */
const LEAST_CASES = 20;
const QUANTILES = [0.5, 0.9, 0.98];

/** Scores a sample of the training log as a monitor would: uncut, and whatever the labels say. */
export function expectedOf(log: EventLog, model: Model, prefixes: number): Expected {
  const rowsPerCase = Math.min(prefixes, log.time.length / log.caseIds.length);
  const cases = spread(log.caseIds.length, Math.min(MOST_CASES, Math.ceil(MOST_ROWS / rowsPerCase)));
  const lengths = cases.map((caseIndex) => Math.min(prefixes, caseLength(log, caseIndex)));
  const byPrefix: number[][] = [];
  for (const { caseStart, margins } of predictInBatches(encoderFor(log, model), model, cases, lengths, true)) {
    for (let at = 0; at + 1 < caseStart.length; at++) {
      for (let row = caseStart[at]; row < caseStart[at + 1]; row++) {
        byPrefix[row - caseStart[at]] ??= [];
        byPrefix[row - caseStart[at]].push(probability(model.calibration, margins[row]));
      }
    }
  }
  const sorted = new Float64Array(byPrefix.flat()).sort();
  const cuts = QUANTILES.map((share) => sorted[Math.floor(share * sorted.length)] ?? 0);
  return {
    activities: log.activity.texts.slice(1, MOST_ACTIVITIES + 1),
    cases: cases.length,
    cuts,
    above: byPrefix
      .filter(({ length }) => length >= LEAST_CASES)
      .map((scores) => cuts.map((cut) => scores.filter((score) => score > cut).length / scores.length)),
  };
}

import { caseLength, type EventLog } from "../log/log.ts";
import type { Model } from "../model/model.ts";
import { encoderFor, type ModelEncoder } from "../model/model-encoder.ts";
import { tooPartialFor } from "../model/partial-cases.ts";
import { type Batch, predictInBatches, scoresOf } from "../model/score.ts";
import { uncertaintyAt } from "../model/uncertainty.ts";
import type { Strategy } from "./picks.ts";

/** What a model makes of a pool. */
export interface Assessment {
  readonly model: Model;
  readonly strategy: Strategy;
  readonly encoder: ModelEncoder;
  readonly scores: Float64Array;
  /** Each case's mean entropy, of the kind that the strategy goes by. */
  readonly uncertainties: Float64Array;
}

/** What the whole model makes of some cases, and what its classifier does alone, if it has one. */
export function assessPool(
  log: EventLog,
  cases: Int32Array,
  model: Model,
  strategy: Strategy,
  closedBy?: readonly string[],
): { whole: Assessment; classified?: Assessment } {
  const { prefixes, parts, normality } = model;
  const encoder = encoderFor(log, model, { closedBy });
  const lengths = cases.map((caseIndex) => caseLength(log, caseIndex));
  const latest = [...predictInBatches(encoder, model, cases, lengths, false)];
  const cut = (length: number): number => Math.min(prefixes ?? length, length);
  const trainedOn = prefixes ? [...predictInBatches(encoder, model, cases, lengths.map(cut), true)] : latest;

  const assess = (by: Model, reader: ModelEncoder, viewOf: (batch: Batch) => Batch): Assessment => {
    const scores = scoresOf(latest.map(viewOf), by, cases.length);
    const uncertainties = uncertaintiesOf(trainedOn.map(viewOf), by, strategy, cases.length);
    // A case that is too partial counts as neither suspect nor uncertain, since its score says only that steps are missing.
    const open = tooPartialFor(by, log, closedBy);
    for (let at = 0; open && at < cases.length; at++) if (open[cases[at]]) scores[at] = uncertainties[at] = 0;
    return { model: by, strategy, encoder: reader, scores, uncertainties };
  };
  const whole = assess(model, encoder, (batch) => batch);
  if (!parts.length || !normality) return { whole, classified: parts.length ? whole : undefined };
  const classifier = { ...model, normality: undefined };
  const unmixed = (batch: Batch): Batch => ({ ...batch, margins: batch.unmixed ?? batch.margins });
  return { whole, classified: assess(classifier, encoderFor(log, classifier), unmixed) };
}

function uncertaintiesOf(batches: readonly Batch[], model: Model, strategy: Strategy, cases: number): Float64Array {
  const { calibration, threshold } = model;
  // The verdict is most in doubt at the threshold, so `varied` shifts the odds until that is one half.
  const shift = strategy === "varied" ? Math.log((1 - threshold) / threshold) : 0;
  const shifted = { slope: calibration.slope, intercept: calibration.intercept + shift };
  const kind = strategy === "disagreement" ? "epistemic" : "total";
  const uncertainties = new Float64Array(cases);
  for (const batch of batches) {
    const { from, caseStart } = batch;
    for (let at = 0; at + 1 < caseStart.length; at++)
      for (let row = caseStart[at]; row < caseStart[at + 1]; row++)
        uncertainties[from + at] += uncertaintyAt(batch, row, shifted)[kind] / (caseStart[at + 1] - caseStart[at]);
  }
  return uncertainties;
}

import { extentOf, range } from "../../core/arrays.ts";
import { atLastRows } from "../../features/rows/matrix.ts";
import type { Trained } from "../calibration/bagging.ts";
import { type Scoring, scoringOf } from "../calibration/scoring.ts";
import { ratesFor } from "../labelling/label-frequency.ts";
import type { PseudoLabels } from "../labelling/teacher.ts";
import type { Fitted } from "./fit.ts";
import type { Prepared } from "./prepare.ts";

export interface Calibrated extends Scoring {
  /** Where each case's held-out margins start: those of every prefix, or the one of its last row. */
  readonly caseStart: Int32Array;
}

/** Settles the blend, the scale of the scores, the threshold and the quality, all on held-out margins. */
export function calibrate(prepared: Prepared, pseudoLabels: PseudoLabels | undefined, fitted: Fitted): Calibrated {
  const { method, strategy, set, counts } = prepared;
  const { tested, caseStart } = testedRows(prepared, fitted.trained);
  const selection = pseudoLabels ?? { rates: ratesFor(counts, fitted.labelFrequency?.estimate ?? 1), picked: 0 };
  // An output that is the same for all cases is a leftover of the first weights, and only the share of deviants is known.
  const [lowest, highest] = extentOf(...tested.map(({ heldOut }) => heldOut));
  const asItIs = method.uncalibratedUnder === strategy.loss && lowest < highest;
  return { ...scoringOf(tested, caseStart, set, asItIs ? undefined : selection), caseStart };
}

function testedRows(
  { options, method, rows: { matrix, learntFromLabels }, reserved }: Prepared,
  trained: readonly Trained[],
): { tested: Trained[]; caseStart: Int32Array } {
  const everyPrefix = options.prefixes !== undefined;
  const caseStart = everyPrefix ? matrix.caseStart : range(matrix.caseStart.length);
  // The labels that chose features, or that a single fit saw, cannot also test the model.
  const onlyReserved = learntFromLabels || !method.isBagged;
  const tested = trained.map((part) => {
    const heldOut = everyPrefix ? part.heldOut : atLastRows(part.heldOut, matrix);
    for (const [at, isTested] of onlyReserved ? reserved.entries() : [])
      if (!isTested) heldOut.fill(Number.NaN, caseStart[at], caseStart[at + 1]);
    return { ...part, heldOut };
  });
  return { tested, caseStart };
}

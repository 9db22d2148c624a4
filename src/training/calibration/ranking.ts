import { range, withRoom } from "../../core/arrays.ts";
import { Status } from "../../labels/labels.ts";
import type { Quality } from "../../model/report.ts";
import { auc } from "./roc-area.ts";

/** How well held-out margins put the known deviants above the other cases. */
export interface Ranking extends Pick<Quality, "auc" | "low" | "high" | "deviants"> {
  /** How many standard errors the AUC lies above that of a random order, on the scale of log-odds. */
  readonly overChance: number;
}

/**
 * Marks on the scale of `overChance`. Folds share their training cases, so random labels spread about 1.4 times as
 * widely as the textbook error says: some 1 in 7 sets of them reach `faint`, and about 1 in 1,000 reach `clear`.
 */
export const SIGNAL = { faint: 1.5, clear: 4.5, strong: 7 };

/** The margins of the cases whose status passes, and how many they are. NaN is passed over, and a case comes `copies` times. */
export function marginsWhere(
  margins: Float32Array,
  caseStart: Int32Array,
  status: Int8Array,
  passes: (status: number) => boolean,
  copies?: Int32Array,
): { margins: Float32Array; cases: number } {
  let chosen: Float32Array = new Float32Array(margins.length);
  let [rows, cases] = [0, 0];
  for (let caseIndex = 0; caseIndex < status.length; caseIndex++) {
    if (!passes(status[caseIndex]) || Number.isNaN(margins[caseStart[caseIndex]])) continue;
    for (let copy = copies?.[caseIndex] ?? 1; copy > 0; copy--) {
      chosen = withRoom(chosen, rows + caseStart[caseIndex + 1] - caseStart[caseIndex]);
      for (let row = caseStart[caseIndex]; row < caseStart[caseIndex + 1]; row++) chosen[rows++] = margins[row];
    }
    cases++;
  }
  return { margins: chosen.subarray(0, rows), cases };
}

/** Errors are counted in cases, not rows, since the prefixes of one case rise and fall together. */
export function ranking(
  margins: Float32Array,
  caseStart: Int32Array,
  status: Int8Array,
  withPool: boolean,
  copies?: Int32Array,
): Ranking {
  const deviant = marginsWhere(margins, caseStart, status, (label) => label === Status.deviant, copies);
  const other = marginsWhere(
    margins,
    caseStart,
    status,
    (label) => label === Status.normal || (withPool && label !== Status.deviant),
    copies,
  );
  const area = auc(deviant.margins, other.margins);
  const pairs = deviant.cases * other.cases;
  // Hanley and McNeil's standard error, at an area pulled in from the ends, where their formula gives none.
  const fewest = Math.min(deviant.cases, other.cases);
  const a = (area * fewest + 1) / (fewest + 2);
  const variance =
    a * (1 - a) + (deviant.cases - 1) * (a / (2 - a) - a * a) + (other.cases - 1) * ((2 * a * a) / (1 + a) - a * a);
  const reach = 1.96 * Math.sqrt(variance / pairs);
  const chanceError = Math.sqrt((deviant.cases + other.cases + 1) / (12 * pairs));
  return {
    auc: area,
    deviants: deviant.cases,
    low: Math.max(0, area - reach),
    high: Math.min(1, area + reach),
    overChance: Math.log((area + 0.5 / pairs) / (1 - area + 0.5 / pairs)) / (4 * chanceError),
  };
}

/** The better of the rankings against normal cases and against all others, since picked labels can blur either. */
export function signalOf(margins: Float32Array, caseStart: Int32Array, status: Int8Array): number {
  const againstAll = ranking(margins, caseStart, status, true).overChance;
  const isMixed = status.includes(Status.normal) && status.includes(Status.unlabelled);
  return isMixed ? Math.max(againstAll, ranking(margins, caseStart, status, false).overChance || 0) : againstAll;
}

/** The same for each case's highest margin. Deviance that shows late is lost among the prefixes before it. */
export function signalOfPeaks(margins: Float32Array, caseStart: Int32Array, status: Int8Array): number {
  const peaks = new Float32Array(status.length).fill(-Infinity);
  for (let at = 0; at < peaks.length; at++)
    for (let row = caseStart[at]; row < caseStart[at + 1]; row++) peaks[at] = Math.max(peaks[at], margins[row]);
  return signalOf(peaks, range(status.length + 1), status);
}

import { type Calibration, probability } from "../../model/calibration.ts";
import type { Tally } from "./fit-calibration.ts";
import { SIGNAL } from "./ranking.ts";

/**
 * The threshold with the best expected F1. For calibrated scores that is half of the best F1 itself (Lipton et al.
 * 2014). Working from the calibrated scores needs no normal labels, and is steadier than searching the few deviants.
 * Where scores say little, F1 rewards flagging everything, so a ranking that is barely `overChance` flags less.
 */
export function bestThreshold(bins: Tally, calibration: Calibration, overChance: number): number {
  if (overChance < SIGNAL.faint) return 0.5;
  const groups = bins.toReversed().map(({ margin, deviant, normal, unlabelled }) => ({
    cases: deviant + normal + unlabelled,
    score: probability(calibration, margin),
  }));
  const deviants = groups.reduce((total, { cases, score }) => total + cases * score, 0);
  let [flagged, caught, bestF1, asManyAsDeviants] = [0, 0, 0, 1];
  for (const { cases, score } of groups) {
    if (flagged < deviants) asManyAsDeviants = score;
    flagged += cases;
    caught += cases * score;
    bestF1 = Math.max(bestF1, (2 * caught) / (deviants + flagged));
  }
  const lowest = overChance < SIGNAL.clear ? asManyAsDeviants : deviants / flagged;
  return Math.min(0.5, Math.max(bestF1 / 2, lowest));
}

import { type Link, probability, type Tally } from "./link.ts";

/**
 * The threshold with the best expected F1. For calibrated scores that is half of the best F1 itself (Lipton et al.
 * 2014). Working from the calibrated scores needs no normal labels, and is steadier than searching the few deviants.
 */
export function bestThreshold(bins: Tally, link: Link): number {
  const groups = bins.toReversed().map(({ margin, deviant, normal, unlabelled }) => {
    const cases = deviant + normal + unlabelled;
    return { cases, deviants: cases * probability(link, margin) };
  });
  const deviants = groups.reduce((total, group) => total + group.deviants, 0);
  let [flagged, caught, best] = [0, 0, 0];
  for (const group of groups) {
    flagged += group.cases;
    caught += group.deviants;
    best = Math.max(best, (2 * caught) / (deviants + flagged));
  }
  // Where scores say little, F1 rewards flagging everything. A case that looks better than average is no suspect.
  return Math.min(0.5, Math.max(best / 2, deviants / flagged));
}

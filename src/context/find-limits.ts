import { spread, sum } from "../core/arrays.ts";
import { type Attribute, codesInCase, type EventLog } from "../log/log.ts";
import { numbersOf } from "../log/values.ts";

/** The limits in a company's rules are round numbers. */
const ROUND = Array.from({ length: 7 }, (_, power) =>
  [1, 1.5, 2, 2.5, 3, 4, 5, 7.5].map((lead) => lead * 10 ** (power + 2)),
).flat();
const SAMPLE = 10_000;
/** A step marks a limit if so many cases, and this share, have it above the limit, and next to none below. */
const STEP = { cases: 10, above: 0.8, below: 0.03 };
/** Amounts crowd under a limit if the last tenth has so many, by this factor and so many deviations over its neighbours. */
const CROWD = { amounts: 15, factor: 1.5, deviations: 4 };

/** The round amounts above which cases take a further step, such as a second approval, or just under which they crowd. */
export function findLimits(log: EventLog, column: Attribute): number[] {
  const numbers = numbersOf(column);
  const amounts = new Set<number>();
  const all = new Int32Array(ROUND.length + 1);
  const byActivity: Int32Array[] = [];
  const lastCase = new Int32Array(log.activity.texts.length).fill(-1);
  for (const caseIndex of spread(log.caseIds.length, SAMPLE)) {
    const amount = numbers[codesInCase(log, column, caseIndex).find((code) => numbers[code] > 0) ?? 0];
    if (!(amount > 0)) continue;
    amounts.add(amount);
    let level = 0;
    while (amount > ROUND[level]) level++;
    all[level]++;
    for (let event = log.caseStart[caseIndex]; event < log.caseStart[caseIndex + 1]; event++) {
      const activity = log.activity.codes[event];
      byActivity[activity] ??= new Int32Array(all.length);
      if (lastCase[activity] !== caseIndex) byActivity[activity][level]++;
      lastCase[activity] = caseIndex;
    }
  }
  const marked = byActivity.flatMap((counts) => limitMarkedBy(counts, all) ?? []);
  const distinct = Float64Array.from(amounts).sort();
  return ROUND.filter((limit) => marked.includes(limit) || isCrowdedUnder(limit, distinct));
}

/** Both counts are of cases by the number of round limits that their amount exceeds. */
function limitMarkedBy(withStep: Int32Array, all: Int32Array): number | undefined {
  let [above, stepsAbove, below, stepsBelow] = [sum(all), sum(withStep), 0, 0];
  let [best, fewest]: [number | undefined, number] = [undefined, Infinity];
  for (let level = 0; level < ROUND.length && stepsAbove >= STEP.cases; level++) {
    [above, below] = [above - all[level], below + all[level]];
    [stepsAbove, stepsBelow] = [stepsAbove - withStep[level], stepsBelow + withStep[level]];
    const isMarked =
      Math.min(stepsAbove, below) >= STEP.cases && stepsAbove >= STEP.above * above && stepsBelow <= STEP.below * below;
    const errors = stepsBelow + above - stepsAbove;
    if (isMarked && errors < fewest) [best, fewest] = [ROUND[level], errors];
  }
  return best;
}

/** Each amount counts once, so that a list price makes no crowd. */
function isCrowdedUnder(limit: number, amounts: Float64Array): boolean {
  const upTo = (edge: number): number => {
    let [low, high] = [0, amounts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (amounts[middle] <= edge) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const [lower, under, over] = [0.9, 1, 1 / 0.9].map((share) => upTo(share * limit) - upTo(0.9 * share * limit));
  const expected = (lower + over) / 2;
  return (
    under >= Math.max(CROWD.amounts, CROWD.factor * Math.max(expected, over), lower) &&
    under - expected >= CROWD.deviations * Math.sqrt(1.5 * expected + 1)
  );
}

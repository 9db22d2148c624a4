import type { FeaturePlan } from "../../features/plan.ts";
import type { SampledCase } from "../habits/sampled-cases.ts";
import { viewedColumns } from "./views.ts";

/** A value with so many cases, all in the later half of a log, did not fall there by chance. */
const NEWCOMER_CASES = 8;

/** The columns that got new values as time went on, as staff do. One more new value is no surprise there. */
export function columnsWithTurnover(sample: readonly SampledCase[], plan: FeaturePlan): number[] {
  const timed = sample
    .filter(({ steps }) => steps[0]?.time > -Infinity)
    .sort((a, b) => a.steps[0].time - b.steps[0].time);
  return viewedColumns(plan).filter((column) => {
    const [laterCases, latestCase] = [0, -1].map((start) =>
      new Float64Array(plan.attributes[column].values?.length ?? 0).fill(start),
    );
    for (const [at, { steps }] of timed.entries()) {
      for (const { values } of steps) {
        const value = values[column];
        if (!(value >= 0) || latestCase[value] === at) continue;
        latestCase[value] = at;
        laterCases[value] += 2 * at < timed.length ? -Infinity : 1;
      }
    }
    return laterCases.some((cases) => cases >= NEWCOMER_CASES);
  });
}

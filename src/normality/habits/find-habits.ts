import type { FeaturePlan } from "../../features/plan.ts";
import { candidateHabits } from "./candidates.ts";
import { withExcuses } from "./excuses.ts";
import type { Habit } from "./habit.ts";
import { History } from "./history.ts";
import { withLimits } from "./limits.ts";
import type { SampledCase } from "./sampled-cases.ts";
import { StepCounts } from "./step-counts.ts";

/** A sample is enough to see what nearly all cases do. The breaches are counted afterwards, in the whole log. */
export function findHabits(cases: readonly SampledCase[], plan: FeaturePlan): Habit[] {
  const history = new History(plan);
  const candidates = candidateHabits(new StepCounts(cases, history), history);
  return withExcuses(withLimits(candidates, cases, history), cases, history);
}

import type { Workspace } from "./kernels.ts";
import { type Loss, Objective } from "./loss.ts";

/** What to learn, by case: all the rows of a case share its target. */
export interface Targets {
  readonly loss: Loss;
  readonly target: Float32Array;
  /** Weight 1 counts as about one example, however many rows the case has. Weight 0 leaves a case out. */
  readonly weight: Float32Array;
}

export function objectiveFor(
  workspace: Workspace,
  caseStart: Int32Array,
  { loss, target, weight }: Targets,
): Objective {
  const rows = caseStart[target.length];
  const objective = new Objective(workspace, loss, rows);
  const meanLength = rows / target.length;
  for (let at = 0; at < target.length; at++) {
    // The prefixes of a long case are worth more than those of a short one, but not in proportion to their number.
    const perRow = weight[at] / Math.sqrt(meanLength * (caseStart[at + 1] - caseStart[at]));
    objective.setRows(caseStart[at], caseStart[at + 1], target[at], perRow);
  }
  return objective;
}

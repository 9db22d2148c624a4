import { type Message, message, option, said } from "../core/messages.ts";
import { counted } from "../core/words.ts";
import { isPuLoss, type LossName } from "../learners/loss.ts";
import type { LabelCounts } from "../model/report.ts";
import { LEAST_LABELS, type PoolUse } from "./cases/training-set.ts";
import type { ChosenMethod } from "./method.ts";
import type { TrainOptions } from "./options.ts";

/** How the options and the labels at hand combine. */
export interface Strategy {
  readonly loss: LossName;
  readonly poolUse: PoolUse;
  /** Whether the model learns the teacher's probabilities, rather than the labels as they are. */
  readonly learnsFromTeacher: boolean;
  readonly notices: readonly Message[];
}

export function chooseStrategy(
  { loss, labelFrequency }: TrainOptions,
  { learner, loss: usualLoss }: ChosenMethod,
  counts: LabelCounts,
): Strategy {
  const pool = counted(counts.unlabelled, "unlabelled case");
  if (learner.usesTeacher && !loss) return { loss: "ce", poolUse: "keep", learnsFromTeacher: true, notices: [] };
  const chosen =
    loss ??
    ((counts.normal >= LEAST_LABELS || !counts.unlabelled) && labelFrequency === undefined ? usualLoss : "nnpu");
  const plain = { loss: chosen, learnsFromTeacher: false };
  if (isPuLoss(chosen)) return { ...plain, poolUse: "keep", notices: [] };
  if (!counts.unlabelled) return { ...plain, poolUse: "drop", notices: [] };
  if (counts.normal) {
    return {
      ...plain,
      poolUse: "drop",
      notices: [
        message("unlabelled-left-out", `The loss ${chosen} learns from labels alone, not from the ${pool}.`, {
          loss: chosen,
          cases: counts.unlabelled,
        }),
      ],
    };
  }
  const notice = message(
    "unlabelled-as-normal",
    said`No case is labelled normal, so ${option("loss", chosen)} treats the ${pool} as normal.`,
    { loss: chosen, cases: counts.unlabelled },
  );
  return { ...plain, poolUse: "as normal", notices: [notice] };
}

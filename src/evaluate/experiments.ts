import { usualStrategy } from "../active/suggest.ts";
import type { LossName } from "../learners/loss.ts";
import type { LearnerName } from "../learners/registry.ts";
import { learnerNamed } from "../learners/registry.ts";
import type { Setup } from "./trial.ts";

export const EXPERIMENTS = ["compare", "unlabelled", "expert", "hidden", "frequency"] as const;
export type Experiment = (typeof EXPERIMENTS)[number];

export interface Design {
  readonly learners?: readonly LearnerName[];
  /** For `hidden` and `frequency`. */
  readonly losses?: readonly LossName[];
  /** For `expert`: the answers in each round, the number of rounds, and the labels at the start. */
  readonly counts?: readonly number[];
  readonly rounds?: number;
  readonly start?: number;
  /** For `expert`: whether each learner also runs with random questions. True by default. */
  readonly baseline?: boolean;
}

/** A setup, and where its results go: into a named series, at a place on that series' axis. */
export interface Arm extends Setup {
  readonly series: string;
  /** Left out where each step has its own place, which is its number of labels. */
  readonly x?: number;
}

const HIDDEN_SHARES = [0.25, 0.5, 0.75];
/** For `frequency`, half of the deviants are hidden, and the learner is told each of these shares in turn. */
const TRUE_FREQUENCY = 0.5;
const TOLD_FREQUENCIES = [0.3, 0.4, 0.5, 0.75, 1];

export const PLANS: Record<Experiment, { question: string; axis?: string; arms: (design: Design) => Arm[] }> = {
  compare: {
    question: "How good is each learner on this log?",
    arms: ({ learners = ["auto", "trees", "linear"] }) =>
      learners.map((learner) => ({ series: learner, x: 0, options: { learner } })),
  },

  unlabelled: {
    question: "What does a model find in this log without any label?",
    arms: () => [{ series: "no labels", x: 0, options: {}, withoutLabels: true }],
  },

  expert: {
    question: "How fast does each learner improve as a simulated expert answers its questions?",
    axis: "labels",
    arms: ({ learners = ["auto", "soup", "avg"], counts = [20], rounds = 8, start, baseline = true }) =>
      learners.flatMap((learner) =>
        counts.flatMap((count) =>
          [usualStrategy(learner), ...(baseline ? ["random" as const] : [])].map((strategy) => ({
            series: `${learner}, ${strategy}${counts.length > 1 ? `, ${count} a round` : ""}`,
            options: { learner },
            expert: { start, rounds, count, strategy },
          })),
        ),
      ),
  },

  hidden: {
    question: "How much is lost when only some deviants are labelled, and no normal case?",
    axis: "share of deviants hidden",
    arms: ({ learners = ["auto", "trees"], losses = ["ce", "nnpu", "upu"] }) =>
      learners.flatMap((learner) =>
        (learnerNamed(learner).usesTeacher ? [undefined] : losses).flatMap((loss) =>
          [0, ...HIDDEN_SHARES].map((hidden) => ({
            series: loss ? `${learner}, ${loss}` : learner,
            x: hidden,
            hidden,
            // With nothing hidden, every PU loss is cross-entropy. As in the paper, only those losses are told the share.
            options:
              !hidden && loss !== "mae"
                ? { learner, loss: loss && "ce" }
                : { learner, loss, labelFrequency: !loss || loss === "ce" || loss === "mae" ? undefined : 1 - hidden },
          })),
        ),
      ),
  },

  frequency: {
    question: `What does a wrong label frequency cost, when the true one is ${TRUE_FREQUENCY}?`,
    axis: "label frequency given",
    arms: ({ learners = ["auto", "trees"], losses = ["nnpu"] }) =>
      learners.flatMap((learner) =>
        (learnerNamed(learner).usesTeacher ? [undefined] : losses).flatMap((loss) => {
          const [series, hidden] = [loss ? `${learner}, ${loss}` : learner, 1 - TRUE_FREQUENCY];
          return [
            ...TOLD_FREQUENCIES.map((labelFrequency) => ({
              series,
              x: labelFrequency,
              hidden,
              options: { learner, loss, labelFrequency },
            })),
            // A learner that is told the frequency stands alone, so this one must too.
            { series: `${series}, estimated`, x: TRUE_FREQUENCY, hidden, options: { learner, loss }, alone: true },
          ];
        }),
      ),
  },
};

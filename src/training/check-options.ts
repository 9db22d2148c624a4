import { checkAmong, checkWhole } from "../core/checks.ts";
import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";
import { FAMILIES } from "../features/registry.ts";
import { isPuLoss, LOSSES } from "../learners/loss.ts";
import { DEFAULT_LEARNER, LEARNER_OPTIONS, LEARNERS, type LearnerOption, learnerNamed } from "../learners/registry.ts";
import { methodFor } from "./method.ts";
import type { TrainOptions } from "./options.ts";

export const THREAD_LIMIT = 64;

/** Refuses values that make no sense, in the words of the command line. */
export function checkOptions(options: TrainOptions): void {
  const { labels, labelColumn, learner, loss, labelFrequency, encoding } = options;
  if (labels !== undefined && labelColumn !== undefined) {
    throw new InputError(
      "conflicting-options",
      said`Give the labels with either ${option("labels")} or ${option("labelColumn")}, not both.`,
      { options: ["labels", "labelColumn"] },
    );
  }
  checkWhole("prefixes", options.prefixes, 1, 1_000_000);
  checkWhole("seed", options.seed, 0, 2 ** 32 - 1);
  checkWhole("threads", options.threads, 1, THREAD_LIMIT);
  checkAmong("learner", learner, LEARNERS);
  checkAmong("loss", loss, LOSSES);
  for (const family of encoding?.length === 0 ? [""] : (encoding ?? [])) checkAmong("encoding", family, FAMILIES);
  checkLearnerOptions(options);
  if (labelFrequency === undefined) return;
  if (!(labelFrequency > 0 && labelFrequency <= 1)) {
    throw new InputError(
      "out-of-range",
      said`${option("labelFrequency")} is a share above 0 and up to 1, such as 0.25, not ${labelFrequency}.`,
      { option: "labelFrequency", value: labelFrequency },
    );
  }
  if (loss && !isPuLoss(loss)) {
    throw new InputError(
      "unused-label-frequency",
      said`${option("loss", loss)} makes no use of ${option("labelFrequency")}. Drop one of the two.`,
      { loss },
    );
  }
}

function checkLearnerOptions(options: TrainOptions): void {
  const { learner = DEFAULT_LEARNER } = options;
  for (const given of Object.keys(LEARNER_OPTIONS) as LearnerOption[]) {
    const takers = LEARNERS.filter((name) => learnerNamed(name).options?.[given] !== undefined);
    if (options[given] === undefined || takers.includes(learner)) continue;
    throw new InputError(
      "option-of-other-learner",
      said`${option("learner", learner)} takes no ${option(given)}. Drop it, or choose from ${takers.join(", ")}.`,
      { learner, option: given, takers },
    );
  }
  methodFor(options);
}

import { InputError } from "../core/errors.ts";
import { quoted } from "../core/words.ts";
import { FAMILIES } from "../features/plan.ts";
import { isPuLoss, LOSSES } from "../learners/loss.ts";
import { methodFor } from "./methods.ts";
import { LEARNERS, type TrainOptions } from "./options.ts";

export const THREAD_LIMIT = 64;

/** Refuses values that make no sense, in the words of the command line. */
export function checkOptions(options: TrainOptions): void {
  const { labels, labelColumn, learner, loss, labelFrequency, encoding } = options;
  if ((labels === undefined) === (labelColumn === undefined)) {
    throw new InputError("Give the labels with either --labels FILE or --label-column NAME.");
  }
  checkWhole("--prefixes", options.prefixes, 1, 1_000_000);
  checkWhole("--seed", options.seed, 0, 2 ** 32 - 1);
  checkWhole("--threads", options.threads, 1, THREAD_LIMIT);
  checkAmong("--learner", learner, LEARNERS);
  checkAmong("--loss", loss, LOSSES);
  for (const family of encoding?.length === 0 ? [""] : (encoding ?? [])) checkAmong("--encoding", family, FAMILIES);
  checkNetworkOptions(options);
  if (labelFrequency === undefined) return;
  if (!(labelFrequency > 0 && labelFrequency <= 1)) {
    throw new InputError(`--label-frequency is a share above 0 and up to 1, such as 0.25, not ${labelFrequency}.`);
  }
  if (loss && !isPuLoss(loss)) {
    throw new InputError(`--loss ${loss} makes no use of --label-frequency. Drop one of the two.`);
  }
}

function checkNetworkOptions(options: TrainOptions): void {
  const { epochs, snapshots, learningRate, batchSize, validation, learner = "auto" } = options;
  const method = methodFor(options);
  if (method.kind !== "network") {
    if ([epochs, snapshots, learningRate, batchSize, validation].every((value) => value === undefined)) return;
    throw new InputError(`--learner ${learner} is no network. Drop the network options, or choose soup or lstm.`);
  }
  if (snapshots !== undefined && (learner === "lstm" || learner === "single")) {
    throw new InputError(`--learner ${learner} takes no --snapshots. Drop it, or choose soup, avg, median or max.`);
  }
  checkWhole("--snapshots", snapshots, 1, 100);
  checkWhole("--epochs", method.settings.epochs, method.settings.snapshots, 100_000);
  checkWhole("--batch-size", batchSize, 2, 10_000);
  if (!(method.settings.rate > 0 && method.settings.rate < Infinity)) {
    throw new InputError(`--learning-rate must be above 0, such as 0.001, not ${learningRate}.`);
  }
  if (!(method.validation > 0 && method.validation <= 0.5)) {
    throw new InputError(`--validation is a share above 0 and up to 0.5, such as 0.1, not ${validation}.`);
  }
}

export function checkWhole(flag: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  throw new InputError(`${flag} must be a whole number from ${least} to ${most}, not ${value}.`);
}

export function checkAmong(flag: string, value: string | undefined, allowed: readonly string[]): void {
  if (value === undefined || allowed.includes(value)) return;
  throw new InputError(`${flag} ${quoted(String(value))} is not known. Choose from ${allowed.join(", ")}.`);
}

import { InputError } from "../core/errors.ts";
import type { Reporter } from "../core/reporter.ts";
import { quoted } from "../core/words.ts";
import { FAMILIES, type Family } from "../features/plan.ts";
import type { LabelList } from "../labels/labels.ts";
import { isPuLoss, LOSSES, type LossName } from "../learners/loss.ts";

export const LEARNERS = ["auto", "trees", "linear"] as const;
export type LearnerName = (typeof LEARNERS)[number];

export interface TrainOptions extends Reporter {
  /** Labels, or the ids of known deviants. Give these or `labelColumn`. */
  readonly labels?: LabelList;
  readonly labelColumn?: string;
  /** Trains for running cases, on each case's first 1 to this many events. */
  readonly prefixes?: number;
  readonly learner?: LearnerName;
  readonly loss?: LossName;
  /** The share of all deviants that are labelled. It is estimated when left out. */
  readonly labelFrequency?: number;
  /** The feature families. */
  readonly encoding?: readonly Family[];
  /** Columns to use even though they seem to restate the labels. */
  readonly keep?: readonly string[];
  readonly seed?: number;
  /** The model is the same for any number. */
  readonly threads?: number;
}

/** Refuses values that make no sense, in the words of the command line. */
export function checkOptions(options: TrainOptions): void {
  const { labels, labelColumn, learner, loss, labelFrequency, encoding } = options;
  if ((labels === undefined) === (labelColumn === undefined)) {
    throw new InputError("Give the labels with either --labels FILE or --label-column NAME.");
  }
  checkWhole("--prefixes", options.prefixes, 1, 1_000_000);
  checkWhole("--seed", options.seed, 0, 2 ** 32 - 1);
  checkWhole("--threads", options.threads, 1, 64);
  checkAmong("--learner", learner, LEARNERS);
  checkAmong("--loss", loss, LOSSES);
  for (const family of encoding?.length === 0 ? [""] : (encoding ?? [])) checkAmong("--encoding", family, FAMILIES);
  if (labelFrequency === undefined) return;
  if (!(labelFrequency > 0 && labelFrequency <= 1)) {
    throw new InputError(`--label-frequency is a share above 0 and up to 1, such as 0.25, not ${labelFrequency}.`);
  }
  if (loss && !isPuLoss(loss)) {
    throw new InputError(`--loss ${loss} makes no use of --label-frequency. Drop one of the two.`);
  }
}

function checkWhole(flag: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  throw new InputError(`${flag} must be a whole number from ${least} to ${most}, not ${value}.`);
}

function checkAmong(flag: string, value: string | undefined, allowed: readonly string[]): void {
  if (value === undefined || allowed.includes(value)) return;
  throw new InputError(`${flag} ${quoted(String(value))} is not known. Choose from ${allowed.join(", ")}.`);
}

import { gathered, range, ranked, sum } from "../core/arrays.ts";
import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";
import { Random } from "../core/random.ts";
import { caseLength, caseTimes, type EventLog } from "../log/log.ts";
import { dealFolds } from "../training/cases/folds.ts";
import { type SettledCases, slownessWeights } from "../training/cases/open-outcomes.ts";

export const SPLITS = ["random", "time", "none"] as const;
export type SplitKind = (typeof SPLITS)[number];

export const TEST_SHARE = 0.2;

export interface Split {
  readonly training: Int32Array;
  /** How many events of each training case had happened when the test began. */
  readonly lengths: Int32Array;
  readonly test: Int32Array;
}

/** A test by time wants cases that the log follows for longer than this share of the outcomes take. */
const FOLLOWED_THROUGH = 0.95;

/**
 * 1 for the cases that began too late to be tested, since only the quick ones among them have an outcome yet. They are
 * at most half of all.
 */
export function tooRecent({ censoring, unsettled }: SettledCases): Uint8Array | undefined {
  if (!censoring) return undefined;
  const weights = slownessWeights(censoring, range(unsettled.length));
  const quickestFirst = ranked(censoring.took)
    .filter((caseIndex) => !unsettled[caseIndex])
    .reverse();
  let left = FOLLOWED_THROUGH * sum(gathered(weights, quickestFirst));
  const slow = quickestFirst.find((caseIndex) => {
    left -= weights[caseIndex];
    return left <= 0;
  });
  const followUps = censoring.followUp.filter((span) => span >= 0).sort();
  const least = Math.min(censoring.took[slow ?? 0], followUps[followUps.length >> 1]);
  return Uint8Array.from(censoring.followUp, (span) => Number(span < least));
}

/**
 * A fifth of the cases of each status, or the fifth that began last of those that are not too `recent`. Training then
 * ends where the test begins. Without a split, both sides have every case.
 */
export function splitCases(
  log: EventLog,
  status: Int8Array,
  kind: SplitKind,
  seed: number,
  recent?: Uint8Array,
): Split {
  const everyCase = range(status.length);
  if (kind === "none")
    return { training: everyCase, lengths: everyCase.map((caseIndex) => caseLength(log, caseIndex)), test: everyCase };
  if (kind === "random") {
    const { of } = dealFolds(status, new Random(seed), 1 / TEST_SHARE);
    const training = everyCase.filter((caseIndex) => of[caseIndex] > 0);
    return {
      training,
      lengths: training.map((caseIndex) => caseLength(log, caseIndex)),
      test: everyCase.filter((caseIndex) => of[caseIndex] === 0),
    };
  }
  const began = (caseIndex: number): number => caseTimes(log, caseIndex).start;
  const byStart = everyCase
    .filter((caseIndex) => !Number.isNaN(began(caseIndex)) && !recent?.[caseIndex])
    .sort((a, b) => began(a) - began(b) || a - b);
  if (!byStart.length)
    throw new InputError("needs-times", said`${log.name} has no times to split by. Use ${option("split", "random")}.`);
  const test = byStart.subarray(Math.floor((1 - TEST_SHARE) * byStart.length));
  const before = (caseIndex: number): number =>
    log.time.subarray(log.caseStart[caseIndex], log.caseStart[caseIndex + 1]).filter((time) => time < began(test[0]))
      .length;
  const training = byStart.subarray(0, byStart.length - test.length).filter(before);
  return { training, lengths: training.map(before), test };
}

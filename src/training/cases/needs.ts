import { gathered, spread } from "../../core/arrays.ts";
import { Random } from "../../core/random.ts";
import { Status } from "../../labels/labels.ts";
import { completenessOf } from "../../log/completeness/completeness.ts";
import { caseLength, type EventLog } from "../../log/log.ts";
import { compacted, subsetOf } from "../../log/subset.ts";
import type { Needs } from "../../model/model.ts";
import type { TrainingSet } from "../../training/cases/training-set.ts";

const MOST_CASES = 300;

/** Of normal cases, at least this share may be flagged for being partial. */
const TOLERATED = 0.05;

/** So many partial cases in training show how the model treats them. */
const ENOUGH_SEEN = 30;

/**
 * Sees whether being partial gets more cases flagged than being deviant does, so that most flags on partial cases would
 * be wrong. Where training saw too few partial cases, it cuts the ends, and then the beginnings, off whole ones.
 */
export function needsOf(
  { log, cases, status }: TrainingSet,
  closedBy: readonly string[] | undefined,
  flags: (log: EventLog) => boolean[],
): Needs | undefined {
  const { closing, opening, running, beganEarlier } = completenessOf(log, closedBy);
  // A model that was told of enough partial cases that they are normal has learnt so.
  const isUntaught = (isPartial: Uint8Array): boolean =>
    cases.filter((caseIndex, at) => isPartial[caseIndex] && status[at] === Status.normal).length < ENOUGH_SEEN;
  const mayNeedEnd = closing.length > 0 && isUntaught(running);
  const mayNeedBeginning = opening.length > 0 && isUntaught(beganEarlier);
  if (!mayNeedEnd && !mayNeedBeginning) return undefined;
  const others = cases.filter((caseIndex, at) => status[at] !== Status.deviant && caseLength(log, caseIndex) > 0);
  const sampleOf = (among: Int32Array): Int32Array => gathered(among, spread(among.length, MOST_CASES));
  const lengthsOf = (sample: Int32Array): Int32Array => sample.map((caseIndex) => caseLength(log, caseIndex));
  const flaggedShare = (sample: Int32Array, seen = lengthsOf(sample), skipped?: Int32Array): number =>
    flags(compacted(subsetOf(log, sample, seen, skipped))).filter(Boolean).length / sample.length;

  const whole = sampleOf(others.filter((at) => !running[at] && !beganEarlier[at] && caseLength(log, at) > 1));
  if (!whole.length) return undefined;
  const usual = flaggedShare(whole);
  const most = usual + Math.max(TOLERATED, usual + 1 - others.length / cases.length);
  const random = new Random(1);
  const kept = lengthsOf(whole).map((length) => 1 + random.below(length - 1));
  const isMisled = (isPartial: Uint8Array, skipped?: Int32Array): boolean => {
    const seen = others.filter((caseIndex) => isPartial[caseIndex]);
    return (seen.length >= ENOUGH_SEEN ? flaggedShare(sampleOf(seen)) : flaggedShare(whole, kept, skipped)) > most;
  };
  const end = mayNeedEnd && isMisled(running);
  const skipped = lengthsOf(whole).map((length, at) => length - kept[at]);
  const beginning = mayNeedBeginning && isMisled(beganEarlier, skipped);
  return end || beginning ? { end, beginning, closedBy } : undefined;
}

import { gathered, range, spread } from "../core/arrays.ts";
import { Random } from "../core/random.ts";
import { counted } from "../core/words.ts";
import { Status } from "../labels/labels.ts";
import { completenessOf } from "../log/completeness.ts";
import { caseLength, type EventLog } from "../log/log.ts";
import { compacted, subsetOf } from "../log/subset.ts";
import type { Model, Needs } from "./model.ts";
import type { TrainingSet } from "./training-set.ts";

const MOST_CASES = 300;
/** Of normal cases that were cut short, the share that may turn deviant by that alone. */
const TOLERATED = 0.05;
/** Fewer cases do not show for themselves which of them still run. */
const FEWEST_TO_INFER = 10;

/** Cuts the ends, and then the beginnings, off cases that `flags` passes, and sees whether it flags them for that. */
export function needsOf(
  { log, cases, status }: TrainingSet,
  closedBy: readonly string[] | undefined,
  flags: (log: EventLog) => boolean[],
): Needs | undefined {
  const { closing, opening, running, beganEarlier } = completenessOf(log, closedBy);
  const whole = cases.filter(
    (caseIndex, at) =>
      status[at] !== Status.deviant &&
      !running[caseIndex] &&
      !beganEarlier[caseIndex] &&
      caseLength(log, caseIndex) > 1,
  );
  if (!whole.length || !(closing.length || opening.length)) return undefined;
  const sample = gathered(whole, spread(whole.length, MOST_CASES));
  const lengths = sample.map((caseIndex) => caseLength(log, caseIndex));
  const random = new Random(1);
  const kept = lengths.map((length) => 1 + random.below(length - 1));
  const flagsOf = (seen: Int32Array, skipped?: Int32Array): boolean[] =>
    flags(compacted(subsetOf(log, sample, seen, skipped)));
  const passed = flagsOf(lengths).flatMap((isFlagged, at) => (isFlagged ? [] : at));
  const isMisled = (cut: boolean[]): boolean => passed.filter((at) => cut[at]).length > TOLERATED * passed.length;
  const end = closing.length > 0 && isMisled(flagsOf(kept));
  const skipped = lengths.map((length, at) => length - kept[at]);
  const beginning = opening.length > 0 && isMisled(flagsOf(kept, skipped));
  return end || beginning ? { end, beginning, closedBy } : undefined;
}

/** 1 for each case that lacks what the model needs for a verdict. Left out if no case does. */
export function tooPartialFor(
  { needs, closing }: Model,
  log: EventLog,
  closedBy?: readonly string[],
): Uint8Array | undefined {
  if (!needs) return undefined;
  const fallback = log.caseIds.length < FEWEST_TO_INFER ? closing : undefined;
  const { running, beganEarlier } = completenessOf(log, closedBy ?? needs.closedBy ?? fallback);
  const partial = Uint8Array.from(range(running.length), (at) =>
    Number((needs.end && running[at]) || (needs.beginning && beganEarlier[at])),
  );
  return partial.includes(1) ? partial : undefined;
}

export function partialInWords(count: number): string {
  const cases = counted(count, "case still runs or began before the log", "cases still run or began before the log");
  return `${cases}. The model would take the missing steps for deviance, so it flags no such case.`;
}

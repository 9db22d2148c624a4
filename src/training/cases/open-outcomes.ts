import { gathered, range, ranked, sum } from "../../core/arrays.ts";
import { type LogLabels, Status } from "../../labels/labels.ts";
import { completenessOf } from "../../log/completeness/completeness.ts";
import { caseLength, caseTimes, type EventLog } from "../../log/log.ts";

export type Outcomes = Pick<LogLabels, "status" | "decidedEvent" | "open">;

/** Which cases of an export can teach or test a model, and what each stands for. */
export interface SettledCases {
  /** 1 for each case that is unlabelled because its outcome is yet to come, or because its beginning is missing. */
  readonly unsettled: Uint8Array;
  /** Whether nearly all other cases have a label. */
  readonly isFullyLabelled: boolean;
  /** Left out if the end of the log cut off no outcome. */
  readonly censoring?: Censoring;
}

/** For each case, in milliseconds from its start: how long the log follows it, and how long its outcome took. */
export interface Censoring {
  readonly followUp: Float64Array;
  readonly took: Float64Array;
  /** The share of the running cases whose outcome is known all the same. */
  readonly knownShare: number;
}

const NEARLY_ALL = 0.9;
const LEAST_NORMALS = 3;
const PERIODS = 20;
const CLEAR_ERRORS = 2;
/** So that a handful of very slow cases cannot outweigh the rest. */
const MOST_WEIGHT = 8;

/** An unlabelled case that still runs is no hidden deviant: its outcome is open. */
export function settledCases(log: EventLog, labels: Outcomes, closedBy?: readonly string[]): SettledCases {
  const { status, open } = labels;
  const { running, beganEarlier, closing, windowEnd } = completenessOf(log, closedBy);
  const everyCase = range(status.length);
  const unclosed = closing.length ? completenessOf(log, closing).running : running;
  const isWhole = (caseIndex: number): boolean =>
    !(running[caseIndex] || open[caseIndex] || beganEarlier[caseIndex] || unclosed[caseIndex]);
  const whole = everyCase.filter(isWhole);
  const isFullyLabelled =
    labelledShare(status, whole) >= NEARLY_ALL &&
    whole.filter((caseIndex) => status[caseIndex] === Status.normal).length >= LEAST_NORMALS;

  const starts = Float64Array.from(everyCase, (caseIndex) => caseTimes(log, caseIndex).start);
  // Where no activity closes a case, to be running is only to have been active lately, which slow normal cases are too.
  const knownShare = isFullyLabelled ? 0 : closing.length ? shareKnownWhileRunning(status, running, starts) : 1;
  const unsettled = new Uint8Array(status.length);
  let [owed, cutOff] = [0, 0];
  for (const caseIndex of everyCase) {
    if (status[caseIndex] !== Status.unlabelled) continue;
    if (open[caseIndex] || (isFullyLabelled && !isWhole(caseIndex))) unsettled[caseIndex] = 1;
    else if (running[caseIndex]) {
      owed += 1 - knownShare;
      unsettled[caseIndex] = Number(owed >= 0.5);
      owed -= unsettled[caseIndex];
    }
    if (!beganEarlier[caseIndex]) cutOff += unsettled[caseIndex];
  }
  if (!cutOff || Number.isNaN(windowEnd)) return { unsettled, isFullyLabelled };

  const followUp = starts.map((start, caseIndex) => (beganEarlier[caseIndex] ? Number.NaN : windowEnd - start));
  const took = starts.map((start, caseIndex) => {
    // Among hidden labels, a deviant's deciding event would set it apart from the deviants that have none.
    const decided = isFullyLabelled ? labels.decidedEvent[caseIndex] : 0;
    if (running[caseIndex] && !decided) return windowEnd - start || 0;
    const seen = Math.min(decided || Infinity, caseLength(log, caseIndex));
    return log.time[log.caseStart[caseIndex] + seen - 1] - start || 0;
  });
  return { unsettled, isFullyLabelled, censoring: { followUp, took, knownShare } };
}

/**
 * Leaving out the open cases favours the quick ones. So each case of the log gets 1 over the chance that one as slow,
 * which began like those of `cohort`, had its outcome in time (inverse probability of censoring weights).
 */
export function slownessWeights({ followUp, took, knownShare }: Censoring, cohort: Int32Array): Float32Array {
  const followedFor = shareAtLeast(gathered(followUp, cohort).filter((span) => span >= 0));
  return Float32Array.from(took, (span) =>
    Math.min(MOST_WEIGHT, 1 / (knownShare + (1 - knownShare) * followedFor(span))),
  );
}

/**
 * How often a running case has a label, against a complete one. As many of the unlabelled running cases are hidden
 * like any other. Deviants may simply end sooner, so a lack of labels counts only if it also shows by start date,
 * which does not depend on the outcome: the periods with the most running cases must clearly have the fewest labels.
 */
function shareKnownWhileRunning(status: Int8Array, running: Uint8Array, starts: Float64Array): number {
  const sides = [1, 0].map((side) => range(status.length).filter((caseIndex) => running[caseIndex] === side));
  const [ofRunning, ofComplete] = sides.map((cases) => labelledShare(status, cases));
  if (!(ofRunning < ofComplete)) return 1;
  const byStart = ranked(starts.map((start) => start || 0));
  const [runningShare, labelled] = [sides[0].length / status.length, labelledShare(status, byStart)];
  let [shortfall, variance] = [0, 0];
  for (let period = 0; period < PERIODS; period++) {
    const cases = byStart.subarray(...[period, period + 1].map((at) => Math.floor((at * status.length) / PERIODS)));
    if (!cases.length) continue;
    const surplus = sum(gathered(running, cases)) / cases.length - runningShare;
    shortfall += cases.length * surplus * (labelled - labelledShare(status, cases));
    variance += cases.length * surplus ** 2 * labelled * (1 - labelled);
  }
  if (!(shortfall > CLEAR_ERRORS * Math.sqrt(variance))) return 1;
  // The slope of the labelled share on the running share, over the periods.
  const slope = (shortfall / variance) * labelled * (1 - labelled);
  return Math.max(ofRunning / ofComplete, 1 - slope / (labelled + slope * runningShare));
}

function labelledShare(status: Int8Array, cases: Int32Array): number {
  return cases.filter((caseIndex) => status[caseIndex] !== Status.unlabelled).length / cases.length;
}

/** Returns the share of `values` that reach a limit. It sorts them in place. */
function shareAtLeast(values: Float64Array): (limit: number) => number {
  values.sort();
  return (limit) => {
    let [low, high] = [0, values.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (values[middle] < limit) low = middle + 1;
      else high = middle;
    }
    return 1 - (low / values.length || 0);
  };
}

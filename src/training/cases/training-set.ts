import { gathered, range, spread } from "../../core/arrays.ts";
import { InputError } from "../../core/errors.ts";
import { type Message, message, worded } from "../../core/messages.ts";
import type { Random } from "../../core/random.ts";
import { counted } from "../../core/words.ts";
import { countOf, type LogLabels, Status } from "../../labels/labels.ts";
import { caseLength, type EventLog } from "../../log/log.ts";
import type { LabelCounts } from "../../model/report.ts";

export class TooFewLabels extends InputError {}

/** For callers that can go on without a model. */
export function unlessTooFewLabels(error: unknown): undefined {
  if (!(error instanceof TooFewLabels)) throw error;
}

/** The labels of the cases that training sees. */
export interface CaseSample {
  readonly status: Int8Array;
  /** How many of the log's unlabelled cases each unlabelled case here stands for. */
  readonly poolWeight: number;
  /** How many labels of each class are marked as picked; left out if none is. */
  readonly picks?: { readonly deviant: number; readonly normal: number };
  /** At least 1 for each case, and more for a slow one, which stands in for those that still run. */
  readonly caseWeight?: Float32Array;
}

export interface TrainingSet extends CaseSample {
  readonly log: EventLog;
  readonly cases: Int32Array;
  /** How many events of each case the model may learn from. */
  readonly lengths: Int32Array;
  readonly notices: readonly Message[];
}

/** What becomes of the unlabelled cases. */
export type PoolUse = "keep" | "drop" | "as normal";

/** Of the deviants, and of the other cases. */
export const LEAST_LABELS = 3;
/** What the pool can teach is limited by the labels long before it is this large, or this many times their number. */
const POOL = { cases: 30_000, perLabel: 20 };

/** The counts in the whole log. */
export function labelCounts({ status, poolWeight }: CaseSample): LabelCounts {
  return {
    deviant: countOf(status, Status.deviant),
    normal: countOf(status, Status.normal),
    unlabelled: Math.round(countOf(status, Status.unlabelled) * poolWeight),
  };
}

/** 1 for each known deviant, and 0 for every other case. */
export function knownDeviants(status: Int8Array): Float32Array {
  return new Float32Array(status).map((label) => (label === Status.deviant ? 1 : 0));
}

/** How many events of a case an early model may see: up to `prefixes`, and none from the deciding one on. */
export function usableEvents(
  log: EventLog,
  labels: Pick<LogLabels, "decidedEvent">,
  prefixes: number,
  caseIndex: number,
): number {
  return Math.min(prefixes, caseLength(log, caseIndex), (labels.decidedEvent[caseIndex] || Infinity) - 1);
}

interface SetChoices {
  readonly prefixes?: number;
  /** Whether a case without a usable event has to be left out. */
  readonly needsEvents?: boolean;
  /** The cases to choose from, and the weight of each case of the log. By default all, alike. */
  readonly cases?: Int32Array;
  readonly weight?: Float32Array;
  readonly poolUse: PoolUse;
  readonly random: Random;
}

export function trainingSet(
  log: EventLog,
  labels: LogLabels,
  { prefixes, needsEvents, cases: among = range(log.caseIds.length), weight, poolUse, random }: SetChoices,
): TrainingSet {
  const usable = (caseIndex: number): number =>
    prefixes ? usableEvents(log, labels, prefixes, caseIndex) : caseLength(log, caseIndex);
  const eligible = needsEvents ? among.filter(usable) : among;
  const labelled = eligible.filter((caseIndex) => labels.status[caseIndex] !== Status.unlabelled);
  const pool = eligible.filter((caseIndex) => poolUse !== "drop" && labels.status[caseIndex] === Status.unlabelled);
  const room = poolUse === "keep" ? Math.max(POOL.cases, POOL.perLabel * labelled.length) : Infinity;
  const drawn = pool.length > room ? random.shuffle(pool).subarray(0, room) : pool;

  const cases = new Int32Array(labelled.length + drawn.length);
  cases.set(labelled);
  cases.set(drawn, labelled.length);
  const status = gathered(labels.status, cases.sort()).map((given) =>
    poolUse === "as normal" && given === Status.unlabelled ? Status.normal : given,
  );
  const tooEarly = among.length - countOf(gathered(labels.status, among), Status.unlabelled) - labelled.length;
  const skipped = `Left out ${counted(tooEarly, "labelled case")} with no event to learn from${prefixes ? " before the outcome was decided" : ""}.`;
  const notices = tooEarly ? [message("decided-at-once", skipped, { cases: tooEarly })] : [];
  checkEnough(status, poolUse, notices);
  const picked = status.filter((_, at) => labels.picked[cases[at]]);
  const picks = picked.length
    ? { deviant: countOf(picked, Status.deviant), normal: countOf(picked, Status.normal) }
    : undefined;
  return {
    log,
    cases,
    status,
    picks,
    caseWeight: weight && gathered(weight, cases),
    lengths: cases.map(usable),
    poolWeight: pool.length / drawn.length || 1,
    notices,
  };
}

/** The labelled cases of a set and an even sample of the others, with their places in it. */
export function withSmallerPool(set: TrainingSet, most: number): { set: TrainingSet; places: Int32Array } {
  const all = range(set.cases.length);
  const pool = all.filter((at) => set.status[at] === Status.unlabelled);
  const isKept = set.status.map((label) => Number(label !== Status.unlabelled));
  for (const place of spread(pool.length, most)) isKept[pool[place]] = 1;
  const places = all.filter((at) => isKept[at]);
  const smaller = {
    ...set,
    cases: gathered(set.cases, places),
    status: gathered(set.status, places),
    lengths: gathered(set.lengths, places),
    caseWeight: set.caseWeight && gathered(set.caseWeight, places),
    poolWeight: set.poolWeight * Math.max(1, pool.length / most),
  };
  return { set: smaller, places };
}

function checkEnough(status: Int8Array, poolUse: PoolUse, notices: readonly Message[]): void {
  const deviants = countOf(status, Status.deviant);
  const others = status.length - deviants;
  const refusal = (needed: number, what: string, found: number, verb: string): InputError => {
    const problem = `Training needs at least ${needed} ${what}, and has ${found}.`;
    return new TooFewLabels(
      "too-few-labels",
      [problem, ...notices.map((notice) => worded(notice)), `${verb} ${needed - found} more.`].join(" "),
      { needed, found },
    );
  };
  if (deviants < LEAST_LABELS) throw refusal(LEAST_LABELS, "cases labelled deviant", deviants, "Label");
  if (others >= LEAST_LABELS) return;
  if (poolUse === "drop") throw refusal(LEAST_LABELS, "cases labelled normal for this learner", others, "Label");
  throw refusal(LEAST_LABELS, "normal or unlabelled cases", others, "Add");
}

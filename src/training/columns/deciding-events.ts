import { type LogLabels, Status } from "../../labels/labels.ts";
import type { EventLog } from "../../log/log.ts";
import { probability } from "../../model/calibration.ts";
import type { Model } from "../../model/model.ts";
import type { Decider, Quality } from "../../model/report.ts";
import { assess } from "../calibration/quality.ts";
import type { TrainingSet } from "../cases/training-set.ts";
import { findDeciders, firstEventOf } from "./deciders.ts";

/** The labels with a deciding event for each case that has none given, and in which an activity settles the outcome. */
export function withDecidingEvents<Labels extends Pick<LogLabels, "status" | "decidedEvent">>(
  log: EventLog,
  labels: Labels,
): Labels & { readonly deciders: readonly Decider[] } {
  const deciders = findDeciders(log, labels);
  const decidedEvent = labels.decidedEvent.slice();
  for (const { label, activities } of deciders) {
    const codes = activities.map((name) => log.activity.texts.indexOf(name));
    for (const [caseIndex, status] of labels.status.entries()) {
      if (labels.decidedEvent[caseIndex] || (status !== Status[label] && status !== Status.unlabelled)) continue;
      const position = firstEventOf(log, caseIndex, codes);
      if (position) decidedEvent[caseIndex] = Math.min(position, decidedEvent[caseIndex] || position);
    }
  }
  return { ...labels, decidedEvent, deciders };
}

interface HeldOut extends Pick<Model, "calibration" | "threshold"> {
  readonly quality: Quality;
  /** The margin of each prefix. Those of the case at `at` in the set start at `caseStart[at]`. */
  readonly margins: Float32Array;
  readonly caseStart: Int32Array;
}

/**
 * The quality on the prefixes whose outcome was still open. The later ones stay in training, so that a settled case
 * scores as settled, but to get them right foretells nothing.
 */
export function qualityBeforeDecision(
  set: TrainingSet,
  labels: LogLabels,
  { quality, margins, caseStart, calibration, threshold }: HeldOut,
): { quality: Quality; deciders?: readonly Decider[] } {
  const { decidedEvent, deciders } = withDecidingEvents(set.log, labels);
  if (!deciders.length) return { quality };
  const open = new Float32Array(margins.length + set.cases.length);
  const openStart = new Int32Array(caseStart.length);
  for (const [at, caseIndex] of set.cases.entries()) {
    const end = Math.min(caseStart[at + 1], caseStart[at] + (decidedEvent[caseIndex] || Infinity) - 1);
    // A case whose first margin is NaN is passed over.
    const rows = end > caseStart[at] ? margins.subarray(caseStart[at], end) : [Number.NaN];
    open.set(rows, openStart[at]);
    openStart[at + 1] = openStart[at] + rows.length;
  }
  const before = assess(open, openStart, set, (margin) => probability(calibration, margin) >= threshold);
  return Number.isNaN(before.auc) ? { quality } : { quality: { ...quality, ...before }, deciders };
}

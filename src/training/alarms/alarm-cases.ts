import { gathered, range, spread } from "../../core/arrays.ts";
import { type LogLabels, Status } from "../../labels/labels.ts";
import { caseLength, caseTimes } from "../../log/log.ts";
import { probability } from "../../model/calibration.ts";
import type { Model } from "../../model/model.ts";
import { encoderFor } from "../../model/model-encoder.ts";
import { predictInBatches } from "../../model/score.ts";
import { type TrainingSet, usableEvents } from "../cases/training-set.ts";

/** What training knows of its cases once the model stands. */
export interface HeldOutCases {
  readonly set: TrainingSet;
  readonly labels: Pick<LogLabels, "status" | "decidedEvent">;
  /** The held-out margins of the usable prefixes, NaN for a case that has none, and the first row of each case. */
  readonly margins: Float32Array;
  readonly caseStart: Int32Array;
  /** Each case's probability of being deviant, if a teacher gave one. */
  readonly deviance?: Float32Array;
}

/** A training case as a monitor would have followed it. Scores are margins, before the calibration. */
export interface PlayedCase {
  /** How many deviant and how many normal cases of the log it stands for. */
  readonly deviant: number;
  readonly normal: number;
  readonly start: number;
  /** Its highest score as a new case, and under the final model, which may tie where the held-out fits differ. */
  readonly peak: number;
  readonly finalPeak: number;
  /** For a known deviant, its scores before the outcome. */
  readonly inTime?: Float32Array;
}

/** Of each kind of case. Long cases are fewer, so that scoring them stays a small part of training. */
const SAMPLE = { most: 3000, least: 300, events: 40_000, eventsOfOne: 2000 };

/** Plays a sample of the training cases to their ends, since a monitor goes on past the prefixes of training. */
export function playCases(model: Model, heldOut: HeldOutCases): PlayedCase[] {
  const { set, labels, margins, caseStart } = heldOut;
  const { log } = set;
  const encoder = encoderFor(log, model);
  const lengthOf = (caseIndex: number): number => Math.min(caseLength(log, caseIndex), SAMPLE.eventsOfOne);
  const placeOf = new Int32Array(log.caseIds.length).fill(-1);
  for (const [at, caseIndex] of set.cases.entries()) placeOf[caseIndex] = at;
  const isTested = (at: number): boolean => at >= 0 && !Number.isNaN(margins[caseStart[at]]);
  const weightOf = (caseIndex: number): number => set.caseWeight?.[placeOf[caseIndex]] ?? 1;
  const total = (cases: Int32Array): number => cases.reduce((sum, caseIndex) => sum + weightOf(caseIndex), 0);

  const play = (members: Int32Array, status: number): PlayedCase[] => {
    const tested = members.filter((caseIndex) => isTested(placeOf[caseIndex]));
    const candidates = tested.length ? tested : members;
    const meanLength = candidates.reduce((sum, caseIndex) => sum + lengthOf(caseIndex), 0) / candidates.length;
    const most = Math.min(SAMPLE.most, Math.max(SAMPLE.least, Math.ceil(SAMPLE.events / meanLength) || 0));
    const cases = gathered(candidates, spread(candidates.length, most));
    const scale = (total(members) / total(cases) || 0) * (status === Status.unlabelled ? set.poolWeight : 1);
    const played: PlayedCase[] = [];
    for (const batch of predictInBatches(encoder, model, cases, cases.map(lengthOf), true)) {
      for (let row = 0; row + 1 < batch.caseStart.length; row++) {
        const caseIndex = cases[batch.from + row];
        const at = placeOf[caseIndex];
        const final = batch.margins.subarray(batch.caseStart[row], batch.caseStart[row + 1]);
        const scores = isTested(at) ? asUnseen(final, margins.subarray(caseStart[at], caseStart[at + 1])) : final;
        const deviance =
          status === Status.unlabelled
            ? (heldOut.deviance?.[at] ?? hiddenChance(model, scores[Math.min(set.lengths[at], scores.length) - 1]))
            : Number(status === Status.deviant);
        const weight = scale * weightOf(caseIndex);
        const decided = labels.decidedEvent[caseIndex] || caseLength(log, caseIndex);
        played.push({
          deviant: weight * deviance,
          normal: weight * (1 - deviance),
          start: caseTimes(log, caseIndex).start,
          peak: highest(scores),
          finalPeak: highest(final),
          inTime: status === Status.deviant ? scores.subarray(0, Math.max(1, decided - 1)) : undefined,
        });
      }
    }
    return played;
  };

  // A normal case that was settled at its first event teaches nothing, but can still raise an alarm.
  const settledAtOnce = range(log.caseIds.length).filter(
    (caseIndex) =>
      labels.status[caseIndex] === Status.normal && lengthOf(caseIndex) && !usableEvents(log, labels, 1, caseIndex),
  );
  return [
    ...Object.values(Status).flatMap((status) =>
      play(
        set.cases.filter((_, at) => set.status[at] === status),
        status,
      ),
    ),
    ...play(settledAtOnce, Status.normal),
  ];
}

/** The held-out margins, and after them the final model's, less what it had gained by then from knowing the case. */
function asUnseen(final: Float32Array, heldOut: Float32Array): Float32Array {
  const last = Math.min(final.length, heldOut.length) - 1;
  return final.map((margin, row) => (row <= last ? heldOut[row] : margin + heldOut[last] - final[last]));
}

/** The chance that a case with this margin is deviant, given that it has no label. */
function hiddenChance({ report, calibration }: Model, margin: number): number {
  const score = probability(calibration, margin);
  const hidden = score * (1 - (report.labelFrequency?.estimate ?? 1));
  return hidden / (hidden + 1 - score) || 0;
}

function highest(values: Float32Array): number {
  return values.reduce((top, value) => Math.max(top, value));
}

import { range } from "../../core/arrays.ts";
import { type LogLabels, Status } from "../../labels/labels.ts";
import { completenessOf } from "../../log/completeness/completeness.ts";
import type { EventLog } from "../../log/log.ts";
import type { SetAside } from "../../model/report.ts";
import type { TrainOptions } from "../options.ts";
import { outsideKnownPeriod } from "./known-period.ts";
import { settledCases, slownessWeights } from "./open-outcomes.ts";
import { LEAST_LABELS } from "./training-set.ts";

/** The cases that the known deviants can fairly be compared with, and those deviants. */
export interface FairCases {
  readonly cases: Int32Array;
  /** By the case's place in the log. */
  readonly weight?: Float32Array;
  readonly setAside?: SetAside;
}

export function fairCases(
  log: EventLog,
  labels: LogLabels,
  { prefixes, closedBy, labelFrequency }: TrainOptions,
): FairCases {
  const everyCase = range(log.caseIds.length);
  if (!labels.status.includes(Status.unlabelled)) return { cases: everyCase };
  const { unsettled, isFullyLabelled, censoring } = settledCases(log, labels, closedBy);
  const { running, beganEarlier } = completenessOf(log, closedBy);
  const deviantsIn = (cases: Int32Array): number =>
    cases.filter((caseIndex) => labels.status[caseIndex] === Status.deviant).length;

  const settled = everyCase.filter((caseIndex) => !unsettled[caseIndex]);
  if (settled.length - deviantsIn(settled) < LEAST_LABELS) return { cases: everyCase };
  // A rule settles only one outcome for a case without its beginning, so a late first event would pass for that outcome.
  const isOneSided = isFullyLabelled && unsettled.some((isUnsettled, at) => isUnsettled && beganEarlier[at]);
  const begun = isOneSided ? settled.filter((caseIndex) => !beganEarlier[caseIndex]) : settled;
  const comparable = deviantsIn(begun) >= LEAST_LABELS ? begun : settled;

  const isUsed = new Uint8Array(everyCase.length);
  for (const caseIndex of comparable) isUsed[caseIndex] = 1;
  const partial = everyCase.filter((caseIndex) => !isUsed[caseIndex]);
  const unbegun = partial.filter((caseIndex) => beganEarlier[caseIndex] && !running[caseIndex]).length;
  // Whoever gives the label frequency takes it to hold for the whole log.
  const outside = labelFrequency === undefined ? outsideKnownPeriod(log, labels, comparable) : [];
  for (const caseIndex of outside) isUsed[caseIndex] = 0;
  const setAside = { running: partial.length - unbegun, beganEarlier: unbegun, otherPeriods: outside.length };
  return {
    cases: everyCase.filter((caseIndex) => isUsed[caseIndex]),
    // A whole trace shows how long its case took, so only a model for running cases is misled by the quick ones.
    weight: prefixes && censoring ? slownessWeights(censoring, everyCase) : undefined,
    setAside: partial.length + outside.length ? setAside : undefined,
  };
}

import { range } from "../../core/arrays.ts";
import { type Message, message, withNotices } from "../../core/messages.ts";
import { counted } from "../../core/words.ts";
import { type LogLabels, Status } from "../../labels/labels.ts";
import { DEFAULT_LEARNER } from "../../learners/registry.ts";
import { absentActivities } from "../../log/activity-names.ts";
import { completenessOf } from "../../log/completeness/completeness.ts";
import type { EventLog } from "../../log/log.ts";
import { baselineOf } from "../../model/changes/baseline.ts";
import { WITHOUT_LABELS } from "../../model/mix.ts";
import type { Model } from "../../model/model.ts";
import type { LabelCounts, Quality } from "../../model/report.ts";
import { LEAST_CASES } from "../../normality/habits/candidates.ts";
import { emptyProfile } from "../../normality/profiles/prefix-profiles.ts";
import type { FittedNormality, LogCounter } from "../../normality/unusual/fit-normality.ts";
import { expectedOf } from "../alarms/expected.ts";
import { assess } from "../calibration/quality.ts";
import { LEAST_LABELS, labelCounts, TooFewLabels } from "../cases/training-set.ts";
import { columnUse } from "../columns/column-use.ts";
import type { TrainOptions } from "../options.ts";
import { normalityOf } from "./normality-of.ts";

/** Whether the options leave the method to offpath. A learner, loss or encoding that is named is used as it is. */
export function usesNormality({ learner = DEFAULT_LEARNER, loss, encoding, labelFrequency }: TrainOptions): boolean {
  return learner === DEFAULT_LEARNER && !loss && !encoding && labelFrequency === undefined;
}

/** A model without a classifier. Its score says how unusual a case is. */
export async function unlabelledModel(
  log: EventLog,
  labels: LogLabels,
  options: TrainOptions,
  count: LogCounter,
): Promise<Model> {
  const { prefixes, closedBy, seed = 1 } = options;
  checkEnoughCases(log);
  options.onProgress?.({ task: "Training", done: 0 });
  const columns = columnUse(log, labels, options);
  const { normality, ...margins } = await normalityOf(log, labels, options, count, columns);
  const counts = labelCounts({ status: labels.status, poolWeight: 1 });
  const { plan, habits } = normality;
  const model: Model = {
    learner: DEFAULT_LEARNER,
    loss: "ce",
    prefixes,
    seed,
    layout: log.layout,
    plan,
    parts: [],
    calibration: { slope: 1, intercept: 0 },
    threshold: 0.5,
    profile: emptyProfile(0),
    closing: completenessOf(log, closedBy).closing,
    baseline: baselineOf(log, { plan, prefixes }),
    normality: { ...normality, mix: WITHOUT_LABELS, closedBy },
    report: {
      labels: counts,
      features: 0,
      habits: habits.length,
      quality: againstDamage(margins),
      labelsPicked: false,
      leftOut: columns.leftOut,
      late: columns.late,
      suspects: [],
      ...withNotices([...absentActivities(log, closedBy), ...labels.notices, ...unusedLabels(counts)]),
    },
  };
  options.onProgress?.({ task: "Training", done: 1 });
  return prefixes ? { ...model, expected: expectedOf(log, model, prefixes) } : model;
}

/** With no deviant to test on, the damaged copies stand in. */
function againstDamage({ real, damaged }: Omit<FittedNormality, "normality">): Quality {
  const margins = Float32Array.from([...damaged, ...real]);
  const status = new Int8Array(margins.length).fill(Status.unlabelled).fill(Status.deviant, 0, damaged.length);
  const quality = assess(margins, range(margins.length + 1), { status, poolWeight: 1 }, (margin) => margin >= 0);
  return { ...quality, against: "damaged", betterThanChance: quality.low > 0.5 };
}

function checkEnoughCases({ name, caseIds: { length } }: EventLog): void {
  if (length >= LEAST_CASES) return;
  const problem = `${name} has ${counted(length, "case")}, and it takes ${LEAST_CASES} to show what is usual.`;
  throw new TooFewLabels("too-few-labels", `${problem} Add cases, or label ${LEAST_LABELS} deviant.`, {
    needed: LEAST_CASES,
    found: length,
  });
}

function unusedLabels({ deviant, normal }: LabelCounts): Message[] {
  if (!deviant && !normal) return [];
  const text = `Labels shape the scores once ${LEAST_LABELS} cases are labelled deviant. So far ${deviant} ${deviant === 1 ? "is" : "are"}.`;
  return [message("labels-too-few-to-use", text, { needed: LEAST_LABELS, found: deviant })];
}

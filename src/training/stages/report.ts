import { setImmediate } from "node:timers/promises";
import { message, option, said, withNotices } from "../../core/messages.ts";
import { quoted } from "../../core/words.ts";
import { Status } from "../../labels/labels.ts";
import { absentActivities } from "../../log/activity-names.ts";
import { matcherOf } from "../../log/column-names.ts";
import { completenessOf } from "../../log/completeness/completeness.ts";
import { probability } from "../../model/calibration.ts";
import { baselineOf } from "../../model/changes/baseline.ts";
import type { Model } from "../../model/model.ts";
import type { TrainingReport } from "../../model/report.ts";
import { flaggedCases } from "../../model/score.ts";
import { alarmLevelsOf } from "../alarms/alarm-level.ts";
import { expectedOf } from "../alarms/expected.ts";
import { prefixProfilesOf } from "../alarms/profile-prefixes.ts";
import { needsOf } from "../cases/needs.ts";
import { knownDeviants } from "../cases/training-set.ts";
import { qualityBeforeDecision } from "../columns/deciding-events.ts";
import { unlinkedInWords } from "../columns/unlinked.ts";
import type { PseudoLabels } from "../labelling/teacher.ts";
import type { Calibrated } from "./calibrate.ts";
import type { Fitted } from "./fit.ts";
import type { Prepared } from "./prepare.ts";

type Survey = Pick<Model, "closing" | "baseline">;

/** What a model keeps of its training log. It needs no fit, so it is made in steps while other threads do theirs. */
export async function surveyOf({
  options: { prefixes, closedBy },
  set: { log },
  rows: { plan },
}: Prepared): Promise<Survey> {
  await setImmediate();
  const { closing } = completenessOf(log, closedBy);
  await setImmediate();
  return { closing, baseline: baselineOf(log, { plan, prefixes }) };
}

/** Puts the model together with what its users need to know: the report, and how it behaves on its own log. */
export function report(
  prepared: Prepared,
  pseudoLabels: PseudoLabels | undefined,
  fitted: Fitted,
  calibrated: Calibrated,
  { closing, baseline }: Survey,
): Model {
  const { options, method, strategy, labels, set, rows } = prepared;
  const { prefixes, closedBy, seed = 1 } = options;
  const { parts, calibration, threshold, margins, caseStart } = calibrated;
  const { log } = set;
  tellHeldOut(prepared, calibrated);
  const model: Model = {
    learner: method.name,
    loss: strategy.loss,
    prefixes,
    seed,
    layout: log.layout,
    closing,
    plan: rows.plan,
    parts,
    calibration,
    threshold,
    profile: fitted.profile,
    baseline,
    report: trainingReport(prepared, pseudoLabels, fitted, calibrated),
  };
  if (!prefixes) return { ...model, needs: needsOf(set, closedBy, (cases) => flaggedCases(cases, model)) };
  const deviance = pseudoLabels?.targets[0];
  return {
    ...model,
    expected: expectedOf(log, model, prefixes),
    alarms: alarmLevelsOf(model, { set, labels, margins, caseStart, deviance }),
    prefixProfiles: prefixProfilesOf(model, set, deviance ?? knownDeviants(set.status)),
  };
}

function trainingReport(
  { options, strategy, labels, set, setAside, counts, columns, unlinked, rows }: Prepared,
  pseudoLabels: PseudoLabels | undefined,
  { trained, labelFrequency, suspects }: Fitted,
  calibrated: Calibrated,
): TrainingReport {
  const { log, picks } = set;
  const unmatched = (options.keep ?? []).filter((glob) => !log.attributes.some(({ name }) => matcherOf([glob])(name)));
  const manyMarked = !!picks && picks.deviant + picks.normal > (counts.deviant + counts.normal) / 3;
  return {
    labels: counts,
    setAside,
    features: rows.features.length,
    quality: calibrated.quality,
    ...(options.prefixes ? qualityBeforeDecision(set, labels, calibrated) : {}),
    labelFrequency,
    labelsPicked: (pseudoLabels?.picked ?? 0) > 0.5 || manyMarked,
    leftOut: columns.leftOut,
    late: columns.late,
    suspects,
    ...withNotices([
      ...absentActivities(log, options.closedBy),
      ...[labels, strategy, set, ...trained].flatMap((source) => source.notices),
      ...unlinkedInWords(unlinked),
      ...unmatched.map((glob) =>
        message("unmatched-glob", said`${option("keep")} ${quoted(glob)} matches no column of this log.`, {
          option: "keep",
          glob,
        }),
      ),
    ]),
  };
}

function tellHeldOut(
  { options: { onHeldOut }, labels, set }: Prepared,
  { margins, caseStart, calibration }: Calibrated,
): void {
  if (!onHeldOut) return;
  for (const [at, caseIndex] of set.cases.entries()) {
    const margin = margins[caseStart[at + 1] - 1];
    if (labels.status[caseIndex] !== Status.unlabelled && !Number.isNaN(margin))
      onHeldOut(set.log.caseIds[caseIndex], probability(calibration, margin));
  }
}

import { gathered, range } from "../../core/arrays.ts";
import { caseLength } from "../../log/log.ts";
import { probability } from "../../model/calibration.ts";
import { withUnusual } from "../../model/mix.ts";
import type { Model } from "../../model/model.ts";
import { LEAST_CASES } from "../../normality/habits/candidates.ts";
import type { LogCounter } from "../../normality/unusual/fit-normality.ts";
import { LogUnusualness, lacksOf, Unusualness } from "../../normality/unusual/unusualness.ts";
import { expectedOf } from "../alarms/expected.ts";
import { assess } from "../calibration/quality.ts";
import { withSmallerPool } from "../cases/training-set.ts";
import { fitMix, reweighed, trustIn } from "../unlabelled/fit-mix.ts";
import { normalityOf } from "../unlabelled/normality-of.ts";
import { usesNormality } from "../unlabelled/unlabelled-model.ts";
import type { Calibrated } from "./calibrate.ts";
import type { Prepared } from "./prepare.ts";

/** From so many labels on, the classifier stands alone. A running case shows less of its oddity, so it does so sooner. */
const MANY_LABELS = { finished: 300, running: 30 };
/** So many show well enough how the scores of the pool are spread. */
const MOST_UNLABELLED = 10_000;
/** A case that is only unusual stays below those that the labels bear out. */
const MOST_FLOOR = 0.75;

/** While labels are few, joins the classifier with what is usual in the log, as far as the labels bear that out. */
export async function refine(
  model: Model,
  prepared: Prepared,
  calibrated: Calibrated,
  count: LogCounter,
): Promise<Model> {
  const { options, labels, counts, columns } = prepared;
  const { prefixes, closedBy } = options;
  const hasMany = counts.deviant + counts.normal >= MANY_LABELS[prefixes ? "running" : "finished"];
  if (!usesNormality(options) || hasMany || counts.unlabelled < LEAST_CASES) return model;

  const { set, places } = withSmallerPool(prepared.set, MOST_UNLABELLED);
  const { log, cases } = set;
  const { normality: unlabelled } = await normalityOf(log, labels, options, count, columns);
  const unusualness = new LogUnusualness(unlabelled, log, prefixes ? undefined : lacksOf(log, closedBy));
  const surprises = Array.from(cases, (caseIndex, at) => {
    unusualness.walk(caseIndex, prefixes ? set.lengths[at] : caseLength(log, caseIndex));
    return unusualness.current().slice(0, unusualness.count);
  });
  const marginsBy = (by: Unusualness): Float32Array => Float32Array.from(surprises, (ofCase) => by.marginOf(ofCase));
  const floor = trustIn(marginsBy(unusualness), set);
  if (!floor) return model;

  const { calibration } = model;
  const heldOut = gathered(
    calibrated.margins,
    places.map((at) => calibrated.caseStart[at + 1] - 1),
  );
  const classifier = heldOut.map((margin) => calibration.slope * margin + calibration.intercept);
  // Where the classifier leads, the known deviants are of one kind, and must not turn the weights away from others.
  const isLed = !fitMix(marginsBy(unusualness), classifier, set).unusual;
  const normality = isLed ? unlabelled : reweighed(unlabelled, surprises, set);
  const unusual = marginsBy(new Unusualness(normality));
  const mix = { ...fitMix(unusual, classifier, set), floor: Math.min(MOST_FLOOR, floor) };

  const report = { ...model.report, habits: normality.habits.length };
  let joined: Model = { ...model, normality: { ...normality, mix, closedBy }, report };
  if (mix.unusual) {
    // What was settled on the classifier's own scores no longer holds.
    const margins = withUnusual(heldOut, unusual, mix, calibration);
    const isFlagged = (margin: number): boolean => probability(calibration, margin) >= 0.5;
    const quality = assess(margins, range(cases.length + 1), set, isFlagged);
    const betterThanChance = report.quality.betterThanChance || quality.auc > 0.75;
    joined = {
      ...joined,
      threshold: 0.5,
      needs: undefined,
      alarms: undefined,
      report: { ...report, quality: { ...quality, betterThanChance }, labelFrequency: undefined },
    };
  }
  return prefixes ? { ...joined, expected: expectedOf(log, joined, prefixes) } : joined;
}

import { percent } from "../../core/words.ts";
import { DEFAULT_LEARNER } from "../../learners/registry.ts";
import type { Metric } from "../metrics.ts";
import type { Estimate, Estimates, Result } from "../summary.ts";

/** Keeps to the default unless the data clearly speak for another learner: clearly, when the intervals do not overlap. */
export function adviceFor(
  results: readonly Pick<Result, "series" | "metrics">[],
  trivial: Estimates,
  metric: Metric,
): string {
  const of = (metrics: Estimates): Estimate => metrics[metric] ?? { mean: 0, low: 0, high: 0 };
  const beats = ({ metrics }: (typeof results)[number], other: Estimates): boolean => of(metrics).low > of(other).high;
  const best = results.reduce((top, result) => (of(result.metrics).mean > of(top.metrics).mean ? result : top));
  if (!results.some((result) => beats(result, trivial)))
    return "No learner is clearly better than chance on these labels.";
  if (results.length === 1) return `${best.series} is clearly better than chance.`;
  const usual = results.find(({ series }) => series === DEFAULT_LEARNER);
  if (!usual) {
    const isClear = results.every((other) => other === best || beats(best, other.metrics));
    return `Of these, ${best.series} ranks the cases best${isClear ? "" : ", but within the margin of error"}.`;
  }
  if (beats(best, usual.metrics)) return `Use the learner ${best.series}: it is clearly better than auto here.`;
  return usual === best
    ? "Use auto, the default: no other learner ranks the cases better."
    : `Use auto, the default: the lead of ${best.series} is within the margin of error.`;
}

/** Whether being unusual says anything about the deviants that the labels mean. */
export function adviceWithoutLabels(found: Estimates, trivial: Estimates, top: number): string {
  const metrics: Metric[] = found.auc ? ["auc", "averagePrecision"] : ["topRecall", "recall"];
  // By chance, as many of the deviants would be flagged as of all cases.
  const chance = { ...trivial, recall: found.flagged };
  if (!metrics.some((metric) => (found[metric]?.low ?? 0) > (chance[metric]?.high ?? 1)))
    return "These deviants are not clearly more unusual than other cases. It may take labels to find them.";
  const [share, byChance] = [found, trivial].map(({ precisionAt20, topRecall }) =>
    percent((precisionAt20 ?? topRecall)?.mean ?? 0),
  );
  return found.auc
    ? `Without any label, ${share} of the 20 most unusual cases are deviant. Cases drawn at random would give ${byChance}.`
    : `Without any label, the ${top} most unusual cases hold ${share} of the known deviants. Cases drawn at random would hold ${byChance}.`;
}

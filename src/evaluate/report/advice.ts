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

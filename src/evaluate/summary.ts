import type { AlarmFigures } from "./alarms.ts";
import type { Arm } from "./experiments.ts";
import { type KindFigures, meanKinds } from "./kinds.ts";
import { type Measurement, type Metric, mean, variance } from "./metrics.ts";
import { type SplitKind, TEST_SHARE } from "./split.ts";
import type { Outcome } from "./trial.ts";

/** A mean over the seeds, with a 95% interval. */
export interface Estimate {
  readonly mean: number;
  readonly low: number;
  readonly high: number;
}

export type Estimates = Partial<Record<Metric, Estimate>>;

export interface Result {
  readonly series: string;
  /** The place on the experiment's axis. */
  readonly x: number;
  /** The round of a simulated expert; otherwise 0. */
  readonly round: number;
  readonly metrics: Estimates;
  /** For each tenth of the scores that has rows: their mean score, and the share of them that is deviant. */
  readonly calibration: readonly { readonly score: number; readonly deviant: number; readonly rows: number }[];
  readonly aucByPrefix: readonly { readonly prefix: number; readonly auc: number }[];
  /** Means over the seeds, when early models are compared. */
  readonly alarms?: AlarmFigures;
  /** For `unlabelled`: each kind of deviant that the labels name, the commonest first. */
  readonly kinds?: readonly KindFigures[];
}

/**
 * Seeds alone would understate the doubt, since they share their cases. So the interval rests on drawing the test
 * cases again. Random splits between them test up to all cases; the others always test the same ones.
 */
export function estimates(runs: readonly Measurement[], shown: readonly Metric[], split: SplitKind): Estimates {
  const entries = shown.map((metric) => {
    const values = runs.map(({ metrics }) => metrics[metric]);
    const ofCases = mean(runs.map(({ variances }) => variances[metric]));
    const ofSeeds = variance(values) / runs.length;
    const total =
      split !== "random"
        ? ofCases + ofSeeds
        : TEST_SHARE * ofCases + Math.max(ofSeeds, ((1 - TEST_SHARE) * ofCases) / runs.length);
    const [centre, reach] = [mean(values), 1.96 * Math.sqrt(total)];
    return [metric, { mean: centre, low: Math.max(0, centre - reach), high: Math.min(1, centre + reach) }];
  });
  return Object.fromEntries(entries);
}

/** One result for each round that every seed of an arm has reached. */
export function resultsOf(
  arm: Arm,
  outcomes: readonly Outcome[],
  shown: readonly Metric[],
  split: SplitKind,
): Result[] {
  return outcomes[0].steps.flatMap(({ round }): Result[] => {
    const runs = outcomes.flatMap(({ steps }) => steps.filter((step) => step.round === round));
    if (runs.length < outcomes.length) return [];
    const isKnown = shown.includes("auc");
    const calibration = runs[0].calibration.flatMap((_, bin) => {
      const [rows, scores, deviants] = (["rows", "scores", "deviants"] as const).map((field) =>
        mean(runs.map((run) => run.calibration[bin][field])),
      );
      return rows && shown.includes("brier") ? [{ score: scores / rows, deviant: deviants / rows, rows }] : [];
    });
    const aucByPrefix = (isKnown ? runs[0].aucByPrefix : []).map(({ prefix }) => ({
      prefix,
      auc: mean(
        runs.flatMap((run) => run.aucByPrefix.filter((point) => point.prefix === prefix)).map(({ auc }) => auc),
      ),
    }));
    const x = arm.x ?? Math.round(mean(runs.map(({ labels }) => labels)));
    return [
      {
        series: arm.series,
        x,
        round,
        metrics: estimates(runs, shown, split),
        calibration,
        aucByPrefix,
        alarms: meanAlarms(runs.flatMap(({ alarms }) => alarms ?? [])),
        kinds: meanKinds(runs.map(({ kinds = [] }) => kinds)),
      },
    ];
  });
}

/** A run without a figure, such as one that caught nobody and so has no lead, is passed over for that figure. */
export function meanAlarms(runs: readonly AlarmFigures[]): AlarmFigures | undefined {
  if (!runs.length) return undefined;
  const names = Object.keys(runs[0]) as (keyof AlarmFigures)[];
  const means = names.map((name) => [name, mean(runs.map((run) => run[name]).filter(Number.isFinite))]);
  return Object.fromEntries(means);
}

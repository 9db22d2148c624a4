import { range } from "../core/arrays.ts";
import { Random } from "../core/random.ts";
import { RocArea } from "../training/calibration/roc-area.ts";

/** The scored rows of the test cases. */
export interface TestRows {
  readonly score: Float64Array;
  readonly deviant: Uint8Array;
  /** The number of the row's case among the test cases, and how many of its events the row has seen. */
  readonly caseOf: Int32Array;
  readonly prefix: Int32Array;
  readonly threshold: number;
}

export const METRIC_NAMES = {
  auc: "AUC",
  averagePrecision: "avg precision",
  f1: "F1",
  gMean: "G-mean",
  topPrecision: "top-k precision",
  precisionAt20: "top-20 precision",
  precisionAt100: "top-100 precision",
  brier: "Brier",
  topRecall: "top-k recall",
  recall: "recall",
  flagged: "flagged",
} as const;
export type Metric = keyof typeof METRIC_NAMES;
export type Metrics = Record<Metric, number>;

const RESAMPLES = 60;
const CALIBRATION_BINS = 10;
const MOST_PREFIXES = 20;

function byFallingScore({ score }: TestRows, rows: Int32Array = range(score.length)): Int32Array {
  return rows.sort((a, b) => score[b] - score[a]);
}

/** All metrics in one pass down the ranking. Tied rows are taken together, and `weights` counts each case so often. */
export function metricsOf(rows: TestRows, top: number, order = byFallingScore(rows), weights?: Int32Array): Metrics {
  const { score, deviant, caseOf, threshold } = rows;
  const curve = new RocArea();
  const tops = [top, 20, 100];
  const topDeviants = tops.map(() => 0);
  let [precisionSum, squaredError, hits, alarms] = [0, 0, 0, 0];
  for (let at = 0; at < order.length; ) {
    const value = score[order[at]];
    let [tiedDeviants, tiedOthers] = [0, 0];
    for (; at < order.length && score[order[at]] === value; at++) {
      const weight = weights ? weights[caseOf[order[at]]] : 1;
      if (deviant[order[at]]) tiedDeviants += weight;
      else tiedOthers += weight;
    }
    const tied = tiedDeviants + tiedOthers;
    if (!tied) continue;
    for (let which = 0; tiedDeviants && which < tops.length; which++)
      topDeviants[which] +=
        (Math.max(0, Math.min(tied, tops[which] - curve.deviants - curve.others)) * tiedDeviants) / tied;
    curve.add(tiedDeviants, tiedOthers);
    const { deviants, others } = curve;
    precisionSum += (tiedDeviants * deviants) / (deviants + others);
    squaredError += tiedDeviants * (1 - value) ** 2 + tiedOthers * value ** 2;
    if (value >= threshold) [hits, alarms] = [deviants, others];
  }
  const { deviants, others, area } = curve;
  const all = deviants + others;
  const [topPrecision, precisionAt20, precisionAt100] = tops.map((k, which) => topDeviants[which] / Math.min(k, all));
  return {
    auc: area,
    averagePrecision: precisionSum / deviants,
    f1: (2 * hits) / (deviants + hits + alarms),
    gMean: Math.sqrt((hits / deviants) * (1 - alarms / others)),
    topPrecision,
    precisionAt20,
    precisionAt100,
    brier: squaredError / all,
    topRecall: topDeviants[0] / deviants,
    recall: hits / deviants,
    flagged: (hits + alarms) / all,
  };
}

/** What a set of test rows shows. */
export interface Measurement {
  readonly metrics: Metrics;
  /** The variance of each metric when the test cases are drawn again. */
  readonly variances: Metrics;
  /** For each tenth of the scores: how many rows it has, and the sums of their scores and of their labels. */
  readonly calibration: readonly { readonly rows: number; readonly scores: number; readonly deviants: number }[];
  readonly aucByPrefix: readonly { readonly prefix: number; readonly auc: number }[];
}

export function measure(rows: TestRows, top: number): Measurement {
  const order = byFallingScore(rows);
  const metrics = metricsOf(rows, top, order);
  const cases = (rows.caseOf.at(-1) ?? 0) + 1;
  const random = new Random(1);
  const resampled = Array.from({ length: RESAMPLES }, () => {
    const weights = new Int32Array(cases);
    for (let draw = 0; draw < cases; draw++) weights[random.below(cases)]++;
    return metricsOf(rows, top, order, weights);
  });
  const variances = { ...metrics };
  for (const metric of Object.keys(metrics) as Metric[]) {
    variances[metric] = variance(resampled.map((sample) => sample[metric]).filter(Number.isFinite));
  }

  const calibration = Array.from({ length: CALIBRATION_BINS }, () => ({ rows: 0, scores: 0, deviants: 0 }));
  for (const [row, score] of rows.score.entries()) {
    const bin = calibration[Math.min(CALIBRATION_BINS - 1, Math.floor(score * CALIBRATION_BINS))];
    bin.rows++;
    bin.scores += score;
    bin.deviants += rows.deviant[row];
  }
  const longest = rows.prefix.reduce((most, prefix) => Math.max(most, prefix), 0);
  const step = Math.ceil(longest / MOST_PREFIXES);
  const aucByPrefix = Array.from(range(Math.ceil(longest / step) || 0), (at) => {
    const prefix = 1 + at * step;
    return {
      prefix,
      auc: metricsOf(
        rows,
        top,
        order.filter((row) => rows.prefix[row] === prefix),
      ).auc,
    };
  }).filter(({ auc }) => Number.isFinite(auc));
  return { metrics, variances, calibration, aucByPrefix };
}

export function mean(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0) / values.length;
}

/** The sample variance; 0 for a single value. */
export function variance(values: readonly number[]): number {
  const centre = mean(values);
  return values.length > 1
    ? values.reduce((total, value) => total + (value - centre) ** 2, 0) / (values.length - 1)
    : 0;
}

import * as Plot from "@observablehq/plot";
import type { Evaluation } from "../evaluate.ts";
import { METRIC_NAMES, type Metric } from "../metrics.ts";
import type { Result } from "../summary.ts";

export interface Chart {
  readonly title: string;
  readonly caption: string;
  /** For `Plot.plot`. Its series are told apart by colour and by symbol. */
  readonly options: Plot.PlotOptions;
  readonly hasLegend: boolean;
}

interface Point {
  readonly series: string;
  readonly x: number;
  readonly y: number;
  readonly low?: number;
  readonly high?: number;
}

const REFERENCE = { stroke: "currentColor", strokeOpacity: 0.5, strokeDasharray: "4 3" };
/** With more series than this, their intervals would hide each other. */
const MOST_BANDS = 3;
/** A tenth of the scores with fewer rows than this says nothing about calibration. */
const LEAST_ROWS = 5;
/** The table has the other kinds. */
const MOST_KINDS = 15;

export function chartsFor(evaluation: Evaluation): Chart[] {
  const { experiment, metrics, results, axis = "" } = evaluation;
  if (experiment === "compare") {
    const bars = metrics
      .filter((metric) => metric !== "flagged")
      .slice(0, 4)
      .map((metric) => intervals(evaluation, metric));
    return [...bars, ...calibration(results), ...byPrefix(results)];
  }
  if (experiment === "unlabelled") return [againstTrivial(evaluation), ...byKind(results[0])];
  const curves = (["auc", "f1"] as const).map((metric) => ({
    title: `${METRIC_NAMES[metric]} by ${axis}`,
    caption: metric === "f1" ? "The dashed line is the F1 of flagging everything." : "Higher is better; 0.5 is chance.",
    ...lines(
      pointsOf(results, metric),
      axis,
      METRIC_NAMES[metric],
      metric === "f1" ? [Plot.ruleY([evaluation.trivial.f1?.mean], REFERENCE)] : [],
    ),
  }));
  return experiment === "expert" ? [...curves, gains(results)] : curves;
}

function pointsOf(results: readonly Result[], metric: Metric): Point[] {
  return results.map(({ series, x, metrics }) => ({
    series,
    x,
    y: metrics[metric]?.mean ?? Number.NaN,
    ...metrics[metric],
  }));
}

function lines(
  points: readonly Point[],
  xLabel: string,
  yLabel: string,
  more: Plot.Markish[] = [],
): Pick<Chart, "options" | "hasLegend"> {
  const domain = [...new Set(points.map(({ series }) => series))];
  const bands = domain.length <= MOST_BANDS && points[0]?.low !== undefined;
  const marks = [
    ...more,
    bands ? Plot.areaY(points, { x: "x", y1: "low", y2: "high", z: "series", fill: "series", fillOpacity: 0.1 }) : null,
    // Left to infer z from the stroke, Plot prints a warning when the series have few points each.
    Plot.line(points, { x: "x", y: "y", z: "series", stroke: "series" }),
    Plot.dot(points, { x: "x", y: "y", stroke: "series", symbol: "series" }),
  ];
  const scales = {
    x: {
      label: xLabel,
      inset: 8,
      interval: points.every(({ x }) => Number.isInteger(x)) ? 1 : undefined,
      type: "linear" as const,
    },
    y: { label: yLabel, grid: true, nice: true },
    color: { domain },
    symbol: { domain },
  };
  return {
    options: { ...scales, height: 310, marginTop: 32, marginLeft: 52, marginBottom: 40, marks },
    hasLegend: true,
  };
}

function intervals({ results, trivial, top }: Evaluation, metric: Metric): Chart {
  const points = pointsOf(results, metric);
  const name = METRIC_NAMES[metric].replace("-k", `-${top}`);
  const marks = [
    Plot.ruleX([trivial[metric]?.mean], REFERENCE),
    Plot.ruleY(points, { y: "series", x1: "low", x2: "high", stroke: "series", strokeWidth: 2 }),
    Plot.dot(points, { y: "series", x: "y", fill: "series", r: 4 }),
  ];
  const domain = points.map(({ series }) => series);
  const options = {
    x: { label: null, grid: true, nice: true },
    y: { label: null, domain },
    color: { domain },
    marginLeft: 60,
    height: 50 + 32 * points.length,
    marks,
  };
  return {
    title: name,
    caption: "Mean and 95% interval. The dashed line is what flagging everything gives.",
    options,
    hasLegend: false,
  };
}

/** One bar for each named share. */
function shares(
  bars: readonly { name: string; mean?: number }[],
  more: Plot.Markish[] = [],
): Pick<Chart, "options" | "hasLegend"> {
  const options = {
    x: { label: null, grid: true, domain: [0, 1] },
    y: { axis: null, domain: bars.map(({ name }) => name), padding: 0.3 },
    marginLeft: 190,
    height: 40 + 30 * bars.length,
    marks: [
      Plot.axisY({ label: null, tickSize: 0, lineWidth: 14, textOverflow: "ellipsis" }),
      Plot.barX(bars, { y: "name", x: "mean", fill: "#4269d0", fillOpacity: 0.6 }),
      ...more,
    ],
  };
  return { options, hasLegend: false };
}

function againstTrivial({ results: [result], metrics, trivial, top }: Evaluation): Chart {
  const bars = metrics
    .filter((metric) => metric !== "flagged" && (metric !== "recall" || !trivial.f1))
    .map((metric) => ({
      name: METRIC_NAMES[metric].replace("-k", `-${top}`),
      ...result.metrics[metric],
      trivial: trivial[metric]?.mean,
    }));
  return {
    title: "Without labels",
    caption: "Mean and 95% interval. The dashed marks are what flagging everything gives.",
    ...shares(bars, [
      Plot.ruleY(bars, { y: "name", x1: "low", x2: "high" }),
      Plot.tickX(bars, { y: "name", x: "trivial", stroke: "currentColor", strokeWidth: 2, strokeDasharray: "3 2" }),
    ]),
  };
}

function byKind({ kinds }: Result): Chart[] {
  if (!kinds) return [];
  const which = kinds.length > MOST_KINDS ? `of the ${MOST_KINDS} commonest kinds` : "kind";
  const bars = kinds.slice(0, MOST_KINDS).map(({ kind, recall }) => ({ name: kind, mean: recall }));
  return [
    { title: "Recall by kind", caption: `The share of each ${which} whose verdict is deviant.`, ...shares(bars) },
  ];
}

function calibration(results: readonly Result[]): Chart[] {
  const points = results.flatMap(({ series, calibration: bins }) =>
    bins.filter(({ rows }) => rows >= LEAST_ROWS).map(({ score, deviant }) => ({ series, x: score, y: deviant })),
  );
  const diagonal = Plot.line(
    [
      [0, 0],
      [1, 1],
    ],
    REFERENCE,
  );
  const caption =
    "On the dashed line, a score of 0.3 means that 30% of such cases are deviant. Few cases make it zigzag.";
  // One point for each learner says nothing about how the share follows the score.
  return points.length > new Set(points.map(({ series }) => series)).size
    ? [{ title: "Calibration", caption, ...lines(points, "score", "share deviant", [diagonal]) }]
    : [];
}

function byPrefix(results: readonly Result[]): Chart[] {
  const points = results.flatMap(({ series, aucByPrefix }) =>
    aucByPrefix.map(({ prefix, auc }) => ({ series, x: prefix, y: auc })),
  );
  const caption = "Among the cases that are still undecided after that many events.";
  return points.length ? [{ title: "AUC by prefix length", caption, ...lines(points, "events seen", "AUC") }] : [];
}

function gains(results: readonly Result[]): Chart {
  const f1Of = (result?: Result): number => result?.metrics.f1?.mean ?? Number.NaN;
  const points = results.map((result) => {
    const first = results.find(({ series }) => series === result.series);
    return { series: result.series, x: result.round, y: f1Of(result) - f1Of(first) };
  });
  const caption = "How much F1 the answers have added since the first model.";
  return { title: "Gain by round", caption, ...lines(points, "round", "gain in F1", [Plot.ruleY([0], REFERENCE)]) };
}

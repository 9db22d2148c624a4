import { amount, lasting, percent } from "../../core/words.ts";
import { DAY } from "../../log/time-units.ts";
import type { AlarmFigures } from "../alarms.ts";
import type { Evaluation } from "../evaluate.ts";
import { METRIC_NAMES } from "../metrics.ts";
import type { Estimate, Estimates } from "../summary.ts";

function figure(estimate: Estimate | undefined): string {
  if (!estimate || Number.isNaN(estimate.mean)) return "-";
  const reach = Math.max(estimate.high - estimate.mean, estimate.mean - estimate.low);
  return `${estimate.mean.toFixed(3)} ±${reach.toFixed(3).slice(1)}`;
}

/** The results as rows of text, the header first and the trivial baseline last. The terminal and the report share it. */
export function resultTable({ axis, metrics, results, trivial, top }: Evaluation): string[][] {
  const row = (series: string, x: string, estimates: Estimates): string[] => [
    series,
    ...(axis ? [x] : []),
    ...metrics.map((metric) => figure(estimates[metric])),
  ];
  return [
    ["method", ...(axis ? [axis] : []), ...metrics.map((metric) => METRIC_NAMES[metric].replace("-k", `-${top}`))],
    ...results.map(({ series, x, metrics: estimates }) => row(series, String(x), estimates)),
    row("flag everything", "", trivial),
  ];
}

/** What was found of each kind of deviant; no rows if the labels name none. */
export function kindTable({ results: [result], top }: Evaluation): string[][] {
  if (!result?.kinds) return [];
  return [
    ["kind", "deviants", "recall", `top-${top} recall`],
    ...result.kinds.map(({ kind, cases, recall, topRecall }) => [
      kind,
      amount(cases),
      recall.toFixed(3),
      topRecall.toFixed(3),
    ]),
  ];
}

/** The replayed alarms in the same form; no rows if there was no replay. */
export function alarmTable({ results, trivialAlarms }: Evaluation): string[][] {
  if (!trivialAlarms) return [];
  const cell = (value: number, worded: (value: number) => string): string =>
    Number.isFinite(value) ? worded(value) : "-";
  const knowsNormals = Number.isFinite(trivialAlarms.normalsAlarmed);
  const row = (series: string, alarms: AlarmFigures): string[] => [
    series,
    cell(alarms.alarms, amount),
    cell(alarms.perDay, amount),
    cell(alarms.right, percent),
    cell(knowsNormals ? alarms.normalsAlarmed : alarms.othersAlarmed, percent),
    cell(alarms.caught, percent),
    cell(alarms.leadDays * DAY, lasting),
    cell(alarms.leadEvents, amount),
  ];
  const alarmed = knowsNormals ? "normals alarmed" : "others alarmed";
  return [
    ["method", "alarms", "a day", "right", alarmed, "deviants caught", "time ahead", "events ahead"],
    ...results.flatMap(({ series, alarms }) => (alarms ? [row(series, alarms)] : [])),
    row("flag everything", trivialAlarms),
  ];
}

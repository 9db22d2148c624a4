import * as Plot from "@observablehq/plot";
import { html, raw } from "hono/html";
import { parseHTML } from "linkedom";
import { thousands } from "../../core/words.ts";
import type { Html } from "../../view/paper.ts";
import type { Trend } from "../finding.ts";

const MOST_TICKS = 8;
const COLOURS = { bar: "#4269d0", earlier: "#a9b8e0" };

function periodName(unit: Trend["unit"], start: string): string {
  if (unit === "quarter") return `${start.slice(0, 4)} Q${(Number(start.slice(5, 7)) + 2) / 3}`;
  return start.slice(0, { day: 10, week: 10, month: 7, year: 4 }[unit]);
}

/** The cases of a finding in each period. Periods that ended by the date `since` are paler. */
export function trendChart({ unit, periods, direction }: Trend, since?: string): Html {
  const bars = periods.map(({ start, cases, of }, at) => ({
    name: periodName(unit, start),
    cases,
    fill: since && at + 1 < periods.length && periods[at + 1].start <= since ? COLOURS.earlier : COLOURS.bar,
    title: `${periodName(unit, start)}: ${thousands(cases)} of ${thousands(of)}`,
  }));
  const names = bars.map(({ name }) => name);
  const most = Math.max(1, ...bars.map(({ cases }) => cases));
  const drawing = Plot.plot({
    document: parseHTML("<html></html>").document,
    ariaLabel: `Cases by ${unit}`,
    width: 720,
    height: 120,
    marginTop: 10,
    marginBottom: 22,
    marginLeft: 50,
    x: {
      type: "band",
      label: null,
      domain: names,
      ticks: names.filter((_, at) => at % Math.ceil(names.length / MOST_TICKS) === 0),
    },
    y: { label: null, grid: true, domain: [0, most], nice: true, ticks: Math.min(3, most), tickFormat: ",d" },
    color: { type: "identity" },
    marks: [Plot.barY(bars, { x: "name", y: "cases", fill: "fill", title: "title" }), Plot.ruleY([0])],
  });
  const paler = bars.some(({ fill }) => fill === COLOURS.earlier) ? ` Paler bars are before ${since}.` : "";
  const course = direction === "steady" ? "shows no clear rise or fall" : `is ${direction}`;
  return html`<figure class="trend">${raw(drawing.outerHTML)}
<figcaption><small>Cases by ${unit}. Their share of the cases that reach the same step ${course}.${paler}</small></figcaption></figure>`;
}

import * as Plot from "@observablehq/plot";
import type { ReactElement } from "react";
import type { Insights } from "../../../src/review/schemas.ts";
import { Chart } from "../../common/chart.tsx";

const FAINT = { stroke: "var(--faint)", strokeDasharray: "4 3" };
const WHOLE = (value: number): string => (Number.isInteger(value) ? String(value) : "");

export function FindsChart({ progress, randomRate }: Pick<Insights, "progress" | "randomRate">): ReactElement {
  const last = progress[progress.length - 1];
  const atRandom =
    randomRate === undefined ? [] : [0, last.reviews].map((reviews) => ({ reviews, found: reviews * randomRate }));
  const place = { x: "reviews", y: "found" };
  const tag = { ...place, textAnchor: "start", dx: 6 } as const;
  const apart = last.found >= (atRandom[1]?.found ?? 0) ? 7 : -7;
  const marks = [
    Plot.line(atRandom, { ...place, ...FAINT }),
    Plot.line(progress, { ...place, stroke: "var(--deviant)", strokeWidth: 2 }),
    Plot.text([last], { ...tag, dy: -apart, text: () => `found: ${last.found}`, fill: "var(--deviant)" }),
    Plot.text(atRandom.slice(1), {
      ...tag,
      dy: apart,
      text: ({ found }) => `at random: ${found.toFixed(1)}`,
      fill: "var(--faint)",
    }),
  ];
  const y = {
    label: "deviants",
    grid: true,
    domain: [0, Math.max(1, last.found, atRandom[1]?.found ?? 0)],
    tickFormat: WHOLE,
  };
  return (
    <Chart
      options={{
        ariaLabel: `${last.found} deviants found in ${last.reviews} reviews`,
        marginRight: 100,
        x: { label: "reviews", tickFormat: WHOLE },
        y,
        marks,
      }}
    />
  );
}

export function QualityChart({ rounds }: Pick<Insights, "rounds">): ReactElement {
  const place = { x: "version", y: "auc" };
  const marks = [
    Plot.ruleY([0.5], FAINT),
    Plot.areaY(rounds, { x: "version", y1: "low", y2: "high", z: "against", fill: "var(--normal)", fillOpacity: 0.13 }),
    Plot.line(rounds, { ...place, z: "against", stroke: "var(--normal)", strokeWidth: 2 }),
    Plot.dot(rounds.slice(-30), { ...place, fill: "var(--normal)", r: 2.5 }),
  ];
  const y = { label: "AUC", grid: true, domain: [Math.min(0.45, ...rounds.map(({ low }) => low)), 1] };
  return (
    <Chart options={{ ariaLabel: "AUC of each model", x: { label: "model", tickFormat: WHOLE, inset: 8 }, y, marks }} />
  );
}

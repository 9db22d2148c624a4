import * as Plot from "@observablehq/plot";
import { type ReactElement, useMemo } from "react";
import { percent, thousands } from "../../src/core/words.ts";
import type { Period, Precision, Tally } from "../../src/monitor/outcomes/schemas.ts";
import { withQuery } from "../common/api.ts";
import { Chart } from "../common/chart.tsx";
import { Card, Empty, Figure, Notice, Switch, Waiting } from "../common/parts.tsx";
import { adjust, linkTo, useRoute } from "../common/route.ts";
import { useAnswer } from "../common/use-answer.ts";
import { POLL_MS } from "./polling.ts";

const PERIOD_NAMES: [Period, string][] = [
  ["day", "Day"],
  ["week", "Week"],
  ["month", "Month"],
];
const MOST_SHOWN = 100;

const shareText = ({ precision }: Tally): string => (precision === null ? "–" : percent(precision));
const intervalText = ({ interval }: Tally): string => interval?.map(percent).join(" to ") ?? "–";

export function PrecisionPage(): ReactElement {
  const { query } = useRoute();
  const asked = PERIOD_NAMES.find(([period]) => period === query.by)?.[0];
  const answer = useAnswer<Precision>(withQuery("/api/precision", { by: asked }), { every: POLL_MS });
  if (!answer.data) return <Waiting answer={answer}>Counting the outcomes</Waiting>;

  const { total, recent, by, periods } = answer.data;
  if (!total.alarms)
    return (
      <Empty title="No alarm so far">
        <p>Once alarms have outcomes, this page shows how often they were right.</p>
      </Empty>
    );
  const tools = (
    <Switch
      label="Period"
      options={PERIOD_NAMES}
      value={by}
      onChange={(period) => adjust("precision", { by: period })}
    />
  );
  return (
    <div className="stack">
      <h1 className="unseen">Precision</h1>
      {answer.error && <Notice kind="warning">{answer.error}</Notice>}
      <div className="figures">
        <Share tally={total}>of all answered alarms were right</Share>
        <Share tally={recent}>in the 30 days up to the latest alarm</Share>
        <Figure value={thousands(total.alarms - total.unanswered)}>
          answered: {thousands(total.deviant)} deviant, {thousands(total.normal)} normal
        </Figure>
        <Figure value={thousands(total.unanswered)}>unanswered, of {thousands(total.alarms)}</Figure>
      </div>
      <Card title="Precision over time" aside={tools}>
        {total.interval && <PrecisionChart by={by} periods={periods} />}
        <p className="faint">
          Precision is the share of deviants among the alarms that have an outcome, shown with its 95% interval. The
          unanswered ones may differ. Give outcomes under <a href={linkTo("alarms")}>Alarms</a>, or send them to{" "}
          <code className="tight">POST /api/outcomes</code>.
        </p>
        <PeriodTable by={by} periods={periods} />
      </Card>
    </div>
  );
}

function Share({ tally, children }: { tally: Tally; children: string }): ReactElement {
  const value = (
    <>
      {shareText(tally)} {tally.interval && <small className="faint">({intervalText(tally)})</small>}
    </>
  );
  return <Figure value={value}>{children}</Figure>;
}

function PrecisionChart({ by, periods }: Pick<Precision, "by" | "periods">): ReactElement {
  const options = useMemo((): Plot.PlotOptions => {
    const points = periods.flatMap(({ from, precision, interval }) =>
      interval ? [{ date: new Date(from), precision, low: interval[0], high: interval[1] }] : [],
    );
    // Left to itself, a short axis would have ticks within a period.
    const ticks = points.length > 8 ? undefined : points.map(({ date }) => date);
    return {
      ariaLabel: `The precision of each ${by}, with its interval`,
      x: { type: "utc", inset: 30, ticks, tickFormat: ticks && "%Y-%m-%d" },
      y: { label: "precision", domain: [0, 1], ticks: 4, tickFormat: percent, grid: true },
      marks: [
        Plot.ruleX(points, {
          x: "date",
          y1: "low",
          y2: "high",
          stroke: "var(--normal)",
          strokeOpacity: 0.45,
          strokeWidth: 3,
        }),
        Plot.dot(points, { x: "date", y: "precision", fill: "var(--normal)", r: 4 }),
      ],
    };
  }, [by, periods]);
  return <Chart options={options} />;
}

function PeriodTable({ by, periods }: Pick<Precision, "by" | "periods">): ReactElement {
  return (
    <div className="scroll">
      <table className="ruled">
        <thead>
          <tr>
            <th>Raised in the {by} from</th>
            {["Alarms", "Deviant", "Normal", "Unanswered", "Precision", "95% interval"].map((name) => (
              <th key={name} className="number">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {periods
            .slice(-MOST_SHOWN)
            .reverse()
            .map((period) => (
              <tr key={period.from}>
                <th scope="row">{period.from}</th>
                {(["alarms", "deviant", "normal", "unanswered"] as const).map((name) => (
                  <td key={name} className="number">
                    {thousands(period[name])}
                  </td>
                ))}
                <td className="number">{shareText(period)}</td>
                <td className="number faint">{intervalText(period)}</td>
              </tr>
            ))}
        </tbody>
      </table>
      {periods.length > MOST_SHOWN && (
        <p className="faint">
          These are the latest {MOST_SHOWN} of {thousands(periods.length)}.
        </p>
      )}
    </div>
  );
}

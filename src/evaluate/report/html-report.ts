import { plot } from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { OFFLINE_HEAD } from "../../view/paper.ts";
import type { Evaluation } from "../evaluate.ts";
import { chartsFor } from "./charts.ts";
import { alarmTable, kindTable, resultTable } from "./tables.ts";

const STYLE = `
:root { color-scheme: light dark; --rule: #8884; --faint: #777; }
@media (prefers-color-scheme: dark) { :root { --faint: #aaa; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; margin: 0; }
h2 { font-size: 1rem; margin: 0; }
h2::first-letter { text-transform: uppercase; }
header p, figcaption, footer { color: var(--faint); }
figcaption { font-size: 0.85rem; }
.advice { border-left: 4px solid #4269d0; padding: 0.5rem 1rem; background: #4269d01a; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(28rem, 100%), 1fr)); gap: 2rem; margin: 2rem 0; }
figure { margin: 0; }
svg { --plot-background: Canvas; }
.results { overflow-x: auto; margin-bottom: 2rem; }
table { border-collapse: collapse; width: 100%; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.3rem 0.6rem; text-align: right; border-bottom: 1px solid var(--rule); }
td { white-space: nowrap; }
th { vertical-align: bottom; }
tr > :first-child { text-align: left; }
.kinds { width: auto; min-width: min(32rem, 100%); }
.kinds td:first-child { white-space: normal; overflow-wrap: anywhere; }
.metrics tr:last-child { color: var(--faint); }`;

const SHELL = `<!doctype html><html lang="en"><head>${OFFLINE_HEAD}
<title>offpath evaluation</title><style>${STYLE}</style></head><body></body></html>`;

/** One page that needs no script and no network. It is built as a document, so the user's text stays text. */
export function htmlReport(evaluation: Evaluation): string {
  const { document } = parseHTML(SHELL);
  const element = (selector: string, ...children: (Node | string)[]): HTMLElement => {
    const [tag, className] = selector.split(".");
    const made = document.createElement(tag);
    if (className) made.className = className;
    made.append(...children);
    return made;
  };
  const figures = chartsFor(evaluation).map(({ title, caption, options, hasLegend }) => {
    const symbol = hasLegend ? { ...options.symbol, legend: true } : undefined;
    const drawing = plot({ ...options, symbol, width: 520, style: { fontSize: "12px" }, ariaLabel: title, document });
    return element("figure", element("h2", title), drawing, element("figcaption", caption));
  });
  const tableOf = (selector: string, rows: string[][]): HTMLElement[] => {
    const lines = rows.map((cells, at) => element("tr", ...cells.map((cell) => element(at ? "td" : "th", cell))));
    return rows.length ? [element("div.results", element(selector, ...lines))] : [];
  };
  const { question, log, advice, method, notices } = evaluation;
  document.body.append(
    element("header", element("h1", question), element("p", `offpath evaluate, on ${log}`)),
    ...(advice ? [element("p.advice", advice)] : []),
    element("div.charts", ...figures),
    ...tableOf("table.metrics", resultTable(evaluation)),
    ...tableOf("table.kinds", kindTable(evaluation)),
    ...tableOf("table.metrics", alarmTable(evaluation)),
    element("footer", ...[method.join(" "), ...notices].map((text) => element("p", text))),
  );
  return document.toString();
}

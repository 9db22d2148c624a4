import { PAPER_STYLE } from "../../view/paper.ts";

/** Marks are borders and weights as well as colours, so that they survive a black and white printer. */
export const STYLE = `${PAPER_STYLE}
body { overflow-wrap: break-word; }
h1 { font-size: 18pt; }
h2 { font-size: 13pt; border-bottom: 2px solid #111; margin: 1.6em 0 0.5em; }
h3, h4 { font-size: 11pt; margin: 1.2em 0 0.3em; break-after: avoid; }
h4 { font-size: 9pt; }
a { color: #23418f; text-decoration: none; }
small, .skipped, dt { color: #555; }
small { font-size: 8pt; font-weight: normal; }
table { font-size: 9pt; margin: 0.5em 0; }
.number { text-align: right; }
.number, .short { white-space: nowrap; }
.long { max-width: none; min-width: 7em; }
.files td:last-child { font: 7.5pt/1.7 ui-monospace, monospace; }
dl { display: grid; grid-template-columns: 8.5em minmax(0, 1fr); gap: 0.15em 1em; margin: 0.5em 0; }
dd { margin: 0; white-space: pre-wrap; }
code { font-size: 9pt; word-break: normal; }
.decision { white-space: pre-wrap; margin: 0.6em 0; }
.finding + .finding { border-top: 1px solid #999; margin-top: 1.5em; }
figure { margin: 0; min-width: 0; }
.finding, .facts, .trend, .timelines, .signatures { break-inside: avoid; }
.trend svg { width: 100%; }
.timelines { display: grid; grid-template-columns: repeat(3, 1fr); gap: 1.2em; margin-top: 0.8em; font-size: 8.5pt; line-height: 1.25; }
.timelines ol { list-style: none; margin: 0.4em 0; padding: 0; }
.timelines li { border-left: 2px solid #bbb; padding: 0.15em 0.2em 0.15em 8px; }
.timelines small { display: block; font-size: 7pt; }
.timelines .marked { border-left: 6px solid #b3261e; padding-left: 4px; background: #fbe9e7; font-weight: bold; print-color-adjust: exact; }
.timelines .missing { border-left: 2px dashed #b3261e; color: #b3261e; font-weight: bold; }
.timelines .skipped { border-left-style: dotted; font-style: italic; }
.signatures td { height: 3.2em; vertical-align: bottom; border-bottom-color: #111; }
.signatures th { border: 0; width: 25%; }
.cases table, .ids { font-size: 8pt; }
@media screen { .ids, .cases section { content-visibility: auto; contain-intrinsic-size: auto 1500px; } }
@media screen and (max-width: 40rem) { .timelines { grid-template-columns: 1fr; } table { display: block; overflow-x: auto; } }
@media print { a { color: inherit; } .cases { break-before: page; } }`;

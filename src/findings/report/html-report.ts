import { html, raw } from "hono/html";
import { counted, percent, thousands } from "../../core/words.ts";
import type { EventLog } from "../../log/log.ts";
import { type Html, OFFLINE_HEAD, paperTable } from "../../view/paper.ts";
import type { Finding, Findings } from "../finding.ts";
import { remarksOn, sizeInWords, testedInWords } from "../words.ts";
import {
  CAVEAT,
  type Column,
  FILE_COLUMNS,
  filledColumns,
  leftOutOf,
  logName,
  moneyOf,
  overview,
  type ReportOptions,
  reported,
  type ShownFinding,
  SIGNERS,
  SIZE_COLUMNS,
  scopeOf,
  statusOf,
  TESTED_COLUMNS,
} from "./contents.ts";
import { caseList, definitions, tableOf, valueText } from "./html-tables.ts";
import { STYLE } from "./style.ts";
import { timelines } from "./timelines.ts";
import { trendChart } from "./trend-chart.ts";

/** The findings as one page that prints well and needs no script or network. The same input gives the same text. */
export function findingsHtml(log: EventLog, found: Findings, options: ReportOptions = {}): string {
  const findings = reported(log, found);
  const all = findings.findings;
  const title = `Findings in ${logName(findings)}`;
  const lists = all.flatMap((finding, at) =>
    finding.cases.length
      ? html`<section id="cases-${at + 1}"><h3><a href="#finding-${at + 1}">${at + 1}. ${finding.title}</a> <small>${counted(finding.cases.length, "case")}</small></h3>${caseList(finding)}</section>\n`
      : [],
  );
  const signatures = SIGNERS.map((signer) => [signer, "", "", ""]);
  const page = html`<!doctype html><html lang="en"><head>${raw(OFFLINE_HEAD)}<title>${title}</title><style>${raw(STYLE)}</style></head><body>
<h1>${title}</h1>
<p><strong>${overview(findings)}</strong></p>
<p>${CAVEAT}</p>
${all.length ? html`<h2>Summary</h2>${summary(all)}` : ""}
<h2>Scope</h2>${scope(log, findings, options)}
<h2>Tested and found in order</h2>
<p>${testedInWords(findings)}</p>${tableOf(TESTED_COLUMNS, findings.tested)}
${all.length ? html`<h2>Findings</h2>` : ""}${all.map((finding, at) => section(log, finding, at + 1, findings.scope.since))}
<section class="signatures"><h2>Signatures</h2>${signed(findings, options)}${paperTable(["", "Name", "Date", "Signature"], signatures)}</section>
${lists.length ? html`<div class="cases"><h2>The cases of each finding</h2>${lists}</div>` : ""}
</body></html>\n`;
  // A browser hides control characters, and two different ids would look the same.
  // One that overrides the direction of writing would also reverse the figures after it.
  return String(page).replace(/[^\P{Cc}\t\n\r]|[\u202d\u202e]/gu, (found) =>
    found < " " ? String.fromCharCode(0x2400 + found.charCodeAt(0)) : "\ufffd",
  );
}

const SUMMARY_COLUMNS: readonly Column<Finding>[] = [
  ...SIZE_COLUMNS,
  { name: "Money", of: moneyOf, form: "count" },
  {
    name: "Deviant",
    of: ({ answers: { deviant, normal } }) =>
      deviant + normal ? `${thousands(deviant)} of ${thousands(deviant + normal)} labelled` : "",
    form: "count",
  },
  { name: "Status", of: statusOf },
];

function summary(all: readonly Finding[]): Html {
  const columns = filledColumns(SUMMARY_COLUMNS, all);
  return paperTable(
    ["No.", "Finding", ...columns.map(({ name }) => name)],
    all.map((finding, at) => [
      at + 1,
      html`<a href="#finding-${at + 1}">${finding.title}</a>`,
      ...columns.map(({ of }) => valueText(of(finding))),
    ]),
    ["number", undefined, ...columns.map(({ form }) => form && "number")],
  );
}

/** The sheet with the signatures says what they are for, also when it is filed alone. */
function signed(findings: Findings, { files }: ReportOptions): Html {
  const logs = files?.filter(({ role }) => role === "log") ?? [];
  const hash = logs.length === 1 ? logs[0].sha256 : undefined;
  return html`<p>For the findings in ${logName(findings)}. ${overview(findings)}</p>${hash && html`<p><small>The log's SHA-256 is ${hash}.</small></p>`}`;
}

function scope(log: EventLog, findings: Findings, options: ReportOptions): Html {
  const [leftOut, notices] = [leftOutOf(log, findings), findings.notices];
  return html`<div class="files">${tableOf(FILE_COLUMNS, options.files ?? [])}</div>
${definitions(scopeOf(log, findings, options).map(([name, value]) => [name, valueText(value)]))}
<h3>Left out</h3>${leftOut.length ? paperTable(["What", "Why"], leftOut) : html`<p>No case and no column was left out.</p>`}
${notices.length ? html`<h3>Notices</h3>${notices.map((text) => html`<p>${text}</p>`)}` : ""}`;
}

function section(log: EventLog, finding: ShownFinding, number: number, since?: string): Html {
  const { id, title, source, kind, habit, rule, cases, population, alsoBreaks, trend, conclusion } = finding;
  // The remarks on one part of the finding, in the words that the command prints.
  const remarks = (part: Partial<Finding>): string =>
    remarksOn({
      ...finding,
      concentrations: [],
      trend: undefined,
      problem: undefined,
      answers: { deviant: 0, normal: 0 },
      change: undefined,
      conclusion: undefined,
      ...part,
    }).join("\n");
  const share = cases.length / population;
  const among =
    cases.length && share <= 1
      ? ` That is ${share < 0.001 ? "under 0.1%" : percent(share)} of the ${counted(population, "case")} tested.`
      : "";
  const facts = definitions([
    ["Habit", source === "discovered" && habit],
    ["Rule", rule && html`<code>${rule}</code>`],
    [
      "Result",
      html`${sizeInWords(finding).replace(/\.$/, "")}.${among}${cases.length ? html` <a href="#cases-${number}">They are listed at the end.</a>` : ""}`,
    ],
    ["Not tested", cases.length > 0 && finding.problem],
    ["Concentrations", remarks({ concentrations: finding.concentrations })],
    ["Also breaks", alsoBreaks.map((other) => other.title).join("\n")],
    [
      "Change",
      finding.change && conclusion?.decision === "accepted" ? "It was accepted." : remarks({ change: finding.change }),
    ],
    ["Labels", remarks({ answers: finding.answers })],
  ]);
  const concluded =
    conclusion &&
    html`<p class="decision"><strong>${conclusion.decision === "confirmed" ? "Confirmed as a fault" : "Accepted as harmless"}</strong> by ${conclusion.author} on ${conclusion.time.slice(0, 10)}.${conclusion.note && `\n${conclusion.note}`}</p>`;
  return html`<section class="finding" id="finding-${number}"><div class="facts">
<h3>${number}. ${title} <small>${source === "control" ? "control" : kind} · ${id}</small></h3>
${facts}${concluded}</div>${trend && trendChart(trend, since)}${timelines(log, finding)}</section>\n`;
}

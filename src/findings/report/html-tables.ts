import { html } from "hono/html";
import type { Value } from "../../core/files/xlsx-cells.ts";
import { counted, thousands } from "../../core/words.ts";
import { type Html, paperTable } from "../../view/paper.ts";
import type { FindingCase } from "../finding.ts";
import { type Column, caseColumns, filledColumns, type ShownFinding } from "./contents.ts";

/** A browser takes many seconds over a table of 100,000 rows, but not over as many ids in running text. */
const MOST_ROWS = 500;
const IDS_IN_PARAGRAPH = 1000;
const CLASSES = { count: "number", money: "number", share: "number", short: "short", prose: undefined };

export function valueText(value: Value, form?: Column<never>["form"]): string {
  if (typeof value === "object") return value.iso.replace(/T(\d\d:\d\d)[\d:.]*Z?/, " $1 ").trim();
  if (typeof value !== "number") return value ?? "";
  return form === "money" ? value.toFixed(2).replace(/\B(?=(\d{3})+\.)/g, ",") : thousands(value);
}

export function tableOf<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): Html | "" {
  const filled = filledColumns(columns, rows);
  if (!rows.length) return "";
  return paperTable(
    filled.map(({ name }) => name),
    rows.map((row) => filled.map(({ of, form }) => valueText(of(row), form))),
    filled.map(({ form }) => form && CLASSES[form]),
  );
}

/** Names and what they stand for. Those without a value are left out. */
export function definitions(rows: readonly (readonly [string, unknown])[]): Html {
  return html`<dl>${rows.map(([name, value]) => (value ? html`<dt>${name}</dt><dd>${value}</dd>` : ""))}</dl>`;
}

/** Cases labelled deviant come first and those labelled normal last. Otherwise new cases lead, and then large amounts. */
export function mostTelling({ evidence, change }: ShownFinding, count: number): FindingCase[] {
  const recent = new Set(change?.newCases);
  const rank = (one: FindingCase): number =>
    (one.label === "deviant" ? 2 : one.label === "normal" ? -2 : 0) + Number(recent.has(one.case));
  return evidence
    .map((one) => ({ one, rank: rank(one), amount: Math.abs(one.amount ?? 0) }))
    .sort((a, b) => b.rank - a.rank || b.amount - a.amount)
    .slice(0, count)
    .map(({ one }) => one);
}

/** Every case of a finding. */
export function caseList(finding: ShownFinding): Html {
  const { evidence } = finding;
  const isWhole = evidence.length <= MOST_ROWS;
  const rows = isWhole ? evidence : mostTelling(finding, MOST_ROWS);
  // A sentence that is the same in each row is said once.
  const isAlike = rows.length > 1 && rows.every(({ text }) => text === rows[0].text);
  const columns = caseColumns(finding).filter(({ form }) => !isAlike || form !== "prose");
  const table = html`${isAlike ? html`<p>In each row: ${rows[0].text}</p>` : ""}${tableOf(columns, rows)}`;
  if (isWhole) return table;
  return html`<p>The table has ${MOST_ROWS} of the ${counted(evidence.length, "case")}: those labelled deviant, then the new, then the largest.
All ids follow it. The report as a workbook has a row for every case.</p>${table}${idLists(finding)}`;
}

function idLists({ evidence, change }: ShownFinding): Html[] {
  const recent = new Set(change?.newCases);
  const lists = new Map<string, string[]>();
  for (const { case: id, label } of evidence) {
    const standing = `${label ? `Labelled ${label}` : "Without a label"}${recent.has(id) ? ", new" : ""}`;
    if (!lists.has(standing)) lists.set(standing, []);
    lists.get(standing)?.push(/[\s,"]/.test(id) ? JSON.stringify(id) : id);
  }
  return [...lists.keys()].sort().map((standing) => {
    const ids = lists.get(standing) ?? [];
    const paragraphs = Array.from({ length: Math.ceil(ids.length / IDS_IN_PARAGRAPH) }, (_, at) =>
      ids.slice(at * IDS_IN_PARAGRAPH, (at + 1) * IDS_IN_PARAGRAPH).join(", "),
    );
    return html`<h4>${standing}: ${counted(ids.length, "case")}</h4>${paragraphs.map((text) => html`<p class="ids">${text}</p>\n`)}`;
  });
}

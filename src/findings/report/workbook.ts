import { type Sheet, sheetName, xlsxOf } from "../../core/files/xlsx.ts";
import type { Cell } from "../../core/files/xlsx-cells.ts";
import { tableRows, tableSheets, texts, widthsOf } from "../../core/files/xlsx-table.ts";
import type { EventLog } from "../../log/log.ts";
import type { Finding, FindingCase, Findings } from "../finding.ts";
import { sizeInWords, testedInWords } from "../words.ts";
import {
  CAVEAT,
  type Column,
  caseColumns,
  FILE_COLUMNS,
  filledColumns,
  leftOutOf,
  logName,
  momentOf,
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

/** The findings as an Excel workbook: a summary, and a sheet of cases for each. The same input gives the same bytes. */
export async function findingsWorkbook(
  log: EventLog,
  found: Findings,
  options: ReportOptions = {},
): Promise<Uint8Array> {
  const findings = reported(log, found);
  const sheets = findings.findings.map((finding, at) => caseSheets(finding, at + 1));
  const names = sheets.map(([{ name }]) => name);
  return xlsxOf([summarySheet(log, findings, options, names), ...sheets.flat()]);
}

function caseSheets(finding: ShownFinding, number: number): Sheet[] {
  const { evidence, title } = finding;
  const nameOf = (part: number): string => `${number}${part > 1 ? `.${part}` : ""} ${title}`;
  // An empty table would look the same for a control that is kept and one that was not tested.
  if (!evidence.length)
    return [
      {
        name: sheetName(nameOf(1)),
        widths: [90],
        rows: [texts("heading", title), texts("wrapped", sizeInWords(finding))],
      },
    ];
  const more: Column<FindingCase>[] = [
    { name: "Event numbers", of: ({ events }) => events.join(", ") },
    { name: "Missing step", of: ({ gap }) => gap?.activity },
    { name: "Offset from UTC", of: ({ time }) => time?.match(/[+-]\d\d:\d\d$/)?.[0] },
  ];
  const columns = filledColumns([...caseColumns(finding), ...more], evidence);
  return tableSheets(nameOf, columns, evidence);
}

const SUMMARY_COLUMNS: readonly Column<Finding>[] = [
  { name: "Finding", of: ({ title }) => title, always: true },
  ...SIZE_COLUMNS,
  { name: "Money", of: moneyOf, form: "money" },
  { name: "Cases without an amount", of: ({ money }) => money?.lacking || undefined, form: "count" },
  { name: "Status", of: statusOf },
  { name: "New cases", of: ({ change }) => change?.newCases.length, form: "count" },
  { name: "What was not tested", of: ({ problem }) => problem },
  { name: "Habit", of: ({ habit, source }) => (source === "control" ? undefined : habit) },
  { name: "Rule", of: ({ rule }) => rule },
  { name: "Concentrations", of: ({ concentrations }) => concentrations.map(({ text }) => text).join("\n") },
  { name: "Trend", of: ({ trend }) => trend?.direction },
  { name: "Also breaks", of: ({ alsoBreaks }) => alsoBreaks.map(({ title }) => title).join("\n") },
  { name: "Typical case", of: ({ typicalCase }) => typicalCase },
  { name: "Labelled deviant", of: ({ answers }) => answers.confirmed && answers.deviant, form: "count" },
  { name: "Labelled normal", of: ({ answers }) => answers.confirmed && answers.normal, form: "count" },
  { name: "Deviant share", of: ({ answers }) => answers.confirmed?.share, form: "share" },
  { name: "95% from", of: ({ answers }) => answers.confirmed?.low, form: "share" },
  { name: "95% to", of: ({ answers }) => answers.confirmed?.high, form: "share" },
  { name: "Concluded by", of: ({ conclusion }) => conclusion?.author },
  { name: "Concluded on", of: ({ conclusion }) => momentOf(conclusion?.time) },
  { name: "Note", of: ({ conclusion }) => conclusion?.note },
  { name: "Kind", of: ({ kind }) => kind },
  { name: "Id", of: ({ id }) => id },
];

function summarySheet(log: EventLog, findings: Findings, options: ReportOptions, sheetNames: readonly string[]): Sheet {
  const all = findings.findings;
  const columns = filledColumns(SUMMARY_COLUMNS, all);
  const opening = [
    texts("title", `Findings in ${logName(findings)}`),
    texts("text", overview(findings)),
    texts("text", CAVEAT),
    [],
  ];
  const table = (all.length ? [...tableRows(columns, all, "wrapped")] : []).map((cells, row) => [
    ...(row ? texts("link", sheetNames[row - 1]) : texts("heading", "Sheet")),
    ...cells,
  ]);
  const part = (title: string, rows: readonly Cell[][]): Cell[][] =>
    rows.length ? [[], texts("title", title), ...rows] : [];
  const { files = [] } = options;
  const rows = [
    ...opening,
    ...table,
    ...part(
      "Scope",
      scopeOf(log, findings, options).map(([name, value]) => [
        { value: name },
        { value, style: typeof value === "string" ? "wrapped" : "count" },
      ]),
    ),
    ...part("Files", files.length ? [...tableRows(FILE_COLUMNS, files)] : []),
    ...part(
      "Left out",
      leftOutOf(log, findings).map((row) => texts("wrapped", ...row)),
    ),
    ...part(
      "Notices",
      findings.notices.map((text) => texts("text", text)),
    ),
    ...part("Tested and found in order", [
      texts("text", testedInWords(findings)),
      ...tableRows(TESTED_COLUMNS, findings.tested),
    ]),
    ...part("Signatures", [
      texts("heading", "", "Name", "Date", "Signature"),
      ...SIGNERS.map((signer) => texts("text", signer)),
    ]),
  ];
  return {
    name: "Summary",
    // The tables further down use the first columns too.
    widths: [
      34,
      60,
      ...widthsOf(columns, all, 60)
        .slice(1)
        .map((width) => Math.max(15, width)),
    ],
    rows,
    links: sheetNames.map((sheet, at) => ({ cell: `A${opening.length + 2 + at}`, sheet })),
  };
}

import type { EventLog } from "../../log/log.ts";
import type { Finding, FindingCase, Findings } from "../finding.ts";
import { testedInWords } from "../words.ts";
import type { Cell, Style } from "./cells.ts";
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
  noticesOf,
  overview,
  type ReportOptions,
  type ShownFinding,
  SIGNERS,
  scopeOf,
  statusOf,
  TESTED_COLUMNS,
} from "./contents.ts";
import { MOST_ROWS, type Sheet, sheetName, xlsxOf } from "./xlsx.ts";

const STYLES = { count: "count", money: "money", share: "share", short: undefined, prose: undefined } as const;

/** The findings as an Excel workbook: a summary, and a sheet of cases for each. The same input gives the same bytes. */
export async function findingsWorkbook(
  log: EventLog,
  findings: Findings,
  options: ReportOptions = {},
): Promise<Uint8Array> {
  const sheets = findings.findings.map((finding, at) => caseSheets(finding, at + 1));
  const names = sheets.map(([{ name }]) => name);
  return xlsxOf([summarySheet(log, findings, options, names), ...sheets.flat()]);
}

function texts(style: Style, ...values: string[]): Cell[] {
  return values.map((value) => ({ value, style }));
}

function* tableRows<Row>(columns: readonly Column<Row>[], rows: readonly Row[], textStyle?: Style): Generator<Cell[]> {
  yield texts("heading", ...columns.map(({ name }) => name));
  for (const row of rows)
    yield columns.map(({ of, form }) => ({ value: of(row), style: (form && STYLES[form]) ?? textStyle }));
}

/** Wide enough for the header and the first rows. */
function widthsOf<Row>(columns: readonly Column<Row>[], rows: readonly Row[], most: number): number[] {
  return columns.map(({ name, of }) => {
    const lengths = rows
      .slice(0, 200)
      .map(of)
      .map((value) =>
        typeof value === "string"
          ? value.length
          : typeof value === "object"
            ? 18
            : value
              ? value.toFixed(2).length + 2
              : 0,
      );
    return Math.min(most, 2 + Math.max(name.length + 2, ...lengths));
  });
}

/** One table, which goes on in further sheets if it has more rows than Excel allows. */
export function caseSheets(finding: ShownFinding, number: number, mostRows: number = MOST_ROWS): Sheet[] {
  const { evidence, title } = finding;
  const more: Column<FindingCase>[] = [
    { name: "Event numbers", of: ({ events }) => events.join(", ") },
    { name: "Missing step", of: ({ gap }) => gap?.activity },
    { name: "Offset from UTC", of: ({ time }) => time?.match(/[+-]\d\d:\d\d$/)?.[0] },
  ];
  const columns = filledColumns([...caseColumns(finding), ...more], evidence);
  const room = mostRows - 1;
  return Array.from({ length: Math.max(1, Math.ceil(evidence.length / room)) }, (_, part) => {
    const rows = evidence.slice(part * room, (part + 1) * room);
    return {
      name: sheetName(part ? `${number}.${part + 1}` : `${number}`, title),
      widths: widthsOf(columns, rows, 90),
      rows: tableRows(columns, rows),
      tableRows: rows.length + 1,
    };
  });
}

const SUMMARY_COLUMNS: readonly Column<Finding>[] = [
  { name: "Finding", of: ({ title }) => title, always: true },
  { name: "Cases", of: ({ cases, problem }) => (problem ? undefined : cases.length), form: "count", always: true },
  { name: "Out of", of: ({ population, problem }) => (problem ? undefined : population), form: "count", always: true },
  { name: "Money", of: moneyOf, form: "money" },
  { name: "Cases without an amount", of: ({ money }) => money?.lacking || undefined, form: "count" },
  { name: "Status", of: statusOf },
  { name: "New cases", of: ({ change }) => change?.newCases.length, form: "count" },
  { name: "Why not tested", of: ({ problem }) => problem },
  { name: "Habit", of: ({ habit }) => habit },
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
  const table = [...tableRows(columns, all, "wrapped")].map((cells, row) => [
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
        { value, style: typeof value === "string" ? "wrapped" : undefined },
      ]),
    ),
    ...part("Files", files.length ? [...tableRows(FILE_COLUMNS, files)] : []),
    ...part(
      "Left out",
      leftOutOf(log, findings).map((row) => texts("wrapped", ...row)),
    ),
    ...part(
      "Notices",
      noticesOf(log, findings).map((text) => texts("text", text)),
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

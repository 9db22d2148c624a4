// What the page and the workbook both say.
import { packageFacts } from "../../core/built-file.ts";
import type { Moment, Value } from "../../core/files/xlsx-cells.ts";
import type { Column as TableColumn } from "../../core/files/xlsx-table.ts";
import { counted } from "../../core/words.ts";
import { skippedInWords } from "../../log/inspect.ts";
import type { EventLog } from "../../log/log.ts";
import type { Finding, FindingCase, Findings } from "../finding.ts";

/** An input of the report. */
export interface ReportFile {
  readonly name: string;
  /** Such as "log", "table", "labels" or "controls". */
  readonly role: string;
  /** In hexadecimal, of the bytes as they are stored. A database has neither. */
  readonly sha256?: string;
  readonly bytes?: number;
}

export interface ReportOptions {
  readonly files?: readonly ReportFile[];
  /** The options that the findings were made with, each as its user would write it. */
  readonly options?: readonly string[];
}

export type ShownFinding = Findings["findings"][number];

/** A column of a table. One in which no row has a value is left out, unless it is `always` there. */
export interface Column<Row> extends TableColumn<Row> {
  readonly always?: boolean;
}

export const CAVEAT =
  "A finding is a habit of the log, or a control, with the cases that break it. An exception is not yet a fault.";
export const SIGNERS = ["Prepared by", "Reviewed by"];

export function momentOf(iso?: string | null): Moment | undefined {
  return iso ? { iso } : undefined;
}

export function filledColumns<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): Column<Row>[] {
  return columns.filter(({ of, always }) => always || rows.some((row) => (of(row) ?? "") !== ""));
}

/** Without its folder, so that the report does not depend on where the log lies. */
export function logName({ scope }: Findings): string {
  return scope.log.replace(/^.*[\\/]/s, "");
}

export function overview({ findings, scope, tested }: Findings): string {
  const broken = findings.filter(({ cases }) => cases.length);
  const distinct = new Set(broken.flatMap(({ cases }) => cases)).size;
  const controls = findings.filter(({ source }) => source === "control");
  const outcomes = ["broken", "kept", "not tested"].flatMap((outcome) => {
    const count = controls.filter((control) => outcomeOf(control) === outcome).length;
    return count ? `${counted(count, "is", "are")} ${outcome}` : [];
  });
  const found = broken.length
    ? `${counted(broken.length, "finding covers", "findings cover")} ${counted(distinct, "case")}, out of ${counted(scope.cases, "case")} in the log.`
    : tested.length
      ? `Nothing stands out in ${counted(scope.cases, "case")}.`
      : `No habit could be tested in ${counted(scope.cases, "case")}.`;
  const controlled = controls.length ? [`Of ${counted(controls.length, "control")}, ${outcomes.join(", ")}.`] : [];
  return [found, ...controlled, ...skippedInWords(scope)].join(" ");
}

function outcomeOf({ problem, cases }: Finding): string {
  return cases.length ? "broken" : problem ? "not tested" : "kept";
}

/** The counts of a control that could not be tested are left empty, since 0 would say that it was kept. */
export const SIZE_COLUMNS: readonly Column<Finding>[] = [
  { name: "Cases", of: (one) => (isUntested(one) ? undefined : one.cases.length), form: "count", always: true },
  { name: "Out of", of: (one) => (isUntested(one) ? undefined : one.population), form: "count", always: true },
];

function isUntested(finding: Finding): boolean {
  return outcomeOf(finding) === "not tested";
}

/** Such as "control broken, new, confirmed". It is empty for a discovered finding with no date and no conclusion. */
export function statusOf(finding: Finding): string {
  const { source, change, conclusion } = finding;
  // To whoever signs, "accepted" means that a reviewer has concluded so.
  const course =
    change?.status === "accepted" && conclusion?.decision !== "accepted" ? "recent cases normal" : change?.status;
  const partly = finding.problem && !isUntested(finding) && "tested in part";
  const parts = [source === "control" && `control ${outcomeOf(finding)}`, partly, course, conclusion?.decision];
  return [...new Set(parts.filter(Boolean))].join(", ");
}

/** Nothing if no case gives an amount, where 0 would mislead. */
export function moneyOf({ money, cases }: Finding): number | undefined {
  return money && money.lacking < cases.length ? money.total : undefined;
}

export function moneyInWords({ findings }: Findings): string | undefined {
  const column = findings.find(({ money }) => money)?.money?.column;
  return (
    column &&
    `The sum of each case's largest value of ${column}, without its sign. It is not a loss, and a case may count in several findings.`
  );
}

/** What was read, and how, as names and values. */
export function scopeOf(log: EventLog, findings: Findings, { options }: ReportOptions): [string, Value][] {
  const { scope } = findings;
  const { caseColumn, activityColumn, timeColumn, resourceColumn, timeZone } = log.layout;
  const rows: [string, Value][] = [
    ["Log", logName(findings)],
    ["First event", momentOf(scope.first) ?? "The log has no times."],
    ["Last event", momentOf(scope.last)],
    ["Time zone", scope.first ? (timeZone ?? "Times are as the log wrote them.") : undefined],
    ["New since", momentOf(scope.since)],
    ["Cases", scope.cases],
    ["Events", scope.events],
    ["Case column", caseColumn],
    ["Activity column", activityColumn],
    ["Time column", timeColumn],
    ["People column", resourceColumn],
    ["Money", moneyInWords(findings)],
    ["Options", options && (options.join("\n") || "None were given.")],
    ["Made by", `offpath ${packageFacts().version}`],
  ];
  return rows.filter(([, value]) => value !== undefined);
}

/** The cases, events and columns that were not tested in full, each with the reason. */
export function leftOutOf({ layout, strayEvents }: EventLog, { scope }: Findings): [string, string][] {
  const parts: [number, string, string][] = [
    [scope.running, "case", "Still running, so not tested for the steps that may yet come."],
    [scope.beganEarlier, "case", "Began before the log, so not tested for the steps that may have come earlier."],
    [strayEvents, "event", "In no case."],
    [
      layout.skippedRows ?? 0,
      "bad row",
      "Could not be read, and skipped as the options ask. Cases may lack these events.",
    ],
  ];
  return [
    ...parts.filter(([count]) => count).map(([count, noun, why]): [string, string] => [counted(count, noun), why]),
    ...scope.leftOut.map(({ column, reason }): [string, string] => [
      `Column ${column}`,
      `Not searched for habits: it ${reason.replace(/\.$/, "")}.`,
    ]),
    ...layout.ignored.map((column): [string, string] => [`Column ${column}`, "Not read, as the options ask."]),
  ];
}

/** The findings with the log's notices too, and with no message that names the log's folder. */
export function reported(log: EventLog, findings: Findings): Findings {
  const shortened = (text: string): string => text.replaceAll(log.name, () => logName(findings));
  return {
    ...findings,
    findings: findings.findings.map((one) => (one.problem ? { ...one, problem: shortened(one.problem) } : one)),
    notices: [...new Set([...log.notices, ...findings.notices])].map(shortened),
  };
}

export const FILE_COLUMNS: readonly Column<ReportFile>[] = [
  { name: "Role", of: ({ role }) => role, form: "short" },
  { name: "File", of: ({ name }) => name },
  { name: "Bytes", of: ({ bytes }) => bytes, form: "count" },
  { name: "SHA-256", of: ({ sha256 }) => sha256 },
];

export const TESTED_COLUMNS: readonly Column<Findings["tested"][number]>[] = [
  { name: "Kind of habit", of: ({ kind }) => kind, form: "short" },
  { name: "Tested", of: ({ habits }) => habits, form: "count" },
  { name: "Never broken", of: ({ kept }) => kept, form: "count" },
  { name: "For example", of: ({ example }) => example },
];

export function caseColumns({ change }: Finding): Column<FindingCase>[] {
  const recent = new Set(change?.newCases);
  return [
    { name: "Case", of: (one) => one.case, always: true },
    { name: "Time", of: ({ time }) => momentOf(time), form: "short" },
    { name: "Person", of: ({ person }) => person },
    { name: "Amount", of: ({ amount }) => amount, form: "money" },
    { name: "Label", of: ({ label }) => label, form: "short" },
    { name: "New", of: (one) => (recent.has(one.case) ? "new" : undefined), form: "short" },
    { name: "What shows it", of: ({ text }) => text, form: "prose", always: true },
    { name: "Related cases", of: ({ relatedCases }) => relatedCases.join(", ") },
  ];
}

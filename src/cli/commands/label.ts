import { sum } from "../../core/arrays.ts";
import { counted, listed, thousands } from "../../core/words.ts";
import type { ReadLogOptions } from "../../ingest/read-log.ts";
import { labelLines } from "../../labels/label-file.ts";
import type { CaseLabel, Label } from "../../labels/labels.ts";
import { type Completeness, completenessOf } from "../../log/completeness/completeness.ts";
import { type LabelOptions, label } from "../../rules/label-by-rule.ts";
import { openLog } from "../open-log.ts";
import { jsonArray, print, say, sayNotices } from "../terminal.ts";

export async function run(paths: string[], flags: ReadLogOptions & LabelOptions & { json?: boolean }): Promise<void> {
  const log = await openLog(paths, flags);
  const { deviantIf, deviantUnless, closedBy, partyColumn, referenceColumn } = flags;
  const labels = label(log, {
    deviantIf,
    deviantUnless,
    closedBy,
    partyColumn,
    referenceColumn,
    onNotice: (_, notice) => sayNotices([notice]),
  });
  await print(flags.json ? jsonArray(labels) : labelLines(labels));
  const completeness = completenessOf(log, closedBy);
  say(countsInWords(labels, completeness));
  if (completeness.inferred) say(inferenceInWords(completeness));
}

function countsInWords(labels: readonly CaseLabel[], { beganEarlier }: Completeness): string {
  const count = (wanted: Label): string =>
    `${thousands(labels.filter((entry) => entry.label === wanted).length)} ${wanted}`;
  const unlabelled = { "still running": 0, "begun before the log": 0, "missing a time": 0 };
  for (const [caseIndex, entry] of labels.entries()) {
    if (entry.label !== "unlabelled") continue;
    unlabelled[entry.open ? "still running" : beganEarlier[caseIndex] ? "begun before the log" : "missing a time"]++;
  }
  const reasons = Object.entries(unlabelled).flatMap(([why, cases]) => (cases ? `${thousands(cases)} ${why}` : []));
  const rest = reasons.length ? `, ${count("unlabelled")} (${reasons.join(", ")})` : "";
  return `${counted(labels.length, "case")}: ${count("deviant")}, ${count("normal")}${rest}.`;
}

function inferenceInWords({ closing, running, beganEarlier }: Completeness): string {
  const ends = closing.length ? `Cases seem to close with ${listed(closing, 8)}` : "No activity seems to close cases";
  const cut = `${thousands(sum(running))} look unfinished and ${thousands(sum(beganEarlier))} begun before the log`;
  return `${ends}; ${cut}. To name the closing activities yourself, use --closed-by.`;
}

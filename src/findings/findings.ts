import { checkAmong, checkWhole } from "../core/checks.ts";
import { InputError } from "../core/errors.ts";
import { option, said, withNotices } from "../core/messages.ts";
import type { Reporter } from "../core/reporter.ts";
import { quoted } from "../core/words.ts";
import { instantOf } from "../ingest/time/time-column.ts";
import { Stamp } from "../ingest/time/timestamps.ts";
import { labelsOf } from "../labels/labels.ts";
import { chosenAmounts, evidentAmounts } from "../log/amounts.ts";
import type { EventLog } from "../log/log.ts";
import { localClock } from "../log/time-zone.ts";
import type { TrainOptions } from "../training/options.ts";
import { type AuditOptions, audit } from "./audit.ts";
import { controlGroups } from "./control-groups.ts";
import type { Conclusion, Findings } from "./finding.ts";
import { Listing } from "./listing.ts";

export interface FindingsOptions extends AuditOptions, Reporter, Pick<TrainOptions, "labels" | "labelColumn"> {
  /** The text of a controls file: one `Name: rule` a line. */
  readonly controls?: string;
  /** The column of amounts. By default, the one whose name says so. */
  readonly valueColumn?: string;
  /** A date on the log's clock, such as "2025-03-01". Each finding then says whether it is new, continues or has stopped. */
  readonly since?: string;
  /** Up to so many discovered findings, also weak ones. By default the clear ones, up to 20. */
  readonly count?: number;
  readonly conclusions?: readonly Conclusion[];
}

/** The habits of a log that some cases break, and the user's controls, each with its cases. It needs no label. */
export async function findings(log: EventLog, options: FindingsOptions = {}): Promise<Findings> {
  const { valueColumn, count, conclusions, onProgress } = options;
  checkWhole("count", count, 0, 1000);
  for (const { decision } of conclusions ?? []) checkAmong("conclusions", String(decision), ["confirmed", "accepted"]);
  const since = options.since === undefined ? undefined : sinceIn(log, options.since);
  const amounts = valueColumn === undefined ? evidentAmounts(log) : chosenAmounts(log, valueColumn);
  const labels = labelsOf(log, options);
  const controls = controlGroups(log, options.controls, options);
  onProgress?.({ task: "Testing habits", done: 0 });
  const listing = new Listing(await audit(log, labels, options), amounts);
  const { groups, ...list } = listing.list(controls.groups, { status: labels.status, conclusions, since, count });
  onProgress?.({ task: "Testing habits", done: 1 });
  return {
    ...list,
    findings: list.findings.map((finding) => {
      const group = groups.get(finding.id);
      return {
        ...finding,
        evidence: group?.cases.map((_, member) => listing.caseOf(group, member, labels.status)) ?? [],
      };
    }),
    ...withNotices([...labels.notices, ...controls.notices, ...list.codedNotices]),
  };
}

/** A date as a time on the log's clock. */
export function sinceIn({ layout, name }: EventLog, text: string): number {
  if (layout.timeColumn === undefined)
    throw new InputError("log-without-times", said`${option("since")} needs times, and ${name} has none.`, {
      option: "since",
    });
  const stamp = new Stamp();
  const given = String(text).trim();
  const time = instantOf(given.replace(/^(\d{4}-\d\d)$/, "$1-01"), stamp, localClock(undefined), layout.dateOrder);
  if (!Number.isNaN(time) && /\D/.test(given)) return time + (stamp.offset || 0);
  throw new InputError("not-a-date", said`${option("since")} takes a date such as 2025-03-01, not ${quoted(given)}.`, {
    option: "since",
    value: given,
  });
}

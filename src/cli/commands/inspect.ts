import { basename } from "node:path";
import { listed, percent, thousands } from "../../core/words.ts";
import type { ReadLogOptions } from "../../ingest/read-log.ts";
import { type InspectOptions, inspect, type LogSummary } from "../../log/inspect.ts";
import { periodText } from "../../view/period.ts";
import { openLog } from "../open-log.ts";
import { printJson, printLines, sayNotices, table } from "../terminal.ts";

const MOST_ACTIVITIES = 10;
const MOST_ATTRIBUTES = 60;

export async function run(paths: string[], flags: ReadLogOptions & InspectOptions & { json?: boolean }): Promise<void> {
  const log = await openLog(paths, flags);
  const summary = inspect(log, { closedBy: flags.closedBy });
  sayNotices(summary.codedNotices.slice(log.notices.length));
  if (flags.json) return printJson(summary);
  const { activityCounts, attributes, layout } = summary;
  await printLines([
    `${log.name} (${layout.format.toUpperCase()})`,
    ...table([...facts(summary), ["period", periodText(log)], ...source(summary)]),
    ...section("Cases", caseStates(summary)),
    ...section("Columns", columns(summary)),
    ...section("Joined tables", [
      ["table", "key", "columns"],
      ...(layout.joins ?? []).map(({ file, key, columns }) => [basename(file), key, columns.join(", ")]),
    ]),
    ...section(
      "Activities",
      [["events", "activity"], ...activityCounts.map(({ activity, events }) => [thousands(events), activity])],
      MOST_ACTIVITIES,
    ),
    ...section(
      "Attributes (categories, numbers and dates can become features)",
      [
        ["name", "type", "level", "distinct", "filled", "examples"],
        ...attributes.map(({ name, type, level, distinct, filled, examples }) => [
          ...[name, type, level, thousands(distinct), percent(filled)],
          examples.join(" | ").replace(/^(.{37}).{4,}/s, "$1..."),
        ]),
      ],
      MOST_ATTRIBUTES,
    ),
  ]);
}

/** A titled table, cut after `most` rows below its header. */
function section(title: string, rows: string[][], most = Infinity): string[] {
  if (rows.length < 2) return [];
  const more = rows.length - 1 - most;
  return [
    "",
    title,
    ...table(rows.slice(0, most + 1)),
    ...(more > 0 ? [`  and ${thousands(more)} more (see --json)`] : []),
  ];
}

function facts({ cases, events, executions, activities, caseLength }: LogSummary): string[][] {
  const { shortest, median, longest } = caseLength;
  return [
    ["cases", thousands(cases)],
    ["events", thousands(events) + (executions === events ? "" : ` (${thousands(executions)} executions)`)],
    ["activities", thousands(activities)],
    ["case length", `${thousands(shortest)} to ${thousands(longest)} events, median ${thousands(median)}`],
  ];
}

function source({ layout }: LogSummary): string[][] {
  return Object.entries({
    query: layout.query?.replace(/\s+/g, " "),
    "object type": layout.objectType,
    "rows left out": layout.skippedRows && thousands(layout.skippedRows),
  }).flatMap(([what, value]) => (value ? [[what, value]] : []));
}

function caseStates({ completeness }: LogSummary): string[][] {
  const { complete, running, beganEarlier, opening, closing, inferred } = completeness;
  const names = (activities: readonly string[]): string => listed(activities, MOST_ACTIVITIES) || "none found";
  return [
    ["complete", thousands(complete)],
    ["running", thousands(running)],
    ["began earlier", thousands(beganEarlier)],
    ["opened by", names(opening)],
    ["closed by", names(closing) + (inferred ? " (inferred; --closed-by overrides it)" : "")],
  ];
}

function columns({ layout }: LogSummary): string[][] {
  const reading = [layout.dateFormat ?? layout.dateOrder, layout.timeUnit, layout.timeZone].filter(Boolean).join(", ");
  return Object.entries({
    case: layout.caseColumn,
    activity: layout.activityColumn,
    time: layout.timeColumn && reading ? `${layout.timeColumn} (${reading})` : layout.timeColumn,
    start: layout.startColumn,
    lifecycle: layout.lifecycleColumn,
    resource: layout.resourceColumn,
    ignored: layout.ignored.join(", "),
  }).flatMap(([role, column]) => (column ? [[role, column]] : []));
}

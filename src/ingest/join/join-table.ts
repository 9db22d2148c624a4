import { gathered } from "../../core/arrays.ts";
import { withNotices } from "../../core/messages.ts";
import { type EventLog, findName, type LogChoices } from "../../log/log.ts";
import { assembleLog } from "../assemble.ts";
import { isRowCounter } from "../columns/attribute-types.ts";
import { TextColumnBuilder } from "../columns/text-column.ts";
import { stemOf } from "../input-files.ts";
import { setGathered } from "../merge/gather.ts";
import { readSettings } from "../settings.ts";
import { findKey } from "./find-key.ts";
import { type JoinReport, letterCaseNotice, matchesOf, nothingMatches, remarksOn } from "./join-report.ts";
import { casesOfEvents, combined, indexOf, rowsOfKeys } from "./keys.ts";
import type { LookupTable } from "./lookup-table.ts";

/** A table to join, and what is known of how. */
export interface Join {
  readonly table: LookupTable;
  readonly key?: string;
  /** The names that its columns had in a model's log. */
  readonly columns?: readonly string[];
}

export interface JoinOptions extends Pick<LogChoices, "decimalMark"> {
  readonly isIgnored: (column: string) => boolean;
}

/** The columns that a table adds, each with its place there and its name in the log. One whose name is taken gets a prefix. */
export function addedColumns(
  { table, columns: remembered = [] }: Join,
  keyPlaces: readonly number[],
  taken: readonly (string | undefined)[],
): { place: number; name: string }[] {
  const names = taken.filter((name) => name !== undefined);
  const prefix = (table.sheet ?? stemOf(table.name)).replace(/[^\p{L}\p{N}]+/gu, "_");
  return [...table.names.entries()].flatMap(([place, own]) => {
    // The order of a table's rows says nothing about events.
    if (keyPlaces.includes(place) || own.toLowerCase() === "_sorting") return [];
    const recalled = remembered.find((name) => name === own) ?? remembered.find((name) => isPrefixed(name, own, table));
    let name = recalled ?? own;
    // A prefix would hide what a row counter is.
    if (isRowCounter(own) && findName(names, name) >= 0) return [];
    for (let tries = 1; findName(names, name) >= 0; tries++) name = `${prefix}${tries > 1 ? tries : ""}_${own}`;
    names.push(name);
    return { place, name };
  });
}

export function isPrefixed(name: string, own: string, table: LookupTable): boolean {
  return name.endsWith(`_${own}`) && !table.names.includes(name);
}

/** Adds a table's columns to a log. Each event keeps its place, and gets the values of the row that has its key. */
export function joinTable(log: EventLog, join: Join, options: JoinOptions): { log: EventLog; report: JoinReport } {
  const { table } = join;
  const { layout } = log;
  const { inLog, inTable, notice } = findKey(log, table, join.key);
  const taken = [layout.caseColumn, layout.activityColumn, layout.timeColumn, layout.startColumn];
  const all = addedColumns(join, inTable, [...taken, ...log.attributes.map(({ name }) => name)]);
  const added = all.filter(({ name }) => !options.isIgnored(name));
  const tableKeys = combined(inTable.map((place) => table.columns[place]));
  const compared = added.filter(({ name }) => !isRowCounter(name)).map(({ place }) => place);
  const { rows, copies } = rowsOfKeys(table, tableKeys, compared);
  const places = indexOf(tableKeys).placesOf(inLog.texts);
  const rowOfKey = gathered(rows, places);

  const tableKey = inTable.map((place) => table.names[place]).join("+");
  const key = tableKey === inLog.name ? tableKey : `${inLog.name}=${tableKey}`;
  const joined = { key, file: table.file, columns: added.map(({ name }) => name) };
  const report = { ...joined, logKey: inLog.name, tableKey, ...matchesOf(inLog, rowOfKey) };
  if (report.keys && report.unmatchedKeys === report.keys) throw nothingMatches(table, report, tableKeys.texts);

  const rowOfSlot = Array.from(gathered(rowOfKey, inLog.codes));
  const builders = added.map(({ place, name }) => {
    const builder = new TextColumnBuilder(name);
    setGathered(builder, 0, table.columns[place], rowOfSlot);
    return builder;
  });
  // A log of these columns alone gives them their types and levels, by the marks of their own file.
  const typed = assembleLog(
    {
      ...{ layout: { ...layout, format: table.format }, likelyMark: table.likelyMark, strayEvents: 0 },
      ...{ caseIds: log.caseIds, caseOfEvent: casesOfEvents(log), activity: log.activity },
      eventColumns: inLog.perCase ? [] : builders,
      caseColumns: inLog.perCase ? builders : [],
    },
    readSettings(table.name, { decimalMark: options.decimalMark }),
  );
  const renamed = added.filter(({ place, name }) => name !== table.names[place] && !join.columns?.includes(name));
  const notices = [
    ...log.codedNotices,
    ...table.notices,
    ...(notice ? [notice] : []),
    ...letterCaseNotice(table, inLog, tableKeys.texts, places),
    ...remarksOn(table, report, copies, renamed),
    ...typed.codedNotices.filter(({ fields }) => joined.columns.some((name) => name === fields.column)),
  ];
  const changes = {
    resourceColumn: layout.resourceColumn ?? typed.layout.resourceColumn,
    ignored: [...layout.ignored, ...all.map(({ name }) => name).filter(options.isIgnored)],
    ...(table.skippedRows > 0 && { skippedRows: (layout.skippedRows ?? 0) + table.skippedRows }),
    joins: [...(layout.joins ?? []), joined],
  };
  const attributes = [...log.attributes, ...typed.attributes];
  return { log: { ...log, attributes, layout: { ...layout, ...changes }, ...withNotices(notices) }, report };
}

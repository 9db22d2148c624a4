import { sum } from "../../core/arrays.ts";
import { type Message, message, withNotices } from "../../core/messages.ts";
import { counted, listed, quoted, thousands } from "../../core/words.ts";
import { casePlaces, type EventLog, timeSpan } from "../../log/log.ts";
import { KeyIndex } from "../join/key-index.ts";
import { mergeLogs } from "./merge-logs.ts";
import { olderColumns } from "./pair-columns.ts";
import { type MergedLog, pairEvents, timeStepOf } from "./pair-events.ts";
import { overlapOf } from "./reused-ids.ts";
import { shareOf, stackLogs } from "./stack-logs.ts";

/** One log of many. An event that several have counts once, with the values of the log that reaches furthest in time. */
export function mergeAll(given: readonly EventLog[], name: string): EventLog {
  const notices: Message[] = [];
  const logs = withOneSpelling(given, notices);
  const changed = { events: 0, columns: new Set<string>() };
  // Halving keeps a long row of overlapping exports from being copied once for each.
  const merged = (group: readonly MergedLog[]): MergedLog => {
    if (group.length === 1) return group[0];
    const [older, newer] = [group.slice(0, group.length >> 1), group.slice(group.length >> 1)].map(merged);
    const pairing = pairEvents(older, newer);
    changed.events += pairing.changed;
    for (const column of pairing.changedColumns) changed.columns.add(column);
    // Only a case that is told twice takes values and times from the other file.
    return mergeLogs(older, newer, false, { ...pairing, cases: pairing.cases.filter(({ overlaps }) => overlaps) });
  };
  const groups = overlappingGroups(logs);
  const log = stackLogs(
    groups.map((group) => shareOf(merged(group))),
    name,
  );
  const repeated = sum(logs.map(({ time }) => time.length)) - log.time.length;
  if (repeated) {
    const text = `Counted once, since another file has them too: ${counted(repeated, "event")}.`;
    notices.push(message("events-repeated", text, { events: repeated }));
  }
  if (changed.events) {
    const columns = [...changed.columns];
    const text = `The files disagree on ${listed(columns)} in ${counted(changed.events, "event")}. The later file's values are used.`;
    notices.push(message("values-changed", text, { events: changed.events, columns }));
  }
  const inOrder = groups.flat();
  for (let at = 1; at < inOrder.length; at++) notices.push(...doubtsAbout(inOrder[at - 1], inOrder[at]));
  const skippedRows = sum(logs.map(({ layout }) => layout.skippedRows ?? 0)) || undefined;
  const firstGiven = <Role extends "timeColumn" | "startColumn" | "dateOrder">(role: Role) =>
    log.layout[role] ?? logs.find(({ layout }) => layout[role])?.layout[role];
  return {
    ...log,
    layout: {
      ...{ ...log.layout, skippedRows, ignored: [...new Set(logs.flatMap(({ layout }) => layout.ignored))] },
      ...{
        timeColumn: firstGiven("timeColumn"),
        startColumn: firstGiven("startColumn"),
        dateOrder: firstGiven("dateOrder"),
      },
    },
    strayEvents: sum(logs.map(({ strayEvents }) => strayEvents)),
    ...withNotices([...log.codedNotices, ...notices]),
  };
}

/** A workbook has the case 17 where a text file has 0017. Each case keeps the id of the first file that has it. */
function withOneSpelling(logs: readonly EventLog[], notices: Message[]): EventLog[] {
  const known = new KeyIndex();
  return logs.map((log) => {
    const places = known.placesOf(log.caseIds);
    const caseIds = log.caseIds.map((id, at) => known.keys[places[at]] || id);
    const respelled = caseIds.findIndex((id, at) => id !== log.caseIds[at]);
    const isSafe = respelled >= 0 && new Set(caseIds).size === caseIds.length;
    for (const id of isSafe ? caseIds : log.caseIds) known.add(id);
    if (!isSafe) return log;
    const [id, same] = [log.caseIds[respelled], caseIds[respelled]];
    const text = `Took case ids such as ${quoted(id)} in ${log.name} for ${quoted(same)} of an earlier file.`;
    notices.push(message("ids-respelled", text, { file: log.name, id, same }));
    return { ...log, caseIds };
  });
}

/** Sorts logs into groups that can have no event in common, because they share no activity or no time. */
function overlappingGroups(logs: readonly EventLog[]): EventLog[][] {
  let families: { activities: Set<string>; logs: EventLog[] }[] = [];
  for (const log of logs) {
    const activities = log.activity.texts.slice(1);
    const kin = families.filter((family) => activities.some((activity) => family.activities.has(activity)));
    const family = kin[0] ?? families[families.push({ activities: new Set(), logs: [] }) - 1];
    for (const activity of [...activities, ...kin.slice(1).flatMap((other) => [...other.activities])])
      family.activities.add(activity);
    family.logs.push(...kin.slice(1).flatMap((other) => other.logs), log);
    families = families.filter((other) => other === family || !kin.includes(other));
  }
  return families.flatMap((family) => groupsInTime(family.logs));
}

function groupsInTime(logs: readonly EventLog[]): EventLog[][] {
  const spans = logs.map((log) => ({ log, first: -Infinity, last: Number.MAX_VALUE, ...timeSpan(log) }));
  const step = Math.max(...logs.map(timeStepOf));
  const groups: EventLog[][] = [];
  let earliest = Infinity;
  for (const { log, first, last } of spans.sort((a, b) => a.last - b.last).reverse()) {
    if (last + step <= earliest) groups.push([]);
    groups[groups.length - 1].push(log);
    earliest = Math.min(earliest, first);
  }
  return groups.reverse().map((group) => group.reverse());
}

/** What may be amiss between two exports of one process that follow each other. */
function doubtsAbout(older: EventLog, newer: EventLog): Message[] {
  const opening = older.activity.texts[older.activity.codes[0]];
  if (!newer.time.length || !newer.activity.texts.includes(opening)) return [];
  const doubts: Message[] = [];
  const inNewer = olderColumns(older, newer);
  const columns = [
    ...older.attributes.filter((column) => !inNewer.includes(column)),
    ...newer.attributes.filter((_, at) => !inNewer[at]),
  ].map(({ name }) => name);
  const files = [older.name, newer.name];
  if (columns.length) {
    const text = `Only one of ${files.join(" and ")} has ${listed(columns)}. The other's events have no value there.`;
    doubts.push(message("columns-differ", text, { files, columns }));
  }
  // Where numbering starts anew, most ids come again.
  const most = Math.min(older.caseIds.length, newer.caseIds.length) / 2;
  if (newer.caseIds.filter((id) => casePlaces(older).has(id)).length <= most) return doubts;
  const { shared, strangers } = overlapOf(older, newer, pairEvents(older, newer));
  if (strangers > most) {
    const problem = `${files.join(" and ")} share ${counted(shared, "case id")}, but ${thousands(strangers)} of them seem to be other cases`;
    const text = `${problem}. They are merged. If the ids start anew each year, make the year a part of the id.`;
    doubts.push(message("ids-reused", text, { files, shared, otherCases: strangers }));
  }
  return doubts;
}

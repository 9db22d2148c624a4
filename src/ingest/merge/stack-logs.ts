import { sum } from "../../core/arrays.ts";
import { type Attribute, type EventLog, offsetOf } from "../../log/log.ts";
import { numbersOf } from "../../log/values.ts";
import { assembleLog } from "../assemble.ts";
import { TextColumnBuilder } from "../columns/text-column.ts";
import { readSettings } from "../settings.ts";
import { setGathered } from "./gather.ts";
import { placeOfColumn } from "./pair-columns.ts";

/** The events that one log adds to the merged one, and the case of each in that log. */
export interface Share {
  readonly log: EventLog;
  readonly events: readonly number[];
  readonly cases: readonly number[];
}

/** A merged log in the making, with a row for each event of each share. The first log's columns come first. */
export interface Rows {
  readonly time: Float64Array;
  readonly offsets?: Int32Array;
  readonly began?: Float64Array;
  readonly columns: readonly TextColumnBuilder[];
}

export function shareOf(log: EventLog, leftOut?: Uint8Array): Share {
  const [events, cases]: number[][] = [[], []];
  for (let caseIndex = 0; caseIndex < log.caseIds.length; caseIndex++) {
    for (let event = log.caseStart[caseIndex]; event < log.caseStart[caseIndex + 1]; event++) {
      if (leftOut?.[event]) continue;
      events.push(event);
      cases.push(caseIndex);
    }
  }
  return { log, events, cases };
}

/** Two files may write their numbers in different ways. */
export function withDots(attribute: Attribute): readonly string[] {
  if (attribute.type !== "number" || attribute.decimalMark !== ",") return attribute.texts;
  const numbers = numbersOf(attribute);
  return attribute.texts.map((text, code) => (Number.isFinite(numbers[code]) ? String(numbers[code]) : text));
}

/** One log of the events of all shares, with the layout of the last. `amend` may change the rows before they are sorted. */
export function stackLogs(shares: readonly Share[], name: string, amend?: (rows: Rows) => void): EventLog {
  const logs = shares.map(({ log }) => log);
  const last = logs[logs.length - 1];
  const total = sum(shares.map(({ events }) => events.length));
  const [caseOfEvent, time] = [new Int32Array(total), new Float64Array(total)];
  const began = logs.some((log) => log.began) ? new Float64Array(total) : undefined;
  // The merged log is in the zone of the last one. If that names none, each event stays on its clock.
  const hasOffsets = logs.some((log) => log.offsets || log.layout.timeZone !== undefined);
  const offsets = hasOffsets && last.layout.timeZone === undefined ? new Int32Array(total) : undefined;
  const withPeople = logs.find(({ layout }) => layout.resourceColumn !== undefined) ?? last;
  const placeOf = new Map<string, number>();
  const activity = new TextColumnBuilder("activity");
  const columns: TextColumnBuilder[] = [];
  let before = 0;
  for (const { log, events, cases } of shares) {
    const places = log.caseIds.map((id) => placeOf.get(id) ?? placeOf.set(id, placeOf.size).size - 1);
    for (let at = 0; at < events.length; at++) {
      caseOfEvent[before + at] = places[cases[at]];
      time[before + at] = log.time[events[at]];
      if (offsets) offsets[before + at] = offsetOf(log, events[at]);
      if (began) began[before + at] = log.began?.[events[at]] ?? Number.NaN;
    }
    setGathered(activity, before, log.activity, events);
    const earlierNames = columns.map((column) => column.name);
    for (const attribute of log.attributes) {
      const known = placeOfColumn(earlierNames, attribute.name, withPeople, log);
      const column = columns[known] ?? columns[columns.push(new TextColumnBuilder(attribute.name)) - 1];
      setGathered(column, before, { ...attribute, texts: withDots(attribute) }, attribute.perCase ? cases : events);
    }
    before += events.length;
  }
  amend?.({ time, offsets, began, columns });
  const merged = assembleLog(
    {
      ...{ layout: last.layout, caseIds: [...placeOf.keys()], caseOfEvent, activity: activity.finish(total) },
      ...{ time, offsets, began, eventColumns: columns, caseColumns: [], likelyMark: ".", strayEvents: 0 },
    },
    readSettings(name, { like: last.layout, decimalMark: "." }),
  );
  return { ...merged, layout: { ...merged.layout, decimalMark: last.layout.decimalMark } };
}

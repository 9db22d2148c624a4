import { withNotices } from "../../core/messages.ts";
import { type Attribute, casePlaces, type EventLog, offsetOf } from "../../log/log.ts";
import { numbersOf } from "../../log/values.ts";
import { assembleLog } from "../assemble.ts";
import { TextColumnBuilder } from "../columns/text-column.ts";
import { readSettings } from "../settings.ts";
import { placeOfColumn } from "./pair-columns.ts";
import { eventsOf, type MergedLog, momentOf, type Pairing, pairEvents, timeStepOf } from "./pair-events.ts";

/** The events that one log adds to the merged one, and the case of each in that log. */
interface Share {
  readonly log: EventLog;
  readonly events: readonly number[];
  readonly cases: readonly number[];
}

/**
 * One log of the cases of both. An event that both have is taken from `newer`, and keeps what only `older` says of it.
 * With `exact` they are merged as in a store of format 1, whose labels and model were made for that very log.
 */
export function mergeLogs(older: MergedLog, newer: EventLog, exact = false): MergedLog {
  const inOlder = casePlaces(older);
  const caseIds = [...older.caseIds, ...newer.caseIds.filter((id) => !inOlder.has(id))];
  const placeOf = casePlaces({ ...older, caseIds });
  const pairing = pairEvents(older, newer, exact);
  const repeated = new Uint8Array(older.time.length);
  for (const twin of pairing.twins) if (twin >= 0) repeated[twin] = 1;
  const shares = [shareOf(older, repeated), shareOf(newer)];
  const total = shares[0].events.length + shares[1].events.length;
  const [caseOfEvent, time] = [new Int32Array(total), new Float64Array(total)];
  const began = older.began || newer.began ? new Float64Array(total) : undefined;
  // The merged log is in the zone of the newer one. If that names none, each event stays on its clock.
  const hasOffsets = older.offsets || newer.offsets || older.layout.timeZone !== undefined;
  const offsets = hasOffsets && newer.layout.timeZone === undefined ? new Int32Array(total) : undefined;
  const activity = new TextColumnBuilder("activity");
  const columns: TextColumnBuilder[] = [];
  let before = 0;
  for (const { log, events, cases } of shares) {
    for (const [at, event] of events.entries()) {
      caseOfEvent[before + at] = placeOf.get(log.caseIds[cases[at]]) ?? 0;
      time[before + at] = log.time[event];
      if (offsets) offsets[before + at] = offsetOf(log, event);
      if (began) began[before + at] = log.began?.[event] ?? Number.NaN;
      activity.set(before + at, log.activity.texts[log.activity.codes[event]]);
    }
    const earlierNames = columns.map(({ name }) => name);
    for (const attribute of log.attributes) {
      const { name, codes, perCase } = attribute;
      const known = placeOfColumn(earlierNames, name, older, log);
      const column = columns[known] ?? columns[columns.push(new TextColumnBuilder(name)) - 1];
      const texts = withDots(attribute);
      for (const [at, event] of events.entries()) column.set(before + at, texts[codes[perCase ? cases[at] : event]]);
    }
    before += events.length;
  }
  if (!exact) {
    const rows = { first: shares[0].events.length, time, offsets, began, columns };
    keepOlderValues(older, newer, pairing, rows);
    keepFinerTimes(older, newer, pairing, rows);
  }
  const settings = readSettings(`${older.name} + ${newer.name}`, { like: newer.layout, decimalMark: "." });
  const merged = assembleLog(
    {
      layout: newer.layout,
      caseIds,
      caseOfEvent,
      activity: activity.finish(total),
      time,
      offsets,
      began,
      eventColumns: columns,
      caseColumns: [],
      likelyMark: ".",
      strayEvents: 0,
    },
    settings,
  );
  const timeSteps = new Float64Array(caseIds.length).fill(timeStepOf(newer));
  if (older.timeSteps) timeSteps.set(older.timeSteps);
  else timeSteps.fill(timeStepOf(older), 0, older.caseIds.length);
  if (!exact) for (const shared of pairing.cases) timeSteps[shared.older] = shared.step;
  const layout = { ...merged.layout, decimalMark: newer.layout.decimalMark };
  return { ...merged, layout, timeSteps, ...withNotices(newer.codedNotices) };
}

/** The two files may write their numbers in different ways. */
function withDots(attribute: Attribute): string[] {
  const numbers = attribute.type === "number" && attribute.decimalMark === "," ? numbersOf(attribute) : [];
  return attribute.texts.map((text, code) => (Number.isFinite(numbers[code]) ? String(numbers[code]) : text));
}

function shareOf(log: EventLog, leftOut?: Uint8Array): Share {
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

/** The merged log in the making. The older log's columns come first, and the newer one's events start at row `first`. */
interface Rows {
  readonly first: number;
  readonly time: Float64Array;
  readonly offsets?: Int32Array;
  readonly began?: Float64Array;
  readonly columns: readonly TextColumnBuilder[];
}

function keepOlderValues(older: EventLog, newer: EventLog, { cases, twins }: Pairing, rows: Rows): void {
  for (const [at, attribute] of older.attributes.entries()) {
    const [column, texts] = [rows.columns[at], withDots(attribute)];
    for (const shared of cases) {
      for (let event = newer.caseStart[shared.newer]; event < newer.caseStart[shared.newer + 1]; event++) {
        const slot = attribute.perCase ? shared.older : twins[event];
        if (slot >= 0 && !column.code(rows.first + event)) column.set(rows.first + event, texts[attribute.codes[slot]]);
      }
    }
  }
}

/** An export without seconds takes none away, and its new events stay behind the ones that they follow. */
function keepFinerTimes(older: EventLog, newer: EventLog, { cases, twins }: Pairing, rows: Rows): void {
  const { first, time, offsets, began } = rows;
  const newerStep = timeStepOf(newer);
  for (const { older: before, newer: after, step } of cases) {
    const isCoarser = step > 1 && newerStep === step;
    const latestAt = new Map(eventsOf(older, before).map((event) => [momentOf(older, event, step), event]));
    for (const event of eventsOf(newer, after)) {
      const [row, twin, moment] = [first + event, twins[event], momentOf(newer, event, step)];
      if (began && twin >= 0 && (isCoarser || Number.isNaN(began[row]))) began[row] = older.began?.[twin] ?? began[row];
      const source = twin >= 0 ? twin : latestAt.get(moment);
      if (!isCoarser || source === undefined || Number.isNaN(older.time[source])) continue;
      time[row] = older.time[source];
      if (offsets) offsets[row] = offsetOf(older, source);
      latestAt.set(moment, source);
    }
  }
}

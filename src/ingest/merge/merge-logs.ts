import { withNotices } from "../../core/messages.ts";
import { casePlaces, type EventLog, offsetOf } from "../../log/log.ts";
import { eventsOf, type MergedLog, momentOf, type Pairing, pairEvents, timeStepOf } from "./pair-events.ts";
import { type Rows, shareOf, stackLogs, withDots } from "./stack-logs.ts";

/** The newer log's events start at row `first`. */
type PairedRows = Rows & { readonly first: number };

/**
 * One log of the cases of both. An event that both have is taken from `newer`, and keeps what only `older` says of it.
 * With `exact` they are merged as in a store of format 1, whose labels and model were made for that very log.
 */
export function mergeLogs(
  older: MergedLog,
  newer: MergedLog,
  exact = false,
  pairing: Pairing = pairEvents(older, newer, exact),
): MergedLog {
  const repeated = new Uint8Array(older.time.length);
  for (const twin of pairing.twins) if (twin >= 0) repeated[twin] = 1;
  const shares = [shareOf(older, repeated), shareOf(newer)];
  const merged = stackLogs(shares, `${older.name} + ${newer.name}`, (stacked) => {
    if (exact) return;
    const rows = { ...stacked, first: shares[0].events.length };
    keepOlderValues(older, newer, pairing, rows);
    keepFinerTimes(older, newer, pairing, rows);
  });
  const timeSteps = new Float64Array(merged.caseIds.length).fill(timeStepOf(newer));
  if (older.timeSteps) timeSteps.set(older.timeSteps);
  else timeSteps.fill(timeStepOf(older), 0, older.caseIds.length);
  const inMerged = newer.timeSteps && casePlaces(merged);
  for (const [at, step] of newer.timeSteps?.entries() ?? []) {
    const place = inMerged?.get(newer.caseIds[at]) ?? 0;
    timeSteps[place] = Math.max(timeSteps[place], step);
  }
  if (!exact) for (const shared of pairing.cases) timeSteps[shared.older] = shared.step;
  return { ...merged, timeSteps, ...withNotices(newer.codedNotices) };
}

function keepOlderValues(older: EventLog, newer: EventLog, { cases, twins }: Pairing, rows: PairedRows): void {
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
function keepFinerTimes(older: EventLog, newer: EventLog, { cases, twins }: Pairing, rows: PairedRows): void {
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

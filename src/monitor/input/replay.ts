import { gathered, ranked } from "../../core/arrays.ts";
import type { EventRecord } from "../../ingest/read-log.ts";
import { type EventLog, offsetOf } from "../../log/log.ts";
import { dateAt } from "../../log/offsets.ts";
import { numbersOf } from "../../log/values.ts";

const BLOCK = 1024;

/** The events of a past log in time order, as a monitor takes them. Each has its place in its case as its id. */
export function* replay(log: EventLog): Generator<EventRecord> {
  const { caseStart, time, began, layout } = log;
  const caseOf = new Int32Array(time.length);
  // A case keeps its own order also where times are missing.
  const earliness = new Float64Array(time.length);
  for (let caseIndex = 0; caseIndex < log.caseIds.length; caseIndex++) {
    for (let event = caseStart[caseIndex], latest = -Infinity; event < caseStart[caseIndex + 1]; event++) {
      if (time[event] > latest) latest = time[event];
      caseOf[event] = caseIndex;
      earliness[event] = -latest;
    }
  }
  const columns = log.attributes.map((attribute) => ({
    ...attribute,
    numbers: attribute.type === "number" && attribute.decimalMark === "," ? numbersOf(attribute) : undefined,
  }));
  // Each role goes by its plain name, unless an attribute has that name.
  const [caseKey, activityKey, timeKey, startKey] = (["case", "activity", "time", "start"] as const).map((role) =>
    columns.some(({ name }) => name === role) ? (layout[`${role}Column`] ?? role) : role,
  );
  // A monitor keeps the id of every event, so all cases share theirs.
  const ids: string[] = [];
  const isUtc = !log.offsets && layout.timeZone === undefined;
  const order = ranked(earliness);
  for (let from = 0; from < order.length; from += BLOCK) {
    // Events in time order lie all over the log. Fetching a column at a time lets those reads overlap.
    const events = order.subarray(from, from + BLOCK);
    const cases = gathered(caseOf, events);
    const [firsts, activities] = [gathered(caseStart, cases), gathered(log.activity.codes, events)];
    const [times, starts] = [gathered(time, events), began && gathered(began, events)];
    const offsets = isUtc ? undefined : events.map((event) => offsetOf(log, event));
    const codes = columns.map((column) => gathered(column.codes, column.perCase ? cases : events));
    const caseIds = Array.from(cases, (caseIndex) => log.caseIds[caseIndex]);
    for (let at = 0; at < events.length; at++) {
      const record: Record<string, EventRecord[string]> = {};
      for (let column = 0; column < columns.length; column++) {
        const { name, texts, numbers } = columns[column];
        const code = codes[column][at];
        if (code) record[name] = numbers && !Number.isNaN(numbers[code]) ? numbers[code] : texts[code];
      }
      record[caseKey] = caseIds[at];
      record[activityKey] = log.activity.texts[activities[at]];
      const offset = offsets?.[at] ?? 0;
      record[timeKey] = Number.isNaN(times[at]) ? null : dateAt(times[at], offset);
      if (starts && !Number.isNaN(starts[at])) record[startKey] = dateAt(starts[at], offset);
      const place = events[at] - firsts[at];
      ids[place] ??= `replay ${place + 1}`;
      record.event_id = ids[place];
      yield record;
    }
  }
}

import { ranked } from "../core/arrays.ts";
import type { EventLog } from "../log/log.ts";
import type { EventRecord } from "../log/read-log.ts";
import { numbersOf } from "../log/values.ts";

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
  for (const event of ranked(earliness)) {
    const caseIndex = caseOf[event];
    const record: Record<string, EventRecord[string]> = {};
    for (const { name, codes, texts, perCase, numbers } of columns) {
      const code = codes[perCase ? caseIndex : event];
      if (code) record[name] = numbers && !Number.isNaN(numbers[code]) ? numbers[code] : texts[code];
    }
    record[caseKey] = log.caseIds[caseIndex];
    record[activityKey] = log.activity.texts[log.activity.codes[event]];
    record[timeKey] = Number.isNaN(time[event]) ? null : new Date(time[event]);
    if (began && !Number.isNaN(began[event])) record[startKey] = new Date(began[event]);
    const place = event - caseStart[caseIndex];
    ids[place] ??= `replay ${place + 1}`;
    record.event_id = ids[place];
    yield record;
  }
}

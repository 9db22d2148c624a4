import type { EventRecord } from "../../ingest/read-log.ts";
import { dateAt } from "../../log/offsets.ts";
import type { Model } from "../../model/model.ts";
import { EventReader } from "./event-reader.ts";
import { Role } from "./field-names.ts";
import { textOf } from "./field-values.ts";
import { NOTE_FIELD } from "./notes.ts";

/** The stored events of a case as they were scored, and as rows of the training log would have them. */
export function plainRecords(model: Model, lines: readonly string[]): EventRecord[] {
  const reader = new EventReader(model, true);
  let latest = -Infinity;
  return lines.map((line) => {
    const record = JSON.parse(line);
    reader.read(record);
    const plain = plainRecord(model, reader, record, latest);
    if (reader.event.time > latest) latest = reader.event.time;
    return plain;
  });
}

/** For a record that `reader` has just read. Its time is no earlier than `latest`, and left out if it is unknown. */
function plainRecord({ layout, plan }: Model, reader: EventReader, record: object, latest: number): EventRecord {
  const { time, began, values } = reader.event;
  const fields = Object.entries(record).flatMap(([key, value]): [string, EventRecord[string]][] => {
    if (key === NOTE_FIELD) return [];
    const { role, fit, place } = reader.names.fieldOf(key);
    if (place >= 0) {
      const isText = plan.attributes[place].values || plan.attributes[place].date || Number.isNaN(values[place]);
      return [[plan.attributes[place].name, isText ? textOf(value) : values[place]]];
    }
    const column =
      role === Role.resource ? layout.resourceColumn : role === Role.lifecycle ? layout.lifecycleColumn : undefined;
    return fit && !column ? [] : [[(fit && column) || key, textOf(value)]];
  });
  fields.push([layout.caseColumn, reader.case], [layout.activityColumn, reader.activity]);
  const shown = Math.max(latest, time);
  if (layout.timeColumn && Number.isFinite(shown)) fields.push([layout.timeColumn, dateAt(shown, reader.offset)]);
  if (layout.startColumn && !Number.isNaN(began)) fields.push([layout.startColumn, dateAt(began, reader.offset)]);
  return Object.fromEntries(fields);
}

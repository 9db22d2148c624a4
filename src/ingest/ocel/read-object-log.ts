import { InputError } from "../../core/errors.ts";
import { message, option, said } from "../../core/messages.ts";
import { counted, listed, quoted, thousands } from "../../core/words.ts";
import { type EventLog, findWholeName } from "../../log/log.ts";
import type { ReadSettings } from "../settings.ts";
import { readTableLog } from "../table/read-table-log.ts";
import { flattened } from "./flatten.ts";
import type { ObjectLog } from "./object-log.ts";

const MOST_LISTED = 30;

/** A type of object that could be the case. */
interface TypeCount {
  readonly name: string;
  /** Those that have an event. */
  readonly objects: number;
  readonly events: number;
}

/** Makes a log whose cases are the objects of one type. */
export async function readObjectLog(source: ObjectLog, settings: ReadSettings): Promise<EventLog> {
  const { name: objectType, objects, events } = chosenType(typeCounts(source), settings);
  const { choices, notices } = settings;
  const all = [...source.objects];
  const unlisted = all.filter(({ type }) => !type).map(({ id }) => id);
  if (unlisted.length) {
    const text = `Left out ${counted(unlisted.length, "object")} that the log refers to but does not list: ${listed(unlisted)}.`;
    notices.push(message("unlisted-objects", text, { count: unlisted.length }));
  }
  const idle = all.filter(({ type }) => type === objectType).length - objects;
  const apart = source.events.length - events;
  const leftOut = [
    apart ? `${counted(apart, "event")} without such an object` : "",
    idle ? `${counted(idle, "object")} without an event` : "",
  ].filter(Boolean);
  if (leftOut.length) {
    const text = `Each ${quoted(objectType)} is a case. That leaves out ${leftOut.join(", and ")}.`;
    notices.push(message("outside-cases", text, { objectType, events: apart, objects: idle }));
  }
  const table = await flattened(source, objectType, settings);
  const [caseColumn, activity, time] = table.columns.map(({ name }) => name);
  const { activityColumn = activity, timeColumn = time } = choices;
  const log = await readTableLog(table, {
    ...settings,
    choices: { ...choices, caseColumn, activityColumn, timeColumn },
  });
  const skippedRows = source.skippedRows + (log.layout.skippedRows ?? 0) || undefined;
  return { ...log, layout: { ...log.layout, objectType, skippedRows } };
}

/** The type with the most events comes first. */
function typeCounts({ events }: ObjectLog): TypeCount[] {
  const counts = new Map<string, { objects: Set<unknown>; events: number; latest: unknown }>();
  for (const event of events) {
    for (const object of event.objects) {
      const count = counts.get(object.type) ?? { objects: new Set(), events: 0, latest: undefined };
      if (count.latest !== event) count.events++;
      count.latest = event;
      count.objects.add(object);
      if (object.type) counts.set(object.type, count);
    }
  }
  return Array.from(counts, ([name, count]) => ({ name, objects: count.objects.size, events: count.events })).sort(
    (a, b) => b.events - a.events || (a.name < b.name ? -1 : 1),
  );
}

function chosenType(types: readonly TypeCount[], { file, choices, remembered }: ReadSettings): TypeCount {
  if (!types.length)
    throw new InputError(
      "not-a-log",
      `${file} has no event that is related to an object, so it is no object-centric log. Export the log as OCEL 2.0, XES or CSV.`,
      { file, found: "no-relations" },
    );
  const wanted = choices.objectType ?? remembered?.objectType;
  if (wanted === undefined && types.length === 1) return types[0];
  const found =
    types[
      findWholeName(
        types.map(({ name }) => name),
        wanted ?? "",
      )
    ];
  if (found) return found;
  const described = types
    .slice(0, MOST_LISTED)
    .map(({ name, objects, events }) => `${quoted(name)} (${counted(objects, "object")}, ${counted(events, "event")})`);
  const more = types.length > MOST_LISTED ? ` and ${thousands(types.length - MOST_LISTED)} more` : "";
  const problem =
    wanted === undefined ? "is an object-centric log" : `has no events of the object type ${quoted(wanted)}`;
  throw new InputError(
    wanted === undefined ? "needs-object-type" : "unknown-object-type",
    said`${file} ${problem}. Choose which type is the case, as in ${option("objectType", types[0].name)}. The types are ${described.join(", ")}${more}.`,
    { file, types, objectType: wanted },
  );
}

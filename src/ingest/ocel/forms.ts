// How to tell each form of an object-centric log. This is apart from the readers, which load only when one is found.
import { InputError } from "../../core/errors.ts";
import type { TableName } from "../database/queries.ts";
import type { TextSource } from "../io/text-source.ts";
import type { Column } from "../table/table-source.ts";

/** The id, the activity and the time, as pm4py names them. */
export const EVENT_COLUMNS = ["ocel:eid", "ocel:activity", "ocel:timestamp"] as const;
export const TYPE_PREFIX = "ocel:type:";

export function ocelTextForm({ name, head }: TextSource): "json" | "xml" | undefined {
  if (/^\s*\{\s*"/.test(head)) {
    if (/"ocel:(global-\w+|events|objects)"\s*:/.test(head)) throw firstVersion(name);
    // The lists of types may come after the long ones.
    const isOcel =
      /"(objectTypes|eventTypes)"\s*:\s*\[/.test(head) || /^\s*\{\s*"(events|objects)"\s*:\s*\[/.test(head);
    return isOcel ? "json" : undefined;
  }
  if (!/^\s*</.test(head)) return undefined;
  const elements = head.replace(/<!--.*?(-->|$)/gs, "");
  if (/<(\w+:)?trace[\s>]/.test(elements)) return undefined;
  if (/<(\w+:)?((object|event)-types\b|(event|object)s>\s*<(\w+:)?(event|object)\s[^>]*\btype=)/.test(elements))
    return "xml";
  if (/<string\s+key="object-types"|<list\s+key="(omap|object-types)"/.test(elements)) throw firstVersion(name);
  return undefined;
}

export function hasOcelTables(file: string, tables: readonly TableName[]): boolean {
  const has = (wanted: string): boolean => tables.some(({ name }) => name === wanted);
  if (tables.length === 3 && ["EVENTS", "OBJECTS", "RELATIONS"].every(has)) throw firstVersion(file);
  return ["event", "object", "event_object", "event_map_type"].every((wanted) =>
    tables.some(({ name }) => name.toLowerCase() === wanted),
  );
}

export function hasOcelColumns(columns: readonly Column[]): boolean {
  const names = columns.map(({ name }) => name.toLowerCase());
  // A log that has been flattened may keep its lists.
  if (names.includes("case:concept:name")) return false;
  return names.some((name) => name.startsWith(TYPE_PREFIX));
}

function firstVersion(file: string): InputError {
  return new InputError(
    "ocel-1",
    `${file} is an object-centric log in OCEL 1.0, and offpath reads OCEL 2.0. Convert it, as with pm4py's read_ocel and write_ocel2.`,
    { file },
  );
}

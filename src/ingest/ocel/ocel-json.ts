import type { TextSource } from "../io/text-source.ts";
import { readJsonItems } from "./json-items.ts";
import { ObjectLog } from "./object-log.ts";

type Item = Record<string, unknown>;

export async function objectLogOfJson(source: TextSource): Promise<ObjectLog> {
  const log = new ObjectLog(source.name);
  await readJsonItems(source, (list, item, line) => {
    if (list !== "events" && list !== "objects") return;
    log.addEntry(list === "events" ? "event" : "object", {
      id: textOf(item.id),
      type: textOf(item.type),
      time: textOf(item.time),
      values: itemsOf(item.attributes).map(({ name, value, time }) => ({
        name: textOf(name),
        value: textOf(value),
        time: textOf(time),
      })),
      objectIds: itemsOf(item.relationships).map(({ objectId }) => textOf(objectId)),
      line,
    });
  });
  return log;
}

function textOf(value: unknown): string {
  if (value === null || value === undefined) return "";
  return typeof value === "object" ? JSON.stringify(value) : String(value).trim();
}

function itemsOf(list: unknown): Item[] {
  return Array.isArray(list) ? list.filter(Boolean) : [];
}

import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/words.ts";
import type { SqliteFile } from "../database/sqlite-file.ts";
import { sqliteTable } from "../database/sqlite-table.ts";
import { trimmedTexts } from "../table/cells.ts";
import { type LogEvent, type NamedValue, ObjectLog } from "./object-log.ts";

/** The standard's own columns, and those that pm4py adds. */
const NO_ATTRIBUTE = /^(ocel[_:]|@@)/i;

export async function objectLogOfSqlite(file: SqliteFile, charset?: string): Promise<ObjectLog> {
  const log = new ObjectLog(file.name);
  /** Gives the cells of the columns ocel_`keys`, and the attributes. A table without rows may be left out. */
  const eachRow = async (
    table: string,
    keys: readonly string[],
    onRow: (cells: string[], values: NamedValue[], line: number) => void,
  ): Promise<void> => {
    const found = file.tables.find(({ name }) => name.toLowerCase() === table.toLowerCase());
    if (!found) return;
    const source = await sqliteTable(file, { query: found.inSql }, { charset });
    const names = source.columns.map(({ name }) => name);
    const places = keys.map((key) => names.findIndex((name) => name.toLowerCase() === `ocel_${key}`));
    const others = [...names.keys()].filter((column) => !NO_ATTRIBUTE.test(names[column]));
    await source.read(({ rows, lines }) => {
      for (const [at, row] of rows.map(trimmedTexts).entries()) {
        const values = others.map((column) => ({ name: names[column], value: row[column] }));
        onRow(
          places.map((column) => row[column] ?? ""),
          values,
          lines[at],
        );
      }
    });
  };
  const tablesOfTypes = async (kind: string): Promise<Set<string>> => {
    const tables = new Set<string>();
    await eachRow(`${kind}_map_type`, ["type_map"], ([ending]) => tables.add(`${kind}_${ending}`));
    return tables;
  };

  await eachRow("object", ["id", "type"], ([id, type]) => {
    log.object(id).type = type;
  });
  for (const table of await tablesOfTypes("object"))
    await eachRow(table, ["id", "time", "changed_field"], ([id, time, changed], values) => {
      const object = log.object(id);
      // A row sets the one field that it names, if need be to nothing. An object's first row sets all that it has.
      const isWhole = !changed || !object.values.length;
      for (const { name, value } of values)
        if (name === changed || (isWhole && value)) object.values.push({ name, value, time });
    });
  await eachRow("object_object", ["source_id", "target_id"], ([source, target]) =>
    log.relate(log.object(source), log.object(target)),
  );

  const details = new Map<string, Pick<LogEvent, "time" | "values" | "objects">>();
  for (const table of await tablesOfTypes("event"))
    await eachRow(table, ["id", "time"], ([id, time], values) => details.set(id, { time, values, objects: [] }));
  await eachRow("event_object", ["event_id", "object_id"], ([event, object]) =>
    details.get(event)?.objects.push(log.object(object)),
  );
  await eachRow("event", ["id", "type"], ([id, activity], _, line) => {
    const detail = details.get(id);
    if (!detail)
      throw new InputError(
        "missing-value",
        `${file.name}: the event ${quoted(id)} is not in the table of its type ${quoted(activity)}, so it has no time. Export the log again.`,
        { file: file.name, event: id },
      );
    log.addEvent(id, { ...detail, objects: [...detail.objects], activity, line });
  });
  return log;
}

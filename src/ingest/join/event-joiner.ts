import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { listed, quoted } from "../../core/words.ts";
import { matcherOf } from "../../log/column-names.ts";
import { findName, type Layout } from "../../log/log.ts";
import { numbersOf } from "../../log/values.ts";
import { typeAttributes } from "../columns/attribute-types.ts";
import type { EventRecord } from "../event-record.ts";
import type { SourceOptions } from "../read-source.ts";
import { sidesOf } from "./find-key.ts";
import { joinRequestOf } from "./join-request.ts";
import { addedColumns, type Join } from "./join-table.ts";
import { PART_MARK } from "./key-index.ts";
import { combined, indexOf, placesNamed, rowsOfKeys } from "./keys.ts";
import { planJoins } from "./plan-joins.ts";

type Fields = Record<string, EventRecord[string]>;
type Options = Pick<SourceOptions, "charset" | "decimalMark" | "ignore" | "skipBadRows"> & {
  readonly join?: readonly string[];
};

/**
 * Reads the tables that a model's `layout` remembers, or those that `join` gives in their place. Returns what adds their
 * columns to one event. A value that the event has already stays, and an event whose key has no row gets none.
 */
export async function eventJoiner(layout: Layout, options: Options = {}): Promise<(event: EventRecord) => EventRecord> {
  const isIgnored = matcherOf([options.ignore ?? []].flat());
  const requests = [options.join ?? []].flat().map(joinRequestOf);
  const { joins } = await planJoins({ ...options, requests, remembered: layout.joins ?? [], names: [], isIgnored });
  // A table that the model never had adds nothing that it reads.
  const steps = joins.filter(({ columns }) => columns).map((join) => stepOf(join, layout, options));
  if (!steps.length) return (event) => event;
  return (event) => {
    const fields: Fields = { ...event };
    for (const step of steps) step(fields);
    return fields;
  };
}

function stepOf(join: Join, layout: Layout, { decimalMark }: Options): (fields: Fields) => void {
  const { table } = join;
  const [inLog, tableName = inLog] = sidesOf(join.key ?? "", table.names);
  const inTable = placesNamed(table.names, tableName);
  if (!inTable)
    throw new InputError(
      "unknown-column",
      said`${table.name} has no column ${quoted(tableName)} to join by. Name one of ${listed(table.names, 30)}, as in ${option("join", `${inLog}=COLUMN=${table.name}`)}.`,
      { file: table.name, column: tableName, columns: table.names, option: "join" },
    );
  const added = addedColumns(join, inTable, []).filter(({ name }) => join.columns?.includes(name));
  const keys = combined(inTable.map((place) => table.columns[place]));
  const index = indexOf(keys);
  const { rows } = rowsOfKeys(
    table,
    keys,
    added.map(({ place }) => place),
  );
  const untyped = added.map(
    ({ place, name }) => ({ ...table.columns[place], name, level: "case", perCase: true }) as const,
  );
  // Numbers go as numbers, since the table's decimal mark need not be the stream's.
  const columns = typeAttributes(untyped, { decimalMark, likelyMark: table.likelyMark }, []).map((column) => {
    const numbers = column.type === "number" ? numbersOf(column) : [];
    return {
      ...column,
      values: column.texts.map((text, code) => (Number.isFinite(numbers[code]) ? numbers[code] : text)),
    };
  });
  const parts = (inTable.length > 1 ? inLog.split("+") : [inLog]).map((name) => fieldReader(name, layout));
  return (fields) => {
    const row = rows[index.placeOf(parts.map((part) => part(fields)).join(PART_MARK))];
    if (!row) return;
    for (const { name, codes, values } of columns)
      if (codes[row] && (fields[name] ?? "") === "") fields[name] = values[codes[row]];
  };
}

/** An event may spell a column's name in another way, or call it by its role. */
function fieldReader(name: string, layout: Layout): (fields: Fields) => string {
  const role = (["case", "activity", "resource"] as const).find((one) => layout[`${one}Column`] === name);
  return (fields) => {
    const value = fields[name] ?? (role && fields[role]);
    return String(value ?? Object.values(fields)[findName(Object.keys(fields), name)] ?? "").trim();
  };
}

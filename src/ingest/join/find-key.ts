import { InputError } from "../../core/errors.ts";
import { type Message, message, option, said, type Wording } from "../../core/messages.ts";
import { listed, quoted } from "../../core/words.ts";
import { columnsNamedFor } from "../../log/column-names.ts";
import { type EventLog, findName, givenCount } from "../../log/log.ts";
import { isRowCounter } from "../columns/attribute-types.ts";
import { indexOf, type KeyColumn, keyColumnsOf, logKeys, placesNamed } from "./keys.ts";
import type { LookupTable } from "./lookup-table.ts";

/** The keys of a log, and the places of the table's columns that hold them. */
export interface Key {
  readonly inLog: KeyColumn;
  readonly inTable: readonly number[];
  readonly notice?: Message;
}

const ROLES = ["case", "activity"] as const;

/** KEY or KEY=COLUMN. The name of a column may have = in it too. */
export function sidesOf(key: string, names: readonly string[]): [inLog: string, inTable?: string] {
  const cuts = Array.from(key.matchAll(/=/g), ({ index }) => index);
  if (!cuts.length || names.includes(key)) return [key];
  const cut = cuts.find((at) => names.includes(key.slice(0, at))) ?? cuts[0];
  return [key.slice(0, cut).trim(), key.slice(cut + 1).trim()];
}

/** Finds the key as the user named it, or else as the one column that the log and the table share. */
export function findKey(log: EventLog, table: LookupTable, key: string | undefined): Key {
  const columns = keyColumnsOf(log);
  const names = columns.map(({ name }) => name);
  const [logName, tableName] = key === undefined ? [sharedName(log, names, table)] : sidesOf(key, names);
  const places = placesInLog(names, logName, table, tableName);
  if (!places) {
    const remedy = said`Name one of ${listed(names, 30)}, as in ${example(table, `${names[0]}=${logName}`)}`;
    throw unknownColumn(log.name, logName, names, said`${remedy}, where the second name is the table's`);
  }
  const inLog = logKeys(
    log,
    places.map((place) => columns[place]),
  );
  if (tableName !== undefined) {
    const inTable = placesNamed(table.names, tableName);
    if (!inTable) throw unknownColumn(table.name, tableName, table.names, said`It has ${listed(table.names, 30)}`);
    if (inTable.length === places.length) return { inLog, inTable };
    const problem = `${quoted(logName)} and ${quoted(tableName)} are not the same number of columns`;
    throw new InputError("unequal-keys", `${table.name}: ${problem}. Name as many on each side.`, { file: table.name });
  }
  const named = places.map((place) => namesake(table, names, place));
  const inTable = named.includes(-1) ? placesNamed(table.names, logName) : named;
  return inTable?.length === places.length ? { inLog, inTable } : byContents(table, inLog, places.length);
}

/** A case id of several columns is one column too. It is taken in the form that the table has. */
function placesInLog(names: readonly string[], logName: string, table: LookupTable, tableName?: string) {
  const [places, idParts] = [placesNamed(names, logName, [...ROLES]), placesNamed(names, names[0])];
  if (String(places) !== "0" && String(places) !== String(idParts)) return places;
  return (placesNamed(table.names, tableName ?? names[0])?.length ?? 1) > 1 ? idParts : [0];
}

/** The table's column for one of the log's, or -1. The case id and the activity are also found under their usual names. */
function namesake(table: LookupTable, names: readonly string[], place: number): number {
  const found = findName(table.names, names[place]);
  return found >= 0 || place >= ROLES.length ? found : (columnsNamedFor(ROLES[place], table.names)[0] ?? -1);
}

function sharedName(log: EventLog, names: readonly string[], table: LookupTable): string {
  const inTable = names.map((name, place) => (isRowCounter(name) ? -1 : namesake(table, names, place)));
  const shared = names.filter((_, place) => inTable[place] >= 0 && inTable.indexOf(inTable[place]) === place);
  if (shared.length === 1) return shared[0];
  if (String(shared.toSorted()) === String(names[0].split("+").sort())) return names[0];
  const ignored = log.layout.ignored.filter((name) => findName(table.names, name) >= 0);
  if (!shared.length && ignored.length)
    throw new InputError(
      "key-ignored",
      said`${table.name} shares only ${listed(ignored)} with ${log.name}, which ${option("ignore")} leaves out. To join by it all the same, give ${example(table, ignored[0])}.`,
      { file: table.name, columns: ignored },
    );
  const fields = { file: table.name, shared, logColumns: names, columns: table.names };
  if (shared.length)
    throw new InputError(
      "several-shared-columns",
      said`${table.name} shares several columns with ${log.name}: ${listed(shared, 30)}. Name the key, as in ${example(table, shared[0])}, or put a + between the columns of one key.`,
      fields,
    );
  throw new InputError(
    "no-shared-column",
    said`${table.name} shares no column with ${log.name}. The log has ${listed(names, 30)}, and the table has ${listed(table.names, 30)}. Name the log's key, as in ${example(table, "KEY")}.`,
    fields,
  );
}

/** The one column that has most of the log's keys, or is mostly made of them, and has each only once. */
function byContents(table: LookupTable, inLog: KeyColumn, parts: number): Key {
  const holding = [...table.names.keys()].filter((place) => {
    const column = table.columns[place];
    if (parts > 1 || isRowCounter(table.names[place]) || column.texts.length < table.lines.length / 2) return false;
    const found = indexOf(column).placesOf(inLog.texts).filter(Boolean).length;
    return found > (Math.min(inLog.texts.length, column.texts.length) - 1) / 2;
  });
  const unique = holding.filter((place) => givenCount(table.columns[place]) < table.columns[place].texts.length);
  const fitting = holding.length === 1 ? holding : unique;
  const [key, first] = [quoted(inLog.name), table.names[fitting[0]]];
  const remedy = example(table, `${inLog.name}=${parts > 1 ? "A+B" : "COLUMN"}`);
  if (fitting.length === 1) {
    const text = said`Took ${quoted(first)} in ${table.name} for ${key}, since it holds those keys. If that is wrong, give ${remedy}.`;
    return { inLog, inTable: fitting, notice: message("key-guessed", text, { file: table.name, column: first }) };
  }
  const candidates = holding.length ? holding.map((place) => table.names[place]) : table.names;
  throw unknownColumn(
    table.name,
    inLog.name,
    table.names,
    said`Name one of ${listed(candidates, 30)}, as in ${remedy}`,
  );
}

function example(table: LookupTable, key: string): Wording {
  return [option("join", `${key}=${table.name}${table.sheet ? `#${table.sheet}` : ""}`)];
}

function unknownColumn(file: string, column: string, columns: readonly string[], remedy: Wording): InputError {
  return new InputError("unknown-column", said`${file} has no column ${quoted(column)} to join by. ${remedy}.`, {
    ...{ file, column, columns },
    option: "join",
  });
}

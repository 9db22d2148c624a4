// What SQLite and PostgreSQL share: which rows to read, and what to say when there are none.
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { counted, listed, quoted } from "../../core/words.ts";

export interface QueryChoice {
  /** A SELECT statement, or the name of a table or view. */
  readonly query?: string;
  /** Whether the user can give a query. For labels and joined tables they cannot. */
  readonly takesQuery?: boolean;
}

export interface TableName {
  readonly name: string;
  /** As a query must write it. */
  readonly inSql: string;
}

/** The statement to run, and its table if it reads just one, whole. */
export interface Selection {
  readonly sql: string;
  readonly table?: TableName;
}

const COMMENTS = String.raw`(?:\s|--[^\n]*(?:\n|$)|/\*(?:(?!\*/)[^])*\*/)*`;
const READS = new RegExp(String.raw`^${COMMENTS}(\(|(select|with|values|table)\b)`, "i");
const LAST_SEMICOLON = new RegExp(`;${COMMENTS}$`);

export function selectionOf(database: string, tables: readonly TableName[], choice: QueryChoice): Selection {
  const sql = choice.query?.replace(LAST_SEMICOLON, "").trim() ?? "";
  const table = sql ? tableCalled(sql.replace(/^select\s*\*\s*from\s+/i, ""), tables) : tables[0];
  if (table && (sql || tables.length === 1)) return { sql: `SELECT * FROM ${table.inSql}`, table };
  if (READS.test(sql)) return { sql };
  // The server may know a name that is not listed, such as one with a schema that could be left out.
  if (/^\w+\.\w+$/.test(sql)) return { sql: `SELECT * FROM ${sql}` };
  if (/\s/.test(sql)) throw notReading(database);
  const names = tables.map(({ name }) => name);
  const fields = { file: database, tables: names };
  if (!tables.length) throw new InputError("no-tables", `${database} has no table or view that can be read.`, fields);
  const problem = sql ? `has no table ${quoted(sql)}, only` : `has ${counted(tables.length, "table")}:`;
  const likeliest = tables.find(({ name }) => /event|log|activit/i.test(name)) ?? tables[0];
  const remedy = choice.takesQuery
    ? said`Name one, as in ${option("query", likeliest.name)}, or give that option a SELECT statement.`
    : "Export the one that is meant to a file of its own.";
  throw new InputError("needs-query", said`${database} ${problem} ${listed(names, 30)}. ${remedy}`, fields);
}

function tableCalled(text: string, tables: readonly TableName[]): TableName | undefined {
  const isSpelled = (spelling: string): boolean => spelling.toLowerCase() === text.toLowerCase();
  return (
    tables.find(({ inSql }) => inSql === text) ??
    tables.find(({ name }) => name === text) ??
    tables.find(({ name, inSql }) => isSpelled(name) || isSpelled(inSql))
  );
}

export function notReading(database: string): InputError {
  return new InputError(
    "query-not-reading",
    said`${database} is only read, never changed. Give ${option("query")} one SELECT statement, or the name of a table.`,
    { file: database },
  );
}

/** `problem` is in the database's own words. */
export function queryFailed(database: string, { sql }: Selection, problem: string): InputError {
  return new InputError(
    "query-failed",
    said`${database}: the query ${quoted(sql)} failed: ${problem.replace(/\.$/, "")}. Correct it with ${option("query")}.`,
    { file: database, problem },
  );
}

export function noRows(database: string, { sql, table }: Selection): InputError {
  const problem = table ? `the table ${quoted(table.name)} has no rows` : `the query ${quoted(sql)} gives no rows`;
  return new InputError("no-rows", said`${database}: ${problem}. Choose other rows with ${option("query")}.`, {
    file: database,
  });
}

import type pg from "pg";
import Cursor from "pg-cursor";
import { InputError, messageOf } from "../../core/errors.ts";
import { checkMemory } from "../limits.ts";
import { type Cell, isFilled } from "../table/cells.ts";
import { sampled } from "../table/sampled.ts";
import type { Batch, Column, TableSource } from "../table/table-source.ts";
import { readerOf } from "./postgres-cells.ts";
import { connect } from "./postgres-connection.ts";
import {
  noRows,
  notReading,
  type QueryChoice,
  queryFailed,
  type Selection,
  selectionOf,
  type TableName,
} from "./queries.ts";

const BATCH_ROWS = 1000;
/** The transaction is never committed. The zone and the order of dates stay, so a query means what it does in psql. */
const BEGIN = `BEGIN READ ONLY; SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3;
  SET LOCAL bytea_output = hex; SET LOCAL synchronize_seqscans = off`;
/** What the user may read, without partitions and what belongs to the system or to an extension. */
const TABLES = `SELECT CASE WHEN pg_table_is_visible(c.oid) THEN relname ELSE nspname || '.' || relname END AS name,
    c.oid::regclass::text AS "inSql"
  FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition AND nspname !~ '^(pg_|information_schema$)'
    AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
    AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')
  ORDER BY 1`;
const CODES = { readOnly: "25006", locked: "55P03" };

/** The rows of a query, or of the only table, for the time that `use` takes. */
export async function withPostgresTable<T>(
  address: string,
  name: string,
  choice: QueryChoice,
  use: (table: TableSource) => Promise<T>,
): Promise<T> {
  const { client, patience } = await connect(address, name);
  try {
    const { rows: tables } = await client
      .query(`${BEGIN}; SET LOCAL lock_timeout = ${Math.round(patience)}`)
      .then(() => client.query<TableName>(TABLES))
      .catch((error) => Promise.reject(readingFault(name, error)));
    const selection = selectionOf(name, tables, choice);
    const columns: Column[] = [];
    const rows = await sampled(batchesOf(client, name, selection, columns));
    if (!rows.sample.length && choice.takesQuery) throw noRows(name, selection);
    return await use({ name, format: "postgres", columns, titles: [], likelyMark: ".", ...rows });
  } finally {
    await client.end();
  }
}

/** Fills `columns` before the first batch. */
async function* batchesOf(client: pg.Client, name: string, selection: Selection, columns: Column[]) {
  const types = { getTypeParser: (typeId: number) => readerOf(typeId)[1] } as pg.CustomTypesConfig;
  // A cursor takes one statement only, so none can follow that ends the transaction.
  const cursor = client.query(new Cursor<Cell[]>(selection.sql, undefined, { rowMode: "array", types }));
  const fetch = (): Promise<Cell[][] | InputError> =>
    new Promise((resolve) =>
      cursor.read(BATCH_ROWS, (error, rows, result) => {
        if (error) return resolve(readingFault(name, error, selection));
        for (const field of columns.length ? [] : (result?.fields ?? []))
          columns.push({ name: field.name.trim(), type: readerOf(field.dataTypeID)[0] });
        resolve(rows);
      }),
    );
  for (let [next, line] = [fetch(), 2]; ; ) {
    const rows = await next;
    if (rows instanceof InputError) throw rows;
    if (!rows.length) return;
    // The server works on the next rows meanwhile.
    next = fetch();
    const filled = [...rows.keys()].filter((row) => rows[row].some(isFilled));
    checkMemory(name);
    yield { rows: filled.map((row) => rows[row]), lines: filled.map((row) => line + row) } satisfies Batch;
    line += rows.length;
  }
}

function readingFault(name: string, error: unknown, selection?: Selection): InputError {
  const { code, severity, hint } = error as pg.DatabaseError;
  if (code === CODES.readOnly) return notReading(name);
  if (code === CODES.locked)
    return new InputError(
      "database-locked",
      `${name}: another program has locked a table. Try again when it is done.`,
      {
        file: name,
      },
    );
  // Codes of these two classes tell of a connection that has ended. `severity` is set only by the server.
  if (selection && severity && !/^(08|57P)/.test(code ?? ""))
    return queryFailed(name, selection, [messageOf(error), hint].filter(Boolean).join(". "));
  return new InputError("database-not-read", `${name}: the reading broke off (${messageOf(error)}). Try again.`, {
    file: name,
    reason: code,
  });
}

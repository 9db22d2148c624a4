import { beforeAll, describe, expect, test } from "vitest";
import { cellText } from "../../src/ingest/table/cells.ts";
import { withTable } from "../../src/ingest/table/open-table.ts";
import { postgresServer, sqliteFile } from "../support/databases.ts";
import { file } from "../support/files.ts";
import { INITDB } from "../support/programs.ts";
import { parquetOf, workbookOf } from "../support/typed-tables.ts";

const HEADER = ["id", "note", "amount", "urgent", "at"];
const TIME = new Date("2024-03-01T09:30:07Z");
const NOTE = 'Zoë; "a", <b>';
/** Long enough for several batches and a full sample. The second row is empty, and the third has gaps. */
const ROWS = Array.from({ length: 1200 }, (_, at) => [`0${at}`, `${NOTE} ${"x".repeat(80)}`, at + 0.5, true, TIME])
  .with(
    1,
    HEADER.map(() => null),
  )
  .with(2, ["02", null, 2.5, null, null]);
const FILLED = [...ROWS.keys()].filter((at) => at !== 1);
const PURPOSE = { holds: "log", isHeader: (row) => row[0] === "id", headerRow: () => 0 };

const csvCell = (cell) => `"${(cell instanceof Date ? cell.toJSON() : String(cell ?? "")).replaceAll('"', '""')}"`;

const inSql = (cell) =>
  cell === null ? "NULL" : `'${cell instanceof Date ? cell.toJSON() : cell === true ? 1 : cell}'`;
const tableSql = ([, ...rows]) =>
  `CREATE TABLE orders (id text, note text, amount float8, urgent boolean, at timestamptz);
   INSERT INTO orders VALUES ${rows.map((row) => `(${row.map(inSql)})`)}`;

const postgres = postgresServer();

// A new kind of source adds a line here.
describe.each([
  {
    format: "csv",
    write: (rows) => rows.map((row) => row.map(csvCell).join(",")).join("\n"),
    types: ["text", "text", "text", "text", "text"],
    values: ["0.5", "true", TIME.toJSON()],
  },
  {
    format: "xlsx",
    write: (rows) => workbookOf({ rows }),
    types: ["mixed", "mixed", "mixed", "mixed", "mixed"],
    values: [0.5, true, { wall: TIME.getTime(), offset: Number.NaN, brief: true }],
  },
  {
    format: "parquet",
    write: (rows) => parquetOf(rows, { rowGroupSize: 500 }),
    types: ["text", "text", "number", "boolean", "time"],
    values: [0.5, true, { wall: TIME.getTime(), offset: 0, brief: false }],
  },
  {
    format: "sqlite",
    store: (rows) => sqliteFile(tableSql(rows)),
    types: ["mixed", "mixed", "mixed", "mixed", "mixed"],
    values: [0.5, true, TIME.toJSON()],
  },
  ...(INITDB
    ? [
        {
          format: "postgres",
          store: async (rows) => (await postgres()).database(tableSql(rows)),
          types: ["text", "text", "number", "boolean", "time"],
          values: [0.5, true, { wall: TIME.getTime(), offset: 0 }],
        },
      ]
    : []),
])("a table in $format", ({ format, write, store = async (rows) => file(await write(rows)), types, values }) => {
  let path = "";
  beforeAll(async () => {
    path = await store([HEADER, ...ROWS]);
  });
  const opened = (use) => withTable(path, { name: "orders" }, PURPOSE, use);

  test("names and types its columns, and gives each filled row once, in order, with its line", async () => {
    const batches = [];
    const table = await opened((source) => source.read((batch) => batches.push(batch)).then(() => source));
    const columns = HEADER.map((name, at) => ({ name, type: types[at] }));
    expect(table).toMatchObject({ name: "orders", format, columns, titles: [] });
    expect(batches.length).toBeGreaterThan(1);
    const rows = batches.flatMap((batch) => batch.rows);
    expect(rows.map(([id]) => id)).toEqual(FILLED.map((at) => `0${at}`));
    expect(batches.flatMap(({ lines }) => lines)).toEqual(FILLED.map((at) => at + 2));
    expect(rows[0]).toEqual(["00", ROWS[0][1], ...values]);
    expect(rows[1].map(cellText)).toEqual(["02", "", "2.5", "", ""]);
    // The header and the empty row may count towards the thousand.
    expect(table.sample.length).toBeOneOf([998, 999, 1000]);
    expect(table.sample).toEqual(rows.slice(0, table.sample.length).map((row) => row.map(cellText)));
  });

  test("stops at the first error of its reader, and passes it on", async () => {
    const refusal = new Error("enough");
    let batches = 0;
    const refuse = () => {
      batches++;
      throw refusal;
    };
    await expect(opened((source) => source.read(refuse))).rejects.toBe(refusal);
    expect(batches).toBe(1);
  });
});

test("a 64-bit integer comes as one", async () => {
  const batches = [];
  const columns = await withTable(file(parquetOf([["id"], [2n ** 60n + 1n]])), {}, PURPOSE, async (source) => {
    await source.read(({ rows }) => batches.push(...rows));
    return source.columns;
  });
  expect([columns, batches]).toEqual([[{ name: "id", type: "integer" }], [[2n ** 60n + 1n]]]);
});

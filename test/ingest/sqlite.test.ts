import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import Sqlite from "libsql";
import { expect, test } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { Random } from "../../src/core/random.ts";
import { readLog } from "../../src/ingest/read-log.ts";
import { cellText } from "../../src/ingest/table/cells.ts";
import { withTable } from "../../src/ingest/table/open-table.ts";
import { readLabels } from "../../src/labels/label-file.ts";
import { sqliteFile } from "../support/databases.ts";
import { file, scratch } from "../support/files.ts";
import { THOROUGH } from "../support/programs.ts";

const EVENTS = `CREATE TABLE events (case_id INTEGER, activity TEXT, time TEXT);
  INSERT INTO events VALUES (9007199254740993, 'Order', '2024-03-01 09:00:00+01:00'),
    (9007199254740992, 'Order', '2024-03-02 09:00:00'), (9007199254740993, 'Pay', '2024-03-03 09:00:00');`;
const IDS = ["9007199254740993", "9007199254740992"];
const counting = (most) => `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${most})`;

async function rowsOf(path, query, options = {}) {
  const rows = [];
  await withTable(path, options, { query }, (table) => table.read((batch) => rows.push(...batch.rows)));
  return rows;
}

test("the only table is the log, and 64-bit ids and offsets survive, also through gzip", async () => {
  const path = sqliteFile(EVENTS);
  for (const given of [path, file(gzipSync(readFileSync(path)))]) {
    const log = await readLog(given);
    expect(log).toMatchObject({ caseIds: IDS, layout: { format: "sqlite" } });
    expect([log.time[0], log.offsets[0]]).toEqual([Date.UTC(2024, 2, 1, 8), 3_600_000]);
  }
});

test("among several tables a query chooses, and a layout remembers it", async () => {
  const path = sqliteFile(`CREATE TABLE "order" (id); ${EVENTS}`);
  await expect(readLog(path)).rejects.toMatchObject({
    code: "needs-query",
    fields: { tables: ["order", "events"] },
    message: expect.stringContaining('`query: "events"`'),
  });
  expect((await readLog(path, { query: "EVENTS" })).caseIds).toEqual(IDS);
  const query = "/* open */ SELECT * FROM events WHERE activity = 'Order' ORDER BY time DESC; -- newest";
  const { layout } = await readLog(path, { query });
  expect(layout.query).toBe(query);
  expect((await readLog(path, { like: layout })).time).toHaveLength(2);
  expect((await readLog(file("case,activity\n1,A"), { like: layout })).layout.query).toBeUndefined();
  expect((await readLog(file("case,activity\n1,A"), { query })).notices[0]).toContain("`query` is not used");
});

test.each([
  ["SELECT nothing_here FROM events", "query-failed", "no such column: nothing_here"],
  ["SELECT * FROM events WHERE 0", "no-rows", "gives no rows"],
  ["evnts", "needs-query", 'no table "evnts"'],
  ["DELETE FROM events RETURNING *", "query-not-reading", "only read"],
  ["VACUUM INTO 'copy'", "query-not-reading", "only read"],
  ["WITH x AS (SELECT 1) DELETE FROM events", "query-failed", "DELETE"],
  ["SELECT * FROM events; DROP TABLE events", "query-failed", "syntax error"],
])("the query %s is refused and changes nothing", async (query, code, words) => {
  const path = sqliteFile(EVENTS);
  const before = readFileSync(path);
  await expect(readLog(path, { query })).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
  expect(readFileSync(path).equals(before)).toBe(true);
});

test("a file with a write-ahead log is read whole and left as it is, whether open, copied or closed", async () => {
  const path = file("");
  const writer = new Sqlite(path);
  writer.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; ${EVENTS}`);
  const copied = file(readFileSync(path));
  copyFileSync(`${path}-wal`, `${copied}-wal`);
  const closed = sqliteFile(`PRAGMA journal_mode = WAL; ${EVENTS}`);
  const state = () => [
    readdirSync(scratch),
    [path, copied, closed, `${path}-wal`].map((at) => readFileSync(at, "hex")),
  ];
  const before = state();
  for (const given of [path, copied, closed]) expect((await readLog(given)).caseIds).toEqual(IDS);
  expect(state()).toEqual(before);
  writer.close();
});

test.runIf(THOROUGH)("a file that stays locked is refused", async () => {
  const path = sqliteFile(EVENTS);
  const writer = new Sqlite(path);
  writer.exec("BEGIN EXCLUSIVE");
  await expect(readLog(path)).rejects.toMatchObject({ code: "database-locked" });
  writer.close();
});

test.each([
  "PRAGMA page_size = 512",
  "PRAGMA page_size = 65536",
  "PRAGMA encoding = 'UTF-16be'",
  "PRAGMA auto_vacuum = FULL",
])("every value is what SQLite itself reads, with %s", async (pragma) => {
  const path = sqliteFile(`${pragma}; CREATE TABLE t (id INTEGER PRIMARY KEY, whole, part, text, bytes);
    ${counting(700)} INSERT INTO t SELECT (i - 350) << (i % 55), (i - 350) << (i % 57), i / 7.0,
      iif(i % 5, printf('%.*c', i * i % 1500, iif(i % 3, 'x', 'é')) || (i % 9), NULL), CAST(i % 20 AS BLOB)
      FROM n WHERE true ON CONFLICT DO NOTHING;
    DELETE FROM t WHERE id % 11 = 0; ALTER TABLE t ADD later; UPDATE t SET later = id % 2 WHERE id > 0`);
  const own = new Sqlite(path).prepare("SELECT id, whole, part, text, lower(hex(bytes)), later FROM t");
  const expected = own
    .raw()
    .safeIntegers()
    .all()
    .map((row) => row.map(cellText).join("|"));
  for (const query of ["t", "SELECT * FROM t WHERE 1"])
    expect((await rowsOf(path, query)).map((row) => row.map(cellText).join("|"))).toEqual(expected);
});

test.each([
  ["a default that was added later", "CREATE TABLE t (a); INSERT INTO t VALUES (1); ALTER TABLE t ADD b DEFAULT 2"],
  ["a computed column", "CREATE TABLE t (a, b AS (a + 1)); INSERT INTO t VALUES (1)"],
  ["no rowids", "CREATE TABLE t (a, b PRIMARY KEY) WITHOUT ROWID; INSERT INTO t VALUES (1, 2)"],
  ["a key that is not its rowid", "CREATE TABLE t (a, b INT PRIMARY KEY); INSERT INTO t VALUES (1, 2)"],
  ["a view in its place", "CREATE VIEW t AS SELECT 1 AS a, 2 AS b"],
])("a table with %s is read", async (_, sql) => {
  expect(await rowsOf(sqliteFile(sql))).toEqual([[1, 2]]);
});

test("a Julian day is a time, and text keeps a NUL and needs its encoding named", async () => {
  const path = sqliteFile(`CREATE TABLE t (at DATETIME, note);
    INSERT INTO t VALUES (julianday('2024-03-01 09:30:07'), CAST(x'5a6feb0041' AS TEXT))`);
  await expect(rowsOf(path)).rejects.toMatchObject({ code: "wrong-charset" });
  expect(await rowsOf(path, undefined, { charset: "windows-1252" })).toEqual([
    [{ wall: Date.UTC(2024, 2, 1, 9, 30, 7), offset: Number.NaN }, "Zoë\0A"],
  ]);
});

test("ISO times come as times in the columns that the reader names", async () => {
  const path = sqliteFile(`CREATE TABLE t (a, b); ${counting(3000)} INSERT INTO t
    SELECT strftime('%FT%T+01:00', 1e9 + i, 'unixepoch'), '2024-03-01 09:00:00' FROM n; INSERT INTO t VALUES ('', 1)`);
  const batches = [];
  await withTable(path, {}, {}, (table) => table.read((batch) => batches.push(batch), [0]));
  expect(batches.at(-1).rows.slice(-2)).toEqual([
    [{ wall: 1e12 + 3e6, offset: 3_600_000 }, "2024-03-01 09:00:00"],
    ["", 1],
  ]);
});

test("a damaged file gives a message", async () => {
  const whole = readFileSync(
    sqliteFile(`PRAGMA page_size = 512; ${EVENTS} ${counting(200)}
      INSERT INTO events SELECT i, printf('%.*c', 4 * i, 'x'), '2024-03-01' FROM n`),
  );
  for (const bytes of [whole.subarray(0, 50), whole.subarray(0, 5000), Buffer.from(whole).fill(7, 2048, 9000)])
    await expect(readLog(file(bytes))).rejects.toMatchObject({ code: "damaged-file" });
  const random = new Random(1);
  for (let trial = 0; trial < (THOROUGH ? 1500 : 10); trial++) {
    const bytes = Buffer.from(whole);
    for (let count = 0; count < 4; count++)
      bytes[Math.floor(bytes.length * random.uniform() ** 4)] = 256 * random.uniform();
    await rowsOf(file(bytes, "damaged")).catch((error) => expect(error).toBeInstanceOf(InputError));
  }
});

test("labels can come from a file with one table", async () => {
  const path = sqliteFile(`CREATE TABLE t ("case", label BOOLEAN); INSERT INTO t VALUES (17, 1), (18, 0)`);
  expect(await readLabels(path)).toEqual([
    { case: "17", label: "deviant" },
    { case: "18", label: "normal" },
  ]);
});

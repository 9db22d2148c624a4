import { once } from "node:events";
import { createServer } from "node:net";
import { inspect } from "node:util";
import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { withoutPassword } from "../../src/ingest/database/address.ts";
import { readLog } from "../../src/ingest/read-log.ts";
import { withTable } from "../../src/ingest/table/open-table.ts";
import { postgresServer } from "../support/databases.ts";
import { INITDB } from "../support/programs.ts";
import { freePort } from "../support/redis.ts";

const PASSWORD = "s3@cr/e?t#:%z &w";

test.each([
  [`postgres://ann:${PASSWORD}@host:5432/erp?sslmode=require`, "postgres://ann@host:5432/erp?sslmode=require"],
  [`postgresql://host:5432/erp?password=${PASSWORD}&user=a@b`, "postgresql://host:5432/erp?user=a@b"],
  ["postgres://[::1]/erp?sslpassword=x&Password=y&a=b", "postgres://[::1]/erp"],
  ["postgres://ann:secret/erp", "postgres://ann"],
  ["mysql://ann:secret@host/erp", "mysql://ann@host/erp"],
  ["host=db password=secret", "host=db"],
  ["logs/a:b@c?.csv", "logs/a:b@c?.csv"],
])("%s is shown as %s", (address, shown) => {
  expect(withoutPassword(address)).toBe(shown);
});

test("a port that refuses, or never answers, gives a message", async () => {
  const port = await freePort();
  const address = `postgres://ann:secret@127.0.0.1:${port}/erp?connect_timeout=0.1`;
  await expect(readLog(address)).rejects.toThrow(/^postgres:\/\/ann@127.*: the connection was refused/);
  const silent = createServer((socket) => socket.resume()).listen(port, "127.0.0.1");
  await once(silent, "listening");
  await expect(readLog(address)).rejects.toThrow("no answer came in 0.1 s");
  silent.close();
});

describe.skipIf(!INITDB)("PostgreSQL", () => {
  const server = postgresServer();
  let [url, place, run, connect] = [];
  beforeAll(async () => {
    const postgres = await server();
    ({ url, run, connect } = postgres);
    place = `127.0.0.1:${postgres.port}/postgres`;
    await run(`CREATE TABLE "Events" (case_id bigint, activity text, time timestamptz);
      INSERT INTO "Events" VALUES (9007199254740993, 'Order', '2024-03-01 09:00+01'), (9007199254740992, 'Pay', now());
      CREATE SCHEMA erp; CREATE TABLE erp.vendors (id serial);
      CREATE USER ann PASSWORD '${PASSWORD}'; GRANT SELECT ON "Events" TO ann`);
  });
  afterEach(() => vi.unstubAllEnvs());

  test("values keep their type and all their digits, whatever the zones and the DateStyle", async () => {
    vi.stubEnv("TZ", "America/St_Johns");
    const local = (...parts) => ({ wall: Date.UTC(...parts), offset: Number.NaN });
    const values = [
      ["-9223372036854775807::int8", -9223372036854775807n],
      ["12345678901234567890.1200", "12345678901234567890.12"],
      ["100.00", "100"],
      ["0.1::float8 + 0.2", 0.1 + 0.2],
      ["'NaN'::float8", null],
      ["'2024-03-01'::date", local(2024, 2, 1)],
      ["'02/03/2024'::date", local(2024, 2, 2)],
      ["'2024-03-10 02:30:00.25'::timestamp", local(2024, 2, 10, 2, 30, 0, 250)],
      ["'2024-03-01 09:00:00.0005-03:30'::timestamptz", { wall: Date.UTC(2024, 2, 1, 12, 30) + 0.5, offset: 0 }],
      ["'1900-01-01 00:00Z'::timestamptz", { wall: Date.UTC(1900, 0, 1), offset: 0 }],
      ["'infinity'::timestamp", null],
      ["'09:30'::time", "09:30:00"],
      ["'A'::bytea", "41"],
      ["ARRAY[1, 2]", "{1,2}"],
      ["false", false],
    ];
    const rows = [];
    const query = `SELECT ${values.map(([sql]) => sql)}`;
    await withTable(url, {}, { query }, (table) => table.read((batch) => rows.push(...batch.rows)));
    expect(rows).toEqual([values.map(([, cell]) => cell)]);
  });

  test("among several tables a query chooses, and a layout remembers it", async () => {
    await expect(readLog(url)).rejects.toMatchObject({
      code: "needs-query",
      fields: { tables: ["Events", "erp.vendors"] },
    });
    const { layout } = await readLog(url, { query: "events" });
    expect(layout).toMatchObject({ format: "postgres", query: "events" });
    expect((await readLog(url, { like: layout })).caseIds).toEqual(["9007199254740993", "9007199254740992"]);
  });

  test.each([
    ['DELETE FROM "Events" RETURNING *', "query-not-reading"],
    ['WITH gone AS (DELETE FROM "Events" RETURNING *) SELECT * FROM gone', "query-not-reading"],
    ["SELECT nextval('erp.vendors_id_seq')", "query-not-reading"],
    ['SELECT 1; COMMIT; DELETE FROM "Events"', "query-failed"],
    ['SELECT nothing FROM "Events"', "query-failed"],
    ["SELECT i AS case, 'A' AS activity, 1 / (2500 - i) FROM generate_series(1, 3000) i", "query-failed"],
    ["SELECT pg_terminate_backend(pg_backend_pid())", "database-not-read"],
    ["erp.vendors", "no-rows"],
  ])("the query %s is refused and changes nothing", async (query, code) => {
    await expect(readLog(url, { query })).rejects.toMatchObject({ code });
    expect((await run('SELECT * FROM "Events"')).rowCount).toBe(2);
  });

  test("a locked table is waited for only so long", async () => {
    const writer = await connect();
    await writer.query("BEGIN; LOCK erp.vendors");
    const reading = readLog(`${url}?connect_timeout=1`, { query: "erp.vendors" });
    await expect(reading).rejects.toMatchObject({ code: "database-locked" });
    await writer.end();
  });

  test("a password works however it is given, and is never shown", async () => {
    const encoded = encodeURIComponent(PASSWORD);
    const shown = (result) => inspect(result, { depth: 9, showHidden: true });
    const given = [`ann:${PASSWORD}@${place}`, `ann:${encoded}@${place}`, `ann@${place}?password=${encoded}`];
    for (const address of given) {
      const log = await readLog(`postgresql://${address}`);
      expect(log.name).toBe(`postgresql://ann@${place}`);
      expect(shown(log)).not.toContain("s3");
    }
    for (const address of [`ann:s3cret@${place}`, `ann@${place}`]) {
      const error = await readLog(`postgres://${address}`).catch((refusal) => refusal);
      expect(error.code).toBe("database-login-refused");
      expect(shown(error)).not.toContain("s3cret");
    }
    vi.stubEnv("PGPASSWORD", PASSWORD);
    expect((await readLog(`postgres://ann@${place}`)).caseIds).toHaveLength(2);
  });

  test("TLS that is asked for is not given up", async () => {
    await expect(readLog(`${url}?sslmode=require`)).rejects.toThrow("does not support SSL");
  });
});

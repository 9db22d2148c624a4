import { execFileSync } from "node:child_process";
import { chownSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Sqlite from "libsql";
import pg from "pg";
import { afterAll } from "vitest";
import { file } from "./files.ts";
import { INITDB } from "./programs.ts";
import { freePort } from "./redis.ts";
import { started, until } from "./servers.ts";

/** Writes a SQLite file, whose name does not tell what it is. */
export function sqliteFile(sql) {
  const path = file("");
  const sqlite = new Sqlite(path);
  sqlite.exec(`PRAGMA synchronous = OFF; ${sql}`);
  sqlite.close();
  return path;
}

/** PostgreSQL refuses to run as root. */
const NOBODY = 65_534;
/** As far from what a reader might assume as they can be. */
const SETTINGS = [
  "fsync=off",
  "timezone=Asia/Kathmandu",
  "datestyle=SQL,DMY",
  "extra_float_digits=-3",
  "bytea_output=escape",
];

/** Returns a function that gives the test file's one real PostgreSQL, on a free loopback port. */
export function postgresServer() {
  let [starting, stop] = [];
  afterAll(() => stop?.());
  const start = async () => {
    const folder = mkdtempSync(join(tmpdir(), "offpath-postgres-"));
    const how = { cwd: folder, ...(process.getuid?.() === 0 && { uid: NOBODY, gid: NOBODY }) };
    if (how.uid) chownSync(folder, NOBODY, NOBODY);
    execFileSync(INITDB, ["-D", ".", "-U", "owner", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"], how);
    writeFileSync(join(folder, "pg_hba.conf"), "host all owner all trust\nhost all all all scram-sha-256\n");
    const port = await freePort();
    const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
    const program = join(dirname(realpathSync(INITDB)), "postgres");
    const server = started(program, ["-D", ".", "-h", "127.0.0.1", "-p", port, "-k", "", ...settings], how);
    stop = () => server.stop("SIGQUIT").then(() => rmSync(folder, { recursive: true, force: true }));
    await until(
      () =>
        server.stderr.includes("ready to accept") ||
        (server.child.exitCode !== null && Promise.reject(new Error(server.stderr))),
    );
    const url = `postgres://owner@127.0.0.1:${port}/postgres`;
    const connect = async () => {
      const client = new pg.Client(url).on("error", () => {});
      await client.connect();
      return client;
    };
    const run = async (sql) => {
      const client = await connect();
      return client.query(sql).finally(() => client.end());
    };
    /** Empties the database, fills it, and gives its address. */
    const database = (sql) => run(`DROP SCHEMA public CASCADE; CREATE SCHEMA public; ${sql}`).then(() => url);
    return { url, port, connect, run, database };
  };
  return () => {
    starting ??= start();
    return starting;
  };
}

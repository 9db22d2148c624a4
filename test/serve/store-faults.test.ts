import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { serveMonitor } from "../../src/index.ts";
import { Database } from "../../src/serve/database.ts";
import { BIN, scratch } from "../support/files.ts";
import { listening, started, until } from "../support/servers.ts";
import { model, modelFile, streamOf } from "../support/streams.ts";

const freshFolder = () => mkdtempSync(join(scratch, "store-"));
const succeeds = (program, ...args) => spawnSync(program, args).status === 0;

test("a monitor refuses a database of 0 bytes, and touches nothing", async () => {
  const store = freshFolder();
  writeFileSync(join(store, "monitor.db"), "");
  writeFileSync(join(store, "monitor.db-wal"), "the last events");
  await expect(serveMonitor({ model, store, port: 0 })).rejects.toThrow(/monitor.db is empty/);
  expect(readdirSync(store).map((name) => readFileSync(join(store, name), "utf8"))).toEqual(["", "the last events"]);
});

test("a store waits for a program that holds it briefly", async () => {
  const [path, schema] = [join(freshFolder(), "a.db"), { kind: "a test", id: 1, steps: ["CREATE TABLE a (b)"] }];
  new Database(path, schema).close();
  const script = `const held = new (require(process.argv[1]))(process.argv[2]);
    held.exec("BEGIN EXCLUSIVE"); console.log("held"); setTimeout(() => held.exec("COMMIT"), 300);`;
  const holder = started(process.execPath, ["-e", script, createRequire(import.meta.url).resolve("libsql"), path]);
  await until(() => holder.stdout);
  new Database(path, schema).close();
});

// A mount namespace gives the test a small disk that nothing else sees.
test.runIf(succeeds("unshare", "-rm", "mount", "-t", "tmpfs", "none", scratch))(
  "a full disk and a read-only one are named as that",
  () => {
    const disk = join(scratch, "disk");
    mkdirSync(disk);
    new Database(join(scratch, "review.db"), { kind: "a test", id: 0x6f707276, steps: [""] }).close();
    const script = `mount -t tmpfs -o size=256k none disk; cp review.db disk; cat /dev/zero > disk/filler 2> /dev/null
      "$@"; rm disk/filler; mount -o remount,ro,bind disk; "$@"`;
    const command = [process.execPath, BIN, "review", "--store", "disk", "--no-open", "--port", "0"];
    const how = { cwd: scratch, encoding: "utf8", timeout: 60_000 } as const;
    const { stderr } = spawnSync("unshare", ["-rm", "sh", "-c", script, "sh", ...command], how);
    expect(stderr).toMatch(/^Error: .*the disk is full.*\nError: .*the disk is read-only.*\n$/);
  },
);

test.runIf(succeeds("prlimit", "--version"))("/health recovers with the disk, without a further event", async () => {
  const command = [process.execPath, BIN, "monitor", "--model", modelFile, "--store", freshFolder(), "--port", 0];
  const { api, child } = await listening(started("prlimit", ["--fsize=100000:", ...command]));
  const { lines } = await streamOf({ cases: 400 });
  await expect(api("/api/events", `[${lines}]`)).rejects.toThrow(/507 .*whether it is full/);
  await expect(api("/health")).rejects.toThrow(/503/);
  execFileSync("prlimit", ["--pid", String(child.pid), "--fsize=unlimited:"]);
  expect(await api("/health")).toEqual({ status: "ok" });
});

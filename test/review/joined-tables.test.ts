import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { describe, expect, onTestFinished, test } from "vitest";
import { opened } from "../support/browser.ts";
import { postgresServer } from "../support/databases.ts";
import { file, scratch } from "../support/files.ts";
import { CHROMIUM, INITDB, THOROUGH } from "../support/programs.ts";
import { reviewing } from "../support/reviews.ts";

const monthOf = (month, vendors) =>
  `case,activity,time,vendor\n${vendors.map((vendor, at) => `${month}-${at},A,2024-${month}-01,${vendor}\n`).join("")}`;
const VENDORS = "LIFNR,country\nV1,Chile\nV2,Peru\n";
const started = (paths, options = {}) => reviewing({ labels: undefined, ...options }, paths);
const caseText = async (api, id) => JSON.stringify(await api(`/api/case?case=${id}`));

test("a store keeps several files and their tables, and a later file takes the tables over", async () => {
  const paths = [file(monthOf("01", ["V1", "V3"])), file(monthOf("02", ["V2"])), file(VENDORS, "vendors.csv")];
  const command = [paths.slice(0, 2), { join: [`vendor=${paths[2]}`] }];
  const first = await started(...command);
  const { store } = first;
  await first.close();
  const again = await started(command[0], { ...command[1], store });
  expect(await again.api("/api/imports")).toHaveLength(1);
  await again.close();

  for (const path of paths) rmSync(path);
  const { api, notices } = await started(file(monthOf("03", ["V1"])), { store, extend: true });
  expect(notices).toContain("Tables: vendors.csv joined.");
  expect(await caseText(api, "02-0")).toContain("Peru");
  expect(await caseText(api, "03-0")).toContain("Chile");
  expect(readdirSync(join(store, "files"))).toHaveLength(4);
});

test("a request cannot make the server open a path", async () => {
  const { api, upload } = await started([]);
  const [log, table] = [await upload("log.csv", monthOf("01", ["V1"])), await upload("empty.csv", "vendor,x\nV1,1\n")];
  const path = file(VENDORS.replace("LIFNR", "vendor"));
  const request = { ...log, join: [path], choices: { join: [path] }, tables: [{ ...table, name: path, path }] };
  const { reading } = await api("/api/preview", request);
  expect(reading.attributes.map(({ name }) => name)).toEqual(["vendor", "x"]);
});

test.runIf(CHROMIUM && THOROUGH)("the Data page takes several files, and previews a join", async () => {
  const { url, api } = await started([]);
  const page = await opened(url);
  await page
    .getByLabel("Log file")
    .setInputFiles([file(monthOf("01", ["V1", "V3"])), file(monthOf("02", ["V2", "V2"]))]);
  await page.getByLabel("Table to join").setInputFiles(file(VENDORS, "vendors.csv"));
  const table = page.getByRole("region", { name: "Join of vendors.csv" });
  await table.getByText("shares no column").waitFor();
  await table.getByLabel("Key in the log").selectOption("vendor");
  await table.getByText("66%, or 2 of the log's 3 keys").waitFor();
  expect(await table.textContent()).toMatch(/"V3".*country/);
  await page.getByRole("button", { name: "Use this log" }).click();
  await page.getByText("vendors.csv, joined table").waitFor();
  expect(await caseText(api, "02-1")).toContain("Peru");
});

test("a SQLite file that is being written is stored with its latest rows", async () => {
  const path = join(scratch, "live.db");
  const database = new Database(path);
  onTestFinished(() => void database.close());
  database.exec(`PRAGMA journal_mode = WAL; CREATE TABLE events ("case", activity, vendor);
    CREATE TABLE vendors (vendor, country); PRAGMA wal_checkpoint(TRUNCATE);
    INSERT INTO events VALUES (1, 'Say "A", then B', 'V1'); INSERT INTO vendors VALUES ('V1', 'Chile')`);
  const { api } = await started(path, { query: "events", join: [`${path}#vendors`] });
  expect(await caseText(api, "1")).toMatch(/Say \\"A\\", then B/);
  expect(await caseText(api, "1")).toContain("Chile");
});

describe.skipIf(!INITDB || !THOROUGH)("of a PostgreSQL database", () => {
  const server = postgresServer();
  test("a store keeps the rows, and never the password", async () => {
    const { url: plain, run } = await server();
    const password = "s3#c=r@t";
    const url = plain.replace("@", `:${password}@`);
    await run(`CREATE TABLE reviewed AS SELECT 9007199254740993 AS "case", 'A' AS activity, now() AS time, 7 AS vendor;
      CREATE TABLE reviewed_vendors AS SELECT 7 AS vendor, 'Chile' AS country`);
    const { store, close } = await started(url, { query: "reviewed", join: [`vendor=${url}#reviewed_vendors`] });
    await close();
    await run("DROP TABLE reviewed, reviewed_vendors");
    for (const name of readdirSync(store, { recursive: true }).filter(
      (found) => found !== "files" && found !== "cache",
    ))
      expect(readFileSync(join(store, name), "latin1")).not.toContain("s3#c");
    expect(await caseText((await started([], { store })).api, "9007199254740993")).toContain("Chile");
  });
});

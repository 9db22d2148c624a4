import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { opened } from "../support/browser.ts";
import { file } from "../support/files.ts";
import { CHROMIUM } from "../support/programs.ts";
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

test.runIf(CHROMIUM)("the Data page takes several files, and previews a join", async () => {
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

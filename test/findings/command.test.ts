import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { offpathHere } from "../support/commands.ts";
import { file, offpath, scratch } from "../support/files.ts";
import { csvOf } from "../support/logs.ts";
import { idsOf } from "../support/orders.ts";
import { plantedEvents, REPEATED, SKIPPED, sheetsIn } from "./planted.ts";

const log = file(csvOf(plantedEvents()), "orders.csv");
const hashOf = (path) => createHash("sha256").update(readFileSync(path)).digest("hex");

test("the command prints the findings, and its page has each input's hash but no folder", () => {
  const labels = file("case,label\no352,deviant\n", "labels.csv");
  const controls = file("Dear: Event[Pay] where amount > 9999\nIdle: Same Person[Pay, Pai]", "controls.txt");
  const flags = ["--labels", labels, "--controls", controls, "--since", "2024-11-01", "--threads", 1];
  const { stdout, status } = offpath("findings", log, ...flags, "--out", "report.html");
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^ 1\. Pay occurs more than once \(\w{10}\)\n {4}11 cases, with [\d,]+ in amount\..*\n {4}It is new\./,
  );
  expect(stdout).toContain("o352, o355, o358, o361, o364 and 6 more. Compare with o");
  expect(stdout).toMatch(/Dear \(control \w{10}\)\n {4}Kept in 400 cases\./);
  const page = readFileSync(join(scratch, "report.html"), "utf8");
  for (const text of [...[log, labels, controls].map(hashOf), "--since 2024-11-01"]) expect(page).toContain(text);
  expect(page).not.toContain(scratch);
});

test("the command prints JSON beside a workbook", async () => {
  const { findings, scope } = JSON.parse(
    (await offpathHere("findings", log, "--threads", 1, "--json", "--out", "r.XLSX")).stdout,
  );
  expect(findings.map(({ evidence }) => evidence.map((one) => one.case))).toEqual([idsOf(REPEATED), idsOf(SKIPPED)]);
  expect(scope).toMatchObject({ cases: 400, events: 2400 - 5 + 11 });
  const summary = sheetsIn(readFileSync(join(scratch, "r.XLSX"))).get("Summary");
  expect(summary).toContainEqual(["log", "orders.csv", readFileSync(log).length, hashOf(log)]);
});

test("a report in another format, or over its own input, is refused", () => {
  expect(offpath("findings", log, "--out", "report.pdf").stderr).toContain("ends in .html or .xlsx");
  const input = file("kept", "log.xlsx");
  expect(offpath("findings", input, "--out", input).status).not.toBe(0);
  expect(readFileSync(input, "utf8")).toBe("kept");
});

import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { offpathHere } from "../support/commands.ts";
import { file, offpath, scratch } from "../support/files.ts";

const contents = (name) => readFileSync(join(scratch, name), "utf8");
const rowsOf = (csv) =>
  csv
    .trimEnd()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));

beforeAll(async () => {
  file("my own data", "log.csv");
  file("Case ID;Activity;Timestamp;Amount\n1;Order;14.03.2024 08:00;1.250,50\n1;Pay;15.03.2024 09:00;\n", "erp.csv");
  expect((await offpathHere("sample", "--cases", 5000, "--out", "s")).stdout).toMatch(/synthetic/);
  await offpathHere("train", "s/log.csv", "--labels", "s/known-frauds.txt", "--out", "m.json");
  // For all that does not take many frauds to show.
  offpath("sample", "--cases", 500, "--out", "small");
});

test("the sample repeats under a seed, and has about 2.5% frauds of seven schemes", async () => {
  await offpathHere("sample", "--cases", 500, "--out", "again");
  await offpathHere("sample", "--cases", 500, "--out", "other", "--seed", 2);
  const digestOf = (name) => hash("sha256", contents(name));
  expect(digestOf("again/log.csv")).toBe(digestOf("small/log.csv"));
  expect(digestOf("other/log.csv")).not.toBe(digestOf("small/log.csv"));
  const frauds = rowsOf(contents("s/labels.csv")).filter(([, label]) => label === "deviant");
  expect(frauds.length / 5000).toBeCloseTo(0.025, 2);
  expect(new Set(frauds.map(([, , scheme]) => scheme)).size).toBe(7);
});

test("no single feature gives the sample's frauds away", async () => {
  const flags = ["--labels", "s/labels.csv", "--out", "all.json", "--threads", 1, "--json"];
  const report = JSON.parse((await offpathHere("train", "s/log.csv", ...flags)).stdout);
  expect(report).toMatchObject({ suspects: [], leftOut: [], quality: { betterThanChance: true } });
});

test("40 known frauds lead to the others", () => {
  const { stdout, stderr } = offpath("score", "s/log.csv", "--model", "m.json");
  expect([stdout.split("\n", 1)[0], stderr]).toEqual(["case,prefix,score,verdict", ""]);
  const truth = new Map(rowsOf(contents("s/labels.csv")));
  const known = contents("s/known-frauds.txt");
  const others = rowsOf(stdout).filter(([id]) => !known.includes(id));
  const isFraud = others.sort((a, b) => b[2] - a[2]).map(([id]) => truth.get(id) === "deviant");
  const fraudsInTop = (count) => isFraud.slice(0, count).filter(Boolean).length;
  expect(fraudsInTop(30)).toBeGreaterThanOrEqual(22);
  // So many take the schemes that show only across cases.
  expect(fraudsInTop(80)).toBeGreaterThanOrEqual(60);
});

test("suggest prints cases first, and explain gives one's reasons or the whole picture", async () => {
  const flags = ["--goal", "find", "--count", 3, "--labels"];
  const { stdout } = offpath("suggest", "small/log.csv", ...flags, "small/known-frauds.txt");
  expect([stdout.split("\n", 1)[0], rowsOf(stdout).length]).toEqual(["case,score,uncertainty,why", 3]);
  const [[id]] = rowsOf(
    (await offpathHere("suggest", "s/log.csv", ...flags, "s/known-frauds.txt", "--model", "m.json")).stdout,
  );
  expect((await offpathHere("explain", "s/log.csv", id, "--model", "m.json")).stdout).toMatch(
    /: deviant\.[\s\S]*normal cases: .*\(event/,
  );
  expect(
    JSON.parse((await offpathHere("explain", "s/log.csv", "--model", "m.json", "--json")).stdout).stages[0].towards,
  ).toHaveLength(8);
});

test("evaluate prints a table and writes a report", () => {
  const { stdout } = offpath(
    "evaluate",
    "s/log.csv",
    "--labels",
    "s/labels.csv",
    "--learners",
    "linear",
    "--seeds",
    2,
    "--threads",
    1,
    "--out",
    "r.html",
  );
  expect(stdout).toMatch(/linear +0\.9\d+ ±[\s\S]*flag everything +0\.500/);
  expect(contents("r.html")).toMatch(/^<!doctype html>.*<svg/is);
});

test("inspect prints the counts and what it decided", () => {
  const log = "erp.csv";
  expect(JSON.parse(offpath("inspect", log, "--json").stdout)).toMatchObject({
    ...{ cases: 1, events: 2, activities: 2, first: "2024-03-14T08:00:00.000Z", last: "2024-03-15T09:00:00.000Z" },
  });
  expect(offpath("inspect", log).stdout).toMatch(/time +Timestamp \(day-first\)[\s\S]*Amount +number +case/);
});

test("with --json, notices name flags, and their codes stand beside them", async () => {
  const args = ["s/log.csv", "PO-0000001", "--model", "m.json", "--prefix", 2, "--json"];
  const { notices, codedNotices } = JSON.parse((await offpathHere("explain", ...args)).stdout);
  expect(notices).toEqual([expect.stringContaining("train with --prefixes.")]);
  expect(codedNotices).toEqual([{ code: "model-for-finished-cases", fields: {} }]);
});

test("labels from a rule train an early model, which scores every prefix", async () => {
  const made = await offpathHere(
    "label",
    "small/log.csv",
    "--deviant-if",
    "duration > 70 days",
    "--closed-by",
    "Close Order",
  );
  expect(made.stdout).toMatch(/^case,label,decided_event\nPO-0000001,/);
  expect(made.stderr).toMatch(/500 cases: [\d,]+ deviant/);
  await offpathHere("train", "small/log.csv", "--labels", file(made.stdout), "--prefixes", 5, "--out", "early.json");
  const scored = await offpathHere("score", "small/log.csv", "--model", "early.json", "--every-prefix", "--json");
  expect(JSON.parse(scored.stdout)).toHaveLength(rowsOf(contents("small/log.csv")).length);
  expect(scored.stderr).toMatch(/trained on up to 5 events/);
});

test("a model remembers how its log was read", async () => {
  const lines = Array.from(
    { length: 80 },
    (_, at) => `x,${at >> 1},${"AB"[at % 2]},01/02/2024 10:0${at % 2},${at % 7}`,
  );
  const log = file(`case,po,what,when,secret\n${lines.join("\n")}`);
  const choices = [
    "--case-column",
    "po",
    "--activity-column",
    "what",
    "--time-column",
    "when",
    "--date-format",
    "month-first",
  ];
  await offpathHere(
    "train",
    log,
    ...choices,
    "--ignore",
    "sec*",
    "--time-zone",
    "Asia/Tokyo",
    "--labels",
    file("1\n2\n3"),
    "--out",
    "r.json",
  );
  expect(JSON.parse(contents("r.json")).model.layout).toMatchObject({ timeZone: "Asia/Tokyo", ignored: ["secret"] });
  expect(rowsOf((await offpathHere("score", log, "--model", "r.json")).stdout)).toHaveLength(40);
});

test.each([
  [["inspect", "nowhere.csv"], /nowhere.csv: no such file/],
  [["train", "small/log.csv", "--learner", "trees", "--out", "x"], /at least 3 cases labelled deviant/],
  [["train", "s/log.csv", "--labels", "s/labels.csv", "--out", "s/log.csv"], /is an input of this command/],
  [["train", "s/log.csv", "--labels", "s/labels.csv", "--out", "no/m.json"], /no: no such file or folder/],
  [["train", "s/log.csv", "--prefixes", "many", "--out", "x"], /must be a number/],
  [["score", "s/log.csv", "--model", "s/labels.csv"], /not an offpath model/],
  [["score", "erp.csv", "--model", "m.json"], /lacks columns that the model was trained on: "resource"/],
  [["label", "small/log.csv"], /either --deviant-if or --deviant-unless/],
  [["sample", "--cases", "0", "--out", "x"], /--cases must be a whole number/],
  [["sample", "--out", "."], /log.csv exists and is not from an earlier sample/],
  [["trian"], /Did you mean train/],
])("%j fails with a message and no stack", (args, message) => {
  const { status, stdout, stderr } = offpath(...args);
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});

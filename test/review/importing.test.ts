import { cpSync, readdirSync, readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { readLabels, review } from "../../src/index.ts";
import { opened } from "../support/browser.ts";
import { file, offpath, scratch } from "../support/files.ts";
import { CHROMIUM } from "../support/programs.ts";
import { freshStore, known, reviewing } from "../support/reviews.ts";
import { client } from "../support/servers.ts";

const monthOf = (month, ids, clerk = "ann") =>
  `case,activity,time,clerk\n${ids.map((id) => `${id},A,2024-${month}-01,${clerk}\n${id},B,2024-${month}-02,bob\n`).join("")}`;
const january = file(monthOf("01", [1, 2, 3, 4, 5, 6, 7]), "january.csv");
const FEBRUARY = monthOf("02", [7, 8, 9]);
const small = (options = {}, path = january) => reviewing({ labels: [], ...options }, path);
const changesIn = ({ changes }) => Object.fromEntries(changes.map(({ topic, text }) => [topic, text]));

test("a plan changes nothing, its commit applies once, and an undo puts all back, also after restarts", async () => {
  const first = await small({ labels: ["1", "2", "3"] });
  const before = await first.settled();
  const request = { log: { ...(await first.upload("february.csv", FEBRUARY)), mode: "replace" }, text: "8" };
  const plan = await first.api("/api/imports/plan", request);
  expect(changesIn(plan)).toMatchObject({
    Log: "february.csv replaces january.csv",
    Cases: "2 added, 6 removed; 3 in all",
    Events: "6 added, 14 removed; 6 in all",
    Labels: "1 deviant added",
    Model: expect.stringContaining("goes by what is unusual"),
  });
  expect(await first.api("/api/state")).toEqual(before);
  const commit = { ...request, basis: plan.basis, key: "once" };
  const [record, again] = await Promise.all([1, 2].map(() => first.api("/api/imports", commit)));
  expect(again).toEqual(record);
  await first.decide("9", "normal");
  await first.close();

  const { api, store, close } = await small({ store: first.store });
  expect(await api("/api/imports", commit)).toEqual(record);
  await expect(api("/api/imports", { ...commit, text: "9" })).rejects.toThrow(/another request/);
  await expect(api("/api/imports/undo", { id: 1 })).rejects.toThrow(/Undo that one first/);
  for (const _ of [1, 2]) await api("/api/imports/undo", { id: record.id, key: "back" });
  await close();
  expect(await (await small({ store })).settled()).toMatchObject({
    log: before.log,
    model: before.model,
    counts: { deviant: 3, normal: 1 },
  });
});

test("contradictions are reported, and a plan that no longer holds is refused", async () => {
  const { api, upload, decide } = await small({ labels: ["1"] });
  await decide("2", "deviant");
  const request = { labels: await upload("labels.csv", "case,label\n1,normal\n2,normal\n3,normal\n") };
  const { basis, warnings } = await api("/api/imports/plan", request);
  expect(warnings).toEqual([expect.stringMatching(/answered otherwise.*"2"/), expect.stringMatching(/reverses.*"1"/)]);
  await decide("4", "normal");
  expect((await api("/api/imports/plan", request)).basis).toBe(basis);
  await decide("3", "deviant");
  await expect(api("/api/imports", { ...request, basis })).rejects.toThrow(/changed since the preview/);
  await expect(api("/api/labels", await upload("empty.csv", "case,label\n"))).rejects.toThrow(/holds no labels/);

  await api("/api/labels", await upload("later.txt", "5\n99\n"));
  expect(await api.text("/api/export/report.html?case=99")).toContain("The log has no case with this id");
});

test("a sheet that is named for normal cases is no list of deviants", async () => {
  const path = join(scratch, "checked.xlsx");
  await writeExcelFile([[{ value: "1" }], [{ value: "2" }]], { sheet: "No fraud" }).toFile(path);
  await expect(readLabels(path)).rejects.toThrow(/"No fraud" is a heading/);
});

test("the first case after pasting ids is picked with them", async () => {
  const { api, next } = await reviewing({ labels: [] });
  await next();
  await api("/api/labels/pasted", { text: known.join("\n") });
  expect((await api("/api/next", {})).dossier).toMatchObject({
    model: 2,
    view: { assessment: { verdict: "deviant" } },
  });
});

test("the command refuses what loses or contradicts, and adding never drops a month", async () => {
  const { store, close } = await small({ labels: ["1"] });
  await close();
  const february = file(FEBRUARY, "february.csv");
  expect(offpath("review", february, "--store", store, "--no-open")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/Cases: 2 added, 6 removed.*--yes.*--extend/s),
  });
  expect(readdirSync(join(store, "files"))).toHaveLength(1);
  await expect(small({ store, labels: [{ case: "1", label: "normal" }] })).rejects.toMatchObject({
    code: "import-needs-consent",
    message: expect.stringMatching(/reverses.*\n.*add `yes`\.$/),
    fields: { warnings: [{ code: "labels-reversed", fields: { cases: ["1"] } }] },
  });
  await expect(small({ store, decimalMark: "x" })).rejects.toThrow(/^The option `decimalMark`: [^{]*$/);
  const casesAfter = async (options, path) => {
    const { api, close } = await small({ store, ...options }, path);
    const { log } = await api("/api/state");
    await close();
    return [log.cases, log.events];
  };
  expect(await casesAfter({ extend: true }, february)).toEqual([9, 20]);
  expect(await casesAfter({ timeZone: "UTC" }, january)).toEqual([9, 20]);
  expect(await casesAfter({ yes: true }, file(monthOf("03", [10])))).toEqual([1, 2]);
});

test("a start that imports says what it did, with codes", async () => {
  const { store, close } = await small();
  await close();
  const { notices, codedNotices } = await small({ store, extend: true }, file(monthOf("01", [7, 8]), "more.csv"));
  expect(notices).toContain("Cases: 1 added; 8 in all.");
  expect(codedNotices).toContainEqual(
    expect.objectContaining({ code: "events-repeated", fields: { file: "more.csv", events: 2 } }),
  );
});

test("a later file gets the earlier charset only if it needs one", async () => {
  const inLatin = (month) => Buffer.from(monthOf(month, [month], "Zoë"), "latin1");
  const { api, upload } = await small({ charset: "windows-1252" }, file(inLatin("01")));
  expect(await api("/api/choices", await upload("new.csv", monthOf("02", [2], "Zoë")))).toEqual({});
  expect(await api("/api/choices", await upload("old.csv", inLatin("03")))).toEqual({ charset: "windows-1252" });
});

test("a labels file that is not UTF-8 is read in the log's charset", async () => {
  const inLatin = (text) => Buffer.from(text, "latin1");
  const { api, upload, idsOf } = await small({ charset: "windows-1252" }, file(inLatin(monthOf("01", ["Zoë", "Al"]))));
  await api("/api/labels", await upload("known.txt", inLatin("Zoë\n")));
  expect(await idsOf("filter=deviant")).toEqual(["Zoë"]);
});

test("labels without a log are refused", async () => {
  await expect(review(undefined, { store: freshStore(), port: 0, labels: ["1"] })).rejects.toMatchObject({
    code: "labels-without-log",
  });
});

test("an extended store of format 1 keeps its log, until its file is read again", async () => {
  const store = freshStore();
  cpSync(new URL("../fixtures/version-1-extended", import.meta.url), store, { recursive: true });
  const { url, close } = await review(undefined, { store, port: 0 });
  onTestFinished(close);
  const api = client(url);
  const lengths = () => Promise.all([1, 2].map(async (id) => (await api(`/api/case?case=${id}`)).view.length));
  expect(await lengths()).toEqual([2, 3]);
  await api("/api/log", (await api("/api/state")).log.parts[1]);
  expect(await lengths()).toEqual([3, 2]);
});

test("a stored log that was cut short, and a lost database, are refused untouched", async () => {
  const { store, close } = await small();
  await close();
  const [copy] = readdirSync(join(store, "files")).map((name) => join(store, "files", name));
  truncateSync(copy, 61);
  await expect(review(undefined, { store, port: 0 })).rejects.toThrow(/copy of january.csv.*cut short/);
  await (await small({ store })).close();
  const database = join(store, "review.db");
  for (const lose of [truncateSync, rmSync]) {
    lose(database);
    const before = readdirSync(store, { recursive: true });
    await expect(small({ store })).rejects.toThrow(/review.db is (empty|missing)/);
    expect([readdirSync(store, { recursive: true }), readFileSync(copy)]).toEqual([before, readFileSync(january)]);
  }
});

test.runIf(CHROMIUM)("the page previews, asks, survives a lost reply, and undoes", async () => {
  const { url, api } = await small();
  const page = await opened(url);
  const button = (name) => page.getByRole("button", { name, exact: true });
  await page.getByRole("link", { name: "Data" }).click();
  await page.getByLabel("Ids of known deviants").fill("1 duplicate of 2");
  await button("Add these ids").click();
  await page.getByText('left out "duplicate of 2"').waitFor();
  expect(await button("Import these labels").isDisabled()).toBe(true);
  await page.getByLabel("Go on all the same").check();
  await page.route("**/api/imports", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button("Import these labels").click();
  await page.getByRole("alert").waitFor();
  await button("Import these labels").click();
  await button("Add these ids").waitFor();
  expect(await api("/api/imports")).toMatchObject([{ name: "pasted ids", added: 1 }, { name: "january.csv" }]);

  await page.getByLabel("Labels file").setInputFiles(file(Buffer.from("Zoë\n1\n", "latin1")));
  await page.getByRole("alert").filter({ hasText: "“Charset”" }).waitFor();
  await page.getByLabel("Charset").selectOption("windows-1252");
  await page.getByText("It would change nothing").waitFor();

  await page.getByLabel("Log file").setInputFiles(file(Buffer.from("case,activity\n1,Zoë\n", "latin1")));

  await page.getByLabel("Case column").waitFor();
  expect(await page.getByRole("alert").textContent()).toContain("“Charset”");
  await button("Cancel").click();

  const long = "x".repeat(60);
  await page.getByLabel("Log file").setInputFiles(file(monthOf("02", [7, long]).replaceAll(",B,", `,${long},`)));
  await page.getByText("1 added; 8 in all").waitFor();
  const covered = await page.locator(".previews > *").evaluateAll(([left, right]) => {
    const drawn = getComputedStyle(left).overflowX === "visible" ? left.firstElementChild : left;
    return drawn.getBoundingClientRect().right > right.getBoundingClientRect().left;
  });
  expect(covered).toBe(false);
  await button("Add to the current log").click();
  await page.getByText("8 cases, 18 events").waitFor();
  await button("Check the columns").last().click();
  await page.getByText("is in the log already").waitFor();
  await button("Replace").click();
  await page.getByText("The review loses 6 cases").waitFor();
  await button("Cancel").click();
  await button("Undo this import").first().click();
  await page.getByText("7 cases, 14 events").waitFor();

  await page.getByRole("region", { name: "Import of january.csv" }).getByRole("button").click();
  await page.getByText("Start with an event log").waitFor();

  await page.goto(new URL("/api/export/report.html?case=nobody", url).href);
  expect(await page.textContent("body")).toMatch(/^There is no case/);
});

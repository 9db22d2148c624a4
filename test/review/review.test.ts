import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { explain, loadModel, readLabels, readLog, score, train } from "../../src/index.ts";
import { modelText } from "../../src/model/model-file.ts";
import { preview } from "../../src/review/import/import-schemas.ts";
import * as schemas from "../../src/review/schemas.ts";
import { tokenIn } from "../../src/serve/token.ts";
import { file } from "../support/files.ts";
import { csvOf, plantedCases } from "../support/logs.ts";
import { THOROUGH } from "../support/programs.ts";
import { known, planted, plantedFile, reviewing, reviewingTrained, truthOf } from "../support/reviews.ts";

const sha256 = (content) => createHash("sha256").update(content).digest("hex");
const rowsOf = (csv) => Papa.parse(csv, { header: true, skipEmptyLines: true }).data;

test("finding turns up deviants, every tenth case is random, and the insights count both", async () => {
  const { api, decide, settled } = await reviewing();
  const turns = [];
  for (let turn = 0; turn < 30; turn++) {
    const { dossier, source } = schemas.next.parse(await api("/api/next", {}));
    turns.push({ source, action: (await decide(dossier.view.case, truthOf(dossier.view.case))).action });
    if (turn % 10 === 0) await settled();
  }
  expect(turns.flatMap(({ source }, at) => (source === "random" ? at + 1 : []))).toEqual([10, 20, 30]);
  const found = turns.filter(({ action }) => action === "deviant").length;
  expect(found).toBeGreaterThanOrEqual(24);
  expect(schemas.state.parse(await settled()).counts).toMatchObject({ reviews: 30, found, deviant: 10 + found });

  const { progress, slice, left, advice, towards, map } = schemas.insights.parse(await api("/api/insights"));
  expect(progress.at(-1)).toEqual({ reviews: 30, found });
  expect(slice.cases).toBe(3);
  const reallyLeft = planted.deviants.length - 10 - found;
  expect(left.low).toBeLessThanOrEqual(reallyLeft);
  expect(left.high).toBeGreaterThanOrEqual(reallyLeft);
  expect(advice.headline).toBe("Keep going");
  expect(towards[0].text).toContain("Skip Check");
  const skip = map.nodes.find(({ activity }) => activity === "Skip Check");
  expect(skip.deviant - skip.normal).toBeGreaterThan(0.8);
});

test("a case shows what explain says, beside what is typical and its labelled likes", async () => {
  const { api, settled } = await reviewingTrained();
  await settled();
  const id = planted.deviants[20];
  const { view, similar } = await api(`/api/case?case=${id}`);
  const model = await loadModel(file(await api.text("/api/export/model.json")));
  const expected = explain(await readLog(plantedFile), { model, case: id, count: 6 });
  expect(view.assessment.score).toBe(expected.score);
  const least = model.normality ? Math.max(0.1, Math.abs(expected.reasons[0].contribution) / 20) : 0;
  const telling = expected.reasons.filter(({ contribution }) => Math.abs(contribution) >= least);
  expect(view.assessment.reasons.map(({ text }) => text)).toEqual(telling.map(({ text }) => text));
  expect(view.assessment.reasons[0].events).toContain(2);
  const caseEvents = planted.events.filter((event) => event.case === id);
  expect(view.events.map(({ activity, time }) => [activity, time])).toEqual(
    caseEvents.map((e) => [e.activity, +e.time]),
  );
  const sharing = new Set(
    planted.events.filter(({ region }) => region === caseEvents[0].region).map((event) => event.case),
  );
  expect(view.facts.find(({ name }) => name === "region").typical).toBe(`${(sharing.size / 4).toFixed(0)}% of cases`);
  expect(similar.map((other) => other.case)).toEqual(new Array(3).fill(expect.toBeOneOf(known)));
});

test("two reviewers get different cases, and a disagreement shows until one gives in", async () => {
  const { api, next, decide, idsOf } = await reviewingTrained();
  const ids = [await next(), await next({ reviewer: "bob" }), await next({ holder: "another window" })];
  expect(new Set(ids).size).toBe(3);
  expect(await next()).toBe(ids[0]);
  await decide(ids[0], "deviant");
  await decide(ids[0], "normal", { reviewer: "bob" });
  expect(await idsOf("filter=disputed")).toEqual([ids[0]]);
  expect(await api(`/api/case?case=${ids[0]}`)).toMatchObject({ label: "normal", disputed: true });
  await decide(ids[0], "normal");
  expect(await idsOf("filter=disputed")).toEqual([]);
});

test("undo is another entry, goes back step by step, and touches only one's own answers", async () => {
  const { api, next, decide, idsOf } = await reviewingTrained();
  const first = await next();
  await decide(first, "deviant", { note: "why" });
  const second = await next();
  await decide(second, "postpone");
  expect([await next(), await idsOf("filter=postponed")]).toEqual([expect.not.stringMatching(`^${second}$`), [second]]);
  await decide(known[0], "normal", { reviewer: "bob" });
  expect([(await api("/api/undo", {})).case, await next()]).toEqual([second, second]);
  expect([(await api("/api/undo", {})).case, await next()]).toEqual([first, first]);
  await expect(api("/api/undo", {})).rejects.toThrow(/404.*nothing of ann's/);
  await api("/api/undo", { reviewer: "bob" });
  expect((await idsOf("filter=deviant")).sort()).toEqual(known.toSorted());
  const history = rowsOf(await api.text("/api/export/history.csv")).slice(known.length);
  expect(history.map(({ action, undone }) => `${action} ${undone}`.trim())).toEqual([
    "deviant yes",
    "postpone yes",
    "normal yes",
    "undo",
    "undo",
    "undo",
  ]);
  expect(history[0]).toMatchObject({
    reviewer: "ann",
    note: "why",
    model: "1",
    log_sha256: sha256(readFileSync(plantedFile)),
  });
});

test("a repeated request counts once", async () => {
  const { api, decide } = await reviewingTrained();
  const entry = await decide("s1-7", "normal", { key: "a" });
  await decide("s1-8", "normal");
  expect(await decide("s1-7", "normal", { key: "a" })).toEqual(entry);
  expect(await api("/api/undo", { key: "b" })).toEqual(await api("/api/undo", { key: "b" }));
  await expect(decide("s1-9", "normal", { key: "a" })).rejects.toThrow(/used for another request/);
  expect((await api("/api/state")).counts.normal).toBe(1);
});

test("the table searches, filters and sorts as a plain scan does", async () => {
  const { api, decide, settled, idsOf } = await reviewingTrained();
  await decide("s1-3", "note", { note: "Call the VENDOR" });
  await settled();
  const model = await loadModel(file(await api.text("/api/export/model.json")));
  const scores = [...score(await readLog(plantedFile), { model })].sort((a, b) => b.score - a.score);
  const ids = (rows) => rows.map((row) => row.case);
  expect(await idsOf("")).toEqual(ids(scores));
  const flagged = ids(scores.filter((row) => row.verdict === "deviant" && !known.includes(row.case)));
  expect(flagged.length).toBeGreaterThan(20);
  expect(await idsOf("filter=flagged")).toEqual(flagged);
  expect(await idsOf("search=SKIP%20ch&sort=case&order=up")).toEqual(planted.deviants);
  expect(await idsOf("search=vendor")).toEqual(["s1-3"]);
  expect(await idsOf("search=s1-39&sort=start")).toEqual([
    ...[9, 8, 7, 6, 5, 4, 3, 2, 1, 0].map((n) => `s1-39${n}`),
    "s1-39",
  ]);
  const page = schemas.table.parse(await api("/api/cases?filter=unlabelled&offset=385&limit=10"));
  expect([page.total, page.rows.length]).toEqual([390, 5]);
});

test("a wrong answer gets a second look, and stands", async () => {
  const { api, decide, settled, idsOf } = await reviewing({ labels: planted.labels.slice(0, 200) });
  const wrong = planted.deviants.at(-1);
  await decide(wrong, "normal");
  await settled();
  expect(await idsOf("filter=doubted")).toEqual([wrong]);
  expect((await api(`/api/case?case=${wrong}`)).label).toBe("normal");
});

test("train makes the review's own model from the exported labels", async () => {
  const { api, next, decide, settled } = await reviewingTrained();
  for (let turn = 0; turn < 12; turn++) await next().then((id) => decide(id, truthOf(id)));
  const state = await settled();
  const labels = await readLabels(file(await api.text("/api/export/labels.csv")));
  const exported = await api.text("/api/export/model.json");
  expect(modelText(await train(await readLog(plantedFile), { labels }))).toBe(exported);
  const report = await api.text(`/api/export/report.html?case=${labels.at(-1).case}`);
  for (const part of [sha256(exported), sha256(readFileSync(plantedFile)), `Decision: ${labels.at(-1).label}`])
    expect(report).toContain(part);
  expect(state.model.sha256).toBe(sha256(exported));
  const scores = rowsOf(await api.text("/api/export/scores.csv"));
  expect([scores.length, scores[0].verdict, scores[0].reason_1]).toEqual([
    400,
    "deviant",
    expect.stringContaining("Skip Check"),
  ]);
});

test("odd ids and notes stay text, and come back whole", async () => {
  const ids = ["=1+1", "007", "'quoted", "'=x", "a,b;c", '<b>"x"</b>', "-5", "@home", "a/b?c#d%", "ü 𝒳", "__proto__"];
  const path = file(csvOf(ids.flatMap((id) => ["A", "<img src=x>"].map((activity) => ({ case: id, activity })))));
  const first = await reviewing({ labels: [] }, path);
  const note = "=cmd|' /C calc'!A0 <script>\n\0\ud800";
  for (const id of ids) await first.decide(id, "deviant", { note });
  const [labels, history] = await Promise.all(
    ["labels", "history"].map((name) => first.api.text(`/api/export/${name}.csv`)),
  );
  const cells = [labels, history].flatMap((csv) => rowsOf(csv).flatMap(Object.values));
  expect(cells).toContain("'=1+1");
  expect(cells.filter((cell) => /^[=+@]/.test(cell))).toEqual([]);
  expect(await first.api.text(`/api/export/report.html?case=${encodeURIComponent(ids[5])}`)).not.toMatch(
    /<(b|img|script)\b/,
  );
  await first.close();

  const resumed = await reviewing({ labels: [], store: first.store }, path);
  expect((await resumed.api("/api/case?case=007")).history[0].note).toBe(note);
  const second = await reviewing({ labels: await readLabels(file(labels)) }, path);
  expect((await second.idsOf("filter=deviant")).sort()).toEqual(ids.toSorted());
});

test("a later log replaces or extends the first, and the labels stay", async () => {
  const { api, decide, upload, store, close } = await reviewingTrained();
  await decide("s1-399", "normal");
  const later = plantedCases({ cases: 50, seed: 2 }).events;
  const more = { case: "s1-399", activity: "Reopen", time: new Date("2030-01-01") };
  const again = planted.events.filter((event) => event.case === "s1-399");
  const next = await upload("next.csv", csvOf([...later, ...again.slice(2), more]));
  expect((await api("/api/preview", next)).reading).toMatchObject({ cases: 51 });
  const extended = await api("/api/log", { ...next, mode: "extend" });
  expect(extended.log).toMatchObject({ cases: 450, events: planted.events.length + later.length + 1 });
  const { view } = await api("/api/case?case=s1-399");
  expect(view.events.map(({ activity }) => activity)).toEqual([...again, more].map(({ activity }) => activity));
  await close();

  const resumed = await reviewing({ store });
  expect((await resumed.settled()).log).toEqual(extended.log);
  expect((await resumed.api("/api/log", next)).counts).toMatchObject({ deviant: 10, normal: 1, gone: 10 });
  expect(await resumed.idsOf("filter=gone")).toEqual(known);
  expect(rowsOf(await resumed.api.text("/api/export/labels.csv"))).toHaveLength(11);
});

test("an empty note is refused, and only an export for Excel starts with a byte order mark", async () => {
  const { url, decide } = await reviewing({ labels: [] }, file("case,activity\n1,A\n"));
  await expect(decide("1", "note", { note: " " })).rejects.toThrow(/400 The note is empty/);
  const firstByte = async (query) => {
    const response = await fetch(new URL(`/api/export/labels.csv${query}`, url), {
      headers: { Authorization: `Bearer ${tokenIn(url)}` },
    });
    return Buffer.from(await response.arrayBuffer()).toString("utf8")[0];
  };
  expect([await firstByte(""), await firstByte("?excel=1")]).toEqual(["c", "\ufeff"]);
});

test("a closed review takes no more connections", async () => {
  const { url, close } = await reviewing({ labels: [] }, file("case,activity\n1,A\n"));
  await close();
  await expect(fetch(url)).rejects.toMatchObject({ cause: { code: "ECONNREFUSED" } });
});

test.runIf(THOROUGH)("labels given again at a restart add nothing, and overrule nobody", async () => {
  const first = await reviewing();
  await first.decide(known[0], "normal");
  await first.decide(known[1], "clear");
  const { model } = await first.settled();
  await first.close();
  const second = await reviewing({ store: first.store });
  expect(await second.settled()).toMatchObject({ model, counts: { deviant: 8, normal: 1 } });
  expect(rowsOf(await second.api.text("/api/export/history.csv"))).toHaveLength(12);
});

test("a log that uses the same ids for other cases is refused", async () => {
  const { store, close } = await reviewingTrained();
  await close();
  const other = planted.events.map((event) => ({ ...event, time: new Date(+event.time + 1e10) }));
  const path = file(csvOf(other.map((event) => ({ ...event, activity: `other ${event.activity}` }))));
  await expect(reviewing({ store }, path)).rejects.toThrow(/shares 400 ids .* a new store/);
});

test("a preview names the problem and the columns, and a choice mends it", async () => {
  const { api, upload } = await reviewingTrained();
  const log = await upload("erp.csv", "case;activity;time\n1;A;01/02/2024\n1;B;03/04/2024\n");
  expect(await api("/api/preview", log)).toMatchObject({
    columns: ["case", "activity", "time"],
    problem: expect.stringMatching(/^erp.csv, line 2: .*ambiguous/),
  });
  const { reading } = preview.parse(await api("/api/preview", { ...log, choices: { dateFormat: "month-first" } }));
  expect(reading.last).toBe("2024-03-04T00:00:00.000Z");
  await expect(api("/api/log", log)).rejects.toThrow(/400.*ambiguous/);
  expect((await api("/api/state")).log.cases).toBe(400);
});

test("pasted ids are only ever ids, and an import can be taken back", async () => {
  const ids = ["17", "0", "25", "1", "a b", "c,d", "other"];
  const { api, idsOf } = await reviewing({ labels: [] }, file(csvOf(ids.map((id) => ({ case: id, activity: "A" })))));
  const imported = await api("/api/labels/pasted", { text: '17, 0,"25"\n1\ntypo\na b\nc,d' });
  expect([(await idsOf("filter=deviant")).sort(), imported.notices]).toEqual([
    ids.slice(0, 6).sort(),
    [expect.stringContaining('"typo"')],
  ]);
  await expect(api("/api/labels/pasted", { text: "17\tdeviant\nother\tnormal" })).rejects.toThrow(/table of labels/);
  expect([await api("/api/labels/undo", imported), await idsOf("filter=deviant")]).toEqual([{ undone: 6 }, []]);
  expect((await api("/api/labels/pasted", { text: "['17', '25']" })).deviant).toBe(2);
  await expect(api("/api/labels/pasted", { text: '"17","normal"' })).rejects.toThrow(/table of labels/);
  expect(await readLabels(file("17, 0, 25, 30"))).toEqual(
    ["17", "0", "25", "30"].map((id) => ({ case: id, label: "deviant" })),
  );
});

test("deviants that a reviewer looks up count like imported ones", async () => {
  const { decide, settled, idsOf } = await reviewing({ labels: [] });
  for (const id of planted.deviants.slice(0, 12)) await decide(id, "deviant");
  await settled();
  const flagged = await idsOf("filter=flagged");
  expect(flagged.length).toBeGreaterThan(20);
  expect(flagged.filter((id) => truthOf(id) === "normal")).toEqual([]);
});

test("an undone case comes back under any goal, and two windows under one name undo their own answers", async () => {
  const { api, next, decide } = await reviewingTrained();
  const [first, second] = [{ holder: "1" }, { holder: "2" }];
  const [mine, theirs] = [await next(first), await next(second)];
  await decide(mine, "normal", first);
  await decide(theirs, "normal", second);
  await next(second);
  await next({ ...first, goal: "learn" });
  expect([(await api("/api/undo", first)).case, await next({ ...first, goal: "learn" })]).toEqual([mine, mine]);
});

test("a later file is read like the one before, and a case that has grown since its label says so", async () => {
  const header = "case,activity,time,secret,outcome\n";
  const path = file(`${header}1,A,2024-01-01 10:00,x,\n1,B,2024-01-02 10:00,x,\n`);
  const choices = { timeZone: "Europe/Berlin", ignore: ["secret"], labelColumn: "outcome" };
  const { api, upload, decide, idsOf } = await reviewing({ labels: [], ...choices }, path);
  await decide("1", "normal");
  const later = await upload("later.csv", `${header}1,B,2024-01-02 10:00,x,\n1,C,2024-01-03 10:00,x,\n`);
  expect(await api("/api/choices", later)).toEqual(choices);
  expect((await api("/api/choices", await upload("bare.csv", "case,activity\n1,A\n"))).labelColumn).toBeUndefined();
  await api("/api/log", { ...later, choices, mode: "extend" });
  expect(await api("/api/case?case=1")).toMatchObject({ eventsSince: 1, view: { length: 3, zone: "Europe/Berlin" } });
  expect(await idsOf("filter=changed")).toEqual(["1"]);
  await expect(reviewing({ extend: true })).rejects.toMatchObject({
    code: "nothing-to-extend",
    message: expect.stringMatching(/^`extend` needs.*`store`/),
  });
});

test("without times, a step that comes again in a later file is a new event", async () => {
  const logOf = (steps) => `case,activity\n${[...steps].map((step) => `1,${step}\n`).join("")}`;
  const { api, upload } = await reviewing({ labels: [] }, file(logOf("APC")));
  for (const [steps, whole] of [
    ["RP", "APCRP"],
    ["APCRPC", "APCRPC"],
  ]) {
    await api("/api/log", { ...(await upload("more.csv", logOf(steps))), mode: "extend" });
    expect((await api("/api/case?case=1")).view.events.map(({ activity }) => activity).join("")).toBe(whole);
  }
});

test("with no labels there are still cases, until none is left", async () => {
  const { api, next, decide } = await reviewing({ labels: [] }, file(csvOf(plantedCases({ cases: 25 }).events)));
  const seen = new Set();
  for (let id = await next(); id; id = await next()) seen.add((await decide(id, "normal")).case);
  expect(seen.size).toBe(25);
  expect((await api("/api/insights")).advice.headline).toBe("Done");
  await expect(api.text("/api/export/scores.csv")).rejects.toThrow(/404.*no model yet/);
});

test.each(THOROUGH ? ["all", "unlabelled", "flagged", "deviant"] : ["unlabelled"])(
  "a list of %s keeps its rows and scores, and shows new labels",
  async (filter) => {
    const { api, decide, settled } = await reviewingTrained();
    await decide(known[0], "normal");
    await settled();
    const list = (query = "") => api(`/api/cases?limit=400&filter=${filter}&${query}`);
    const before = await list();
    await api("/api/undo", {});
    const top = before.rows.find((row) => row.case !== known[0]);
    await decide(top.case, "normal");
    await settled();
    const [held, fresh] = [await list(`asOf=${before.asOf}`), await list()];
    const order = ({ rows }) => rows.map((row) => [row.case, row.score]);
    expect([order(held), held.asOf, held.latest]).toEqual([order(before), before.asOf, fresh.asOf]);
    expect(held.rows.find((row) => row.case === top.case).label).toBe("normal");
    expect(fresh.rows[0].case).not.toBe(top.case);
    expect(await list("asOf=999.999")).toEqual(fresh);
  },
);

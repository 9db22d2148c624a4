import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { LogEncoder } from "../../src/features/rows/matrix.ts";
import { explain, inspect, logFromEvents, Monitor, readLog, score, serveMonitor, train } from "../../src/index.ts";
import { mergeLogs } from "../../src/ingest/merge/merge-logs.ts";
import { runScoreJob } from "../../src/jobs/score.ts";
import { wallTimeOf } from "../../src/log/log.ts";
import { plainLog } from "../../src/log/plain-log.ts";
import { subsetOf } from "../../src/log/subset.ts";
import { fingerprint, loadModel, saveModel } from "../../src/model/model-file.ts";
import { predictLog } from "../../src/model/score.ts";
import { replay } from "../../src/monitor/input/replay.ts";
import { clockFor } from "../../src/view/formats.ts";
import { opened } from "../support/browser.ts";
import { file, offpath } from "../support/files.ts";
import { csvOf } from "../support/logs.ts";
import { CHROMIUM } from "../support/programs.ts";
import { freshStore, reviewing } from "../support/reviews.ts";
import { client } from "../support/servers.ts";
import { parquetOf } from "../support/typed-tables.ts";

const fixture = (name) => fileURLToPath(new URL(`../fixtures/version-1-offsets${name}`, import.meta.url));
const eventsAt = (...times) => times.map((time, at) => ({ case: "1", activity: `A${at}`, time }));
const wallsOf = (log) => Array.from(log.time, (_, at) => new Date(wallTimeOf(log, at)).toJSON()?.slice(0, 16));
const scoresOf = (rows) =>
  Object.fromEntries(Array.from(rows, (row) => [`${row.case} ${row.prefix}`, row.score.toFixed(6)]));

// Three sites, whose deviants work at night. In UTC, one site's night is another's day.
const SITES = ["+09:00", "-05:00", "Z"];
const events = Array.from({ length: 150 }, (_, at) =>
  ["Order", "Approve", "Pay"].map((activity, step) => {
    const hour = String((at % 5 ? 7 + (at % 11) : at % 4) + step).padStart(2, "0");
    return { case: `c${at}`, activity, time: `2024-03-05T${hour}:00:00${SITES[at % 3]}` };
  }),
).flat();
const labels = Array.from({ length: 150 }, (_, at) => ({ case: `c${at}`, label: at % 5 ? "normal" : "deviant" }));
const path = file(csvOf(events), "sites.csv");
const log = await readLog(path);
const model = await train(log, { labels, prefixes: 3, learner: "linear" });
const expected = scoresOf(score(log, { model, everyPrefix: true }));

// Out of order, on both sides of midnight in UTC, and with a time that names no offset.
const MIXED = eventsAt(
  "2024-03-31T00:30:00+01:00",
  "2024-03-05T08:00:00+09:00",
  "2024-04-01T22:00:00-05:30",
  "2024-04-03T12:00:00",
);
const WALLS = ["2024-03-05T08:00", "2024-03-31T00:30", "2024-04-01T22:00", "2024-04-03T12:00"];
const xesOf = (rows) =>
  `<log><trace>${rows.map(({ activity, time }) => `<event><string key="concept:name" value="${activity}"/>${time ? `<date key="time:timestamp" value="${time}"/>` : ""}</event>`).join("")}</trace></log>`;

test.each([
  ["objects", (options) => logFromEvents(MIXED, options)],
  ["CSV", (options) => readLog(file(csvOf(MIXED)), options)],
  ["XES", (options) => readLog(file(xesOf(MIXED)), options)],
  [
    "Parquet text",
    (options) => readLog(file(parquetOf([Object.keys(MIXED[0]), ...MIXED.map(Object.values)])), options),
  ],
])("%s: each time is on the clock that it was written in, unless a zone is named", async (_, read) => {
  expect(wallsOf(await read({}))).toEqual(WALLS);
  expect(wallsOf(await read({ timeZone: "UTC" }))).toEqual([
    "2024-03-04T23:00",
    "2024-03-30T23:30",
    "2024-04-02T03:30",
    WALLS[3],
  ]);
  expect(wallsOf(await read({ timeZone: "Asia/Tokyo" }))[1]).toBe("2024-03-31T08:30");
});

test("a Parquet timestamp is on the clock of the zone that Arrow's schema gives it", async () => {
  // Written by pyarrow, for case, activity and a time in Europe/Amsterdam.
  const value =
    "//////gAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAMAAACYAAAAWAAAAAQAAACE////AAABChAAAAAgAAAABAAAAAAAAAAEAAAAdGltZQAAAAAIAAwABgAIAAgAAAAAAAEABAAAABAAAABFdXJvcGUvQW1zdGVyZGFtAAAAANT///8AAAEFEAAAABwAAAAEAAAAAAAAAAgAAABhY3Rpdml0eQAAAADI////EAAUAAgABgAHAAwAAAAQABAAAAAAAAEFEAAAABwAAAAEAAAAAAAAAAQAAABjYXNlAAAAAAQABAAEAAAAAAAAAA==";
  const rows = [
    ["case", "activity", "time"],
    ["1", "A", new Date("2024-03-30T23:30Z")],
    ["1", "B", new Date("2024-03-31T23:30Z")],
  ];
  const read = (schema) => readLog(file(parquetOf(rows, { kvMetadata: [{ key: "ARROW:schema", value: schema }] })));
  const zoned = await read(value);
  expect([...zoned.time]).toEqual([rows[1][2].getTime(), rows[2][2].getTime()]);
  expect(wallsOf(zoned)).toEqual(["2024-03-31T00:30", "2024-04-01T01:30"]);
  expect(wallsOf(await read(value.slice(0, 60)))).toEqual(["2024-03-30T23:30", "2024-03-31T23:30"]);
});

test("offsets that start late, or end before the last events, stay with their events", async () => {
  const times = [
    ...new Array(5000).fill("2024-03-04T10:00:00Z"),
    "2024-03-05T10:00:00+09:00",
    ...new Array(20_000).fill(""),
  ];
  const { offsets } = await readLog(file(xesOf(eventsAt(...times))));
  expect([offsets.length, offsets.findIndex(Boolean), offsets.findLastIndex(Boolean)]).toEqual([25_001, 5000, 5000]);
});

test("a log without offsets keeps none", async () => {
  expect((await logFromEvents(eventsAt("2024-03-05T10:00:00Z", "2024-03-05 11:00"))).offsets).toBeUndefined();
});

test("Tuesday 10:00+09:00 is a Tuesday morning, and no night", async () => {
  const encoder = new LogEncoder(await logFromEvents(eventsAt("2024-03-05T10:00:00+09:00")), model.plan);
  const { feature, value } = encoder.wholeCases(Int32Array.of(0));
  const valueIn = (start) => value[feature.findIndex((at) => encoder.encoder.features[at].name.startsWith(start))] ?? 0;
  expect(["hour of", "weekday of", "events at night"].map(valueIn)).toEqual([10, 1, 0]);
  expect(model.report.quality.auc).toBeGreaterThan(0.99);
});

test("subsets, joined logs and logs for workers keep their clocks", async () => {
  expect(wallsOf(subsetOf(log, Int32Array.of(4, 3), Int32Array.of(1, 1)))).toEqual([
    "2024-03-05T11:00",
    "2024-03-05T10:00",
  ]);
  const [older, newer] = [await logFromEvents(MIXED.slice(0, 3)), await logFromEvents(MIXED.slice(3))];
  expect(wallsOf(mergeLogs(older, newer))).toEqual(WALLS);
  expect(wallsOf(mergeLogs(newer, older))).toEqual(WALLS);
  const inTokyo = await logFromEvents(MIXED.slice(3), { timeZone: "Asia/Tokyo" });
  expect(wallsOf(mergeLogs(inTokyo, older))).toEqual(WALLS);
  expect(wallsOf(mergeLogs(older, inTokyo))[1]).toBe("2024-03-31T08:30");
  const sent = structuredClone({ model, log: plainLog(log), everyPrefix: true });
  expect(await runScoreJob(sent)).toEqual([...predictLog(log, model, true)]);
});

test("a monitor scores as score does: written events, replayed ones, their JSON, and those that it reads again", async () => {
  for (const stream of [events, [...replay(log)], Array.from(replay(log), (event) => JSON.stringify(event))])
    expect(scoresOf(new Monitor({ model }).pushAll(stream))).toEqual(expected);
  const monitor = new Monitor({ model });
  monitor.pushAll([...replay(log)].filter(({ activity }) => activity !== "Pay"));
  monitor.swap(model);
  expect(expected).toMatchObject(scoresOf(monitor.pushAll(events.filter(({ activity }) => activity === "Pay"))));
  expect(wallsOf(await logFromEvents(replay(log))).sort()).toEqual(wallsOf(log).sort());
});

test("a named zone overrules the offsets in the monitor as in score", async () => {
  const zoned = await readLog(path, { timeZone: "Asia/Tokyo" });
  const inZone = scoresOf(score(zoned, { model, everyPrefix: true }));
  expect(inZone).not.toEqual(expected);
  expect(scoresOf(new Monitor({ model }).pushAll([...replay(zoned)]))).toEqual(inZone);
  expect(scoresOf(new Monitor({ model: { ...model, layout: zoned.layout } }).pushAll(events))).toEqual(inZone);
});

test("the monitor's alarms, table and timeline show written times, after a restart too", async () => {
  const options = { model, store: freshStore(), port: 0, missCost: 2, actionCost: 1 };
  const first = await serveMonitor(options);
  await first.send(events.slice(0, 2)).finally(first.close);
  const service = await serveMonitor(options);
  onTestFinished(service.close);
  const api = client(service.url);
  const {
    cases: [row],
    zone,
  } = await api("/api/risks");
  expect(row.alarm.time).toMatch(/^2024-03-05T0[01]:00:00.000\+09:00$/);
  expect(clockFor(zone, [row]).text(row)).toBe("2024-03-05 01:00");
  const view = await api("/api/case?case=c0");
  expect(view.events.map(clockFor(view.zone, view.events).text)).toEqual(["2024-03-05 00:00", "2024-03-05 01:00"]);
  expect(view.assessment.score.toFixed(6)).toBe(expected["c0 2"]);
  expect(expected).toMatchObject(scoresOf(await service.send([events[2]])));
});

test("inspect shows the period as written, and its JSON has instants", () => {
  const tokyo = file(csvOf(events.slice(0, 3)));
  expect(offpath("inspect", tokyo).stdout).toContain("2024-03-05 00:00:00 to 2024-03-05 02:00:00 UTC+09:00");
  expect(offpath("inspect", tokyo, "--time-zone", "UTC").stdout).toContain(
    "2024-03-04 15:00:00 to 2024-03-04 17:00:00 UTC\n",
  );
  expect(offpath("inspect", file(csvOf(MIXED))).stdout).toContain(
    "2024-03-05 08:00:00 +09:00 to 2024-04-03 12:00:00 +00:00",
  );
  expect(inspect(log).first).toBe("2024-03-04T15:00:00.000Z");
});

test("explain gives times with their offsets", () => {
  const times = explain(log, { model, case: "c0" }).reasons.flatMap((reason) => reason.events.map(({ time }) => time));
  expect(times).toContain("2024-03-05T02:00:00.000+09:00");
});

test("the case report shows written times", async () => {
  const { api } = await reviewing({ labels: [] }, path);
  expect(await api.text("/api/export/report.html?case=c0")).toMatch(/Time \(UTC\+09:00\).*2024-03-05 00:00:00/s);
});

test.skipIf(!CHROMIUM)("the timeline and the table of cases show written times", async () => {
  const { url } = await reviewing({ labels: [] }, path);
  const page = await opened(`${url}#case?id=c0`);
  expect(await page.locator(".timeline").innerText()).toMatch(/Time \(UTC\+09:00\).*2024-03-05 00:00/is);
  await page.goto(`${url}#cases`);
  expect(await page.locator("table.rows").innerText()).toMatch(/2024-03-05 \d\d:00 -05:00/);
});

test("a model of format 1 keeps its hours in UTC: in score and the monitor, and once it is saved again", async () => {
  const released = readFileSync(fixture("-scores.csv"), "utf8");
  const [old, saved] = [await loadModel(fixture(".model")), file("")];
  await saveModel(old, saved);
  expect(JSON.parse(readFileSync(saved, "utf8")).version).toBe(2);
  for (const modelFile of [fixture(".model"), saved])
    expect(offpath("score", fixture(".csv"), "--model", modelFile, "--every-prefix").stdout).toBe(released);
  const past = await readLog(fixture(".csv"));
  const scores = scoresOf(score(past, { model: old, everyPrefix: true }));
  expect(scoresOf(new Monitor({ model: old }).pushAll([...replay(past)]))).toEqual(scores);
  const unmarked = { ...old, plan: { ...old.plan, utcHours: undefined } };
  expect(scoresOf(score(past, { model: unmarked, everyPrefix: true }))).not.toEqual(scores);
});

test("a monitor's store still knows a model of format 1, and so keeps the model that was swapped in for it", async () => {
  expect(fingerprint(await loadModel(fixture(".model")))).toBe(
    "a4f2db8c4f5343841f53c67b49523f5900e0bee0d259b0466a84e6a7ccc8a06a",
  );
});

import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { range } from "../../src/core/arrays.ts";
import { readLog, review, train } from "../../src/index.ts";
import { defaultThreads } from "../../src/jobs/threads.ts";
import { ExportReasons } from "../../src/review/http/export-reasons.ts";
import { explainingFor, reasonCells } from "../../src/review/retraining/reason-cells.ts";
import { Cache } from "../../src/review/store/cache.ts";
import { lastingFile } from "../support/files.ts";
import { csvOf, plantedCases } from "../support/logs.ts";
import { THOROUGH } from "../support/programs.ts";
import { freshStore, known, plantedFile, reviewing } from "../support/reviews.ts";
import { until } from "../support/servers.ts";

const filesIn = (store, folder) => readdirSync(join(store, folder)).map((name) => join(store, folder, name));

function flipByte(path, at) {
  const bytes = readFileSync(path);
  bytes[at] ^= 1;
  writeFileSync(path, bytes);
}

test("a resumed review equals one that is read afresh, and needs neither the log's text nor a training", async () => {
  const { events, deviants } = plantedCases({ cases: 60, share: 0.2 });
  const file = lastingFile(csvOf(events), "sixty.csv");
  const first = await reviewing({ labels: deviants.slice(0, 4) }, file);
  const { store } = first;
  await first.settled();
  await first.close();
  const shown = async (folder, path: string[] = []) => {
    const { api, settled, close, notices } = await reviewing({ store: folder, labels: undefined }, path as never);
    const wasTraining = (await api("/api/state")).training;
    await settled();
    const pages = ["cases?filter=deviant", "findings", "export/scores.csv", "export/model.json"];
    const seen = [
      notices,
      await api("/api/next", {}),
      ...(await Promise.all(pages.map((page) => api.text(`/api/${page}`)))),
    ];
    await close();
    return { wasTraining, seen };
  };

  const copy = freshStore();
  cpSync(store, copy, { recursive: true });
  for (const path of filesIn(copy, "cache")) flipByte(path, statSync(path).size - 9);
  const afresh = await shown(copy);
  expect(afresh.wasTraining).toBe(true);
  expect(await shown(store, [file])).toEqual({ ...afresh, wasTraining: false });
  if (process.platform !== "win32")
    expect(filesIn(store, "cache").filter((path) => statSync(path).mode & 0o077)).toEqual([]);

  // The damaged cache has been written anew. Its store's log is now spoilt in a way that only reading it would show.
  const [stored] = filesIn(copy, "files");
  const resumed = async () => {
    utimesSync(stored, 1000, 1000);
    const { ready, close } = await review(undefined, { store: copy, port: 0 });
    await ready.then(close);
  };
  await resumed();
  flipByte(stored, 100);
  await resumed();
  for (const spoil of [() => flipByte(stored, 101), () => truncateSync(stored, 61), () => rmSync(stored)]) {
    spoil();
    await expect(review(undefined, { store: copy, port: 0 })).rejects.toThrow(/damaged|not in the store/);
  }
});

test.runIf(THOROUGH)(
  "a review that was closed during a training catches up, and a later log clears its cache",
  async () => {
    const first = await reviewing();
    const { store } = first;
    const { model } = await first.settled();
    const id = await first.next();
    await first.decide(id, "deviant");
    await first.close();
    const second = await reviewing({ store });
    expect((await second.settled()).model.deviant).toBe(model.deviant + 1);
    await second.close();

    const before = filesIn(store, "cache");
    const other = lastingFile("case,activity\n1,A\n2,B\n", "other.csv");
    const third = await reviewing({ store, yes: true, labels: undefined }, other);
    expect((await third.settled()).log.cases).toBe(2);
    await third.close();
    expect(filesIn(store, "cache").filter((path) => before.includes(path))).toEqual([]);
  },
);

test("a cache gives back what it was given, and nothing once any byte is changed or lost", async () => {
  const store = freshStore();
  const value = { texts: ["", "é"], times: Float64Array.of(1, 2, Number.NaN).subarray(1), none: new Int32Array() };
  const cache = new Cache<{ value: typeof value }>(store, "source");
  cache.write("value", value);
  await cache.written();
  expect(cache.read("value")).toEqual(value);
  expect(cache.read("value", true).times.buffer).toBeInstanceOf(SharedArrayBuffer);
  expect(new Cache<{ value: unknown }>(store, "another source").read("value")).toBeUndefined();
  const [path] = filesIn(store, "cache");
  const bytes = readFileSync(path);
  for (let at = 0; at < bytes.length; at++) {
    for (const spoilt of [bytes.subarray(0, at), bytes.with(at, bytes[at] ^ 0x81)]) {
      writeFileSync(path, spoilt);
      expect(cache.read("value")).toBeUndefined();
    }
  }
});

test("a file that is named again is not copied, unless it or its copy has changed", async () => {
  // Only a file that has not changed for a while is known by its metadata.
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => void vi.useRealTimers());
  const [store, path] = [freshStore(), lastingFile("case,activity\n1,A\n2,B\n", "again.csv")];
  const activity = async () => {
    const { api, close } = await reviewing({ store, yes: true, labels: undefined }, path);
    return (await api("/api/case?case=2").finally(close)).view.events[0].activity;
  };
  utimesSync(path, 1000, 1000);
  await activity();
  const [copy] = filesIn(store, "files");
  const { ino } = statSync(copy);
  expect([await activity(), statSync(copy).ino]).toEqual(["B", ino]);
  flipByte(copy, 20);
  expect([await activity(), readFileSync(copy)]).toEqual(["B", readFileSync(path)]);
  flipByte(path, 20);
  utimesSync(path, 1000, 1000);
  expect(await activity()).toBe("C");
});

test.runIf(defaultThreads() > 1)("the reasons that another thread adds to an export are the same", async () => {
  const log = await readLog(plantedFile);
  const explaining = explainingFor(log, await train(log, { labels: known, learner: "linear" }));
  const cases = range(log.caseIds.length).reverse();
  const expected = Array.from(cases, (caseIndex) => reasonCells(explaining, caseIndex));
  const reasons = new ExportReasons(explaining, cases, undefined, 1);
  onTestFinished(() => reasons.close());
  // The thread comes to the first cases last. Asking does not take the export past them.
  const weighings = vi.spyOn(explaining.explainer, "weighCase");
  await until(() => weighings.mockClear() && reasons.cellsAt(2) && !weighings.mock.calls.length);
  expect(Array.from(cases, (_, place) => reasons.cellsAt(place))).toEqual(expected);
  expect(new Set(expected).size).toBeGreaterThan(5);
});

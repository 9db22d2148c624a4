import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import Sqlite from "libsql";
import { expect, test } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { option, said } from "../../src/core/messages.ts";
import { Random } from "../../src/core/random.ts";
import { readLog } from "../../src/index.ts";
import { Importer } from "../../src/review/import/importer.ts";
import { retrain } from "../../src/review/retraining/training-result.ts";
import { ReviewService } from "../../src/review/review-service.ts";
import { ReviewStore } from "../../src/review/store/store.ts";
import { BIN, file, offpath } from "../support/files.ts";
import { THOROUGH } from "../support/programs.ts";
import { freshStore, known, plantedFile, reviewing, reviewingTrained, truthOf } from "../support/reviews.ts";
import { listening, served, started, until } from "../support/servers.ts";

const knownFile = file(known.join("\n"));
const notesIn = async (api) => (await api.text("/api/export/history.csv")).match(/answer-\d+/g) ?? [];

test("killed at random moments, the server loses no acknowledged answer and doubles none", async () => {
  const [store, random] = [freshStore(), new Random(5)];
  const acknowledged = [];
  let unanswered: object;
  for (let life = 0; life < 3 || acknowledged.length < (THOROUGH ? 300 : 60); life++) {
    const server = await served("review", plantedFile, "--labels", knownFile, "--store", store, "--no-open");
    // Some lives end while the first model is still in the making.
    if (life % 2) await server.api("/api/next", {});
    const due = acknowledged.length + random.below(60);
    let killed: Promise<unknown>;
    try {
      for (;;) {
        if (acknowledged.length >= due) killed ??= setTimeout(random.below(20)).then(() => server.stop("SIGKILL"));
        const [id, key] = [`s1-${random.below(400)}`, `answer-${acknowledged.length}`];
        unanswered ??= { case: id, action: truthOf(id), note: key, key };
        acknowledged.push((await server.api("/api/decisions", unanswered)).note);
        unanswered = undefined;
      }
    } catch (error) {
      expect(error).toBeInstanceOf(TypeError);
    }
    await killed;
  }
  const { api } = await served("review", "--store", store, "--no-open");
  const notes = await notesIn(api);
  expect(notes.slice(0, acknowledged.length)).toEqual(acknowledged);
  expect(notes.length - acknowledged.length).toBeLessThanOrEqual(1);
});

test.runIf(THOROUGH && process.platform !== "win32")(
  "a full disk refuses the answer, says so, and keeps those before",
  async () => {
    const store = freshStore();
    const args = [process.execPath, BIN, "review", plantedFile, "--store", store, "--no-open", "--port", 0];
    const server = await listening(started("sh", ["-c", 'ulimit -f 1000; exec "$@"', "sh", ...args]));
    const saved = [];
    const fill = async () => {
      for (;;) {
        const note = `answer-${saved.length}`;
        await server.api("/api/decisions", { case: "s1-1", action: "note", note });
        saved.push(note);
      }
    };
    await expect(fill()).rejects.toThrow(/507 Not saved: .*review.db cannot be written/);
    // A smaller write may still fit where the refused one left off.
    let labelled = 0;
    const label = async () => {
      for (; ; labelled++) await server.api("/api/decisions", { case: `s1-${2 + labelled}`, action: "deviant" });
    };
    await expect(label()).rejects.toThrow(/507/);
    expect([await notesIn(server.api), (await server.api("/api/state")).counts.deviant]).toEqual([saved, labelled]);
    await server.stop("SIGKILL");
    expect(saved.length).toBeGreaterThan(10);
    expect(await notesIn((await served("review", "--store", store, "--no-open")).api)).toEqual(saved);
  },
);

test("a failed training leaves the model before, says so, and the next answer mends it", async () => {
  let fault: Error | undefined;
  const trainer = (log) => ({
    train: (input) => (fault ? Promise.reject(fault) : retrain(log, input)),
    close: async () => {},
  });
  const service = new ReviewService(new ReviewStore(freshStore()), "ann", trainer);
  const log = await readLog(plantedFile);
  const importer = new Importer(service);
  importer.apply(await importer.prepare({ text: known.join("\n") }, log));
  service.open(log);
  const answered = async () => {
    const { dossier: detail } = await service.next({ goal: "find", holder: "" });
    service.decide({ case: detail.view.case, action: "deviant", holder: "" });
    return until(() => !service.state().training && service.state());
  };
  await service.reviewed.retrainer.ready;
  fault = new Error("out of memory");
  expect(await answered()).toMatchObject({
    model: { version: 1 },
    trouble: expect.stringMatching(/out of memory. Model 1 stays/),
  });
  fault = new InputError("no-features", said`Try ${option("keep")}.`, { columns: 2 });
  expect(await answered()).toMatchObject({
    trouble: expect.stringContaining("Try `keep`. Model 1 stays"),
    codedTrouble: { code: "no-features", fields: { columns: 2 }, wording: expect.arrayContaining([option("keep")]) },
  });
  fault = undefined;
  expect(await answered()).toMatchObject({ model: { version: 2, deviant: 13 }, trouble: undefined });
  await service.close();
});

test("a newer store, another database and a damaged file are refused untouched", async () => {
  const { store, close } = await reviewingTrained();
  await close();
  const path = join(store, "review.db");
  const changes = [
    [
      () => new Sqlite(path).exec("PRAGMA user_version = 99"),
      /has format 99, and this offpath reads up to \d. Upgrade/,
    ],
    [() => new Sqlite(path).exec("PRAGMA application_id = 7"), /is not a review store/],
    [() => writeFileSync(path, "not a database, but long enough to be looked at".repeat(9)), /cannot be opened/],
  ];
  for (const [change, message] of changes) {
    change();
    const before = [readFileSync(path), readdirSync(store, { recursive: true })];
    expect(offpath("review", "--store", store, "--no-open")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(message),
    });
    expect([readFileSync(path), readdirSync(store, { recursive: true })]).toEqual(before);
  }
});

test("a store is private, and open to one server at a time", async () => {
  const { store } = await reviewing();
  const paths = ["", ...readdirSync(store, { recursive: true })].map((name) => join(store, name));
  expect(paths.length).toBeGreaterThan(3);
  if (process.platform !== "win32") expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  expect(offpath("review", "--store", store, "--no-open").stderr).toMatch(/in use by another offpath/);
});

test("a store of format 1 opens whole", async () => {
  const store = freshStore();
  cpSync(new URL("../fixtures/version-1-review", import.meta.url), store, { recursive: true });
  const { api } = await served("review", "--store", store, "--no-open");
  await api("/api/next", {});
  expect(await api.text("/api/export/history.csv")).toBe(readFileSync(join(store, "history.csv"), "utf8"));
  expect((await api("/api/state")).counts).toMatchObject({ reviews: 2, postponed: 1, disputed: 1 });
});

test("the command finds its store by the log's name, and without a log takes the last one", async () => {
  const first = await served("review", plantedFile, "--no-open");
  await first.api("/api/decisions", { case: "s1-1", action: "normal" });
  expect([await first.stop(), first.stderr]).toEqual([0, expect.stringContaining("planted.review")]);
  expect((await (await served("review", "--no-open")).api("/api/state")).counts.normal).toBe(1);
});

test.runIf(THOROUGH)("the demo opens on a synthetic log with a model ready", async () => {
  const { api, stderr } = await served("demo", "--no-open");
  expect(stderr).toContain("synthetic");
  expect(await api("/api/state")).toMatchObject({
    log: { cases: 20_000 },
    counts: { deviant: 40 },
    model: { version: 1 },
  });
});

test("the demo without labels opens on the findings of a synthetic log", async () => {
  const { api, stderr } = await served("demo", "--no-labels", "--no-open");
  expect(stderr).toContain("synthetic");
  expect(await api("/api/state")).toMatchObject({ log: { cases: 20_000 }, counts: { deviant: 0 } });
  const { findings } = await api("/api/findings");
  expect(findings.map(({ title }) => title)).toContain("Pay Invoice occurs more than once");
});

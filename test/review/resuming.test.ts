import { cpSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { review } from "../../src/index.ts";
import { Cache } from "../../src/review/store/cache.ts";
import { lastingFile } from "../support/files.ts";
import { freshStore, plantedFile, reviewing, truthOf } from "../support/reviews.ts";

const filesIn = (store, folder) => readdirSync(join(store, folder)).map((name) => join(store, folder, name));

function flipByte(path, at) {
  const bytes = readFileSync(path);
  bytes[at] ^= 1;
  writeFileSync(path, bytes);
}

test("a resumed review equals one that is read afresh, and needs neither the log's text nor a training", async () => {
  const first = await reviewing();
  const { store } = first;
  const answered = await first.next();
  await first.decide(answered, truthOf(answered));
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
  expect(await shown(store, [plantedFile])).toEqual({ ...afresh, wasTraining: false });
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

test("a review that was closed during a training catches up, and another log does not get its cache", async () => {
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
});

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

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadModel, readLog, saveModel, score, train } from "../../src/index.ts";
import { file, scratch } from "../support/files.ts";
import { plantedLog } from "../support/logs.ts";

const { log, labels } = await plantedLog({ cases: 100 });
const model = await train(log, { labels });
const path = join(scratch, "model.json");
await saveModel(model, path);
const text = readFileSync(path, "utf8");

/** A changed model with the right checksum. */
function forged(change) {
  const stored = JSON.parse(text);
  change(stored.model);
  stored.sha256 = createHash("sha256").update(JSON.stringify(stored.model)).digest("hex");
  return file(JSON.stringify(stored));
}

test("a file that an editor has laid out anew still opens", async () => {
  expect(await loadModel(file(JSON.stringify(JSON.parse(text), undefined, 2).replaceAll("\n", "\r\n")))).toEqual(model);
});

test("a newer file and a file of another kind are refused as such", async () => {
  await expect(loadModel(file(text.replace('"version":2', '"version":3')))).rejects.toThrow(/model format 3.*Upgrade/);
  await expect(loadModel(file("case,activity\n"))).rejects.toThrow(/not an offpath model/);
});

test("a file that is cut short or changed anywhere is refused", async () => {
  const isRefused = async (at, cut) => {
    const damaged = cut
      ? text.slice(0, at)
      : `${text.slice(0, at)}${text[at] === "Q" ? "R" : "Q"}${text.slice(at + 1)}`;
    await expect(loadModel(file(damaged, "damaged"))).rejects.toThrow(/is damaged/);
  };
  await fc.assert(fc.asyncProperty(fc.nat(text.length - 3), fc.boolean(), isRefused), { seed: 1 });
});

test.each([
  ["a feature out of range", (stored) => stored.plan.families.splice(1)],
  ["a pair out of range", (stored) => stored.plan.pairs.splice(0, 1, [0, 999])],
  ["a ragged forest", (stored) => Object.assign(stored.parts[0].predictor, { leaf: "AAAAAA==" })],
  ["no threshold", (stored) => Object.assign(stored, { threshold: null })],
])("%s is refused despite a right checksum", (_, change) =>
  expect(loadModel(forged(change))).rejects.toThrow(/is not valid/),
);

test("a failed write leaves nothing behind", async () => {
  const folder = join(scratch, "out");
  mkdirSync(join(folder, "taken"), { recursive: true });
  await expect(saveModel(model, join(folder, "taken"))).rejects.toThrow(/this is a folder/);
  expect(readdirSync(folder)).toEqual(["taken"]);
});

test.each([
  ["version-1.model", [0.44775, 0.68862, 0.52208]],
  ["version-1-lstm.model", [0.049096, 0.048863, 0.049779]],
])("%s, trained on the synthetic sample, still gives its scores", async (name, expected) => {
  const fixture = (fileName) => fileURLToPath(new URL(`../fixtures/${fileName}`, import.meta.url));
  const stored = await loadModel(fixture(name));
  const scores = [...score(await readLog(fixture("version-1.csv"), { like: stored.layout }), { model: stored })];
  expect(scores.map((row) => row.score)).toEqual(expected.map((value) => expect.closeTo(value, 4)));
});

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import { readLog, saveModel, score, train } from "../../src/index.ts";
import { offpathHere } from "../support/commands.ts";
import { file, scratch } from "../support/files.ts";
import { csvOf, plantedCases } from "../support/logs.ts";

const { events, labels } = plantedCases({ cases: 40, share: 0.4 });
const log = file(csvOf(events), "log.csv");
const model = await train(await readLog(log), { labels, learner: "linear", threads: 1 });
const modelFile = join(scratch, "model.json");
await saveModel(model, modelFile);

const printed = async (...args) => (await offpathHere(...args)).stdout;

test.each([["score", "--every-prefix", "--uncertainty"], ["suggest"], ["features", "--contributions"]])(
  "%s writes to a CSV file what it would print",
  async (command, ...flags) => {
    const [args, out] = [[command, log, "--model", modelFile, ...flags], join(scratch, `${command}.csv`)];
    expect(await printed(...args, "--out", out)).toBe("");
    expect(readFileSync(out, "utf8")).toMatch(/^case,(prefix,)?score,.*\ns1-/);
    expect(await printed(...args)).toBe(readFileSync(out, "utf8"));
  },
);

test("a Parquet file has the library's scores to the last bit, and --json then describes the file", async () => {
  const out = join(scratch, "scores.parquet");
  const summary = await printed("score", log, "--model", modelFile, "--every-prefix", "--out", out, "--json");
  expect(JSON.parse(summary)).toEqual({ out, rows: events.length, columns: ["case", "prefix", "score", "verdict"] });
  const rows = await parquetReadObjects({ file: new Uint8Array(readFileSync(out)).buffer });
  expect(rows).toEqual([...score(await readLog(log), { model, everyPrefix: true })]);
});

test.each(["score", "suggest", "features"])("%s checks the destination before it reads anything", async (command) => {
  const run = (out, ...more) => printed(command, log, "--model", "absent.json", "--out", out, ...more);
  await expect(run(log)).rejects.toThrow("is an input");
  const vendors = file("vendor,country\n", `${command}-vendors.csv`);
  await expect(run(vendors, "--join", `vendor=${vendors}`)).rejects.toThrow("is an input");
  await expect(run("scores.txt")).rejects.toThrow("ends in .csv, .xlsx or .parquet");
  await expect(run(join(scratch, "absent", "scores.csv"))).rejects.toThrow(/absent: no such file or folder/);
});

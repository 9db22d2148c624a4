import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { readLog, saveModel, score, serveMonitor, train } from "../../src/index.ts";
import { JoinedLines } from "../../src/monitor/input/joined-lines.ts";
import { BIN, file, finished, lastingFile } from "../support/files.ts";
import { csvOf, plantedCases } from "../support/logs.ts";
import { REDIS } from "../support/programs.ts";
import { redisServer } from "../support/redis.ts";
import { freshStore } from "../support/reviews.ts";
import { client, until } from "../support/servers.ts";

// The rating of its vendor, which the events lack, is the best sign of a deviant.
const withVendors = (options) =>
  plantedCases({
    share: 0,
    noise: 0.3,
    extra: ({ deviant, random }) => ({ vendor: `v${2 * random.below(60) + Number(deviant !== random.chance(0.1))}` }),
    ...options,
  });
const vendorsRated = (ratingOf) =>
  `vendor,rating\n${Array.from({ length: 120 }, (_, at) => `v${at},${ratingOf(at)}\n`).join("")}`;
const past = withVendors({ cases: 200 });
const table = lastingFile(
  vendorsRated((at) => (at % 2 ? 1.5 : 4.5)),
  "vendors.csv",
);
const pastLog = await readLog(lastingFile(csvOf(past.events), "past.csv"), { join: [`vendor=${table}`] });
const model = await train(pastLog, { labels: past.labels, prefixes: 4, learner: "linear" });
const { events } = withVendors({ cases: 8, seed: 2 });
const lines = events.map((event) => JSON.stringify(event));

const byCase = (rows) => rows.map((row) => `${row.case} ${row.prefix} ${row.score.toFixed(3)}`).sort();
async function expectedWith(join) {
  const log = await readLog(file(csvOf(events)), { like: model.layout, join });
  return byCase([...score(log, { model, everyPrefix: true })]);
}

async function monitoring(options) {
  const service = await serveMonitor({ model, port: 0, ...options });
  onTestFinished(() => service.close());
  return service;
}

test("on standard input, --join takes the place of the model's table", async () => {
  const [modelFile, turned] = [file(""), file(vendorsRated((at) => (at % 2 ? 4.5 : 1.5)))];
  await saveModel(model, modelFile);
  const args = [BIN, "monitor", "--model", modelFile, "--join", turned];
  const { stdout } = finished(process.execPath, args, { input: lines.join("\n") });
  const expected = await expectedWith([turned]);
  expect(byCase(JSON.parse(`[${stdout.trim().split("\n")}]`))).toEqual(expected);
  expect(expected).not.toEqual(await expectedWith());
});

test("over HTTP, events get the columns of the model's table and are stored with them", async () => {
  const { url, swap } = await monitoring({ store: freshStore() });
  const api = client(url);
  const results = await api("/api/events", [...events, 7]);
  expect(results.pop().code).toBe("event-not-object");
  expect(byCase(results)).toEqual(await expectedWith());
  expect((await api("/api/events", { ...events[0], case: "own", rating: 3 })).score).not.toBe(results[0].score);
  expect(JSON.stringify(await api(`/api/case?case=${events[0].case}`))).toContain('"rating"');
  const joins = [{ ...model.layout.joins[0], columns: ["country"] }];
  expect(() => swap({ ...model, layout: { ...model.layout, joins } })).toThrow(/"country".*Restart the monitor/);
});

test.runIf(REDIS)("on Redis, they do so whether they are sent or added to a partition", async () => {
  const { url, redis } = await redisServer();
  const { send } = await monitoring({ redis: url, partitions: 1 });
  await send(lines.slice(0, 20));
  for (const line of lines.slice(20)) await redis.xadd("offpath:events:0", "*", "event", line);
  await until(async () => (await redis.xlen("offpath:results")) === lines.length);
  const results = (await redis.xrange("offpath:results", "-", "+")).map(([, fields]) => JSON.parse(fields[1]));
  expect(byCase(results)).toEqual(await expectedWith());
});

test("without the table, only events that bring its columns pass unremarked", async () => {
  const gone = file("");
  rmSync(gone);
  const layout = { ...model.layout, joins: [{ ...model.layout.joins[0], file: gone }] };
  const joined = await JoinedLines.open(layout, {});
  expect(() => joined.checkBrought(lines)).toThrow(/"rating".*no longer there/);
  joined.checkBrought([JSON.stringify({ ...events[0], rating: 2 })]);
  const notices = [];
  await monitoring({ model: { ...model, layout }, store: freshStore(), onNotice: (text) => notices.push(text) });
  expect(notices).toContainEqual(expect.stringMatching(/"rating".*Unless the events have these columns/));
});

import { describe, expect, test } from "vitest";
import { logFromEvents, Monitor, replay, score, scoreInJobs, serveMonitor, train } from "../../src/index.ts";
import { ordersEnteredTwice } from "../support/orders.ts";
import { REDIS } from "../support/programs.ts";
import { redisServer, running } from "../support/redis.ts";
import { freshStore } from "../support/reviews.ts";

const past = await logFromEvents(ordersEnteredTwice([100, 200, 300]));
const model = await train(past, { prefixes: 6, partyColumn: "firm" });
// The later orders of a week meet more open cases.
const labels = past.caseIds.map((id, at) => ({ case: id, label: at % 8 > 5 ? "deviant" : "normal" }));
const ofWorkload = await train(past, { prefixes: 6, labels, encoding: ["workload"], learner: "linear" });
const log = await logFromEvents(ordersEnteredTwice([30], 40), { like: past.layout });
const events = [...replay(log)];
const byCase = (rows) => rows.map((row) => `${row.case} ${row.prefix} ${row.score}`).sort();
const controls = 'Twice: Event[*] where "repeated amount" = true';
const breaking = (results) => results.filter((one) => one.controls).map((one) => one.case);

test("an alarm links the earlier case", () => {
  const results = new Monitor({ model }).pushAll(events);
  expect(results.find((one) => one.alarm && one.case === "o30").relatedCases).toEqual(["o14"]);
});

test("a control names a flag, and is refused under a model that does not test it", () => {
  expect(breaking(new Monitor({ model, controls }).pushAll(events))).toEqual(["o30"]);
  expect(() => new Monitor({ model: ofWorkload, controls })).toThrow(/"repeated amount", which this model does not/);
});

describe.each([
  ["flags", { model, controls }],
  ["workloads", { model: ofWorkload }],
])("%s", (_, options) => {
  const results = new Monitor(options).pushAll(events);

  test("the monitor gives the scores of every prefix", () => {
    expect(new Set(results.map((one) => one.score)).size).toBeGreaterThan(5);
    expect(byCase(results)).toEqual(byCase([...score(log, { model: options.model, everyPrefix: true })]));
  });

  test("a restart between two cases changes nothing", async () => {
    const [store, cut, sent] = [freshStore(), events.findIndex((event) => event.case === "o30"), []];
    for (const part of [events.slice(0, cut), events.slice(cut)]) {
      const service = await serveMonitor({ ...options, store, port: 0 });
      sent.push(...(await service.send(part).finally(service.close)));
    }
    expect(sent).toEqual(results);
  });

  test.runIf(REDIS)("partitions on Redis change nothing", async () => {
    const { url, redis } = await redisServer();
    const service = await serveMonitor({ ...options, redis: url, partitions: 4, port: 0 });
    const scored = async () =>
      (await redis.xrange("offpath:results", "-", "+")).map(([, fields]) => JSON.parse(fields[1]));
    try {
      await service.send(events);
      await expect.poll(scored, { timeout: 10_000 }).toHaveLength(events.length);
    } finally {
      await service.close();
    }
    const expected = new Map(results.map((one) => [`${one.case} ${one.prefix}`, one.score]));
    for (const one of await scored()) expect(one.score).toBeCloseTo(expected.get(`${one.case} ${one.prefix}`), 4);
    expect(breaking(await scored())).toEqual(breaking(results));
  });
});

test("scoring in jobs, on threads and on a Redis worker, sees the cases of other jobs", async () => {
  // One in ten orders repeats the order 16 before it, so some do so across the cut between two jobs.
  const twice = Array.from({ length: 1040 }, (_, turn) => 20 + 10 * turn);
  const large = await logFromEvents(ordersEnteredTwice(twice, 10_400), { like: past.layout });
  const places = [{ threads: 2 }];
  if (REDIS) {
    const { url } = await redisServer();
    await running("worker", "--redis", url, "--threads", 1);
    places.push({ redis: url });
  }
  for (const used of [model, ofWorkload]) {
    const expected = [...score(large, { model: used })];
    for (const where of places) {
      const runs = [];
      for await (const run of scoreInJobs(large, { model: used, ...where })) runs.push([...run]);
      expect(runs.length).toBeGreaterThan(1);
      expect(runs.flat()).toEqual(expected);
    }
  }
});

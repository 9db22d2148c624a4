import { expect, test } from "vitest";
import { logFromEvents, Monitor, replay, score, serveMonitor, train } from "../../src/index.ts";
import { ordersEnteredTwice } from "../support/orders.ts";
import { REDIS } from "../support/programs.ts";
import { redisServer } from "../support/redis.ts";
import { freshStore } from "../support/reviews.ts";

const past = await logFromEvents(ordersEnteredTwice([100, 200, 300]));
const model = await train(past, { prefixes: 6, partyColumn: "firm" });
const log = await logFromEvents(ordersEnteredTwice([30], 40), { like: past.layout });
const events = [...replay(log)];
const byCase = (rows) => rows.map((row) => `${row.case} ${row.prefix} ${row.score}`).sort();
const results = new Monitor({ model }).pushAll(events);

test("the monitor gives the scores of every prefix, and its alarm links the earlier case", () => {
  expect(byCase(results)).toEqual(byCase([...score(log, { model, everyPrefix: true })]));
  expect(results.find((one) => one.alarm && one.case === "o30").relatedCases).toEqual(["o14"]);
});

test("a restart between the two cases changes nothing", async () => {
  const [store, cut, sent] = [freshStore(), events.findIndex((event) => event.case === "o30"), []];
  for (const part of [events.slice(0, cut), events.slice(cut)]) {
    const service = await serveMonitor({ model, store, port: 0 });
    sent.push(...(await service.send(part).finally(service.close)));
  }
  expect(sent).toEqual(results);
});

test.runIf(REDIS)("partitions on Redis change nothing", async () => {
  const { url, redis } = await redisServer();
  const service = await serveMonitor({ model, redis: url, partitions: 4, port: 0 });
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
});

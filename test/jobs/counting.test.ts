import { expect, test } from "vitest";
import { logFromEvents, score, scoreInJobs, train } from "../../src/index.ts";
import { modelText } from "../../src/model/model-file.ts";
import { orderEvents, several } from "../support/orders.ts";
import { REDIS } from "../support/programs.ts";
import { redisServer, running } from "../support/redis.ts";

// Enough events for two jobs of each kind. The last week's orders still run, which one job's cases could not show.
const faults = { ...several("skipped", 5), ...several("outsider", 5, 16_800), 16990: (steps) => steps.splice(3) };
const events = orderEvents({ cases: 17_000, faults }).filter(
  (event, at, all) => at < all.length - 48 || ["Create", "Check"].includes(event.activity),
);
const log = await logFromEvents(events);
const model = await train(log, { threads: 1 });
const expected = [...score(log, { model })];

const PLACES = {
  "two threads": async () => ({ threads: 2 }),
  "a Redis worker": async () => {
    const { url } = await redisServer();
    await running("worker", "--redis", url, "--threads", 1);
    return { redis: url };
  },
};

test.each(Object.keys(PLACES).slice(0, REDIS ? 2 : 1))("%s: the model and scores of one thread", async (place) => {
  const where = await PLACES[place]();
  // What is usual in a log is kept with that object, so a copy has it counted again.
  expect(modelText(await train({ ...log }, where))).toBe(modelText(model));
  const scores = [];
  for await (const run of scoreInJobs(log, { model, ...where })) scores.push(...run);
  expect(scores).toEqual(expected);
  expect(scores[16_800].verdict).toBe("deviant");
});

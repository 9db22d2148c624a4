import { hash } from "node:crypto";
import { expect, test } from "vitest";
import { evaluate, logFromEvents, score, scoreInJobs, train } from "../../src/index.ts";
import { PREFIX, QUEUE } from "../../src/jobs/remote/protocol.ts";
import { modelText } from "../../src/model/model-file.ts";
import { plantedLog } from "../support/logs.ts";
import { idsOf, orderEvents, several } from "../support/orders.ts";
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

async function scoresOn(where, options) {
  const scores = [];
  for await (const run of scoreInJobs(log, { ...options, ...where })) for (const row of run) scores.push(row);
  return scores;
}

async function expectAsOneThread(where) {
  // What is usual in a log is kept with that object, so a copy has it counted again.
  expect(modelText(await train({ ...log }, where))).toBe(modelText(model));
  const scores = await scoresOn(where, { model });
  expect(scores).toEqual(expected);
  expect(scores[16_800].verdict).toBe("deviant");
}

/** From BullMQ's record, which is then cleared: the kinds of the jobs that were done, and the most that ran at once. */
async function jobsDone(redis) {
  const key = `${PREFIX}:${QUEUE}:events`;
  const kindOf = new Map();
  const done = { kinds: {}, atOnce: 0 };
  let active = 0;
  for (const [, fields] of await redis.xrange(key, "-", "+")) {
    const [event, id, name] = ["event", "jobId", "name"].map((field) => fields[fields.indexOf(field) + 1]);
    if (event === "added") kindOf.set(id, name);
    if (event === "active") done.atOnce = Math.max(done.atOnce, ++active);
    if (event !== "completed") continue;
    active--;
    done.kinds[kindOf.get(id)] = (done.kinds[kindOf.get(id)] ?? 0) + 1;
  }
  await redis.del(key);
  return done;
}

test("two threads give the model and the scores of one", () => expectAsOneThread({ threads: 2 }));

test.runIf(REDIS)("one worker and then two take the jobs, and give the results of one thread", async () => {
  const { url, redis } = await redisServer();
  const where = { redis: url };
  const many = expect.toSatisfy((count) => count > 1);
  await running("worker", "--redis", url, "--threads", 1);
  await expectAsOneThread(where);
  expect(await jobsDone(redis)).toEqual({ kinds: { count: many, score: many }, atOnce: 1 });

  await running("worker", "--redis", url, "--threads", 1);
  await expectAsOneThread(where);
  const past = await logFromEvents(events.slice(0, 1800));
  const early = await train(past, { labels: idsOf(several("skipped", 5)), prefixes: 6, threads: 1 });
  expect([early.parts.length > 0, !!early.normality]).toEqual([true, true]);
  const digestOf = (rows) => hash("sha256", JSON.stringify(rows));
  const options = { model: early, everyPrefix: true };
  expect(digestOf(await scoresOn(where, options))).toBe(digestOf([...score(log, options)]));
  const { log: small, labels } = await plantedLog({ cases: 100 });
  const design = { labels, seeds: 2, learners: ["linear"] };
  expect(await evaluate(small, { ...design, ...where })).toEqual(await evaluate(small, { ...design, threads: 1 }));
  expect(await jobsDone(redis)).toEqual({ kinds: { count: many, score: many, trial: many }, atOnce: 2 });
});

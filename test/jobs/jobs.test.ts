import { describe, expect, test } from "vitest";
import { NotFound } from "../../src/core/errors.ts";
import { option, said } from "../../src/core/messages.ts";
import { evaluate, InputError, logFromEvents, Monitor, replay, score, scoreInJobs, train } from "../../src/index.ts";
import { executorFor } from "../../src/jobs/executor.ts";
import { runScoreJob, SCORING } from "../../src/jobs/score.ts";
import { restoreInputError, sendingErrors } from "../../src/jobs/sent-errors.ts";
import { plainLog } from "../../src/log/plain-log.ts";
import { offpathHere } from "../support/commands.ts";
import { file, offpath } from "../support/files.ts";
import { csvOf, logOf, plantedLog } from "../support/logs.ts";
import { REDIS, THOROUGH } from "../support/programs.ts";
import { freePort, redisServer, running } from "../support/redis.ts";
import { until } from "../support/servers.ts";
import { model, modelFile } from "../support/streams.ts";

const { log, labels, events, deviants } = await plantedLog({ cases: 300, noise: 0.05 });
const design = { labels, prefixes: 4, seeds: 2, learners: ["trees", "linear"] };
const leftOver = async (redis) =>
  (await redis.keys("*")).filter((key) => /:run:|-job\d|:(wait|active|failed|completed)$/.test(key));

const EXECUTORS = {
  "one thread": async () => ({ threads: 1 }),
  "three threads": async () => ({ threads: 3 }),
  BullMQ: async () => {
    const { url } = await redisServer();
    await running("worker", "--redis", url, "--threads", 2);
    return { redis: url };
  },
};

async function answersOfOneThread() {
  const evaluation = await evaluate(log, { ...design, threads: 1 });
  const large = (await plantedLog({ cases: 8000, seed: 4 })).log;
  const options = { model: await train(log, { labels, learner: "avg", epochs: 5 }), uncertainty: true };
  return { evaluation, large, options, expected: [...score(large, options)] };
}
let onOneThread: ReturnType<typeof answersOfOneThread>;

describe.each(Object.keys(EXECUTORS).filter((name) => REDIS || name !== "BullMQ"))("jobs on %s", (name) => {
  test("give each its own result, and a failure its own error", async () => {
    const executor = await executorFor(SCORING, await EXECUTORS[name]());
    const logs = await Promise.all(["A", "A B", "B C D", "E"].map((trace) => logOf(trace)));
    const jobs = logs.map((small) => ({ model, log: plainLog(small), everyPrefix: true }));
    expect(await Promise.all(jobs.map((job) => executor.run(job)))).toEqual(await Promise.all(jobs.map(runScoreJob)));
    const zoned = { ...model, layout: { ...model.layout, timeZone: "Asia/Tokyo" } };
    const failure = await executor.run({ ...jobs[0], model: zoned }).catch((error) => error);
    const { code, fields, wording } = await runScoreJob({ ...jobs[0], model: zoned }).catch((error) => error);
    expect(failure).toBeInstanceOf(InputError);
    expect(failure).toMatchObject({ code, fields, wording, message: expect.stringMatching(/Asia\/Tokyo/) });
    await expect(executor.run({ ...jobs[0], log: undefined })).rejects.toMatchObject({ name: "TypeError" });
    await executor.close();
  });

  test("evaluate and score as one thread does", async () => {
    const where = await EXECUTORS[name]();
    onOneThread ??= answersOfOneThread();
    const { evaluation, large, options, expected } = await onOneThread;
    expect(await evaluate(log, { ...design, ...where })).toEqual(evaluation);
    const scores = [];
    for await (const run of scoreInJobs(large, { ...options, ...where })) scores.push(...run);
    expect(scores).toEqual(expected);
  });
});

describe.runIf(REDIS)("workers", () => {
  const long = { ...design, seeds: 12 };
  const isBusy = async (redis) => (await redis.keys("*:active")).length;

  test.runIf(THOROUGH)("a worker killed in mid-job changes no result, and nothing is left in Redis", async () => {
    const { url, redis } = await redisServer();
    const doomed = await running("worker", "--redis", url, "--threads", 2);
    const evaluation = evaluate(log, { ...long, redis: url });
    await until(() => isBusy(redis));
    await doomed.stop("SIGKILL");
    await running("worker", "--redis", url, "--threads", 1);
    expect(await evaluation).toEqual(await evaluate(log, long));
    await until(async () => !(await leftOver(redis)).length, 5);
  });

  test.runIf(THOROUGH)("jobs fail clearly without a worker, and are withdrawn", async () => {
    const { url, redis } = await redisServer();
    const result = offpath("score", file(csvOf(events)), "--model", modelFile, "--redis", url);
    expect(result).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(/has no worker .* with the same --redis\./),
    });
    expect(await leftOver(redis)).toEqual([]);
  });

  test("jobs fail clearly when Redis goes away, and the worker waits for it", async () => {
    const { url, redis, server, start } = await redisServer();
    const worker = await running("worker", "--redis", url, "--threads", 1);
    const failure = expect(evaluate(log, { ...long, redis: url })).rejects.toThrow(/Redis at 127.0.0.1:\d+ went away/);
    await until(() => isBusy(redis));
    await server.stop("SIGKILL");
    await failure;
    await start();
    const path = file(csvOf(events));
    expect(offpath("score", path, "--model", modelFile, "--redis", url).stdout).toBe(
      (await offpathHere("score", path, "--model", modelFile)).stdout,
    );
    expect(await worker.stop()).toBe(0);
  });
});

test("an error is known by its type when it is sent, and never by its stack", async () => {
  const sent = (error) =>
    sendingErrors(() => Promise.reject(error))().catch((thrown) => restoreInputError(structuredClone(thrown)));
  const coded = new NotFound("no-such-thing", said`Check ${option("timeZone")}.`, { zone: "Mars" });
  await expect(sent(coded)).rejects.toMatchObject({
    name: "InputError",
    code: "no-such-thing",
    fields: { zone: "Mars" },
    wording: ["Check ", { option: "timeZone" }, "."],
  });
  await expect(sent(Object.assign(new Error("a bug"), { stack: "InputError: a bug" }))).rejects.toMatchObject({
    name: "Error",
    message: "a bug",
  });
});

test("a Redis that is not there is named without its password", async () => {
  const { status, stderr } = offpath("worker", "--redis", `redis://user:secret@127.0.0.1:${await freePort()}`);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^Error: Redis at 127.0.0.1:\d+ cannot be reached \([^\n]*\n$/),
  ]);
  expect(stderr).not.toContain("secret");
});

test("evaluate's alarms are those that a monitor raises on the test period", async () => {
  const policy = { missCost: 3, actionCost: 2, delay: 1 };
  const { results } = await evaluate(log, { labels, prefixes: 4, seeds: 1, learners: ["trees"], ...policy });
  // The last fifth of the cases is the test, and training ends where it begins.
  const test = events.filter((event) => Number(event.case.slice(3)) >= 240);
  const past = await logFromEvents(events.filter((event) => event.time < test[0].time));
  const trained = await train(past, { labels: labels.slice(0, 240), prefixes: 4, learner: "trees" });
  const alarms = new Monitor({ model: trained, ...policy })
    .pushAll([...replay(await logFromEvents(test))])
    .filter(({ alarm }) => alarm);
  const right = alarms.filter((alarm) => deviants.includes(alarm.case));
  const leads = right.map((alarm) => test.filter((event) => event.case === alarm.case).length - alarm.prefix).sort();
  expect(alarms.length).toBeGreaterThan(8);
  expect(results[0].alarms).toMatchObject({
    alarms: alarms.length,
    perDay: alarms.length / 13,
    right: right.length / alarms.length,
    caught: leads.filter(Boolean).length / deviants.filter((id) => Number(id.slice(3)) >= 240).length,
    leadEvents: leads[leads.length >> 1],
  });
});

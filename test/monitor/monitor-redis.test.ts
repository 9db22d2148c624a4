import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { Monitor, serveMonitor } from "../../src/index.ts";
import { LEASE_MS, Partition } from "../../src/monitor/backends/partition.ts";
import { Streams } from "../../src/monitor/backends/streams.ts";
import { MonitorContext } from "../../src/monitor/engine/context.ts";
import { EventReader } from "../../src/monitor/input/event-reader.ts";
import { resultLine } from "../../src/monitor/results.ts";
import { offpath, scratch } from "../support/files.ts";
import { REDIS, THOROUGH } from "../support/programs.ts";
import { freePort, redisServer, running } from "../support/redis.ts";
import { listening, offpathStarted, until } from "../support/servers.ts";
import { eventOf, model, modelFile, streamOf } from "../support/streams.ts";

const argsFor = (url) => ["monitor", "--model", modelFile, "--redis", url, "--partitions", 4];
const resultsIn = async (redis, kind) =>
  (await redis.xrange(`offpath:${kind}`, "-", "+")).map(([, fields]) => fields[1]);

async function monitorOn(redis, options = {}) {
  const service = await serveMonitor({ model, redis, partitions: 4, ...options });
  onTestFinished(() => service.close());
}

async function send(url, lines) {
  const run = offpathStarted(...argsFor(url), "--send");
  run.child.stdin.end(lines.join("\n"));
  expect(await run.ended).toBe(0);
}

async function expectWhole(redis, lines) {
  const expected = new Monitor({ model }).pushAll(lines).map((result) => resultLine(result).trim());
  await until(async () => (await redis.xlen("offpath:results")) >= lines.length);
  expect((await resultsIn(redis, "results")).sort()).toEqual(expected.toSorted());
  expect((await resultsIn(redis, "alarms")).sort()).toEqual(
    expected.filter((line) => line.includes('"alarm":true')).sort(),
  );
  for (const partition of [0, 1, 2, 3]) expect(await redis.xlen(`offpath:events:${partition}`)).toBe(0);
}

/** Each case's first three events, and then the rest, so that all cases are open in between. */
async function inTwoHalves(cases) {
  const { lines } = await streamOf({ cases });
  return [true, false].map((early) => lines.filter((line) => /replay [123]"/.test(line) === early));
}

/** Ages every lease and sign of life. A monitor that lives renews its own in time. */
function letTimePass(redis, milliseconds) {
  const script = `
    for _, key in ipairs(redis.call("KEYS", "offpath:owner:*")) do
      local left = redis.call("PTTL", key)
      if left > 0 then redis.call("PEXPIRE", key, math.max(left - ARGV[1], 1500)) end
    end
    for _, id in ipairs(redis.call("ZRANGE", "offpath:monitors", 0, -1)) do
      redis.call("ZINCRBY", "offpath:monitors", -ARGV[1], id)
    end`;
  return redis.eval(script, 0, milliseconds);
}

describe.runIf(REDIS)("monitors on Redis Streams", () => {
  test.each(THOROUGH ? ["SIGKILL", "SIGSTOP"] : ["SIGKILL"])(
    "share the partitions, and take over from one that got %s in mid-run",
    async (signal) => {
      const { url, redis } = await redisServer();
      const [early, late] = await inTwoHalves(400);
      const monitors = await Promise.all([0, 0].map((port) => running(...argsFor(url), "--port", port)));
      for (const monitor of monitors.toReversed()) {
        const { api } = await listening(monitor);
        await until(async () => (await api.text("/metrics")).includes("\noffpath_partitions 2\n"));
      }
      await send(url, early);
      await until(async () => (await redis.xlen("offpath:results")) === early.length);
      for (const { stdout } of monitors) expect(stdout).toContain("prefix");
      const ended = once(monitors[0].child.stdout, "data").then(() => monitors[0].child.kill(signal));
      const [streams, reader] = [await Streams.open(redis, {}), new EventReader(model)];
      for (let from = 0; from < late.length; from += 100) {
        await streams.send(late.slice(from, from + 100), reader);
        // The last batch is sure to come too late for that monitor.
        if (from + 200 >= late.length) await ended;
      }
      if (!THOROUGH) await letTimePass(redis, LEASE_MS - 1500);
      await until(async () => (await redis.xlen("offpath:results")) >= early.length + late.length);
      monitors[0].child.kill("SIGCONT");
      await monitors[0].stop();
      await expectWhole(redis, [...early, ...late]);
    },
  );

  test.each(["before", "while"])("add nothing if the lease went to another %s they scored", async (moment) => {
    const { redis } = await redisServer();
    const streams = await Streams.open(redis, { partitions: 1 });
    const [context, partition] = [new MonitorContext({ model }), new Partition(streams, 0)];
    await partition.acquire();
    await partition.load(context);
    await streams.send([JSON.stringify(eventOf("7 X 0"))], context.scorer.reader);
    const takeOver = () => void redis.set("offpath:owner:0", "another");
    if (moment === "before") takeOver();
    else partition.tracker.checkOwned = takeOver;
    expect(await partition.work(partition.tracker, context)).toBeNull();
    expect([await redis.xlen("offpath:results"), await redis.xlen("offpath:events:0")]).toEqual([0, 1]);
  });

  test.runIf(THOROUGH)("carry on when Redis comes back", async () => {
    const folder = mkdtempSync(join(scratch, "redis-"));
    const { url, redis, server, start } = await redisServer(
      "--dir",
      folder,
      "--appendonly",
      "yes",
      "--appendfsync",
      "always",
    );
    const [early, late] = await inTwoHalves(300);
    const monitor = await listening(await running(...argsFor(url), "--port", 0));
    await monitor.api("/api/events", `[${early}]`);
    await server.stop("SIGKILL");
    await until(() => monitor.stderr.includes("is away"));
    await expect(monitor.api("/api/events", late[0])).rejects.toThrow(/507 Redis did not confirm/);
    await expect(monitor.api("/health")).rejects.toThrow(/503/);
    await start();
    await send(url, late);
    await expectWhole(redis, [...early, ...late]);
    expect(await monitor.stop()).toBe(0);
  });

  test.runIf(THOROUGH)("sign in with the URL's password, and never print it", async () => {
    const { url, redis } = await redisServer();
    await redis.config("SET", "requirepass", "p@ss word");
    const as = (password) => url.replace("//", `//:${encodeURIComponent(password)}@`);
    const refused = offpath(...argsFor(as("mistyped")));
    expect([refused.status, refused.stderr]).toEqual([1, expect.stringMatching(/Redis at 127.*WRONGPASS/)]);
    const { lines } = await streamOf({ cases: 20 });
    const monitor = await running(...argsFor(as("p@ss word")));
    await send(as("p@ss word"), lines);
    await expectWhole(redis, lines);
    expect(refused.stderr + monitor.stderr).not.toMatch(/mistyped|word\b@|p%40ss/);
  });

  test("name a wrong option before they look for Redis", async () => {
    await expect(monitorOn(`redis://127.0.0.1:${await freePort()}`, { idle: "soon" })).rejects.toThrow(
      /`idle` takes a time/,
    );
  });

  test("state their count of partitions again when Redis has lost its data", async () => {
    const { url, redis } = await redisServer();
    await monitorOn(url);
    await redis.flushall();
    expect(await until(() => redis.get("offpath:partitions"))).toBe("4");
  });

  test("take entries that a producer adds itself, and refuse those in the wrong partition", async () => {
    const { url, redis } = await redisServer();
    const { id: _, ...event } = eventOf("7 A 0");
    for (const partition of [crc32("7") % 4, (crc32("7") + 1) % 4])
      await redis.xadd(`offpath:events:${partition}`, "*", ...Object.entries(event).flat());
    await monitorOn(url);
    await until(async () => (await redis.xlen("offpath:results")) === 2);
    expect((await resultsIn(redis, "results")).sort()).toEqual([
      expect.stringMatching(/"prefix":1/),
      expect.stringMatching(/wrong partition/),
    ]);
    await expect(monitorOn(url, { partitions: 8 })).rejects.toThrow(/has 4 partitions, not 8/);
  });
});

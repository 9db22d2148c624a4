import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Redis } from "ioredis";
import { writeAtomically } from "../src/core/files/write-file.ts";
import { loadModel, Monitor, readLog, replay } from "../src/index.ts";
import { served, withRedis } from "./servers.mjs";
import { measured, millisecondsOf, OFFPATH, output, report, reportSpread, secondsOf } from "./timing.mjs";

const perSecond = (events, seconds) => `${Math.round(events / seconds / 1000)},000 events a second`;

/** Node collects garbage and compiles on spare cores, so one core has to be enforced. Only Linux can. */
const onCore = (core) => (spawnSync("taskset", ["-V"]).error ? [] : ["taskset", "-c", String(core)]);

async function started(args, before = []) {
  const [program, ...rest] = [...before, process.execPath, "dist/js/main.js", ...args];
  const child = spawn(program, rest, { stdio: ["ignore", "ignore", "pipe"] });
  await once(child.stderr, "data");
  return child;
}

export async function timeMonitor(scratch) {
  const [model, input] = ["early.model", "events.jsonl"].map((name) => join(scratch, name));
  output(`${OFFPATH} sample --out "${scratch}"`);
  output(`${OFFPATH} train "${scratch}/log.csv" --labels "${scratch}/known-frauds.txt" --prefixes 20 --out "${model}"`);
  output(`${OFFPATH} sample --cases 100000 --seed 2 --out "${scratch}"`);
  const events = Array.from(replay(await readLog(join(scratch, "log.csv"))), ({ event_id: _, ...event }) => event);
  const lines = events.map((event) => JSON.stringify(event));
  const piped = async (work, count, eventAt, ...args) => {
    await writeAtomically(
      input,
      (function* () {
        for (let at = 0; at < count; at++) yield `${JSON.stringify(eventAt(at))}\n`;
      })(),
    );
    const file = openSync(input);
    const { seconds, megabytes } = measured(["monitor", "--model", model, ...args], { before: onCore(0), input: file });
    closeSync(file);
    report(`monitor, ${work}`, seconds, "", 0, `${perSecond(count, seconds)}, ${megabytes} MB`);
  };
  await piped("100,000 cases from standard input", events.length, (at) => events[at], "--closed-by", "Close Order");
  for (const length of [10, 100_000]) {
    const eventAt = (at) => ({
      ...events[at % 1000],
      case: `c${Math.floor(at / length)}`,
      time: new Date(1.7e12 + 1000 * at),
    });
    await piped(
      `500,000 events in cases of ${length}`,
      500_000,
      eventAt,
      "--miss-cost",
      "1.0001",
      "--action-cost",
      "1",
    );
  }
  const starts = Object.values(
    events.reduce((own, event) => Object.assign(own, { [event.case]: [...(own[event.case] ?? []), event] }), {}),
  ).filter(({ length }) => length >= 5);
  await piped("a million open cases of 5 events", 5e6, (at) => ({
    ...starts[(at % 1e6) % starts.length][Math.floor(at / 1e6)],
    case: `PO-${at % 1e6}`,
  }));

  const inProcess = new Monitor({ model: await loadModel(model) });
  const seconds = secondsOf(() => events.slice(0, 50_000).map((event) => inProcess.push(event)));
  report("Monitor.push, one event at a time", seconds, "", 0, perSecond(50_000, seconds));

  const { url, stop } = await served(
    "monitor",
    "--model",
    model,
    "--store",
    join(scratch, "store"),
    "--closed-by",
    "Close Order",
  );
  const agent = new Agent({ keepAlive: true });
  const post = (line) =>
    once(request(`${url}api/events`, { method: "POST", agent }).end(line), "response").then(([answer]) =>
      answer.toArray(),
    );
  const waits = [];
  for (const line of lines.slice(0, 10_000)) waits.push(await millisecondsOf(() => post(line)));
  reportSpread("single events over HTTP, each on disk before its answer", waits);
  const batched = await millisecondsOf(async () => {
    for (let at = 10_000; at < 210_000; at += 1000) await post(lines.slice(at, at + 1000).join("\n"));
  });
  report("200,000 events over HTTP, 1,000 in each request", batched / 1000, "", 0, perSecond(200_000, batched / 1000));
  agent.destroy();
  await stop();

  await withRedis(async (redisUrl) => {
    const redis = new Redis(redisUrl);
    const stat = async (name) => Number(new RegExp(`\\b${name}:([\\d.]+)`).exec(await redis.info())[1]);
    const busy = async () => (await stat("used_cpu_user")) + (await stat("used_cpu_sys"));
    await writeAtomically(
      input,
      lines.slice(0, 300_000).map((line) => `${line}\n`),
    );
    const args = ["monitor", "--model", model, "--redis", redisUrl, "--closed-by", "Close Order"];
    const sent = secondsOf(() =>
      spawnSync(process.execPath, ["dist/js/main.js", ...args, "--send"], { input: readFileSync(input) }),
    );
    report(
      "300,000 events sent to Redis Streams",
      sent,
      "",
      0,
      `${perSecond(300_000, sent)}, ${Math.round((await stat("used_memory")) / 300_000)} bytes each`,
    );
    const monitor = await started(args);
    const backlog = async () =>
      (await Promise.all(Array.from({ length: 16 }, (_, at) => redis.xlen(`offpath:events:${at}`)))).some(Boolean);
    const taken = await millisecondsOf(async () => {
      while (await backlog()) await setTimeout(50);
    });
    await redis.del("offpath:results");
    const open = (await Promise.all(Array.from({ length: 16 }, (_, at) => redis.hlen(`offpath:cases:${at}`)))).reduce(
      (a, b) => a + b,
    );
    const costs = `Redis busy ${((await busy()) / 0.3).toFixed(0)} µs an event, ${Math.round((await stat("used_memory")) / open)} bytes a known case`;
    report("  and taken by one monitor", taken / 1000, "", 0, `${perSecond(300_000, taken / 1000)}; ${costs}`);
    monitor.kill();
    await once(monitor, "close");
    redis.disconnect();
  });
}

export async function timeWorkers(scratch) {
  output(`${OFFPATH} sample --cases 10000 --out "${scratch}"`);
  await withRedis(async (url) => {
    const evaluation = (seeds) =>
      secondsOf(() =>
        output(
          `${OFFPATH} evaluate "${scratch}/log.csv" --labels "${scratch}/labels.csv" --prefixes 10 --seeds ${seeds} --redis ${url}`,
        ),
      );
    const [workers, times] = [[], []];
    while (workers.length < 2) {
      workers.push(await started(["worker", "--redis", url, "--threads", "1"], onCore(workers.length)));
      evaluation(2);
      times.push(evaluation(10));
    }
    report("evaluate, 30 runs on 10,000 cases, two workers", times[1], "one worker", times[0]);
    await Promise.all(workers.map((worker) => worker.kill() && once(worker, "close")));
  });
}

// node bench/monitor-rates.mjs [--model FILE] [--events N] [--runs N] [--build DIR] [WAY...]
// The monitor's rate on the same events in process, over HTTP and from Redis. It needs a build, Linux and redis-server.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { readLog, replay } from "../dist/js/index.js";
import { withRedis } from "./servers.mjs";
import { median } from "./timing.mjs";

const text = (value) => ({ type: "string", default: value });
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: "string" }, events: text("200000"), runs: text("1"), build: text("dist") },
});
/** So many events come first and are not timed, since they also start the process and compile its code. */
const WARM_UP = 30_000;
const BATCH = 1000;
const TICKS_PER_SECOND = 100;

const scratch = mkdtempSync(join(tmpdir(), "offpath-bench-"));
const main = join(options.build, "js/main.js");
const offpath = (...args) => execFileSync(process.execPath, [main, ...args], { stdio: "ignore" });
const model = options.model ?? join(scratch, "early.model");
const [log, count] = [join(scratch, "log.csv"), Number(options.events)];
if (!options.model) {
  offpath("sample", "--out", scratch);
  offpath("train", log, "--labels", join(scratch, "known-frauds.txt"), "--prefixes", "20", "--out", model);
}
offpath("sample", "--cases", String(Math.ceil((WARM_UP + count) / 9)), "--seed", "2", "--out", scratch);
const lines = Array.from(replay(await readLog(log)), ({ event_id: _, ...event }) => `${JSON.stringify(event)}\n`);
const inBatches = (from, to) =>
  Array.from({ length: Math.ceil((to - from) / BATCH) }, (_, at) =>
    Buffer.from(lines.slice(from + at * BATCH, Math.min(to, from + (at + 1) * BATCH)).join("")),
  );
const [warmUp, measured] = [inBatches(0, WARM_UP), inBatches(WARM_UP, WARM_UP + count)];

function cpuSeconds({ pid }) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

/** The seconds that `work` takes, and then the CPU seconds of each process. */
async function costOf(work, ...processes) {
  const read = () => [performance.now() / 1000, ...processes.map(cpuSeconds)];
  const before = read();
  await work();
  return read().map((seconds, at) => seconds - before[at]);
}

async function withMonitor(args, work) {
  const command = [...process.execArgv, main, "monitor", "--model", model, "--closed-by", "Close Order", ...args];
  const child = spawn(process.execPath, command, {
    env: { ...process.env, OFFPATH_TOKEN: undefined },
    stdio: ["pipe", "pipe", "ignore"],
  });
  const closed = once(child, "close");
  return work(child).finally(() => {
    child.stdin.end();
    if (args.length) child.kill();
    return closed;
  });
}

/** Returns a function that waits until the process has printed so many lines. */
function lineCounter({ stdout }) {
  let printed = 0;
  stdout.on("data", (chunk) => {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) printed++;
  });
  return async (due) => {
    while (printed < due) await once(stdout, "data");
  };
}

const WAYS = {
  input: () =>
    withMonitor([], async (monitor) => {
      const untilPrinted = lineCounter(monitor);
      const feed = (batches, due) => {
        for (const batch of batches) monitor.stdin.write(batch);
        return untilPrinted(due);
      };
      await feed(warmUp, WARM_UP);
      return costOf(() => feed(measured, WARM_UP + count), monitor);
    }),

  http: () =>
    withMonitor(["--port", "0", "--store", mkdtempSync(join(scratch, "store-"))], async (monitor) => {
      const url = `${String(await once(monitor.stdout, "data")).trim()}api/events`;
      const agent = new Agent({ keepAlive: true });
      const post = async (batches) => {
        for (const batch of batches) {
          const [answer] = await once(request(url, { method: "POST", agent }).end(batch), "response");
          const body = await answer.toArray();
          if (answer.statusCode !== 200) throw new Error(body.join(""));
        }
      };
      await post(warmUp);
      return costOf(() => post(measured), monitor).finally(() => agent.destroy());
    }),

  redis: () =>
    withRedis(async (url, server) => {
      const sending = [...process.execArgv, main, "monitor", "--model", model, "--redis", url, "--send"];
      execFileSync(process.execPath, sending, { input: Buffer.concat([...warmUp, ...measured]), stdio: "pipe" });
      return withMonitor(["--redis", url], async (monitor) => {
        const untilPrinted = lineCounter(monitor);
        await untilPrinted(WARM_UP);
        return costOf(() => untilPrinted(WARM_UP + count), monitor, server);
      });
    }),
};

const NAMES = { input: "in process, from standard input", http: `over HTTP, ${BATCH} a request`, redis: "from Redis" };
try {
  const costs = Object.fromEntries((positionals.length ? positionals : Object.keys(WAYS)).map((way) => [way, []]));
  for (let run = 0; run < Number(options.runs); run++) for (const way in costs) costs[way].push(await WAYS[way]());
  const middle = (way) => costs[way][0].map((_, at) => median(costs[way].map((cost) => cost[at])));
  const each = (seconds) => `${((1e6 * seconds) / count).toFixed(1)} µs`;
  for (const way in costs) {
    const [seconds, cpu, redisCpu] = middle(way);
    const share = costs.input ? `, ${(middle("input")[0] / seconds).toFixed(2)} of the first` : "";
    const rate = `${Math.round(count / seconds).toLocaleString("en")} events a second${share}`;
    console.log(
      `${NAMES[way].padEnd(32)} ${rate}; CPU ${each(cpu)} an event${redisCpu ? `, Redis ${each(redisCpu)}` : ""}`,
    );
  }
} finally {
  rmSync(scratch, { recursive: true });
}

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { describe, expect, onTestFinished, test } from "vitest";
import { Monitor, serveMonitor, worker } from "../../src/index.ts";
import { onCompleted } from "../../src/jobs/remote/completions.ts";
import { connectRedis } from "../../src/jobs/remote/redis.ts";
import { remoteExecutor } from "../../src/jobs/remote/remote-executor.ts";
import { runScoreJob, SCORING } from "../../src/jobs/score.ts";
import { plainLog } from "../../src/log/plain-log.ts";
import { Partition } from "../../src/monitor/backends/partition.ts";
import { Streams } from "../../src/monitor/backends/streams.ts";
import { MonitorContext } from "../../src/monitor/engine/context.ts";
import { resultLine } from "../../src/monitor/results.ts";
import { BIN, scratch } from "../support/files.ts";
import { logOf } from "../support/logs.ts";
import { OPENSSL, REDIS } from "../support/programs.ts";
import { redisServer } from "../support/redis.ts";
import { started, until } from "../support/servers.ts";
import { model, streamOf } from "../support/streams.ts";

const { lines } = await streamOf({ cases: 40 });
const expected = new Monitor({ model }).pushAll(lines).map((result) => resultLine(result).trim());
const job = { model, log: plainLog(await logOf("A B")), everyPrefix: true };

const queue = (redis, events) => Promise.all(events.map((line) => redis.xadd("offpath:events:0", "*", "event", line)));

async function resultsOnceDrained(redis) {
  await until(async () => (await redis.xlen("offpath:events:0")) === 0);
  return (await redis.xrange("offpath:results", "-", "+")).map(([, fields]) => fields[1]);
}

async function monitorOn(redis) {
  const service = await serveMonitor({ model, redis, partitions: 1, port: 0 });
  onTestFinished(() => service.close());
  const untilHealth = (status) => until(async () => (await fetch(`${service.url}health`)).status === status, 20);
  return { ...service, untilHealth };
}

async function workerOn(redis) {
  const notices = [];
  const running = await worker({ redis, threads: 1, onNotice: (text, { code }) => notices.push(`${code}: ${text}`) });
  onTestFinished(() => running.close());
  return notices;
}

async function executorOn(url) {
  const executor = await remoteExecutor(SCORING, url);
  onTestFinished(() => executor.close());
  return executor;
}

/** Stands in for a name that is pointed elsewhere: open connections stay, and new ones go to `target()`. */
async function relay(target, create = createServer) {
  const server = create((socket) => {
    const onward = connect(target(), "127.0.0.1");
    for (const end of [socket, onward]) end.on("error", () => [socket, onward].map((each) => each.destroy()));
    socket.pipe(onward).pipe(socket);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

describe.runIf(REDIS)("Redis", () => {
  test("that is full is drained by a monitor that starts then, and fails a run by name", async () => {
    const { url, redis } = await redisServer();
    const executor = await executorOn(url);
    const failure = executor.run(job).catch((error) => error.message);
    await queue(redis, lines);
    await until(async () => (await redis.keys("*:wait")).length);
    await redis.config("SET", "maxmemory", 1);
    const { send, untilHealth } = await monitorOn(url);
    expect(await resultsOnceDrained(redis)).toEqual(expected);
    await expect(send(lines)).rejects.toThrow(/reached its maxmemory/);
    await untilHealth(503);
    expect(await failure).toMatch(/reached its maxmemory/);
    await redis.config("SET", "maxmemory", 0);
    await untilHealth(200);
  });

  test("is followed through a failover, though the new primary lacks the last writes", async () => {
    // A replica saves what it receives, and under the usual name the servers of later tests would load that.
    const [old, next] = await Promise.all([
      redisServer("--repl-diskless-sync-delay", 0, "--dbfilename", "old.rdb"),
      redisServer("--dbfilename", "next.rdb"),
    ]);
    await next.redis.replicaof("127.0.0.1", old.port);
    await until(async () => (await next.redis.info()).includes("master_link_status:up"));
    let primary = old;
    const url = `redis://127.0.0.1:${await relay(() => primary.port)}`;
    const [{ untilHealth }] = await Promise.all([monitorOn(url), workerOn(url)]);
    await queue(old.redis, lines.slice(0, 50));
    await until(async () => (await next.redis.xlen("offpath:results")) === 50);
    await next.redis.replicaof("NO", "ONE");
    await queue(old.redis, lines.slice(50, 100));
    await resultsOnceDrained(old.redis);
    primary = next;
    await old.redis.replicaof("127.0.0.1", next.port);
    await queue(next.redis, lines.slice(50));
    expect(await resultsOnceDrained(next.redis)).toEqual(expected);
    await untilHealth(200);
    expect(await (await executorOn(url)).run(job)).toEqual(await runScoreJob(job));
    await expect(connectRedis(old.url)).rejects.toThrow(/it is a replica/);
  });

  test.skipIf(process.platform === "win32")(
    "that is frozen shows in /health and to workers, until it thaws",
    async () => {
      const { url, redis, server } = await redisServer();
      const [{ untilHealth, token }, notices] = await Promise.all([monitorOn(url), workerOn(url)]);
      expect(await redis.get("offpath:token")).toBe(token);
      server.child.kill("SIGSTOP");
      await Promise.all([untilHealth(503), until(() => notices.length)]).finally(() => server.child.kill("SIGCONT"));
      await Promise.all([untilHealth(200), until(() => notices.length > 1)]);
      expect(notices).toEqual([
        expect.stringMatching(/^redis-away: .*does not answer/),
        expect.stringMatching(/^redis-back: .*is back/),
      ]);
    },
  );

  test("is refused if it evicts, or lacks the database", async () => {
    const { url, redis } = await redisServer();
    for (const start of [monitorOn, workerOn, executorOn]) {
      await expect(start(`${url}/16`)).rejects.toThrow(/refuses database 16/);
      await expect(start(`${url}/one`)).rejects.toThrow(/for database 2/);
      await redis.config("SET", "maxmemory-policy", "volatile-lru");
      await expect(start(url)).rejects.toThrow(/volatile-lru.*Set it to noeviction/);
      await redis.config("SET", "maxmemory-policy", "noeviction");
    }
    expect(await redis.dbsize()).toBe(0);
  });

  test("gets nothing of a batch that it cannot take whole, and no group's position hides an event", async () => {
    const { redis } = await redisServer();
    await queue(redis, lines);
    await redis.xgroup("CREATE", "offpath:events:0", "monitors", "$");
    const streams = await Streams.open(redis, { partitions: 1 });
    const work = async () => {
      const partition = new Partition(streams, 0);
      await partition.acquire();
      const context = new MonitorContext({ model });
      await partition.load(context);
      return partition.work(partition.tracker, context).finally(() => partition.release());
    };
    await redis.set("offpath:alarms", "in the way");
    await expect(work()).rejects.toThrow(/offpath:alarms is a string, not a stream/);
    await redis.del("offpath:alarms");
    if (!/redis_version:6/.test(await redis.info())) {
      await redis.acl("SETUSER", "default", "-xtrim");
      await expect(work()).rejects.toThrow(/may not run XTRIM/);
      await redis.acl("SETUSER", "default", "+xtrim");
    }
    expect(await redis.exists("offpath:state:0", "offpath:cases:0", "offpath:results")).toBe(0);
    await work();
    expect(await resultsOnceDrained(redis)).toEqual(expected);
  });

  test("lets tickets expire, and a worker passes over one that has", async () => {
    const { url, redis } = await redisServer();
    const executor = await executorOn(url);
    executor.run(job).catch(() => {});
    const second = executor.run(job);
    const keys = await until(async () => {
      const found = (await redis.keys("*")).filter((key) => /-job\d$|:wait$|:run:/.test(key));
      const lives = await Promise.all(found.map((key) => redis.ttl(key)));
      return found.length === 4 && lives.every((seconds) => seconds > 0) && found;
    }, 4);
    const expired = keys.find((key) => key.endsWith("-job0"));
    await Promise.all([executor.close(), second.catch(() => {})]);
    await redis.lpush(expired.replace(/[^:]+$/, "wait"), expired.split(":").at(-1));
    const completed = [];
    onTestFinished(await onCompleted(redis, (jobId) => completed.push(jobId)));
    await workerOn(url);
    expect(await (await executorOn(url)).run(job)).toEqual(await runScoreJob(job));
    await until(() => completed.length === 2, 5);
    await until(async () => !(await redis.keys("*")).some((key) => /-job\d|:(wait|completed|failed)$/.test(key)), 5);
  });

  test.runIf(OPENSSL)("over TLS is told the server's name, and its certificate is checked", async () => {
    const { port } = await redisServer();
    const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(scratch, name));
    const request =
      "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=localhost -addext subjectAltName=DNS:localhost";
    execFileSync(OPENSSL, [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
    const names = new Set();
    const overTls = (onSocket) =>
      createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) => {
        names.add(socket.servername);
        onSocket(socket);
      });
    const url = `rediss://localhost:${await relay(() => port, overTls)}`;
    await expect(connectRedis(url)).rejects.toThrow(/self.signed/);
    const env = { ...process.env, NODE_EXTRA_CA_CERTS: cert };
    const run = started(process.execPath, [BIN, "worker", "--redis", url, "--threads", 1], { env });
    await until(() => run.stderr || run.child.exitCode !== null);
    expect([run.stderr, [...names]]).toEqual([expect.stringMatching(/^Taking jobs/), ["localhost"]]);
    await run.stop("SIGKILL");
  });
});

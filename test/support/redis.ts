import { once } from "node:events";
import { createServer } from "node:net";
import { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import { REDIS } from "./programs.ts";
import { offpathStarted, started, until } from "./servers.ts";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** A real Redis on a free loopback port, for the length of one test. */
export async function redisServer(...more) {
  const port = await freePort();
  const start = async () => {
    const run = started(REDIS, ["--port", port, "--bind", "127.0.0.1", "--save", "", ...more]);
    onTestFinished(() => run.stop("SIGKILL"));
    await until(() => run.stdout.includes("Ready to accept"));
    return run;
  };
  const server = await start();
  const url = `redis://127.0.0.1:${port}`;
  const redis = new Redis(url).on("error", () => {});
  onTestFinished(() => redis.disconnect());
  return { url, port, redis, server, start };
}

/** Starts a command that uses Redis, and waits until it says that it works. */
export async function running(...args) {
  const run = offpathStarted(...args);
  onTestFinished(() => run.stop("SIGKILL"));
  await until(
    () => run.stderr.includes("Taking ") || (run.child.exitCode !== null && Promise.reject(new Error(run.stderr))),
  );
  return run;
}

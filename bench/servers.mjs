import { spawn } from "node:child_process";
import { once } from "node:events";

const REDIS_PORT = 46379;

/** Starts a command that serves. `api(path, body)` POSTs if there is a body, and gives the parsed answer or the text. */
export async function served(...args) {
  const child = spawn(process.execPath, ["dist/js/main.js", ...args, "--port", "0"], {
    // With the default token, routes can be appended to the address.
    env: { ...process.env, OFFPATH_TOKEN: undefined },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const url = String(await once(child.stdout, "data")).trim();
  return { url, api: client(url), pid: child.pid, stop: () => child.kill() && once(child, "close") };
}

export function client(url) {
  return async (path, body, method = "POST") => {
    const response = await fetch(
      url + path,
      body && { method, body: typeof body === "string" || body instanceof Blob ? body : JSON.stringify(body) },
    );
    if (!response.ok) throw new Error(await response.text());
    return response.headers.get("content-type") === "application/json" ? response.json() : response.text();
  };
}

export async function untilTrained(api) {
  while ((await api("api/state")).training) await new Promise((resolve) => setTimeout(resolve, 20));
}

/** Gives `work` the address and the process of a Redis of its own. */
export async function withRedis(work) {
  const server = spawn("redis-server", ["--port", REDIS_PORT, "--bind", "127.0.0.1", "--save", ""]);
  for await (const text of server.stdout.iterator({ destroyOnReturn: false }))
    if (String(text).includes("Ready")) break;
  if (server.stdout.readableEnded) throw new Error(`Redis did not start. Is port ${REDIS_PORT} free?`);
  return work(`redis://127.0.0.1:${REDIS_PORT}`, server).finally(() => server.kill() && once(server, "close"));
}

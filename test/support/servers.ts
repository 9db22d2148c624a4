import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { tokenIn } from "../../src/serve/token.ts";
import { BIN, scratch } from "./files.ts";

const children = new Set();

export async function stopChildren() {
  await Promise.all([...children].map((child) => child.stop("SIGKILL")));
  children.clear();
}

/** Starts a program that is ended with the test file at the latest. */
export function started(program, args, options = {}) {
  const child = spawn(program, args.map(String), { cwd: scratch, ...options });
  const run = {
    child,
    stdout: "",
    stderr: "",
    ended: once(child, "close").then(([code]) => code),
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return run.ended;
    },
  };
  for (const name of ["stdout", "stderr"]) {
    child[name]?.setEncoding("utf8").on("data", (text) => {
      run[name] += text;
    });
  }
  children.add(run);
  return run;
}

export function offpathStarted(...args) {
  return started(process.execPath, [BIN, ...args]);
}

/** Asks until the answer is truthy, and returns it. */
export async function until(ask, seconds = 60) {
  for (const end = Date.now() + 1000 * seconds; Date.now() < end; await setTimeout(25)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`Gave up waiting for ${ask}`);
}

/** `api(path)` GETs and `api(path, body)` POSTs; both throw on a refusal. `api.text` gives a download. */
export function client(url) {
  const headers = { Authorization: `Bearer ${tokenIn(url)}` };
  const send = async (path, body, method = "POST") => {
    const sent = typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body);
    const response = await fetch(
      new URL(path, url),
      body === undefined ? { headers } : { method, headers, body: sent },
    );
    if (!response.ok) throw new Error(`${response.status} ${(await response.json()).error}`);
    return response;
  };
  const api = async (...request) => (await send(...request)).json();
  api.text = async (...request) => (await send(...request)).text();
  return api;
}

/** Waits for a started server to print its address. */
export async function listening(run) {
  const url = await until(() => {
    if (run.child.exitCode !== null) throw new Error(run.stderr);
    return /^http\S+(?=\n)/.exec(run.stdout)?.[0];
  });
  return Object.assign(run, { url, port: new URL(url).port, api: client(url) });
}

export function served(...args) {
  return listening(offpathStarted(...args, ...(args.includes("--port") ? [] : ["--port", 0])));
}

import { execSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function output(command) {
  return execSync(`${command} 2>&1`, { encoding: "utf8", maxBuffer: 1 << 30 });
}

export function secondsOf(work) {
  const started = performance.now();
  work();
  return (performance.now() - started) / 1000;
}

/** The median of each measurement. They take turns, so that a slow spell of the machine hits all alike. */
export async function inTurns(runs, ...measurements) {
  const results = measurements.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [at, measure] of measurements.entries()) results[at].push(await measure?.());
  }
  return results.map(median);
}

export function report(work, ours, peer, theirs, note = "") {
  const beside = theirs ? `${peer} ${theirs.toFixed(3)} s, ${(theirs / ours).toFixed(2)} times as fast` : "";
  console.log(`${work.padEnd(58)} ${ours.toFixed(3).padStart(7)} s  ${[beside, note].filter(Boolean).join("; ")}`);
}

export async function millisecondsOf(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function reportSpread(work, milliseconds) {
  const sorted = milliseconds.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.ceil(share * sorted.length) - 1].toFixed(1);
  console.log(`${work.padEnd(58)} median ${at(0.5)}, 95% ${at(0.95)}, 99% ${at(0.99)}, most ${at(1)} ms`);
}

export const OFFPATH = "node dist/js/main.js";
const PEAK =
  'data:text/javascript,process.on("exit",()=>{const u=process.resourceUsage();console.error("cpu",u.userCPUTime+u.systemCPUTime,"peak",u.maxRSS)})';

/** Runs a command of offpath with its output thrown away, and gives its time, its CPU time and its peak memory. */
export function measured(args, { before = [], input = "ignore" } = {}) {
  const command = [...before, process.execPath, "--import", PEAK, "dist/js/main.js", ...args.map(String)];
  const started = performance.now();
  // A child's peak starts at the size of its parent, so a small shell stands between.
  const { status, stderr } = spawnSync("sh", ["-c", '"$@"; exit', "sh", ...command], {
    stdio: [input, "ignore", "pipe"],
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stderr);
  return {
    seconds: (performance.now() - started) / 1000,
    cpu: Number(/cpu (\d+) peak \d+\s*$/.exec(stderr)[1]) / 1e6,
    megabytes: Math.round(Number(/peak (\d+)\s*$/.exec(stderr)[1]) / 1024),
  };
}

/** The same for a peer, through GNU time. */
function measuredPeer(peer, args) {
  const printed = output(`(/usr/bin/time -f "%e %M" ${peer} ${args.map((arg) => `"${arg}"`).join(" ")} > /dev/null)`);
  const [, seconds, kilobytes] = /([\d.]+) (\d+)\s*$/.exec(printed);
  return { seconds: Number(seconds), megabytes: Math.round(kilobytes / 1024) };
}

/** The medians of offpath and of a peer, which take turns. The peer keeps its models under names of its own. */
export function besidePeer(peer, args, runs) {
  const peerArgs = args.map((arg) => String(arg).replace(/\.model$/, ".peer"));
  const results = Array.from({ length: runs }, () => [measured(args), measuredPeer(peer, peerArgs)]);
  return [0, 1].map((side) => ({
    seconds: median(results.map((run) => run[side].seconds)),
    megabytes: median(results.map((run) => run[side].megabytes)),
  }));
}

/** The CPU seconds that a process has used and its peak memory so far, where the system tells them as Linux does. */
export function usageOf(pid) {
  if (!existsSync(`/proc/${pid}/stat`)) return {};
  const [stat, status] = ["stat", "status"].map((name) => readFileSync(`/proc/${pid}/${name}`, "utf8"));
  const [user, system] = stat.split(") ").at(-1).split(" ").slice(11, 13).map(Number);
  return { cpu: (user + system) / 100, megabytes: Math.round(/VmHWM:\s*(\d+)/.exec(status)[1] / 1024) };
}

/** Returns a function that does some work, and notes in `column` its time and what `usage` says of it. */
export function timerFor(column, usage) {
  return async (name, work) => {
    const [before, started] = [await usage(), performance.now()];
    const result = await work();
    const seconds = (performance.now() - started) / 1000;
    const { cpu, megabytes } = await usage();
    column[name] = { seconds, cpu: cpu - before.cpu, megabytes };
    return result;
  };
}

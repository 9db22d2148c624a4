import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { Piscina } from "piscina";
import { builtFile } from "../core/built-file.ts";
import { once } from "../core/once.ts";
import { compiledKernels } from "../learners/kernels.ts";
import { THREAD_LIMIT } from "../training/check-options.ts";
import type { JobKind, Runner } from "./job-kind.ts";
import { restoreInputError } from "./sent-errors.ts";
import { sentJob } from "./sent-jobs.ts";

// Each thread holds a copy of the rows, and no stage of training has more jobs worth a thread of their own.
const MOST_THREADS = 5;
const IDLE_MS = 10_000;

/** Idle threads stop by themselves, and never keep the process alive. */
const pools = new Map<string, Promise<Piscina>>();

export function defaultThreads(): number {
  return Math.min(availableParallelism(), MOST_THREADS);
}

/** A runner with that many threads, of which the caller's is one. Each takes the next job when it has room. */
export async function threadRunner<Job, Result>(
  kind: JobKind<Job, Result>,
  threads: number,
): Promise<Runner<Job, Result>> {
  if (threads > 1) await poolOf(kind, threads - 1);
  const waiting: ((run: Runner<Job, Result>) => Promise<unknown>)[] = [];
  const lane = (run: Runner<Job, Result>, pause: () => unknown) => {
    let busy = false;
    return async (): Promise<void> => {
      if (busy) return;
      busy = true;
      for (await pause(); waiting.length; await pause()) await waiting.shift()?.(run);
      busy = false;
    };
  };
  const lanes = [
    ...Array.from({ length: kind.jobsInHand * (threads - 1) }, () => lane(otherThreads(kind, threads - 1), () => {})),
    // Waiting a turn between jobs lets this thread feed the others, and show progress.
    lane(kind.runHere, setImmediate),
  ];
  return (job, onDone) =>
    new Promise((resolve, reject) => {
      const fail = (error: unknown): void => {
        // The caller gives up at the first failure, so the jobs that wait would only keep the process alive.
        waiting.length = 0;
        reject(error);
      };
      waiting.push((run) => run(job, onDone).then(resolve, fail));
      for (const wake of lanes) wake();
    });
}

/** A runner that leaves the caller's thread free. */
export function otherThreads<Job, Result>(kind: JobKind<Job, Result>, threads: number): Runner<Job, Result> {
  return async (job) =>
    (await poolOf(kind, threads)).run(sentJob(job as object, kind.shared), workerOf(kind)).catch(restoreInputError);
}

/** Starts the other threads ahead of their first job, such as while a log is still being read. */
export async function warmThreads<Job, Result>(kind: JobKind<Job, Result>, threads: number): Promise<void> {
  if (!(threads > 1 && threads <= THREAD_LIMIT)) return;
  const pool = await poolOf(kind, threads - 1);
  await Promise.all(
    Array.from({ length: threads - 1 }, () => pool.run(undefined, { ...workerOf(kind), name: "wake" })),
  );
}

function workerOf({ name }: { readonly name: string }): { filename: string } {
  return { filename: builtFile(`js/${name}-worker.js`).href };
}

/** Kinds of job share their threads, which then start only once, and keep what they have compiled. */
function poolOf({ jobsInHand }: { readonly jobsInHand: number }, threads: number): Promise<Piscina> {
  const start = async (): Promise<Piscina> =>
    new (await import("piscina")).Piscina({
      // Threads that share a compiled module also share the optimised code that any of them brings about.
      workerData: compiledKernels(),
      minThreads: 0,
      maxThreads: threads,
      concurrentTasksPerWorker: jobsInHand,
      idleTimeout: IDLE_MS,
      recordTiming: false,
      execArgv: [],
      // Jobs work in typed arrays, and would let Node's usual 48 MB for young objects fill with garbage.
      resourceLimits: { maxYoungGenerationSizeMb: 6 },
    });
  return once(pools, `${jobsInHand} ${threads}`, start);
}

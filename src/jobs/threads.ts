import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { Piscina } from "piscina";
import type { NumberArray } from "../core/arrays.ts";
import { InputError } from "../core/errors.ts";
import { type JobRunner, runJob } from "../learners/fit-job.ts";
import { compiledKernels } from "../learners/kernels.ts";

// No stage of training has more jobs worth a thread of their own, and each thread holds a copy of the rows.
const MOST_THREADS = 5;
/** A second job in hand keeps a thread busy while the caller's thread is too busy to send it another. */
const JOBS_IN_HAND = 2;
const IDLE_MS = 10_000;

/** By number of threads. Idle threads stop by themselves, and never keep the process alive. */
const pools = new Map<number, Promise<Piscina>>();
const sharedCopies = new WeakMap<object, object>();

export function defaultThreads(): number {
  return Math.min(availableParallelism(), MOST_THREADS);
}

/** A runner with that many threads, of which the caller's is one. Each takes the next job when it has room. */
export async function threadRunner(threads: number): Promise<JobRunner> {
  const pool = threads > 1 ? await poolOf(threads - 1) : undefined;
  const waiting: ((run: JobRunner) => Promise<unknown>)[] = [];
  const lane = (run: JobRunner, pause: () => unknown) => {
    let busy = false;
    return async (): Promise<void> => {
      if (busy) return;
      busy = true;
      for (await pause(); waiting.length; await pause()) await waiting.shift()?.(run);
      busy = false;
    };
  };
  const remote: JobRunner = async (job) =>
    pool?.run({ ...job, data: inSharedMemory(job.data) }).catch(restoreInputError);
  const lanes = [
    ...Array.from({ length: JOBS_IN_HAND * (threads - 1) }, () => lane(remote, () => {})),
    // Waiting a turn between jobs lets this thread feed the others, and show progress.
    lane(async (job, onDone) => runJob(job, onDone), setImmediate),
  ];
  return (job, onDone) =>
    new Promise((resolve, reject) => {
      waiting.push((run) => run(job, onDone).then(resolve, reject));
      for (const wake of lanes) wake();
    });
}

/** Starts the other threads ahead of their first job, such as while a log is still being read. */
export async function warmThreads(threads: number): Promise<void> {
  if (threads <= 1) return;
  const pool = await poolOf(threads - 1);
  await Promise.all(Array.from({ length: threads - 1 }, () => pool.run(undefined, { name: "wake" })));
}

function poolOf(threads: number): Promise<Piscina> {
  const pool =
    pools.get(threads) ??
    import("piscina").then(
      ({ Piscina }) =>
        new Piscina({
          // The same path serves the source, under test, and the build.
          filename: new URL("../../dist/js/worker.js", import.meta.url).href,
          // Threads that share a compiled module also share the optimised code that any of them brings about.
          workerData: compiledKernels(),
          minThreads: 0,
          maxThreads: threads,
          concurrentTasksPerWorker: JOBS_IN_HAND,
          idleTimeout: IDLE_MS,
          recordTiming: false,
          execArgv: [],
        }),
    );
  pools.set(threads, pool);
  return pool;
}

/** A copy whose arrays threads can read without each being sent its own. */
function inSharedMemory(data: object): object {
  const share = (array: NumberArray): NumberArray => {
    const kind = array.constructor as new (buffer: SharedArrayBuffer) => NumberArray;
    const copy = new kind(new SharedArrayBuffer(array.byteLength));
    copy.set(array);
    return copy;
  };
  const shared =
    sharedCopies.get(data) ??
    Object.fromEntries(
      Object.entries(data).map(([key, value]) => [
        key,
        ArrayBuffer.isView(value) ? share(value as NumberArray) : value,
      ]),
    );
  sharedCopies.set(data, shared);
  return shared;
}

/** An error loses its class on the way from a thread, but its stack still starts with the name. */
function restoreInputError(error: Error): never {
  throw error.stack?.startsWith("InputError") ? new InputError(error.message) : error;
}

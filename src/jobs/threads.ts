import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import type { NumberArray } from "../core/arrays.ts";
import { InputError } from "../core/errors.ts";
import { type JobRunner, runJob } from "../learners/fit-job.ts";

// No stage of training has more jobs worth a thread of their own, and each thread holds a copy of the rows.
const MOST_THREADS = 5;

export function defaultThreads(): number {
  return Math.min(availableParallelism(), MOST_THREADS);
}

/** Waiting a turn between jobs lets progress show, and signals through. */
const onThisThread: JobRunner = (job) => setImmediate().then(() => runJob(job));

/** Lends `work` a runner with that many threads, and stops them afterwards. With one, jobs run on this thread. */
export async function withThreads<T>(threads: number, work: (run: JobRunner) => Promise<T>): Promise<T> {
  if (threads <= 1) return work(onThisThread);
  const { Piscina } = await import("piscina");
  // The same path serves the source, under test, and the build.
  const filename = new URL("../../dist/jobs/worker.js", import.meta.url).href;
  const pool = new Piscina({
    filename,
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker: 2,
    execArgv: [],
  });
  const shared = new WeakMap<object, object>();
  try {
    return await work((job) => {
      if (!shared.has(job.data)) shared.set(job.data, inSharedMemory(job.data));
      return pool.run({ ...job, data: shared.get(job.data) }).catch(restoreInputError);
    });
  } finally {
    await pool.destroy();
  }
}

/** A copy whose arrays threads can read without each being sent its own. */
function inSharedMemory(data: object): object {
  const share = (array: NumberArray): NumberArray => {
    const kind = array.constructor as new (buffer: SharedArrayBuffer) => NumberArray;
    const copy = new kind(new SharedArrayBuffer(array.byteLength));
    copy.set(array);
    return copy;
  };
  const entries = Object.entries(data);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, ArrayBuffer.isView(value) ? share(value as NumberArray) : value]),
  );
}

/** An error loses its class on the way from a thread, but its stack still starts with the name. */
function restoreInputError(error: Error): never {
  throw error.stack?.startsWith("InputError") ? new InputError(error.message) : error;
}

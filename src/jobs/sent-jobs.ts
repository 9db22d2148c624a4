import { type NumberArray, shared } from "../core/arrays.ts";
import { once } from "../core/once.ts";
import { sendingErrors } from "./sent-errors.ts";

/** A job on its way to a thread. The part that it shares with other jobs lies under `key`, and has a `number`. */
export interface SentJob {
  readonly job: Record<string, unknown>;
  readonly key: string;
  readonly number: number;
}

const sharedCopies = new WeakMap<object, unknown>();
const numbers = new WeakMap<object, number>();
let numbered = 0;

export function sentJob(job: object, key: string): SentJob {
  const part = (job as Record<string, object>)[key];
  return { job: { ...job, [key]: inSharedMemory(part) }, key, number: once(numbers, part, () => ++numbered) };
}

/**
 * The function with which a thread takes jobs. Those that share a part get the same object for it, so that what is
 * prepared for a model is prepared, and compiled, only once.
 */
export function takingJobs<Job, Result>(
  run: (job: Job) => Result | Promise<Result>,
): (sent: SentJob) => Promise<Result> {
  let latest: { number: number; part: unknown } | undefined;
  return sendingErrors(({ job, key, number }: SentJob) => {
    if (latest?.number !== number) latest = { number, part: job[key] };
    return run({ ...job, [key]: latest.part } as Job);
  });
}

/** A copy of plain data whose typed arrays threads can read without each being sent its own. It is made once. */
export function inSharedMemory(data: object): unknown {
  return once(sharedCopies, data, () => sharedCopy(data));
}

function sharedCopy(value: unknown): unknown {
  if (ArrayBuffer.isView(value)) {
    if (value.buffer instanceof SharedArrayBuffer) return value;
    const copy = shared<NumberArray>(value.constructor as Int32ArrayConstructor, (value as NumberArray).length);
    copy.set(value as NumberArray);
    return copy;
  }
  if (Array.isArray(value)) return typeof value[0] === "object" ? value.map(sharedCopy) : value;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, sharedCopy(part)]));
}

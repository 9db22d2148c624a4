import { Worker } from "bullmq";
import type { Message } from "../../core/messages.ts";
import { once } from "../../core/once.ts";
import type { JobKind } from "../job-kind.ts";
import { sendable } from "../sent-errors.ts";
import { otherThreads } from "../threads.ts";
import {
  BEAT_MS,
  getValue,
  type Outcome,
  PREFIX,
  putValue,
  QUEUE,
  RUN_SECONDS,
  runKey,
  type Ticket,
  WORKERS_KEY,
} from "./protocol.ts";
import { connectRedis, redisPlace } from "./redis.ts";
import { RedisHealth } from "./redis-health.ts";

/** A dead worker's job goes to another after about twice this. Jobs run on threads, so a live one always renews its lock. */
const LOCK_MS = 4000;

/** Takes jobs of these kinds until it is closed, `threads` at a time. */
export async function takeJobs(
  kinds: readonly JobKind<never, unknown>[],
  url: string,
  threads: number,
  notify: (notice: Message) => void,
): Promise<{ close(): Promise<void> }> {
  const redis = await connectRedis(url, true);
  const sharedParts = new Map<string, Promise<unknown>>();
  const lastUse = new Map<string, number>();

  async function work(name: string, { run, job: id, shared }: Ticket): Promise<void> {
    const kind = kinds.find((known) => known.name === name);
    const unshared = kind && (await getValue<object>(redis, run, id));
    // The caller has its outcome, or is gone, or the ticket has expired.
    if (!kind || !unshared) return;
    const key = `${run} ${shared.name}`;
    lastUse.set(key, Date.now());
    const part = await once(sharedParts, key, () => getValue(redis, run, shared.name));
    const outcome: Outcome = await otherThreads(
      kind,
      threads,
    )({ ...unshared, [shared.key]: part } as never).then(
      (result) => ({ result }),
      (error) => ({ failure: sendable(error) }),
    );
    lastUse.set(key, Date.now());
    if (await redis.hexists(runKey(run), id)) await putValue(redis, run, `${id} outcome`, outcome);
  }

  const worker = new Worker<Ticket>(QUEUE, (job) => work(job.name, job.data), {
    connection: redis,
    prefix: PREFIX,
    concurrency: threads,
    lockDuration: LOCK_MS,
    stalledInterval: LOCK_MS / 2,
    maxStalledCount: 3,
    // A ticket that has expired has lost its options too.
    removeOnComplete: { count: 0 },
    removeOnFail: { count: 0 },
  });
  worker.on("error", () => {});
  const health = new RedisHealth(redis, redisPlace(url), notify);
  let probing: Promise<void> | undefined;
  const beat = (): Promise<void> => {
    for (const [key, time] of lastUse)
      if (Date.now() - time > 1000 * RUN_SECONDS && lastUse.delete(key)) sharedParts.delete(key);
    // One at a time, since commands wait while Redis is away.
    probing ??= health
      .probe(() => redis.set(WORKERS_KEY, 1, "PX", 4 * BEAT_MS))
      .then(() => {
        probing = undefined;
      });
    return probing;
  };
  await beat();
  const beating = setInterval(beat, BEAT_MS);
  return {
    async close() {
      // Jobs under way are finished first, unless Redis is not there to take their outcomes.
      await worker.close(health.isAway || redis.status !== "ready");
      clearInterval(beating);
      health.close();
      redis.disconnect();
    },
  };
}

import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { Queue } from "bullmq";
import { packageFacts } from "../../core/built-file.ts";
import { InputError } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { once } from "../../core/once.ts";
import type { Executor, JobKind } from "../job-kind.ts";
import { restoreInputError } from "../sent-errors.ts";
import { onCompleted } from "./completions.ts";
import {
  BEAT_MS,
  dropValue,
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
import { connectRedis, redisFault, redisPlace } from "./redis.ts";

/** How long workers may be away, such as for a restart, before the jobs fail. */
const PATIENCE_MS = 5000;
/** A caller that falls further behind finds its outcomes at its next check. */
const KEPT_EVENTS = 1000;

interface WaitingJob {
  readonly resolve: (outcome: Outcome) => void;
  readonly reject: (error: Error) => void;
  queued?: boolean;
}

/** Runs jobs on BullMQ workers that share nothing with this process but Redis. */
export async function remoteExecutor<Job, Result>(
  kind: JobKind<Job, Result>,
  url: string,
): Promise<Executor<Job, Result>> {
  const place = redisPlace(url);
  const redis = await connectRedis(url);
  const queue = new Queue<Ticket>(QUEUE, {
    connection: redis,
    prefix: PREFIX,
    streams: { events: { maxLen: KEPT_EVENTS } },
  });
  queue.on("error", () => {});
  const run = randomUUID();
  const closing = new AbortController();
  const sharedParts = new Map<unknown, Promise<string>>();
  const waiting = new Map<string, WaitingJob>();
  let [jobs, failure] = [0, undefined as Error | undefined];

  const fail = (error: unknown): void => {
    const lost = said`${place} went away or failed (${redisFault(error)}). Run again when it is back, or without ${option("redis")}.`;
    failure ??= error instanceof InputError ? error : new InputError("redis-failed", lost, { place });
    for (const { reject } of waiting.values()) reject(failure);
  };

  async function collect(id: string): Promise<void> {
    // A job whose worker seemed dead may be done twice.
    const outcome = waiting.has(id) ? await getValue<Outcome>(redis, run, `${id} outcome`) : undefined;
    if (!outcome) return;
    waiting.get(id)?.resolve(outcome);
    waiting.delete(id);
    await Promise.all([id, `${id} outcome`].map((name) => dropValue(redis, run, name)));
  }

  /** BullMQ keeps a ticket until a worker takes it, so these expire with the run, as do the lists of tickets. */
  async function prolongTickets(ids: Iterable<string>): Promise<void> {
    const names = [...Array.from(ids, (id) => `${run}-${id}`), "wait", "active", "stalled"];
    await redis.pipeline(names.map((name) => ["expire", queue.toKey(name), RUN_SECONDS])).exec();
  }

  let workerSeen = Date.now();
  async function checkProgress(): Promise<void> {
    // Unlike a mere EXPIRE, this fails on a full Redis, where no worker can take a job. The run then frees its data.
    await putValue(redis, run, "alive", true);
    await prolongTickets(waiting.keys());
    if (await redis.exists(WORKERS_KEY)) workerSeen = Date.now();
    if (Date.now() - workerSeen > PATIENCE_MS) {
      const { version } = packageFacts();
      throw new InputError(
        "no-worker",
        said`${place} has no worker of offpath ${version}. Start an offpath worker with the same ${option("redis")}.`,
        { place, version },
      );
    }
    // A job that failed for good, or was dropped, is never heard of. Jobs start in order, so the oldest tell.
    for (const [id, { queued }] of waiting) {
      if (!queued || (await queue.getJobState(`${run}-${id}`)) !== "unknown") return;
      await collect(id);
      if (waiting.has(id))
        throw new InputError(
          "job-lost",
          "A job was lost: its workers kept dying, or Redis dropped it. Check their memory, and run again.",
          { place },
        );
    }
  }

  const stopHearing = await onCompleted(redis, (jobId) => collect(jobId.replace(`${run}-`, "")).catch(fail)).catch(
    fail,
  );
  const checking = (async (): Promise<void> => {
    while (!failure) await setTimeout(BEAT_MS, undefined, { signal: closing.signal }).then(checkProgress);
  })().catch(fail);

  async function submit(id: string, job: Record<string, unknown>): Promise<void> {
    const { [kind.shared]: part, ...unshared } = job;
    const partName = `shared ${sharedParts.size}`;
    const name = await once(sharedParts, part, () => putValue(redis, run, partName, part).then(() => partName));
    await putValue(redis, run, id, unshared);
    if (failure) return;
    const ticket = { run, job: id, shared: { key: kind.shared, name } };
    await queue.add(kind.name, ticket, {
      jobId: `${run}-${id}`,
      attempts: 3,
      removeOnComplete: true,
      removeOnFail: true,
    });
    await prolongTickets([id]);
    Object.assign(waiting.get(id) ?? {}, { queued: true });
  }

  // One after another, so that jobs keep their order and few are held in memory twice.
  let submitting: Promise<void> = Promise.resolve();
  return {
    run: (job) =>
      new Promise<Outcome>((resolve, reject) => {
        if (failure) return reject(failure);
        const id = `job${jobs++}`;
        waiting.set(id, { resolve, reject });
        submitting = submitting
          .then(() => (failure ? undefined : submit(id, job as Record<string, unknown>)))
          .catch(fail);
      }).then((outcome) => ("result" in outcome ? (outcome.result as Result) : restoreInputError(outcome.failure))),
    async close() {
      failure ??= new Error("The jobs were called off.");
      if (stopHearing) stopHearing();
      closing.abort();
      await Promise.all([checking, submitting]);
      if (redis.status === "ready")
        await Promise.allSettled([
          redis.del(runKey(run)),
          ...[...waiting.keys()].map((id) => queue.remove(`${run}-${id}`)),
        ]);
      await queue.close();
      redis.disconnect();
    },
  };
}

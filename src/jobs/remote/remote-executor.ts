import { randomUUID } from "node:crypto";
import { Queue } from "bullmq";
import { packageFacts } from "../../core/built-file.ts";
import { InputError } from "../../core/errors.ts";
import { once } from "../../core/once.ts";
import type { Executor, JobKind } from "../job-kind.ts";
import {
  BEAT_MS,
  doneKey,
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

/** Runs jobs on BullMQ workers that share nothing with this process but Redis. */
export async function remoteExecutor<Job, Result>(
  kind: JobKind<Job, Result>,
  url: string,
): Promise<Executor<Job, Result>> {
  const redis = await connectRedis(url);
  const waiter = await connectRedis(url).catch((error) => Promise.reject(redis.disconnect() ?? error));
  const queue = new Queue<Ticket>(QUEUE, { connection: redis, prefix: PREFIX, streams: { events: { maxLen: 10 } } });
  queue.on("error", () => {});
  const run = randomUUID();
  const sharedParts = new Map<unknown, Promise<string>>();
  const waiting = new Map<
    string,
    { resolve: (result: Result) => void; reject: (error: Error) => void; queued?: boolean; missed?: boolean }
  >();
  let [jobs, failure] = [0, undefined as Error | undefined];

  const fail = (error: unknown): void => {
    const lost = `${redisPlace(url)} went away or failed (${redisFault(error)}). Run again when it is back, or without --redis.`;
    failure ??= error instanceof InputError ? error : new InputError(lost);
    for (const { reject } of waiting.values()) reject(failure);
  };

  async function collect(id: string): Promise<void> {
    // A job whose worker seemed dead may be done twice.
    const outcome = waiting.has(id) ? await getValue<Outcome>(redis, run, `${id} outcome`) : undefined;
    if (!outcome) return;
    if ("result" in outcome) waiting.get(id)?.resolve(outcome.result as Result);
    else waiting.get(id)?.reject(new (outcome.isInput ? InputError : Error)(outcome.failure));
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
      const remedy = "Start one with: offpath worker --redis URL";
      throw new InputError(`${redisPlace(url)} has no worker of offpath ${packageFacts().version}. ${remedy}`);
    }
    const [id, oldest] = [...waiting].find(([, { queued }]) => queued) ?? [];
    if (!id || !oldest || (await queue.getJobState(`${run}-${id}`)) !== "unknown") return;
    await collect(id);
    if (waiting.has(id))
      throw new InputError(
        "A job was lost: its workers kept dying, or Redis dropped it. Check their memory, and run again.",
      );
  }

  const watching = (async (): Promise<void> => {
    for (let nextCheck = 0; !failure; ) {
      const [, id] = (await waiter.blpop(doneKey(run), BEAT_MS / 1000)) ?? [];
      if (id) await collect(id);
      if (Date.now() < nextCheck) continue;
      await checkProgress();
      nextCheck = Date.now() + BEAT_MS;
    }
  })().catch(fail);

  async function submit(id: string, job: Record<string, unknown>): Promise<void> {
    const { [kind.shared]: part, ...own } = job;
    const partName = `shared ${sharedParts.size}`;
    const name = await once(sharedParts, part, () => putValue(redis, run, partName, part).then(() => partName));
    await putValue(redis, run, id, own);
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
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        const id = `job${jobs++}`;
        waiting.set(id, { resolve, reject });
        submitting = submitting
          .then(() => (failure ? undefined : submit(id, job as Record<string, unknown>)))
          .catch(fail);
      }),
    async close() {
      failure ??= new Error("The jobs were called off.");
      waiter.disconnect();
      await Promise.all([watching, submitting]);
      if (redis.status === "ready")
        await Promise.allSettled([
          redis.del(runKey(run), doneKey(run)),
          ...[...waiting.keys()].map((id) => queue.remove(`${run}-${id}`)),
        ]);
      await queue.close();
      redis.disconnect();
    },
  };
}

import { QueueEvents } from "bullmq";
import type { Redis } from "ioredis";
import { PREFIX, QUEUE } from "./protocol.ts";

const RETRY_MS = 500;

/** Hears the id of each job that a worker completes from now on, until the returned function is called. */
export async function onCompleted(redis: Redis, hear: (jobId: string) => void): Promise<() => void> {
  // Left to itself BullMQ starts at its first read, by when a short job may be over.
  const [latest] = await redis.xrevrange(`${PREFIX}:${QUEUE}:events`, "+", "-", "COUNT", 1);
  let isStopped = false;
  // After a read that fails or times out, BullMQ sets timers that would keep the process alive. These reads only wait.
  const connection = redis.duplicate({
    maxRetriesPerRequest: null,
    enableOfflineQueue: true,
    autoResendUnfulfilledCommands: true,
    retryStrategy: () => (isStopped ? null : RETRY_MS),
  });
  const events = new QueueEvents(QUEUE, {
    connection,
    prefix: PREFIX,
    lastEventId: latest?.[0] ?? "0",
    blockingTimeout: 0,
  });
  events.on("error", () => {}).on("completed", ({ jobId }) => hear(jobId));
  return () => {
    isStopped = true;
    // This never settles while Redis is away, so nobody waits for it.
    events.close().catch(() => {});
  };
}

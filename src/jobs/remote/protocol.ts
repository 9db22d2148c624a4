import { deserialize, serialize } from "node:v8";
import type { Redis } from "ioredis";
import { packageFacts } from "../../core/built-file.ts";

/** Callers and workers meet only within one version, since another might give other results. */
export const QUEUE = `jobs-${packageFacts().version}`;
export const PREFIX = "offpath";
export const WORKERS_KEY = `${PREFIX}:workers-${packageFacts().version}`;
export const BEAT_MS = 1000;
/** A run's keys live this long past its caller's last sign of life, so a killed caller leaves nothing behind. */
export const RUN_SECONDS = 60;
const PIECE_BYTES = 8 << 20;

/** What BullMQ carries. The job and its shared part are values in the run's hash. */
export interface Ticket {
  readonly run: string;
  readonly job: string;
  readonly shared: { readonly key: string; readonly name: string };
}

export type Outcome = { readonly result: unknown } | { readonly failure: unknown };

export const runKey = (run: string): string => `${PREFIX}:run:${run}`;

/** Stores a value with typed arrays in pieces, since Redis limits the size of one. Its count of pieces comes last. */
export async function putValue(redis: Redis, run: string, name: string, value: unknown): Promise<void> {
  const bytes = serialize(value);
  const pieces = Math.ceil(bytes.length / PIECE_BYTES);
  for (let at = 0; at <= pieces; at++) {
    const field =
      at < pieces
        ? { [`${name} ${at}`]: bytes.subarray(at * PIECE_BYTES, (at + 1) * PIECE_BYTES) }
        : { [name]: pieces };
    const replies = await redis.multi().hset(runKey(run), field).expire(runKey(run), RUN_SECONDS).exec();
    for (const [error] of replies ?? []) if (error) throw error;
  }
}

/** Nothing if the value is not there, or no longer whole. */
export async function getValue<Value>(redis: Redis, run: string, name: string): Promise<Value | undefined> {
  const count = Number(await redis.hget(runKey(run), name));
  const pieces = await Promise.all(
    Array.from({ length: count }, (_, at) => redis.hgetBuffer(runKey(run), `${name} ${at}`)),
  );
  return count && pieces.every((piece) => piece !== null) ? deserialize(Buffer.concat(pieces)) : undefined;
}

export async function dropValue(redis: Redis, run: string, name: string): Promise<void> {
  const count = Number(await redis.hget(runKey(run), name));
  await redis.hdel(runKey(run), name, ...Array.from({ length: count }, (_, at) => `${name} ${at}`));
}

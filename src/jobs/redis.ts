import { Redis } from "ioredis";
import { InputError, messageOf } from "../core/errors.ts";

const CONNECT_MS = 5000;

/** Where a URL points, without its password. */
export function redisPlace(url: string): string {
  if (!/^rediss?:\/\//.test(url) || !URL.canParse(url))
    throw new InputError("--redis takes a URL such as redis://localhost:6379.");
  return `Redis at ${new URL(url).host}`;
}

/** Why a command failed, without the client's talk of its own options. */
export function redisFault(error: unknown): string {
  const message = messageOf((error as { previousErrors?: unknown[] }).previousErrors?.[0] ?? error);
  if (/maxRetriesPerRequest|enableOfflineQueue|Connection is closed/.test(message)) return "the connection was lost";
  return /\bOOM\b/.test(message) ? "it has reached its maxmemory" : message;
}

/**
 * A connection that is up. Later it reconnects by itself. Commands fail while it is down, unless it is `patient`,
 * and are never sent twice.
 */
export async function connectRedis(url: string, patient = false): Promise<Redis> {
  const place = redisPlace(url);
  const redis = new Redis(url, {
    lazyConnect: true,
    connectTimeout: CONNECT_MS,
    disconnectTimeout: 0,
    ...(patient
      ? { maxRetriesPerRequest: null }
      : {
          maxRetriesPerRequest: 0,
          enableOfflineQueue: false,
          autoResendUnfulfilledCommands: false,
          commandTimeout: 30_000,
        }),
  });
  let cause: unknown;
  redis.on("error", (error) => {
    cause = error;
  });
  // A server that accepts the connection and then says nothing would be waited on for ever.
  const timer = setTimeout(() => redis.disconnect(), CONNECT_MS);
  try {
    await redis.connect();
    return redis;
  } catch (error) {
    redis.disconnect();
    throw new InputError(`${place} cannot be reached (${messageOf(cause ?? error)}). Start it, or check --redis.`);
  } finally {
    clearTimeout(timer);
  }
}

import { isIP } from "node:net";
import { Redis } from "ioredis";
import { InputError, messageOf } from "../../core/errors.ts";
import { option, said, type Wording } from "../../core/messages.ts";

const CONNECT_MS = 5000;
/** A connection that owes an answer and is silent for so long is made anew, since its server may have been replaced. */
const SILENCE_MS = 30_000;
/** What a primary that has become a replica answers to a write, and to a read that was blocking. */
const DEMOTED = /\b(READONLY|UNBLOCKED)\b/;

/** Where a URL points, without its password. */
export function redisPlace(url: string): string {
  const { host, pathname, searchParams } = (/^rediss?:\/\//.test(url) && URL.parse(url)) || {};
  // The client takes anything but a number for database 0.
  if (!host || !/^\/?\d*$/.test(pathname ?? "") || !/^\d*$/.test(searchParams?.get("db") ?? ""))
    throw new InputError(
      "not-a-redis-url",
      said`${option("redis")} takes a URL such as redis://localhost:6379, or redis://localhost:6379/2 for database 2.`,
    );
  return `Redis at ${host}`;
}

/** Why a command failed, without the client's talk of its own options. */
export function redisFault(error: unknown): string | Wording {
  if (error instanceof InputError) return error.wording;
  const message = messageOf((error as { previousErrors?: unknown[] }).previousErrors?.[0] ?? error);
  if (/maxRetriesPerRequest|enableOfflineQueue|Connection is closed/.test(message)) return "the connection was lost";
  if (DEMOTED.test(message)) return "it is a read-only replica";
  return /\bOOM\b/.test(message) ? "it has reached its maxmemory" : message;
}

/** Why this server is no safe place for events and jobs, with the remedy. Nothing if it is, or may not be asked. */
export async function unfitness(redis: Redis): Promise<string | undefined> {
  const info = await redis.info().catch((error) => (/^NOPERM/.test(error.message) ? "" : Promise.reject(error)));
  const policy = /^maxmemory_policy:(\S+)/m.exec(info)?.[1] ?? "noeviction";
  if (policy !== "noeviction")
    return `its maxmemory-policy is ${policy}, which drops data unannounced. Set it to noeviction`;
  if (/^cluster_enabled:1/m.test(info)) return "it is part of a Redis Cluster. Name a server without cluster mode";
  return /^role:slave/m.test(info) ? "it is a replica. Name the primary" : undefined;
}

/**
 * A connection that is up, to a server that is fit. Later it reconnects by itself. Commands fail while it is down,
 * and are never sent twice, unless it is `patient`.
 */
export async function connectRedis(url: string, patient = false): Promise<Redis> {
  const place = redisPlace(url);
  const { protocol, hostname } = new URL(url);
  const isNamed = !isIP(hostname.replace(/^\[|\]$/g, ""));
  const redis = new Redis(url, {
    lazyConnect: true,
    connectTimeout: CONNECT_MS,
    disconnectTimeout: 0,
    socketTimeout: SILENCE_MS,
    retryStrategy: (attempt) => Math.min(100 * attempt, 1000),
    // A failover leaves the old primary connected, as a replica. A new connection looks the name up again.
    reconnectOnError: ({ message }) => DEMOTED.test(message),
    // Node sends no server name by itself, and hosted servers route by it.
    ...(protocol === "rediss:" && isNamed && { tls: { servername: hostname } }),
    ...(patient
      ? { maxRetriesPerRequest: null }
      : { maxRetriesPerRequest: 0, enableOfflineQueue: false, autoResendUnfulfilledCommands: false }),
  });
  let cause: unknown;
  redis.on("error", (error) => {
    if ((error as { command?: { name: string } }).command?.name === "select") {
      // The client would carry on in database 0.
      redis.disconnect(true);
      cause = new InputError(
        "redis-database-refused",
        said`${place} refuses database ${redis.options.db} (${error.message}). Check ${option("redis")}.`,
        { place, database: redis.options.db },
      );
    } else cause ??= error;
  });
  // A server that accepts the connection and then says nothing would be waited on for long.
  const timer = setTimeout(() => redis.disconnect(), CONNECT_MS);
  try {
    await redis.connect();
    const problem = await unfitness(redis);
    if (problem) throw new InputError("redis-unfit", `${place} cannot be used: ${problem}.`, { place });
    return redis;
  } catch (error) {
    redis.disconnect();
    throw (
      [cause, error].find((fault) => fault instanceof InputError) ??
      new InputError(
        "redis-unreachable",
        said`${place} cannot be reached (${messageOf(cause ?? error)}). Start it, or check ${option("redis")}.`,
        { place },
      )
    );
  } finally {
    clearTimeout(timer);
  }
}

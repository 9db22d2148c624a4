import type { Redis } from "ioredis";
import { InputError, NotSaved } from "../../core/errors.ts";
import { said } from "../../core/messages.ts";
import { redisFault } from "../../jobs/remote/redis.ts";
import type { Command } from "./commands.ts";
import { KEY_LIFE_MS, type KeyedRequest, packedReply, repeatedReply } from "./idempotency.ts";

/** What this needs of a stream's keys. */
interface Keys {
  readonly redis: Redis;
  key(kind: string): string;
  ifEqual(key: string, value: string, commands: readonly Command[]): Promise<unknown[] | null>;
}

const MOST_KEYS = 1_000_000;

/** Runs the commands that queue a request's events, unless some monitor has. It gives the results of the first time. */
export async function queuedOnce<Result extends object>(
  streams: Keys,
  request: KeyedRequest,
  commands: readonly Command[],
  results: Result[],
  mostKeys = MOST_KEYS,
): Promise<Result[]> {
  const { redis } = streams;
  const [key, allKeys] = [streams.key(`request:${request.key}`), streams.key("requests")];
  try {
    // Until the events are queued the key holds only the hash, so a request that failed halfway can be sent again.
    await redis.set(key, request.bodyHash, "PX", KEY_LIFE_MS, "NX");
    const replies = await streams.ifEqual(key, request.bodyHash, [
      ...commands,
      ["SET", key, packedReply(request, results), "PX", KEY_LIFE_MS],
      ["LPUSH", allKeys, key],
      ["PEXPIRE", allKeys, KEY_LIFE_MS],
    ]);
    if (!replies) return repeatedReply(request, (await redis.get(key)) ?? "");
    const oldest = (await redis.llen(allKeys)) > mostKeys && (await redis.rpop(allKeys));
    if (oldest) await redis.del(oldest);
    return results;
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new NotSaved(
      "events-not-confirmed",
      said`Redis did not confirm the events (${redisFault(error)}). Send them again, with the same key.`,
      { key: request.key },
    );
  }
}

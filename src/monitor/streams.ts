import { crc32 } from "node:zlib";
import type { Redis } from "ioredis";
import { InputError, messageOf, NotSaved } from "../core/errors.ts";
import { quoted } from "../core/words.ts";
import { checkWhole } from "../model/check-options.ts";
import { type EventReader, recordOf } from "./event-reader.ts";
import type { Refused } from "./results.ts";

export interface StreamOptions {
  /** The name that all of one stream's keys start with. "offpath" by default. */
  readonly stream?: string;
  /** Fixed by whoever comes first. 16 by default. */
  readonly partitions?: number;
}

/** Runs commands, each given as its length and its words, all or none, and only if the first key has this value. */
const IF_EQUAL = `
if redis.call("GET", KEYS[1]) ~= ARGV[1] then return false end
local replies, at = {}, 2
while at <= #ARGV do
  local length = tonumber(ARGV[at])
  replies[#replies + 1] = redis.call(unpack(ARGV, at + 1, at + length))
  at = at + length + 1
end
return replies`;

export type Command = readonly (string | number)[];

/** The keys of one partitioned stream of events in Redis. */
export class Streams {
  readonly redis: Redis;
  readonly name: string;
  readonly partitions: number;

  static async open(redis: Redis, { stream = "offpath", partitions }: StreamOptions): Promise<Streams> {
    checkWhole("--partitions", partitions, 1, 1024);
    if (!/^[\w.:-]{1,100}$/.test(stream))
      throw new InputError(`--stream ${quoted(stream)} may hold only letters, digits and . : - _`);
    await redis.set(`${stream}:partitions`, partitions ?? 16, "NX");
    const agreed = Number(await redis.get(`${stream}:partitions`));
    if (partitions !== undefined && partitions !== agreed)
      throw new InputError(
        `The stream ${stream} has ${agreed} partitions, not ${partitions}. Drop --partitions, or name a new --stream.`,
      );
    return new Streams(redis, stream, agreed);
  }

  private constructor(redis: Redis, name: string, partitions: number) {
    this.redis = redis;
    this.name = name;
    this.partitions = partitions;
  }

  key(kind: string, partition?: number): string {
    return partition === undefined ? `${this.name}:${kind}` : `${this.name}:${kind}:${partition}`;
  }

  partitionOf(id: string): number {
    return crc32(id) % this.partitions;
  }

  /** The replies, or null if `key` no longer has `value`. */
  ifEqual(key: string, value: string, commands: readonly Command[]): Promise<unknown[] | null> {
    const words = commands.flatMap((command) => [command.length, ...command]);
    return this.redis.call("EVAL", [IF_EQUAL, 1, key, value, ...words]) as Promise<unknown[] | null>;
  }

  /** Adds each event to its case's partition, in one transaction. */
  async send(lines: readonly string[], reader: EventReader): Promise<(Refused | { queued: true })[]> {
    const transaction = this.redis.multi();
    const results = lines.map((line): Refused | { queued: true } => {
      try {
        reader.read(recordOf(line));
      } catch (error) {
        if (error instanceof InputError) return { error: error.message };
        throw error;
      }
      transaction.xadd(this.key("events", this.partitionOf(reader.case)), "*", "event", line);
      return { queued: true };
    });
    const replies = await transaction.exec().catch((error): [unknown][] => [[error]]);
    const failure = replies?.find(([error]) => error)?.[0];
    if (failure)
      throw new NotSaved(`Redis did not confirm the events (${messageOf(failure)}). Send them again, with their ids.`);
    return results;
  }
}

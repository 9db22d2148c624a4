import { crc32 } from "node:zlib";
import type { Redis } from "ioredis";
import { InputError, NotSaved } from "../core/errors.ts";
import { quoted } from "../core/words.ts";
import { redisFault } from "../jobs/redis.ts";
import { checkWhole } from "../model/check-options.ts";
import { type EventReader, recordOf } from "./event-reader.ts";
import type { Refused } from "./results.ts";

export interface StreamOptions {
  /** The name that all of one stream's keys start with. "offpath" by default. */
  readonly stream?: string;
  /** Fixed by whoever comes first. 16 by default. */
  readonly partitions?: number;
}

export const MOST_PARTITIONS = 1024;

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
    checkWhole("--partitions", partitions, 1, MOST_PARTITIONS);
    if (!/^[\w.:-]{1,100}$/.test(stream))
      throw new InputError(`--stream ${quoted(stream)} may hold only letters, digits and . : - _`);
    const known = Number(await redis.get(`${stream}:partitions`));
    const streams = new Streams(redis, stream, partitions ?? (known || 16));
    await streams.confirmPartitions();
    return streams;
  }

  private constructor(redis: Redis, name: string, partitions: number) {
    this.redis = redis;
    this.name = name;
    this.partitions = partitions;
  }

  /** States the count unless Redis has one, which it no longer does after a restart without its data. */
  async confirmPartitions(): Promise<void> {
    await this.redis.set(this.key("partitions"), this.partitions, "NX");
    const agreed = Number(await this.redis.get(this.key("partitions")));
    if (agreed === this.partitions) return;
    const problem = `The stream ${this.name} has ${agreed} partitions, not ${this.partitions}`;
    throw new InputError(`${problem}. Start without --partitions, or name a new --stream.`);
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
      throw new NotSaved(`Redis did not confirm the events (${redisFault(failure)}). Send them again, with their ids.`);
    return results;
  }
}

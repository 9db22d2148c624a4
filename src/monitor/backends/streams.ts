import { crc32 } from "node:zlib";
import type { Redis } from "ioredis";
import { checkWhole } from "../../core/checks.ts";
import { InputError, NotSaved } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import { once } from "../../core/once.ts";
import { quoted } from "../../core/words.ts";
import { redisFault } from "../../jobs/remote/redis.ts";
import type { EventReader } from "../input/event-reader.ts";
import { recordOf } from "../input/record.ts";
import { type Refused, refused } from "../results.ts";
import { type Command, inRuns, runIfEqual } from "./commands.ts";
import type { KeyedRequest } from "./idempotency.ts";
import { queuedOnce } from "./queued-once.ts";
import { SharedContext } from "./shared-context.ts";

export interface StreamOptions {
  /** The name that all of one stream's keys start with. "offpath" by default. */
  readonly stream?: string;
  /** Fixed by whoever comes first. 16 by default. */
  readonly partitions?: number;
}

export const MOST_PARTITIONS = 1024;

/** The keys of one partitioned stream of events in Redis. */
export class Streams {
  readonly redis: Redis;
  readonly name: string;
  readonly partitions: number;
  readonly context: SharedContext = new SharedContext(this);

  static async open(redis: Redis, { stream = "offpath", partitions }: StreamOptions): Promise<Streams> {
    checkWhole("partitions", partitions, 1, MOST_PARTITIONS);
    if (!/^[\w.:-]{1,100}$/.test(stream))
      throw new InputError(
        "bad-stream-name",
        said`${option("stream")} ${quoted(stream)} may hold only letters, digits and . : - _`,
        { stream },
      );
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
    const agreed = Number(await this.agreeOn("partitions", this.partitions));
    if (agreed === this.partitions) return;
    const problem = `The stream ${this.name} has ${agreed} partitions, not ${this.partitions}`;
    throw new InputError(
      "partitions-differ",
      said`${problem}. Start without ${option("partitions")}, or name a new ${option("stream")}.`,
      { stream: this.name, partitions: agreed, given: this.partitions },
    );
  }

  /** Sets one of the stream's values unless Redis has it, and returns the one that holds. */
  async agreeOn(kind: string, value: string | number): Promise<string> {
    const [, agreed] = await this.evenIfFull([
      ["SET", this.key(kind), value, "NX"],
      ["GET", this.key(kind)],
    ]);
    return agreed as string;
  }

  key(kind: string, partition?: number): string {
    return partition === undefined ? `${this.name}:${kind}` : `${this.name}:${kind}:${partition}`;
  }

  partitionOf(id: string): number {
    return crc32(id) % this.partitions;
  }

  /** The replies, or null if `key` no longer has `value`. */
  ifEqual(key: string, value: string, commands: readonly Command[]): Promise<unknown[] | null> {
    return runIfEqual(this.redis, key, value, commands);
  }

  /**
   * For the small writes without which a full Redis could not be drained. Redis checks its memory at a script's first
   * write only, and lets a deletion pass.
   */
  async evenIfFull(commands: readonly Command[]): Promise<unknown[]> {
    return (await this.#asOne([["DEL", this.key("absent")], ...commands])).slice(1);
  }

  /** Adds each event to its case's partition, in one step. */
  async send(
    lines: readonly string[],
    reader: EventReader,
    request?: KeyedRequest,
  ): Promise<(Refused | { queued: true })[]> {
    const queued = new Map<number, string[]>();
    const noted = await this.context.noted(lines, reader).catch((error) => Promise.reject(notConfirmed(error)));
    const results = noted.map((line): Refused | { queued: true } => {
      try {
        reader.read(recordOf(line));
      } catch (error) {
        return refused(error);
      }
      once(queued, this.partitionOf(reader.case), () => []).push(line);
      return { queued: true };
    });
    const commands = [...queued].flatMap(([partition, events]) =>
      inRuns(["XADD", this.key("events", partition), "*", "event"], events, 1),
    );
    if (request) return queuedOnce(this, request, commands, results);
    await this.#asOne(commands).catch((error) => Promise.reject(notConfirmed(error)));
    return results;
  }

  async #asOne(commands: readonly Command[]): Promise<unknown[]> {
    const replies = await this.ifEqual(this.key("absent"), "", commands);
    if (!replies) throw new Error(`the key ${this.key("absent")} is in the way. Delete it`);
    return replies;
  }
}

function notConfirmed(failure: unknown): NotSaved {
  return new NotSaved(
    "events-not-confirmed",
    said`Redis did not confirm the events (${redisFault(failure)}). Send them again, with their ids.`,
  );
}

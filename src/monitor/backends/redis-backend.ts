import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import type { Redis } from "ioredis";
import { InputError } from "../../core/errors.ts";
import { said, worded } from "../../core/messages.ts";
import { connectRedis, redisFault, redisPlace } from "../../jobs/remote/redis.ts";
import { RedisHealth } from "../../jobs/remote/redis-health.ts";
import type { Model } from "../../model/model.ts";
import { newToken } from "../../serve/token.ts";
import { MonitorContext } from "../engine/context.ts";
import type { Tracker } from "../engine/tracker.ts";
import type { JoinedLines } from "../input/joined-lines.ts";
import { checkSameProcess, limitsOf, type MonitorOptions } from "../options.ts";
import { RedisRecords } from "../outcomes/redis-records.ts";
import type { Result } from "../results.ts";
import type { MonitorBackend } from "./backend.ts";
import type { KeyedRequest } from "./idempotency.ts";
import { LEASE_MS, Partition } from "./partition.ts";
import { MOST_PARTITIONS, type StreamOptions, Streams } from "./streams.ts";

export interface SharedOptions extends MonitorOptions, StreamOptions {
  /** Hears the results of this monitor's partitions, once Redis has them. */
  readonly onResults?: (results: readonly Result[]) => void;
}

const BEAT_MS = 1000;
const WAIT_MS = 250;
/** Each of another partition, so that one is scored while Redis reads or writes the others. */
const BATCHES_AT_ONCE = 3;

/** One of any number of monitors that share a partitioned stream. Each takes its fair part, and those of the dead. */
export class RedisBackend implements MonitorBackend {
  readonly context: MonitorContext;
  readonly records: RedisRecords;
  readonly #streams: Streams;
  /** A connection of its own, since a blocking read holds one up. */
  readonly #waiter: Redis;
  readonly #health: RedisHealth;
  readonly #id = randomUUID();
  readonly #owned = new Set<Partition>();
  readonly #running: Promise<unknown>;
  /** How many partitions are this monitor's due. */
  #share = 0;
  #nextBalance = 0;
  #stopping = false;

  static async open(url: string, options: SharedOptions, joined?: JoinedLines): Promise<RedisBackend> {
    // The stream's own count is not known yet, so this checks all that does not depend on it.
    limitsOf(options, options.partitions ?? MOST_PARTITIONS);
    const redis = await connectRedis(url);
    try {
      const streams = await Streams.open(redis, options);
      const context = new MonitorContext(options, streams.partitions, joined);
      checkSameProcess(JSON.parse((await redis.get(streams.key("activities"))) ?? "[]"), options.model);
      await streams.evenIfFull([["SET", streams.key("activities"), JSON.stringify(options.model.plan.activities)]]);
      return new RedisBackend(context, streams, await connectRedis(url), redisPlace(url), options.onResults);
    } catch (error) {
      redis.disconnect();
      throw error instanceof InputError
        ? error
        : new InputError("redis-failed", said`${redisPlace(url)} failed: ${redisFault(error)}.`, {
            place: redisPlace(url),
          });
    }
  }

  private constructor(
    context: MonitorContext,
    streams: Streams,
    waiter: Redis,
    place: string,
    onResults: SharedOptions["onResults"],
  ) {
    this.context = context;
    this.records = new RedisRecords(streams, context.options);
    this.#streams = streams;
    this.#waiter = waiter;
    const { redis, partitions } = streams;
    this.#health = new RedisHealth(redis, place, context.notify);
    // After a failover or a restart Redis may lack the last writes, so all is read afresh, and from the same server.
    redis.on("ready", () => {
      for (const partition of this.#owned) this.#giveUp(partition);
      this.#nextBalance = 0;
      if (waiter.status === "ready") waiter.disconnect(true);
    });
    const probe = (): Promise<void> => this.#health.probe(() => redis.set(streams.key("partitions"), partitions, "NX"));
    // Leases are renewed apart from the work, which a large takeover can hold up.
    this.#running = Promise.all([
      // Only the probe notices silence, so it must not wait behind a command that a freeze has caught.
      this.#repeat("probing", probe, BEAT_MS),
      this.#repeat("beat", () => this.#beat(), BEAT_MS),
      this.#repeat("work", () => this.#balance().then(() => this.#work(onResults))),
    ]);
  }

  get trouble(): string | undefined {
    const { trouble } = this.#health;
    return trouble && worded(trouble);
  }

  trackers(): Tracker[] {
    return [...this.#owned].flatMap(({ tracker }) => tracker ?? []);
  }

  accept(lines: readonly string[], request?: KeyedRequest): ReturnType<Streams["send"]> {
    return this.#streams.send(this.context.withJoins(lines), this.context.scorer.reader, request);
  }

  /** The monitors of one stream share a token, so that a client may reach any of them. */
  keptToken(): Promise<string> {
    return this.#streams.agreeOn("token", newToken());
  }

  swap(model: Model): void {
    for (const tracker of this.trackers()) tracker.checkReadable(model);
    this.context.swap(model);
  }

  async close(): Promise<void> {
    this.#stopping = true;
    this.#health.close();
    const { redis } = this.#streams;
    if (this.#health.isAway) for (const connection of [redis, this.#waiter]) connection.disconnect();
    await this.#running;
    await Promise.allSettled([
      redis.zrem(this.#streams.key("monitors"), this.#id),
      ...[...this.#owned].map((partition) => partition.release()),
    ]);
    redis.disconnect();
    this.#waiter.disconnect();
  }

  async #repeat(activity: string, step: () => Promise<unknown>, pauseMs = 0): Promise<void> {
    while (!this.#stopping) {
      const fault = await step().then(() => undefined, redisFault);
      this.#health.note(activity, fault);
      if ((fault || pauseMs) && !this.#stopping) await setTimeout(fault ? BEAT_MS : pauseMs);
    }
  }

  /** Counts the live monitors by Redis's own clock, since those of machines differ. */
  async #beat(): Promise<void> {
    const { redis } = this.#streams;
    const key = this.#streams.key("monitors");
    const now = 1000 * Number((await redis.time())[0]);
    const replies = await this.#streams.evenIfFull([
      ["ZADD", key, now, this.#id],
      ["ZREMRANGEBYSCORE", key, 0, now - LEASE_MS],
      ["ZRANGE", key, 0, -1],
    ]);
    const members = (replies[2] as string[]).sort();
    this.#share = Math.ceil((this.#streams.partitions - members.indexOf(this.#id)) / members.length);
    for (const partition of this.#owned) if (!(await partition.renew())) await this.#giveUp(partition);
  }

  async #balance(): Promise<void> {
    if (Date.now() < this.#nextBalance) return;
    await this.#beat();
    await this.#streams.confirmPartitions();
    const { partitions } = this.#streams;
    const fair = this.#share;
    for (const partition of [...this.#owned].slice(fair)) await this.#giveUp(partition);
    for (let number = 0; number < partitions && this.#owned.size < fair && !this.#stopping; number++) {
      const partition = new Partition(this.#streams, number);
      if ([...this.#owned].some((owned) => owned.number === number) || !(await partition.acquire())) continue;
      this.#owned.add(partition);
      await partition.load(this.context).catch((error) => this.#giveUp(partition).then(() => Promise.reject(error)));
    }
    this.#nextBalance = Date.now() + BEAT_MS;
  }

  async #work(onResults: SharedOptions["onResults"]): Promise<void> {
    const owned = [...this.#owned];
    const keys = owned.map(({ number }) => this.#streams.key("events", number));
    // Finished entries are deleted, so any entry at all means work.
    const filled = owned.length
      ? await this.#waiter.xread("COUNT", 1, "BLOCK", WAIT_MS, "STREAMS", ...keys, ...keys.map(() => "0"))
      : await setTimeout(WAIT_MS, null);
    const due = (filled ?? []).map(([key]) => owned[keys.indexOf(key)]);
    const takeTurns = async (): Promise<void> => {
      for (let partition = due.shift(); partition; partition = due.shift()) await this.#workOn(partition, onResults);
    };
    for (const lane of await Promise.allSettled(Array.from({ length: BATCHES_AT_ONCE }, takeTurns)))
      if (lane.status === "rejected") throw lane.reason;
  }

  async #workOn(partition: Partition, onResults: SharedOptions["onResults"]): Promise<void> {
    if (!this.#owned.has(partition)) return;
    // After a failure nobody knows what Redis took, so the partition is loaded afresh.
    const results = await partition
      .work(partition.tracker as Tracker, this.context)
      .catch((error) => this.#giveUp(partition).then(() => Promise.reject(error)));
    if (results) onResults?.(results);
    else await this.#giveUp(partition);
  }

  async #giveUp(partition: Partition): Promise<void> {
    this.#owned.delete(partition);
    await partition.release().catch(() => {});
  }
}

import type { Command } from "../backends/commands.ts";
import type { Streams } from "../backends/streams.ts";
import type { Backlog, Delivery, StoredOutbox } from "./outbox.ts";

// KEYS are a sorted set of ids by the time that they are due, and a hash of the deliveries. Each script removes before
// it adds, since a full Redis refuses only a script whose first write takes memory.

const CLAIM = `
local claimed = {}
for _, id in ipairs(redis.call("ZRANGEBYSCORE", KEYS[1], 0, ARGV[2], "LIMIT", 0, ARGV[1])) do
  redis.call("ZREM", KEYS[1], id)
  local json = redis.call("HGET", KEYS[2], id)
  if json then
    redis.call("ZADD", KEYS[1], ARGV[3], id)
    claimed[#claimed + 1] = json
  end
end
return claimed`;

/** Takes an id, a score and a delivery for each, which is "" if it arrived. What another monitor delivered stays gone. */
const SETTLE = `
for at = 1, #ARGV, 3 do
  if redis.call("ZREM", KEYS[1], ARGV[at]) == 1 and ARGV[at + 2] ~= "" then
    redis.call("ZADD", KEYS[1], ARGV[at + 1], ARGV[at])
    redis.call("HSET", KEYS[2], ARGV[at], ARGV[at + 2])
  else
    redis.call("HDEL", KEYS[2], ARGV[at])
  end
end`;

/** The score of a delivery that has failed for good. */
const FAILED = -1;
const AT_ONCE = 500;

/** One for all the monitors of a stream, so any of them sends what a dead one left. */
export class RedisOutbox implements StoredOutbox {
  readonly #redis: Streams["redis"];
  readonly #due: string;
  readonly #deliveries: string;

  constructor(streams: Streams) {
    this.#redis = streams.redis;
    this.#due = streams.key("deliveries:due");
    this.#deliveries = streams.key("deliveries");
  }

  commandsToAdd(delivery: Delivery): Command[] {
    return [
      ["HSET", this.#deliveries, delivery.id, JSON.stringify(delivery)],
      ["ZADD", this.#due, delivery.due ?? FAILED, delivery.id],
    ];
  }

  async claim(count: number, now: number, until: number): Promise<Delivery[]> {
    return ((await this.#run(CLAIM, [count, now, until])) as string[]).map((json) => JSON.parse(json));
  }

  async settle(arrived: readonly Delivery[], others: readonly Delivery[]): Promise<void> {
    await this.#run(SETTLE, [
      ...arrived.flatMap(({ id }) => [id, 0, ""]),
      ...others.flatMap((delivery) => [delivery.id, delivery.due ?? FAILED, JSON.stringify(delivery)]),
    ]);
  }

  async backlog(): Promise<Backlog> {
    const [pending, failed] = await Promise.all([
      this.#redis.zcount(this.#due, 0, "+inf"),
      this.#redis.zcount(this.#due, FAILED, FAILED),
    ]);
    return { pending, failed };
  }

  async makeDue(now: number): Promise<void> {
    const { pending, failed } = await this.backlog();
    const afresh = (delivery: Delivery): Delivery => ({ ...delivery, attempts: 0, due: now });
    for (const [from, to] of [
      [FAILED, FAILED],
      [now + 1, "+inf"],
    ]) {
      // Those that fail again meanwhile come back into the range, so the count is what ends this.
      for (let left = pending + failed; left > 0; left -= AT_ONCE) {
        const ids = await this.#redis.zrangebyscore(this.#due, from, to, "LIMIT", 0, AT_ONCE);
        if (!ids.length) break;
        await this.settle([], (await this.#read(ids)).map(afresh));
      }
    }
  }

  async list(count: number): Promise<Delivery[]> {
    return this.#read(await this.#redis.zrangebyscore(this.#due, FAILED, "+inf", "LIMIT", 0, count));
  }

  async #read(ids: string[]): Promise<Delivery[]> {
    const texts = ids.length ? await this.#redis.hmget(this.#deliveries, ...ids) : [];
    return texts.flatMap((json) => (json ? [JSON.parse(json)] : []));
  }

  #run(script: string, words: (string | number)[]): Promise<unknown> {
    return this.#redis.call("EVAL", [script, 2, this.#due, this.#deliveries, ...words]);
  }
}

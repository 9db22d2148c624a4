import type { Command } from "../backends/commands.ts";
import type { Streams } from "../backends/streams.ts";
import { deliveryOf } from "../delivery/outbox.ts";
import { RedisOutbox } from "../delivery/redis-outbox.ts";
import { newSecret } from "../delivery/signing.ts";
import type { WebhookOptions } from "../delivery/webhook.ts";
import type { Alarm } from "../engine/running-case.ts";
import type { AlarmRecords } from "./alarm-records.ts";
import { RedisOutcomes } from "./redis-outcomes.ts";

const SECRET = "webhook-secret";

export class RedisRecords implements AlarmRecords {
  readonly outcomes: RedisOutcomes;
  readonly outbox: RedisOutbox;
  readonly #streams: Streams;
  readonly #delivers: boolean;

  constructor(streams: Streams, { webhook }: WebhookOptions) {
    this.outcomes = new RedisOutcomes(streams);
    this.outbox = new RedisOutbox(streams);
    this.#streams = streams;
    this.#delivers = webhook !== undefined;
  }

  commandsToAdd(alarm: Alarm): Command[] {
    const commands = this.outcomes.commandsToAdd(alarm);
    return this.#delivers ? [...commands, ...this.outbox.commandsToAdd(deliveryOf(alarm))] : commands;
  }

  async keptSecret(): ReturnType<AlarmRecords["keptSecret"]> {
    const secret = await this.#streams.agreeOn(SECRET, newSecret());
    return { secret, place: `the Redis key ${this.#streams.key(SECRET)}` };
  }
}

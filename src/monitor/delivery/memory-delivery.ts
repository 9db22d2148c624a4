import { setTimeout } from "node:timers/promises";
import { InputError } from "../../core/errors.ts";
import { type Message, message, option, said } from "../../core/messages.ts";
import type { Alarm } from "../engine/running-case.ts";
import { MemoryOutbox } from "./memory-outbox.ts";
import { deliveryOf } from "./outbox.ts";
import { Sender } from "./sender.ts";
import { SECRET_FORM, SECRET_VARIABLE } from "./signing.ts";
import { givenKeys, TIMEOUT_MS, Webhook, type WebhookOptions } from "./webhook.ts";

export interface DeliveryTotals {
  readonly delivered: number;
  readonly undelivered: number;
}

const LOOK_MS = 20;
/** At the end there is no time for long waits between attempts. */
const AGAIN_MS = 2000;

/** Delivery for a monitor without a store: it retries while the process lives. */
export class MemoryDelivery {
  readonly #outbox = new MemoryOutbox();
  readonly #sender: Sender;
  readonly #notify: (notice: Message) => void;
  #overflowed = false;
  #closed?: Promise<DeliveryTotals>;

  /** Nothing, if the options name no webhook. */
  static of(options: WebhookOptions, notify: (notice: Message) => void): MemoryDelivery | undefined {
    const keys = givenKeys(options);
    if (options.webhook === undefined) return undefined;
    if (keys) return new MemoryDelivery(new Webhook(options.webhook, keys), notify);
    throw new InputError(
      "webhook-without-secret",
      said`This monitor has no store in which to keep a secret for ${option("webhook")}. Set ${SECRET_VARIABLE} to ${SECRET_FORM}`,
    );
  }

  private constructor(webhook: Webhook, notify: (notice: Message) => void) {
    this.#sender = new Sender(this.#outbox, webhook, notify);
    this.#notify = notify;
  }

  get isClosed(): boolean {
    return !!this.#closed;
  }

  add(alarm: Alarm): void {
    const fits = this.#outbox.add(deliveryOf(alarm));
    // The sender may be about to rest, and would then miss a call made now.
    setImmediate(() => this.#sender.wake());
    if (fits || this.#overflowed) return;
    this.#overflowed = true;
    const { host } = this.#sender;
    const text = `Too many alarms wait for the webhook at ${host}, so new ones are left out. A monitor with a store keeps them all.`;
    this.#notify(message("outbox-full", text, { host }));
  }

  /** Goes on until nothing is pending, or until nothing has arrived for `patienceMs`. */
  close(patienceMs = TIMEOUT_MS): Promise<DeliveryTotals> {
    this.#closed ??= this.#finish(patienceMs);
    return this.#closed;
  }

  async #finish(patienceMs: number): Promise<DeliveryTotals> {
    const { counts } = this.#sender;
    let [delivered, lastArrival, lastPush] = [counts.delivered, Date.now(), 0];
    while ((await this.#outbox.backlog()).pending && !this.#sender.gone && Date.now() - lastArrival < patienceMs) {
      if (Date.now() - lastPush > AGAIN_MS) {
        lastPush = Date.now();
        await this.#outbox.makeDue(lastPush);
      }
      await setTimeout(LOOK_MS);
      if (counts.delivered > delivered) [delivered, lastArrival] = [counts.delivered, Date.now()];
    }
    await this.#sender.stop();
    const { pending, failed } = await this.#outbox.backlog();
    return { delivered: counts.delivered, undelivered: pending + failed };
  }
}

import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";
import type { EventRecord } from "../ingest/read-log.ts";
import { type Model, readsInOrder } from "../model/model.ts";
import { type DeliveryTotals, MemoryDelivery } from "./delivery/memory-delivery.ts";
import { MonitorContext } from "./engine/context.ts";
import { Tracker } from "./engine/tracker.ts";
import { MemoryJournal } from "./journals/journal.ts";
import type { MonitorOptions } from "./options.ts";
import type { Result } from "./results.ts";

/** Scores running cases event by event, and raises one alarm for each that looks like turning out deviant. */
export class Monitor {
  readonly #context: MonitorContext;
  readonly #tracker: Tracker;
  readonly #delivery?: MemoryDelivery;

  constructor(options: MonitorOptions) {
    this.#context = new MonitorContext(options);
    // The reasons of an LSTM rest on the whole sequence.
    const keeps = options.keepEvents !== false || readsInOrder(options.model);
    this.#tracker = new Tracker(this.#context, keeps ? new MemoryJournal() : undefined);
    this.#delivery = MemoryDelivery.of(options, this.#context.notify);
    this.#tracker.onAlarm = (alarm) => this.#delivery?.add(alarm);
  }

  get openCases(): number {
    return this.#tracker.registry.counts.open;
  }

  /** What became of the events so far. */
  get counts(): Readonly<MonitorContext["counts"]> {
    return { ...this.#context.counts };
  }

  /** Takes an event, as an object or a line of JSON. A bad one gives `{ error }`, and changes nothing. */
  push(event: EventRecord | string): Result {
    return this.pushAll([event])[0];
  }

  /** The same for several events, and several times quicker for each. */
  pushAll(events: readonly (EventRecord | string)[]): Result[] {
    if (this.#delivery?.isClosed)
      throw new InputError("monitor-closed", "This monitor is closed, so its alarms would not reach the webhook.");
    return this.#tracker.observe(events);
  }

  /** From now on, cases are scored as if `model` had seen all of their events. Their alarms stand. */
  swap(model: Model): void {
    if (!this.#tracker.journal)
      throw new InputError(
        "events-not-kept",
        said`A monitor with ${option("keepEvents")} set to false cannot swap its model.`,
      );
    this.#tracker.checkReadable(model);
    this.#context.swap(model);
  }

  /** With a `webhook`, waits until it has taken every alarm, or has taken none for `patienceMs`: 15,000 by default. */
  async close(patienceMs?: number): Promise<DeliveryTotals> {
    return (await this.#delivery?.close(patienceMs)) ?? { delivered: 0, undelivered: 0 };
  }
}

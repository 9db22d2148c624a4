import type { Backlog, Delivery, Outbox } from "./outbox.ts";

/** About 100,000 alarms. */
const MOST_CHARACTERS = 50_000_000;

/** For a monitor without a store. Nobody could send a failed delivery again, so only their number is kept. */
export class MemoryOutbox implements Outbox {
  readonly #pending = new Map<string, Delivery>();
  #room: number;
  #failed = 0;

  constructor(mostCharacters = MOST_CHARACTERS) {
    this.#room = mostCharacters;
  }

  /** False if there is no room, and the delivery then counts as failed. */
  add(delivery: Delivery): boolean {
    if (this.#pending.has(delivery.id)) return true;
    if (delivery.body.length > this.#room) {
      this.#failed++;
      return false;
    }
    this.#room -= delivery.body.length;
    this.#pending.set(delivery.id, delivery);
    return true;
  }

  async claim(count: number, now: number): Promise<Delivery[]> {
    const due: Delivery[] = [];
    for (const delivery of this.#pending.values())
      if (Number(delivery.due) <= now && due.push(delivery) === count) break;
    return due;
  }

  async settle(arrived: readonly Delivery[], others: readonly Delivery[]): Promise<void> {
    for (const { id, body } of [...arrived, ...others]) if (this.#pending.delete(id)) this.#room += body.length;
    for (const delivery of others) {
      if (delivery.due === null) this.#failed++;
      else this.add(delivery);
    }
  }

  async backlog(): Promise<Backlog> {
    return { pending: this.#pending.size, failed: this.#failed };
  }

  async makeDue(now: number): Promise<void> {
    for (const [id, delivery] of this.#pending) this.#pending.set(id, { ...delivery, attempts: 0, due: now });
  }
}

import type { Alarm } from "../engine/running-case.ts";

/** An alarm that the webhook has not taken yet. */
export interface Delivery {
  /** The alarm's. */
  readonly id: string;
  readonly case: string;
  /** Made once, so that every attempt sends the same bytes. */
  readonly body: string;
  readonly attempts: number;
  /** The real time of the next attempt, or null once it has failed for good. */
  readonly due: number | null;
  /** Why the latest attempt failed. */
  readonly fault?: string;
}

export interface Backlog {
  readonly pending: number;
  readonly failed: number;
}

/** Where deliveries wait. How they get in is up to each kind, since that happens in the step that stores the alarm. */
export interface Outbox {
  /** Up to `count` that are due by `now`. Where several monitors send, the others leave them alone until `until`. */
  claim(count: number, now: number, until: number): Promise<Delivery[]>;
  /** Removes those that arrived, and keeps the new state of the others. */
  settle(arrived: readonly Delivery[], others: readonly Delivery[]): Promise<void>;
  backlog(): Promise<Backlog>;
  /** Makes due what waits or has failed. Its attempts start afresh, so that asking early never uses them up. */
  makeDue(now: number): Promise<void>;
}

export interface StoredOutbox extends Outbox {
  /** The failed ones first, and then those that are due soonest. */
  list(count: number): Promise<Delivery[]>;
}

export function deliveryOf(alarm: Alarm, now = Date.now()): Delivery {
  const body = JSON.stringify({ type: "alarm.raised", timestamp: new Date(now).toISOString(), data: alarm });
  return { id: alarm.id, case: alarm.case, body, attempts: 0, due: now };
}

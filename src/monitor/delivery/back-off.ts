import type { Delivery } from "./outbox.ts";
import type { Reply } from "./webhook.ts";

const [MINUTE, HOUR] = [60, 3600];
/** The seconds between attempts: the example of Standard Webhooks, with two more early ones for a brief fault. */
const WAITS = [1, 5, 30, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR];
/** Each wait is longer by up to this part, so that alarms that failed together do not all come back together. */
const JITTER = 0.2;

export const MOST_ATTEMPTS = WAITS.length + 1;

/** A delivery after an attempt that failed at `now`. */
export function afterFailure(delivery: Delivery, { fault, waitMs = 0 }: Reply, now: number): Delivery {
  const attempts = delivery.attempts + 1;
  if (attempts >= MOST_ATTEMPTS) return { ...delivery, attempts, fault, due: null };
  // An alarm's id is a hash, so it spreads the waits as a random draw would.
  const spread = (Number.parseInt(delivery.id.slice(0, 2), 16) || 0) / 256;
  const wait = 1000 * WAITS[attempts - 1] * (1 + JITTER * spread);
  return { ...delivery, attempts, fault, due: now + Math.round(Math.max(wait, waitMs)) };
}

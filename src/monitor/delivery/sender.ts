import { setTimeout as sleep } from "node:timers/promises";
import { type Message, message } from "../../core/messages.ts";
import { counted } from "../../core/words.ts";
import { afterFailure, MOST_ATTEMPTS } from "./back-off.ts";
import type { Delivery, Outbox } from "./outbox.ts";
import { type Reply, TIMEOUT_MS, type Webhook } from "./webhook.ts";

/** The requests under way at once, and so the most deliveries in memory. */
const AT_ONCE = 16;
const POLL_MS = 100;
/** After a round in which nothing arrived. It keeps a large backlog for a dead receiver from taking the processor. */
const REST_MS = 250;
const CLAIM_MS = TIMEOUT_MS + 5000;
/** How long a stop waits for the requests under way, and then for the store. */
const GRACE_MS = 1000;
const NOTICE_EVERY_MS = 60_000;

/** Posts what is due in an outbox, in rounds, beside the scoring. A delivery leaves the outbox only once it has arrived. */
export class Sender {
  readonly host: string;
  /** Since the start. */
  readonly counts = { delivered: 0, failedAttempts: 0 };
  /** Why the latest round had a failure, if it had. */
  fault?: string;
  /** The receiver answered 410 Gone, so nothing is sent until `retry`. */
  gone = false;
  readonly #outbox: Outbox;
  readonly #webhook: Webhook;
  readonly #notify: (notice: Message) => void;
  readonly #running: Promise<void>;
  readonly #lastNotices = new Map<string, number>();
  #attempts: AbortController[] = [];
  #unsettled?: Parameters<Outbox["settle"]>;
  #restUntil = 0;
  #stopped = false;
  #wake = (): void => {};

  constructor(outbox: Outbox, webhook: Webhook, notify: (notice: Message) => void) {
    this.host = webhook.host;
    this.#outbox = outbox;
    this.#webhook = webhook;
    this.#notify = notify;
    this.#running = this.#run();
  }

  /** Looks for new deliveries now, and not at the next poll. */
  wake(): void {
    this.#wake();
  }

  /** Sends all that is pending or failed, without waiting for its time. */
  async retry(): Promise<void> {
    await this.#outbox.makeDue(Date.now());
    this.gone = false;
    this.#restUntil = 0;
    this.wake();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    this.wake();
    const ended = (): Promise<void> => Promise.race([this.#running, sleep(GRACE_MS, undefined, { ref: false })]);
    await ended();
    for (const attempt of this.#attempts) attempt.abort();
    await ended();
  }

  async #run(): Promise<void> {
    while (!this.#stopped) {
      // The backend reports a store that fails, and the next round tries it again.
      const sent = await this.#round().catch(() => this.#rest(GRACE_MS));
      if (sent || this.#stopped) continue;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        setTimeout(resolve, POLL_MS).unref();
      });
    }
  }

  async #round(): Promise<boolean> {
    if (Date.now() < this.#restUntil) return false;
    await this.#settle();
    if (this.gone) return false;
    const due = await this.#outbox.claim(AT_ONCE, Date.now(), Date.now() + CLAIM_MS);
    if (!due.length) return false;
    this.#attempts = due.map(() => new AbortController());
    if (this.#stopped) for (const attempt of this.#attempts) attempt.abort();
    const replies = await Promise.all(due.map((delivery, at) => this.#webhook.post(delivery, this.#attempts[at])));
    const arrived = due.filter((_, at) => !replies[at].fault);
    this.counts.delivered += arrived.length;
    this.fault = undefined;
    const others = due.flatMap((delivery, at) => (replies[at].fault ? this.#failed(delivery, replies[at]) : []));
    if (!arrived.length) this.#rest(REST_MS);
    this.#unsettled = [arrived, others];
    await this.#settle();
    return true;
  }

  /** Nothing more is sent until the store has taken a round's results, or a full disk would repeat them without end. */
  async #settle(): Promise<void> {
    if (this.#unsettled) await this.#outbox.settle(...this.#unsettled);
    this.#unsettled = undefined;
  }

  #failed(delivery: Delivery, reply: Reply): Delivery {
    // An attempt that the stop cut short is not the receiver's fault.
    if (this.#stopped && !reply.status) return delivery;
    const next = afterFailure(delivery, reply, Date.now());
    const place = `The webhook at ${this.host}`;
    this.counts.failedAttempts++;
    this.fault = reply.fault;
    this.#rest(reply.waitMs ?? 0);
    if (reply.status === 410) {
      this.gone = true;
      this.#tell("webhook-gone", `${place} answered 410 Gone, so no more alarms are sent to it.`);
    } else if (next.due === null)
      this.#tell(
        "delivery-failed",
        `${place} did not take an alarm in ${counted(MOST_ATTEMPTS, "attempt")}: ${reply.fault}.`,
      );
    else this.#tell("webhook-failing", `${place} did not take an alarm: ${reply.fault}. It will be sent again.`);
    return next;
  }

  #rest(milliseconds: number): void {
    this.#restUntil = Math.max(this.#restUntil, Date.now() + milliseconds);
  }

  #tell(code: string, text: string): void {
    if (Date.now() - (this.#lastNotices.get(code) ?? 0) < NOTICE_EVERY_MS) return;
    this.#lastNotices.set(code, Date.now());
    this.#notify(message(code, text, { host: this.host }));
  }
}

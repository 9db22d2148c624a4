import type { Redis } from "ioredis";
import { type Message, message, said, type Wording } from "../../core/messages.ts";
import { redisFault, unfitness } from "./redis.ts";

const ANSWER_MS = 2000;

/** What is wrong with a Redis at the moment. Each activity's fault stands until that activity succeeds. */
export class RedisHealth {
  /** Whether the last probe went unanswered, or found no connection. */
  isAway = false;
  readonly #faults = new Map<string, string | Wording>();
  readonly #redis: Redis;
  readonly #place: string;
  #notify: (notice: Message) => void;

  constructor(redis: Redis, place: string, notify: (notice: Message) => void) {
    this.#redis = redis;
    this.#place = place;
    this.#notify = notify;
  }

  get trouble(): Message | undefined {
    const [fault] = this.#faults.values();
    if (!fault) return undefined;
    return message("redis-away", said`${this.#place} is away or failing (${fault}). This keeps trying.`, {
      place: this.#place,
    });
  }

  /** What fails from now on is the closing, and no news. */
  close(): void {
    this.#notify = () => {};
  }

  /** Notes how an activity went: with this fault, or well. */
  note(activity: string, fault?: string | Wording): void {
    const before = this.trouble;
    if (fault) this.#faults.set(activity, fault);
    else this.#faults.delete(activity);
    if (!before !== !this.trouble)
      this.#notify(this.trouble ?? message("redis-back", `${this.#place} is back.`, { place: this.#place }));
  }

  /** Tries one small write, which shows a server that is full, read-only or frozen. */
  async probe(write: () => Promise<unknown>): Promise<void> {
    let isAnswered = false;
    const noteSilence = (): void => {
      if (isAnswered) return;
      this.isAway = true;
      this.note("probe", "it does not answer");
    };
    // If this process was the slow one, the answer is read before the immediate runs.
    const timer = setTimeout(() => setImmediate(noteSilence), ANSWER_MS);
    const fault = await Promise.all([write(), unfitness(this.#redis)]).then(([, problem]) => problem, redisFault);
    isAnswered = true;
    clearTimeout(timer);
    this.isAway = this.#redis.status !== "ready";
    this.note("probe", fault);
  }
}

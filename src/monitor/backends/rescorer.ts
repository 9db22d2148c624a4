import { setImmediate } from "node:timers/promises";
import type { MonitorBackend } from "./backend.ts";

const AT_ONCE = 50;

/** A case is scored afresh at its next event anyway. This brings the page up to date sooner, between requests. */
export class Rescorer {
  readonly #backend: MonitorBackend;
  #running = false;
  #stopped = false;

  constructor(backend: MonitorBackend) {
    this.#backend = backend;
  }

  start(): void {
    if (this.#running) return;
    this.#running = true;
    this.#rescore()
      .catch(() => {})
      .finally(() => {
        this.#running = false;
      });
  }

  stop(): void {
    this.#stopped = true;
  }

  async #rescore(): Promise<void> {
    const { context } = this.#backend;
    const { scorer } = context;
    for (const tracker of this.#backend.trackers()) {
      for (const [at, running] of [...tracker.registry.cases.values()].entries()) {
        if (at % AT_ONCE === 0) await setImmediate();
        if (this.#stopped) return;
        if (context.scorer !== scorer) return this.#rescore();
        tracker.refresh(running);
      }
    }
  }
}

import type { Model } from "../model/model.ts";
import type { Result } from "./results.ts";
import type { Station } from "./station.ts";
import type { Tracker } from "./tracker.ts";

/** A monitor that runs as a service, with its state on disk or in Redis. */
export interface Watch {
  readonly station: Station;
  /** Those that this process has at the moment. */
  trackers(): Tracker[];
  /** Resolves once the events are safe. Each has its result, or the word that it is queued for a monitor. */
  accept(lines: readonly string[]): Promise<(Result | { queued: true })[]>;
  swap(model: Model): void;
  /** Why it cannot do its work at the moment, if it cannot. */
  readonly trouble?: string;
  close(): Promise<void>;
}

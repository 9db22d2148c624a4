import type { Model } from "../../model/model.ts";
import type { MonitorContext } from "../engine/context.ts";
import type { Tracker } from "../engine/tracker.ts";
import type { AlarmRecords } from "../outcomes/alarm-records.ts";
import type { Result } from "../results.ts";
import type { KeyedRequest } from "./idempotency.ts";

/** A monitor that runs as a service, with its state on disk or in Redis. */
export interface MonitorBackend {
  readonly context: MonitorContext;
  readonly records: AlarmRecords;
  /** Those that this process has at the moment. */
  trackers(): Tracker[];
  /**
   * Resolves once the events are safe. Each has its result, or the word that it is queued for a monitor.
   * A `request` that was accepted before changes nothing, and gets the same results.
   */
  accept(lines: readonly string[], request?: KeyedRequest): Promise<(Result | { queued: true })[]>;
  swap(model: Model): void;
  /** Why it cannot do its work at the moment, if it cannot. */
  readonly trouble?: string;
  close(): Promise<void>;
}

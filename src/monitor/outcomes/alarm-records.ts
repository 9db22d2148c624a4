import type { StoredOutbox } from "../delivery/outbox.ts";
import type { OutcomeStore } from "./outcome-store.ts";

/** What a service keeps of alarms apart from their cases. Each gets here in the same step that stores its event. */
export interface AlarmRecords {
  readonly outcomes: OutcomeStore;
  readonly outbox: StoredOutbox;
  /** The webhook's secret, which is made at the first call, and the place that the user can read it from. */
  keptSecret(): Promise<{ secret: string; place: string }>;
}

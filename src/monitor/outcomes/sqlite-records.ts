import { join } from "node:path";
import type { Database } from "../../serve/database.ts";
import { deliveryOf } from "../delivery/outbox.ts";
import { storedSecret } from "../delivery/signing.ts";
import { OUTBOX_TABLES, SqliteOutbox } from "../delivery/sqlite-outbox.ts";
import type { WebhookOptions } from "../delivery/webhook.ts";
import type { Alarm } from "../engine/running-case.ts";
import type { AlarmRecords } from "./alarm-records.ts";
import { OUTCOME_TABLES, SqliteOutcomes } from "./sqlite-outcomes.ts";

export const ALARM_TABLES = `${OUTBOX_TABLES}; ${OUTCOME_TABLES}`;

export class SqliteRecords implements AlarmRecords {
  readonly outcomes: SqliteOutcomes;
  readonly outbox: SqliteOutbox;
  readonly #secretPath: string;
  readonly #delivers: boolean;

  constructor(database: Database, folder: string, { webhook }: WebhookOptions) {
    this.outcomes = new SqliteOutcomes(database);
    this.outbox = new SqliteOutbox(database);
    this.#secretPath = join(folder, "webhook-secret");
    this.#delivers = webhook !== undefined;
  }

  /** To be called within a write. */
  add(alarm: Alarm): void {
    this.outcomes.add(alarm);
    if (this.#delivers) this.outbox.add(deliveryOf(alarm));
  }

  async keptSecret(): ReturnType<AlarmRecords["keptSecret"]> {
    return { secret: await storedSecret(this.#secretPath), place: `the file ${this.#secretPath}` };
  }
}

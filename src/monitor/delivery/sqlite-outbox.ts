import type { Database } from "../../serve/database.ts";
import type { Backlog, Delivery, StoredOutbox } from "./outbox.ts";

export const OUTBOX_TABLES = `
  CREATE TABLE deliveries (id TEXT PRIMARY KEY, due INTEGER, attempts INTEGER NOT NULL, json TEXT NOT NULL);
  CREATE INDEX deliveries_by_due ON deliveries (due)`;

type Row = Pick<Delivery, "id" | "due" | "attempts"> & { json: string };

export class SqliteOutbox implements StoredOutbox {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** To be called within a write. */
  add({ id, due, attempts, ...rest }: Delivery): void {
    this.#database.run("REPLACE INTO deliveries VALUES (?, ?, ?, ?)", id, due, attempts, JSON.stringify(rest));
  }

  /** A store has one monitor, so nothing is marked, and what a kill interrupts is due at once. */
  async claim(count: number, now: number): Promise<Delivery[]> {
    return this.#read("SELECT * FROM deliveries WHERE due <= ? ORDER BY due LIMIT ?", now, count);
  }

  async settle(arrived: readonly Delivery[], others: readonly Delivery[]): Promise<void> {
    this.#database.write(() => {
      for (const { id } of arrived) this.#database.run("DELETE FROM deliveries WHERE id = ?", id);
      for (const delivery of others) this.add(delivery);
    });
  }

  async backlog(): Promise<Backlog> {
    const [{ total, failed }] = this.#database.all<{ total: number; failed: number }>(
      "SELECT (SELECT count(*) FROM deliveries) AS total, (SELECT count(*) FROM deliveries WHERE due IS NULL) AS failed",
    );
    return { pending: total - failed, failed };
  }

  async makeDue(now: number): Promise<void> {
    const update = "UPDATE deliveries SET attempts = 0, due = ? WHERE due IS NULL OR due > ?";
    this.#database.write(() => this.#database.run(update, now, now));
  }

  async list(count: number): Promise<Delivery[]> {
    return this.#read("SELECT * FROM deliveries ORDER BY due LIMIT ?", count);
  }

  #read(query: string, ...values: number[]): Delivery[] {
    return this.#database.all<Row>(query, ...values).map(({ json, ...row }) => ({ ...row, ...JSON.parse(json) }));
  }
}

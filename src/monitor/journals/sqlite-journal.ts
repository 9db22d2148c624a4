import { type Kept, MemoryRecords, MOST_RECORDS, type Table } from "../../context/records.ts";
import type { Database } from "../../serve/database.ts";
import type { TallyStore } from "../controls/control-state.ts";
import { storedTallies } from "../controls/stored-tallies.ts";
import type { CaseRecord } from "../engine/running-case.ts";
import { Changes } from "./changes.ts";
import { detached, type Journal } from "./journal.ts";

export const BATCH_TABLE = "CREATE TABLE batches (id INTEGER PRIMARY KEY, changes TEXT NOT NULL)";

/** These bound the memory of the batches that wait, and the pause in which they are merged. */
const MOST_UNMERGED = { batches: 2000, characters: 32 << 20 };
const RECORD_PREFIX = "context ";

const keyOf = (id: string): string => JSON.stringify(id);

/**
 * Saves what a batch changed as one row, which costs far less than a row for each event, case and record. Now and then
 * those rows are merged into the tables. By then most changes have been overtaken, and are never written there.
 */
export class SqliteJournal implements Journal {
  readonly records: MemoryRecords = new MemoryRecords(MOST_RECORDS);
  readonly tallies: TallyStore;
  readonly #database: Database;
  #batch = new Changes();
  /** The saved batches that the tables lack. */
  #unmerged = new Changes();
  #size = { batches: 0, characters: 0 };

  constructor(database: Database) {
    this.#database = database;
    this.tallies = storedTallies(database);
    for (const { changes } of database.all<{ changes: string }>("SELECT changes FROM batches ORDER BY id"))
      this.#noteSaved(Changes.parse(changes), changes);
    const query = "SELECT json FROM facts WHERE name GLOB ?";
    for (const [table, key, record] of database.records<[Table, string, Kept]>(query, `${RECORD_PREFIX}*`))
      if (!this.#unmerged.records.get(table)?.has(key)) this.records.set(table, key, record);
    for (const [table, records] of this.#unmerged.records)
      for (const [key, record] of records) if (record) this.records.set(table, key, record);
    this.records.onChange = (table, key, record) => this.#batch.records.get(table)?.set(key, record ?? null);
  }

  storedCases(): CaseRecord[] {
    const { cases } = this.#unmerged;
    const merged = this.#database.records<CaseRecord>("SELECT json FROM cases").filter(({ id }) => !cases.has(id));
    return merged.concat([...cases.values()].filter((record) => record !== null));
  }

  eventsOf(id: string): readonly string[] {
    const query = "SELECT json FROM events WHERE case_id = ? ORDER BY id";
    const merged = (): string[] => this.#database.all<{ json: string }>(query, keyOf(id)).map(({ json }) => json);
    return this.#batch.eventsOf(id, () => this.#unmerged.eventsOf(id, merged));
  }

  addEvent(id: string, line: string): void {
    this.#batch.addEvent(id, detached(line));
  }

  dropEvents(id: string): void {
    this.#batch.dropEvents(id);
  }

  keep(record: CaseRecord): void {
    this.#batch.cases.set(record.id, record);
  }

  forget(id: string): void {
    this.#batch.cases.set(id, null);
  }

  /** Saves the changes since the last call. To be called within a write, and if that fails, the journal is of no more use. */
  save(): void {
    const text = this.#batch.toText();
    this.#noteSaved(this.#batch, text);
    this.#batch = new Changes();
    const { batches, characters } = this.#size;
    if (batches > MOST_UNMERGED.batches || characters > MOST_UNMERGED.characters) this.merge();
    else this.#database.run("INSERT INTO batches (changes) VALUES (?)", text);
  }

  /** Brings the tables up to date with the saved batches. The same holds as for `save`. */
  merge(): void {
    const database = this.#database;
    const { cases, records, dropped, added } = this.#unmerged;
    database.runForRows("DELETE FROM events WHERE case_id IN (:rows)", 1, Array.from(dropped, keyOf));
    const events: string[] = [];
    for (const [id, lines] of added) for (const line of lines) events.push(keyOf(id), line);
    database.runForRows("INSERT INTO events (case_id, json) :rows", 2, events);

    const [keptCases, goneCases, keptRecords, goneRecords]: string[][] = [[], [], [], []];
    for (const [id, record] of cases)
      if (record) keptCases.push(keyOf(id), JSON.stringify(record));
      else goneCases.push(keyOf(id));
    for (const [table, changed] of records) {
      for (const [key, record] of changed) {
        const name = RECORD_PREFIX + JSON.stringify([table, key]);
        if (record) keptRecords.push(name, JSON.stringify([table, key, record]));
        else goneRecords.push(name);
      }
    }
    database.runForRows("REPLACE INTO cases :rows", 2, keptCases);
    database.runForRows("DELETE FROM cases WHERE id IN (:rows)", 1, goneCases);
    database.runForRows("REPLACE INTO facts :rows", 2, keptRecords);
    database.runForRows("DELETE FROM facts WHERE name IN (:rows)", 1, goneRecords);
    database.run("DELETE FROM batches");
    this.#unmerged = new Changes();
    this.#size = { batches: 0, characters: 0 };
  }

  #noteSaved(batch: Changes, text: string): void {
    this.#unmerged.append(batch);
    this.#size.batches++;
    this.#size.characters += text.length;
  }
}

import { join } from "node:path";
import { Database, type Schema } from "../serve/database.ts";
import type { CaseView } from "../view/schema.ts";
import type { Edition } from "./import-schemas.ts";
import type { Entry, Round } from "./schemas.ts";

export const STORE_FILE = "review.db";

const SCHEMA: Schema = {
  kind: "a review store",
  id: 0x6f707276,
  steps: [
    `CREATE TABLE entries (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
     CREATE TRIGGER entries_stay BEFORE DELETE ON entries BEGIN SELECT RAISE(ABORT, 'entries are only added'); END;
     CREATE TRIGGER entries_hold BEFORE UPDATE ON entries BEGIN SELECT RAISE(ABORT, 'entries are only added'); END;
     CREATE TABLE editions (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
     CREATE TABLE rounds (version INTEGER PRIMARY KEY, json TEXT NOT NULL);
     CREATE TABLE model (version INTEGER PRIMARY KEY, file TEXT NOT NULL);
     CREATE TABLE referrals (entry INTEGER PRIMARY KEY, json TEXT NOT NULL)`,
    "CREATE TABLE memos (kind TEXT NOT NULL, name TEXT NOT NULL, json TEXT NOT NULL, PRIMARY KEY (kind, name))",
  ],
};

/** All that a review keeps. Each list in memory grows only once the disk has taken the addition. */
export class ReviewStore {
  readonly folder: string;
  readonly entries: Entry[];
  readonly editions: Edition[];
  readonly rounds: Round[];
  readonly #database: Database;

  constructor(folder: string) {
    this.folder = folder;
    this.#database = new Database(join(folder, STORE_FILE), SCHEMA);
    this.entries = this.#database.records("SELECT json FROM entries ORDER BY id");
    this.editions = this.#database.records("SELECT json FROM editions ORDER BY id");
    this.rounds = this.#database.records("SELECT json FROM rounds ORDER BY version");
  }

  /** `evidence` is kept with the first entry. */
  addEntries(drafts: readonly Omit<Entry, "id" | "at">[], evidence?: CaseView): Entry[] {
    const at = new Date().toISOString();
    const added = drafts.map((draft, place) => ({ id: this.entries.length + place + 1, at, ...draft }));
    this.#database.write(() => {
      for (const entry of added)
        this.#database.run("INSERT INTO entries VALUES (?, ?)", entry.id, JSON.stringify(entry));
      if (evidence) this.#database.run("INSERT INTO referrals VALUES (?, ?)", added[0].id, JSON.stringify(evidence));
    });
    for (const entry of added) this.entries.push(entry);
    return added;
  }

  evidenceOf(referral: Entry): CaseView {
    return this.#database.records<CaseView>("SELECT json FROM referrals WHERE entry = ?", referral.id)[0];
  }

  addEdition(draft: Omit<Edition, "id" | "at">): void {
    const edition = { id: this.editions.length + 1, at: new Date().toISOString(), ...draft };
    this.#database.write(() =>
      this.#database.run("INSERT INTO editions VALUES (?, ?)", edition.id, JSON.stringify(edition)),
    );
    this.editions.push(edition);
  }

  /** The files that made up the log when edition `id` had been loaded. */
  partsOf(id: number = this.editions.length): Edition[] {
    const loaded = this.editions.slice(0, id);
    return loaded.slice(
      Math.max(
        0,
        loaded.findLastIndex(({ mode }) => mode === "replace"),
      ),
    );
  }

  /** Whether the log of edition `id` is the one under review, however it is read now. */
  isCurrent(id = 0): boolean {
    const files = (parts: Edition[]): string =>
      parts.map(({ sha256, choices }) => `${sha256} ${choices.caseColumn}`).join();
    return files(this.partsOf(id)) === files(this.partsOf());
  }

  /** Only the latest model's file is kept. An earlier one follows from its log and labels. */
  addRound(draft: Omit<Round, "version" | "at">, file: string): Round {
    const round = { version: this.rounds.length + 1, at: new Date().toISOString(), ...draft };
    this.#database.write(() => {
      this.#database.run("INSERT INTO rounds VALUES (?, ?)", round.version, JSON.stringify(round));
      this.#database.run("DELETE FROM model");
      this.#database.run("INSERT INTO model VALUES (?, ?)", round.version, file);
    });
    this.rounds.push(round);
    return round;
  }

  modelFile(): string | undefined {
    return this.#database.all<{ file: string }>("SELECT file FROM model")[0]?.file;
  }

  /** Keeps the latest `most` values of a kind, so that a restart disturbs no reviewer. A review can do without them. */
  remember(kind: string, name: string, value: unknown, most = 1): void {
    try {
      this.#database.write(() => {
        this.#database.run("INSERT OR REPLACE INTO memos VALUES (?, ?, ?)", kind, name, JSON.stringify(value));
        const older = "SELECT rowid FROM memos WHERE kind = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?";
        this.#database.run(`DELETE FROM memos WHERE rowid IN (${older})`, kind, most);
      });
    } catch {
      // A full disk must not keep anyone from reading. The next answer reports it.
    }
  }

  recall<Value>(kind: string, name: string): Value | undefined {
    return this.#database.records<Value>("SELECT json FROM memos WHERE kind = ? AND name = ?", kind, name)[0];
  }

  close(): void {
    this.#database.close();
  }
}

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { Database, type Schema } from "../../serve/database.ts";
import type { CaseView } from "../../view/schema.ts";
import type { Edition, ImportRecord, ReadChoices } from "../import/import-schemas.ts";
import { eventFilesOf } from "../import/part-files.ts";
import type { Entry, Round } from "../schemas.ts";
import { StoredFiles } from "./files.ts";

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
    `CREATE TABLE memos (kind TEXT NOT NULL, name TEXT NOT NULL, json TEXT NOT NULL, PRIMARY KEY (kind, name));
     CREATE TABLE imports (id INTEGER PRIMARY KEY, json TEXT NOT NULL)`,
  ],
};

/** All that one import, or its undo, adds to a store. */
export interface ImportStep {
  readonly record: Omit<ImportRecord, "id" | "at" | "firstEntry" | "added" | "edition">;
  readonly edition?: Omit<Edition, "id" | "at">;
  readonly entries: readonly Omit<Entry, "id" | "at">[];
}

/** SQLite would take a missing or empty file for a new review, which then clears out the stored logs. */
function refuseLostDatabase(folder: string): void {
  const path = join(folder, STORE_FILE);
  const size = existsSync(path) ? statSync(path).size : undefined;
  if (size || (size === undefined && !new StoredFiles(folder).names().length)) return;
  throw new InputError(
    "store-database-lost",
    `${path} is ${size === 0 ? "empty" : "missing"}, so this review's answers cannot be read. Nothing was changed. ` +
      "Restore the file from a copy, or start a new review in another folder.",
    { path },
  );
}

/** All that a review keeps. Each list in memory grows only once the disk has taken the addition. */
export class ReviewStore {
  readonly folder: string;
  readonly entries: Entry[];
  readonly editions: Edition[];
  readonly imports: ImportRecord[];
  readonly rounds: Round[];
  readonly #database: Database;

  constructor(folder: string) {
    this.folder = folder;
    refuseLostDatabase(folder);
    this.#database = new Database(join(folder, STORE_FILE), SCHEMA);
    this.entries = this.#database.records("SELECT json FROM entries ORDER BY id");
    this.editions = this.#database.records("SELECT json FROM editions ORDER BY id");
    this.imports = this.#database.records("SELECT json FROM imports ORDER BY id");
    this.rounds = this.#database.records("SELECT json FROM rounds ORDER BY version");
  }

  /** `evidence` is kept with the first entry. */
  addEntries(drafts: readonly Omit<Entry, "id" | "at">[], evidence?: CaseView): Entry[] {
    return this.#addWithEntries(drafts, ([first]) => {
      if (evidence) this.#insert("referrals", first.id, evidence);
    });
  }

  evidenceOf(referral: Entry): CaseView {
    return this.#database.records<CaseView>("SELECT json FROM referrals WHERE entry = ?", referral.id)[0];
  }

  /** The log, the labels and the record of an import reach the disk together or not at all. */
  addImport(step: ImportStep): { record: ImportRecord; entries: Entry[] } {
    const at = new Date().toISOString();
    const edition = step.edition && { ...step.edition, id: this.editions.length + 1, at };
    const span = { firstEntry: this.entries.length + 1, added: step.entries.length };
    const record = { id: this.imports.length + 1, at, ...step.record, ...span, edition: edition?.id };
    const drafts = step.entries.map((draft) => ({ ...draft, edition: edition?.id ?? this.editions.length }));
    const entries = this.#addWithEntries(drafts, () => {
      this.#insert("imports", record.id, record);
      if (!edition) return;
      this.#insert("editions", edition.id, edition);
      // A restart must not score the new log with the model of the one before.
      this.#database.run("DELETE FROM model");
    });
    this.imports.push(record);
    if (edition) this.editions.push(edition);
    return { record, entries };
  }

  /** The files that made up the log at edition `id`. */
  partsOf(id: number = this.editions.length): Edition[] {
    const edition = this.editions[id - 1];
    if (!edition) return [];
    if (edition.parts) return edition.parts.map((part) => this.editions[part - 1]);
    // Format 1 has no list of parts.
    return edition.mode === "replace" ? [edition] : [...this.partsOf(id - 1), edition];
  }

  /** Those of the file of the log that was loaded last. */
  get choices(): ReadChoices {
    return this.partsOf().sort((a, b) => b.id - a.id)[0]?.choices ?? {};
  }

  /** Whether the log of edition `id` is the one under review, however it is read now. */
  isCurrent(id = 0): boolean {
    const files = (parts: Edition[]): string =>
      JSON.stringify(
        parts.map(({ choices: { caseColumn, objectType, query }, ...part }) => [
          ...eventFilesOf(part).map(({ sha256 }) => sha256),
          ...[caseColumn, objectType, query],
        ]),
      );
    return files(this.partsOf(id)) === files(this.partsOf());
  }

  /** Only the latest model's file is kept. An earlier one follows from its log and labels. */
  addRound(draft: Omit<Round, "version" | "at">, file: string): Round {
    const round = { version: this.rounds.length + 1, at: new Date().toISOString(), ...draft };
    this.#database.write(() => {
      this.#insert("rounds", round.version, round);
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

  #insert(table: string, id: number, value: object): void {
    this.#database.run(`INSERT INTO ${table} VALUES (?, ?)`, id, JSON.stringify(value));
  }

  #addWithEntries(drafts: readonly Omit<Entry, "id" | "at">[], writeMore: (added: Entry[]) => void): Entry[] {
    const at = new Date().toISOString();
    const added = drafts.map((draft, place) => ({ id: this.entries.length + place + 1, at, ...draft }));
    this.#database.write(() => {
      for (const entry of added) this.#insert("entries", entry.id, entry);
      writeMore(added);
    });
    for (const entry of added) this.entries.push(entry);
    return added;
  }
}

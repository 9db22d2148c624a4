import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { message, option, said } from "../../core/messages.ts";
import type { Model } from "../../model/model.ts";
import { fingerprint, modelText, parseModel } from "../../model/model-file.ts";
import { Database, type Schema } from "../../serve/database.ts";
import { TALLY_TABLE } from "../controls/stored-tallies.ts";
import { MonitorContext } from "../engine/context.ts";
import { Scorer } from "../engine/scorer.ts";
import { Tracker } from "../engine/tracker.ts";
import type { JoinedLines } from "../input/joined-lines.ts";
import type { StreamState } from "../journals/journal.ts";
import { BATCH_TABLE, SqliteJournal } from "../journals/sqlite-journal.ts";
import { checkSameProcess, type MonitorOptions } from "../options.ts";
import { ALARM_TABLES, SqliteRecords } from "../outcomes/sqlite-records.ts";
import type { Result } from "../results.ts";
import type { MonitorBackend } from "./backend.ts";
import { type KeyedRequest, packedReply, repeatedReply } from "./idempotency.ts";
import { keepReply, keptReply } from "./stored-replies.ts";

export const SCHEMA: Schema = {
  kind: "a monitor's store",
  id: 0x6f706d6e,
  steps: [
    `CREATE TABLE events (id INTEGER PRIMARY KEY, case_id TEXT NOT NULL, json TEXT NOT NULL);
     CREATE INDEX events_by_case ON events (case_id);
     CREATE TABLE cases (id TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;
     CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL)`,
    `${TALLY_TABLE};
     CREATE TABLE replies (total_bytes INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, reply TEXT NOT NULL);
     CREATE INDEX replies_by_time ON replies (at);
     ${ALARM_TABLES}`,
    BATCH_TABLE,
  ],
};

/** The hash of the model that the monitor was started with, and the one that was swapped in for it. */
interface Models {
  readonly given: string;
  readonly activities: readonly string[];
  readonly swapped?: string;
}

/** A monitor whose every event, case and alarm is on disk before it answers. */
export class SqliteBackend implements MonitorBackend {
  readonly context: MonitorContext;
  readonly records: SqliteRecords;
  #trouble?: string;
  readonly #database: Database;
  readonly #given: string;
  /** Dropped when a write fails, since both are then ahead of the disk. */
  #loaded?: { readonly tracker: Tracker; readonly journal: SqliteJournal };

  static async open(folder: string, options: MonitorOptions, joined?: JoinedLines): Promise<SqliteBackend> {
    const context = new MonitorContext(options, undefined, joined);
    const database = new Database(join(folder, "monitor.db"), SCHEMA);
    try {
      const backend = new SqliteBackend(context, database, folder);
      const models = backend.#fact<Models>("models");
      if (models?.swapped && models.given === backend.#given) {
        context.swap(await parseModel(models.swapped, `the model in ${folder}`));
        context.notify(
          message(
            "swapped-model-kept",
            said`The model that was swapped in stays in use, until the monitor is started with another ${option("model")}.`,
          ),
        );
      } else {
        checkSameProcess(models?.activities ?? [], options.model);
        backend.trackers()[0].checkReadable(options.model);
        backend.#keepModel(options.model, undefined);
      }
      backend.trackers();
      return backend;
    } catch (error) {
      database.close();
      throw error;
    }
  }

  private constructor(context: MonitorContext, database: Database, folder: string) {
    this.context = context;
    this.records = new SqliteRecords(database, folder, context.options);
    this.#database = database;
    this.#given = fingerprint(context.model);
  }

  /** After a failure the disk is tried again, since a load balancer sends no events to a monitor in trouble. */
  get trouble(): string | undefined {
    if (this.#trouble && this.#database.hasRoom()) this.#trouble = undefined;
    return this.#trouble;
  }

  trackers(): [Tracker] {
    return [this.#load().tracker];
  }

  async accept(lines: readonly string[], request?: KeyedRequest): Promise<Result[]> {
    const kept = request && keptReply(this.#database, request.key);
    if (request && kept) return repeatedReply(request, kept);
    const { tracker, journal } = this.#load();
    let results: Result[] = [];
    try {
      this.#database.write(() => {
        results = tracker.observe(this.context.withJoins(lines));
        journal.save();
        this.#keepFact("stream", tracker.state);
        if (request) keepReply(this.#database, request.key, packedReply(request, results));
      });
      this.#trouble = undefined;
      return results;
    } catch (error) {
      this.#loaded = undefined;
      this.context.scorer = new Scorer(this.context.model);
      this.#trouble = messageOf(error);
      throw error;
    }
  }

  swap(model: Model): void {
    this.context.checkSuccessor(model);
    this.trackers()[0].checkReadable(model);
    this.#keepModel(model, modelText(model));
    this.context.swap(model);
  }

  async close(): Promise<void> {
    try {
      this.#database.write(() => this.#loaded?.journal.merge());
    } catch {
      // The batches are saved, and the next start reads them.
    }
    this.#loaded = undefined;
    this.#database.close();
  }

  #load(): { readonly tracker: Tracker; readonly journal: SqliteJournal } {
    if (this.#loaded) return this.#loaded;
    const journal = new SqliteJournal(this.#database);
    const tracker = new Tracker(this.context, journal);
    tracker.onAlarm = (alarm) => this.records.add(alarm);
    tracker.restore(this.#fact<StreamState>("stream"), journal.storedCases());
    this.#loaded = { tracker, journal };
    return this.#loaded;
  }

  #keepModel({ plan: { activities } }: Model, swapped: string | undefined): void {
    this.#database.write(() => this.#keepFact("models", { given: this.#given, activities, swapped }));
  }

  #fact<Fact>(name: string): Fact | undefined {
    return this.#database.records<Fact>("SELECT json FROM facts WHERE name = ?", name)[0];
  }

  #keepFact(name: string, fact: Models | StreamState): void {
    this.#database.run("REPLACE INTO facts VALUES (?, ?)", name, JSON.stringify(fact));
  }
}

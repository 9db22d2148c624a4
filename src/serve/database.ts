import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "libsql";
import { fileError, InputError, messageOf, NotSaved } from "../core/errors.ts";
import { once } from "../core/once.ts";

export interface Schema {
  /** What such a file is called in messages. */
  readonly kind: string;
  /** SQLite's application id, which tells this kind of file from any other database. */
  readonly id: number;
  /** Step n takes a file from version n to n + 1. Released steps never change. */
  readonly steps: readonly string[];
}

/** libsql aborts the process on a boolean, and cuts text at a NUL, so users' text is stored as JSON. */
type Value = string | number | null;

/** A SQLite file that only its owner can read, and only one process can open. */
export class Database {
  readonly #path: string;
  readonly #sqlite: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement<[Value[]]>>();

  constructor(path: string, schema: Schema) {
    this.#path = path;
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      // Closing a file gives up this process's locks on it, so one that is there is left alone.
      if (!existsSync(path)) closeSync(openSync(path, "a", 0o600));
    } catch (error) {
      throw fileError(dirname(path), error);
    }
    this.#sqlite = new Sqlite(path);
    try {
      this.#upgrade(schema);
    } catch (error) {
      this.#sqlite.close();
      if (error instanceof InputError) throw error;
      throw new InputError(
        (error as { code?: string }).code === "SQLITE_BUSY"
          ? `${dirname(path)} is in use by another offpath. Use that one, stop it, or give --store another folder.`
          : `${path} cannot be opened (${messageOf(error)}). Restore it from a copy, or give --store another folder.`,
      );
    }
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepared(sql).all(values) as Row[];
  }

  /** The parsed values of a query for one column named `json`. */
  records<Record>(sql: string, ...values: Value[]): Record[] {
    return this.all<{ json: string }>(sql, ...values).map(({ json }) => JSON.parse(json));
  }

  run(sql: string, ...values: Value[]): void {
    this.#prepared(sql).run(values);
  }

  /** When this returns, all that `work` ran is on disk. When it throws, none of it is. */
  write(work: () => void): void {
    try {
      this.#sqlite.exec("BEGIN IMMEDIATE");
      work();
      this.#sqlite.exec("COMMIT");
    } catch (error) {
      // SQLite has already rolled back after some failures, and a statement that failed stays unusable.
      if (this.#sqlite.inTransaction) this.#sqlite.exec("ROLLBACK");
      this.#statements.clear();
      throw new NotSaved(`Not saved: ${this.#path} cannot be written (${messageOf(error)}). Check the disk's space.`);
    }
  }

  close(): void {
    try {
      // libsql keeps the connection until its statements are collected, so the lock is given up by hand.
      this.#sqlite.exec("PRAGMA journal_mode = DELETE; PRAGMA locking_mode = NORMAL; SELECT 1 FROM sqlite_schema");
    } catch {
      // On a full disk the write-ahead log stays, and the next start takes it in.
    }
    this.#sqlite.close();
  }

  #prepared(sql: string): Sqlite.Statement<[Value[]]> {
    return once(this.#statements, sql, () => this.#sqlite.prepare<[Value[]]>(sql));
  }

  #upgrade({ kind, id, steps }: Schema): void {
    const [{ version, owner, tables }] = this.all<Record<string, number>>(
      `SELECT user_version AS version, application_id AS owner, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_user_version, pragma_application_id`,
    );
    if (tables && owner !== id) throw new InputError(`${this.#path} is not ${kind}. Give --store another folder.`);
    if (version > steps.length) {
      const problem = `${this.#path} has format ${version}, and this offpath reads up to ${steps.length}`;
      throw new InputError(`${problem}. Upgrade to a newer offpath.`);
    }
    this.#sqlite.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    // Without this, macOS acknowledges writes that are still in the drive's cache.
    this.#sqlite.exec("PRAGMA fullfsync = ON");
    this.write(() => {
      for (const [at, step] of steps.entries()) {
        if (at >= version) this.#sqlite.exec(`${step}; PRAGMA application_id = ${id}; PRAGMA user_version = ${at + 1}`);
      }
    });
  }
}

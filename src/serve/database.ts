import { accessSync, closeSync, constants, mkdirSync, openSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import Sqlite from "libsql";
import { fileError, InputError, messageOf, NotSaved } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";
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

/** Long enough for a backup tool's read, or for the server before this one to finish closing. */
const BUSY_MS = 2000;
const PROBE_BYTES = 1 << 20;
const ROWS_AT_ONCE = 200;

function sqliteCode(error: unknown): string {
  return (error as { code?: string }).code ?? "";
}

/** Why SQLite failed, with the remedy. Only what it calls damage is answered with a restore. */
function faultOf(path: string, error: unknown): string {
  const code = sqliteCode(error);
  if (code.startsWith("SQLITE_BUSY"))
    return "it is in use by another offpath or program. Use that one, stop it, or choose another store.";
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code))
    return `it is damaged (${messageOf(error)}). Restore it from a copy, or choose another store.`;
  if (code === "SQLITE_FULL") return "the disk is full. Free some space and try again.";
  try {
    // SQLite's codes do not tell a read-only disk from missing rights.
    for (const place of [path, dirname(path)]) accessSync(place, constants.W_OK);
  } catch (refusal) {
    return messageOf(fileError(path, refusal)).replace(`${path}: `, "");
  }
  if (!/^SQLITE_(IOERR|CANTOPEN)/.test(code)) return `${messageOf(error)}.`;
  return `the disk refused (${messageOf(error)}). Check whether it is full, or a quota or limit on files is reached.`;
}

/** A SQLite file that only its owner can read, and only one process can open. */
export class Database {
  readonly #path: string;
  readonly #sqlite: Sqlite.Database;
  readonly #statements = new Map<string, Sqlite.Statement<[Value[]]>>();

  constructor(path: string, schema: Schema) {
    this.#path = path;
    let bytes: number | undefined;
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      bytes = statSync(path, { throwIfNoEntry: false })?.size;
      // Closing a file gives up this process's locks on it, so one that is there is left alone.
      if (bytes === undefined) closeSync(openSync(path, "a", 0o600));
    } catch (error) {
      throw fileError(dirname(path), error);
    }
    // SQLite would start afresh, and delete the write-ahead log beside it.
    if (bytes === 0)
      throw new InputError(
        "store-empty",
        `${path} is empty. Restore it from a copy, or choose another store to start afresh.`,
        { path },
      );
    let sqlite: Sqlite.Database | undefined;
    try {
      sqlite = new Sqlite(path);
      this.#sqlite = sqlite;
      sqlite.exec(`PRAGMA busy_timeout = ${BUSY_MS}`);
      this.#upgrade(schema);
    } catch (error) {
      sqlite?.close();
      const fault =
        error instanceof InputError
          ? error
          : new InputError("store-not-opened", `${path} cannot be opened: ${faultOf(path, error)}`, {
              path,
              reason: sqliteCode(error),
            });
      // An empty file of this start's making would be refused at the next.
      if (bytes === undefined && !statSync(path, { throwIfNoEntry: false })?.size) rmSync(path, { force: true });
      throw fault;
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

  /** Runs a statement with a VALUES list in place of `:rows`, for each `width` of the values. A call costs more than a row. */
  runForRows(sql: string, width: number, values: readonly Value[]): void {
    const row = `(${new Array(width).fill("?")})`;
    let next = 0;
    for (const rows of [ROWS_AT_ONCE, 1]) {
      const statement = this.#prepared(sql.replace(":rows", `VALUES ${new Array(rows).fill(row)}`));
      for (const step = rows * width; next + step <= values.length; next += step)
        statement.run(values.slice(next, next + step));
    }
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
      throw new NotSaved("not-saved", `Not saved: ${this.#path} cannot be written: ${faultOf(this.#path, error)}`, {
        path: this.#path,
        reason: sqliteCode(error),
      });
    }
  }

  /** Whether the disk takes a write of some size. A small one may fit where the last failed one left off. */
  hasRoom(): boolean {
    try {
      this.write(() =>
        this.#sqlite.exec(`DROP TABLE IF EXISTS probe; CREATE TABLE probe AS SELECT zeroblob(${PROBE_BYTES})`),
      );
      this.write(() => this.#sqlite.exec("DROP TABLE probe"));
      return true;
    } catch {
      return false;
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
    if (tables && owner !== id)
      throw new InputError(
        "wrong-kind-of-store",
        said`${this.#path} is not ${kind}. Give ${option("store")} another folder.`,
        { path: this.#path },
      );
    if (version > steps.length) {
      const problem = `${this.#path} has format ${version}, and this offpath reads up to ${steps.length}`;
      throw new InputError("store-too-new", `${problem}. Upgrade to a newer offpath.`, {
        path: this.#path,
        version,
        newest: steps.length,
      });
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

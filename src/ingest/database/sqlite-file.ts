import { closeSync, createWriteStream, existsSync, openSync, realpathSync, statSync } from "node:fs";
import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { pathToFileURL } from "node:url";
import Sqlite from "libsql";
import { InputError, messageOf } from "../../core/errors.ts";
import type { Bytes } from "../io/byte-source.ts";
import type { TableName } from "./queries.ts";

/** How long to wait for a program that is writing. */
const BUSY_MS = 3000;
/** The byte of the header that is 2 in a file with a write-ahead log. */
const WRITE_VERSION = 18;

/** A SQLite file that is open for reading, as it stood at one moment. */
export interface SqliteFile {
  readonly name: string;
  readonly sqlite: Sqlite.Database;
  /** Its tables and views. */
  readonly tables: readonly TableName[];
  /** The open file, unless some of its pages may lie in a write-ahead log. */
  readonly descriptor?: number;
}

/** Opens a SQLite file for the time that `use` takes. It leaves the file as it is, and puts nothing beside it. */
export async function withSqliteFile<T>(bytes: Bytes, name: string, use: (file: SqliteFile) => Promise<T>): Promise<T> {
  const path = bytes.path && realpathSync(bytes.path);
  if (path) await bytes.chunks.next().then(() => bytes.chunks.return(undefined));
  const hasLog = path !== undefined && existsSync(`${path}-wal`);
  if (path && hasLog && existsSync(`${path}-shm`)) return opened(path, "mode=ro&readonly_shm=1", name, use);
  if (path && !hasLog) {
    if (bytes.start[WRITE_VERSION] !== 2) return opened(path, "mode=ro", name, use);
    // No program has it open. Even a reader would make a log and its index, unless it takes no locks.
    const before = statSync(path).mtimeMs;
    return opened(path, "mode=ro&immutable=1", name, use).finally(() => {
      if (statSync(path).mtimeMs !== before) throw inUse(name);
    });
  }
  // SQLite cannot read a pipe, nor a log without making its index.
  const folder = await mkdtemp(join(tmpdir(), "offpath-"));
  try {
    const copy = join(folder, "copy");
    if (path) for (const ending of ["", "-wal"]) await copyFile(path + ending, copy + ending);
    else await pipeline(bytes.chunks, createWriteStream(copy));
    return await opened(copy, "mode=ro", name, use);
  } finally {
    // Windows refuses while libsql keeps the file open, which is until its statements are collected.
    await rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}

async function opened<T>(path: string, mode: string, name: string, use: (file: SqliteFile) => Promise<T>): Promise<T> {
  let sqlite: Sqlite.Database | undefined;
  // Closing it gives up all locks of this process on the file, so it is closed last.
  const descriptor = existsSync(`${path}-wal`) ? undefined : openSync(path, "r");
  try {
    sqlite = new Sqlite(`${pathToFileURL(path)}?${mode}`);
    sqlite.exec(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA temp_store = FILE; BEGIN`);
    return await use({ name, sqlite, tables: tablesIn(sqlite, name), descriptor });
  } catch (error) {
    throw fileFault(name, error) ?? error;
  } finally {
    if (sqlite?.inTransaction) sqlite.exec("ROLLBACK");
    sqlite?.close();
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** libsql aborts the process on a name that is not valid text, so all come as bytes first. */
function tablesIn(sqlite: Sqlite.Database, file: string): TableName[] {
  const schema = sqlite.prepare(
    `SELECT hex(name), hex(sql) FROM sqlite_schema WHERE lower(type) IN ('table', 'view') AND substr(name, 1, 7) != 'sqlite_'`,
  );
  const encoding = encodingOf(sqlite);
  const decoder = new TextDecoder(encoding, { fatal: true });
  return (schema.raw().all() as string[][]).map((row) => {
    try {
      const [name] = row.map((hex) => decoder.decode(Buffer.from(hex, "hex")));
      return { name, inSql: nameInSql(name) };
    } catch {
      throw damaged(file, `a table is defined in text that is not ${encoding}`);
    }
  });
}

export function encodingOf(sqlite: Sqlite.Database): string {
  return (sqlite.prepare("PRAGMA encoding").raw().get() as string[])[0];
}

/** Always in quotes, since tables are called "order" and "case". */
function nameInSql(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

function inUse(name: string): InputError {
  const remedy = "Try again when it is done, or read a copy.";
  return new InputError("database-locked", `${name} is locked or being changed by another program. ${remedy}`, {
    file: name,
  });
}

export function damaged(name: string, problem: string): InputError {
  return new InputError(
    "damaged-file",
    `${name}: this SQLite file is damaged or cut short (${problem}). Copy or export it again.`,
    { file: name, format: "sqlite" },
  );
}

/** Rewords a failure of SQLite that lies with the file, and not with a query. */
export function fileFault(name: string, error: unknown): InputError | undefined {
  const code = String((error as { code?: string }).code);
  if (/^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(code)) return inUse(name);
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code) || messageOf(error) === "unsupported file format")
    return damaged(name, messageOf(error));
  if (!/^SQLITE_(READONLY|CANTOPEN|IOERR|FULL)/.test(code)) return undefined;
  const remedy = code.startsWith("SQLITE_READONLY")
    ? "A write to it was cut off. Open it once with the program that wrote it."
    : "Check the access rights, and the room in the folder for temporary files.";
  return new InputError("database-not-read", `${name} cannot be read (${messageOf(error)}). ${remedy}`, {
    file: name,
    reason: code,
  });
}

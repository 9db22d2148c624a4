// The only place where a review opens a path or an address. It serves the command and the library, and no request.
import { basename } from "node:path";
import { Readable } from "node:stream";
import { withoutPassword } from "../../ingest/database/address.ts";
import { statOf } from "../../ingest/input-files.ts";
import { nameOf, STANDARD_INPUT, streamOf } from "../../ingest/io/byte-source.ts";
import type { LogInputs } from "../../ingest/read-log.ts";
import { type Cell, cellText } from "../../ingest/table/cells.ts";
import { withTable } from "../../ingest/table/open-table.ts";
import type { StoredFiles } from "../store/files.ts";
import type { ReviewStore } from "../store/store.ts";
import type { LogFile, Upload } from "./import-schemas.ts";

export type GivenFiles = Omit<LogFile, "choices">;

type Memos = Pick<ReviewStore, "recall" | "remember">;

const MOST_NAME_LENGTH = 300;
const MOST_SEEN = 1000;
/** The coarsest clock of a file system. A file that is younger could change again and keep its times. */
const CLOCK_TICK_MS = 2000;

/** A copy of a SQLite file that is in use would lack the rows in its write-ahead log. */
function needsSnapshot(path: string): boolean {
  return path.includes("://") || Boolean(statOf(`${path}-wal`)?.size);
}

/** Copies the event files and tables into the store. Of a database it stores the rows as they are now. */
export async function storeInputs(
  store: StoredFiles,
  memos: Memos,
  inputs: LogInputs,
  query?: string,
): Promise<GivenFiles> {
  const stored = (path: string, selection: string | undefined, isLog: boolean): Promise<Upload> =>
    needsSnapshot(path) ? snapshot(store, path, selection, isLog) : copied(store, memos, path);
  const uploads: Upload[] = [];
  for (const { path } of inputs.files) uploads.push(await stored(path, query, true));
  const tables: NonNullable<GivenFiles["tables"]> = [];
  for (const { path, sheet, key } of inputs.tables)
    tables.push({ ...(await stored(path, sheet, false)), key, sheet: needsSnapshot(path) ? undefined : sheet });
  const [first, ...more] = uploads;
  const isSnapshot = inputs.files.every(({ path }) => needsSnapshot(path));
  return {
    ...first,
    more: more.length ? more : undefined,
    tables: tables.length ? tables : undefined,
    snapshotOf: isSnapshot ? (query ?? "its only table") : undefined,
  };
}

/** As in git, a file that has been seen is known by its metadata, for as long as neither it nor its copy is touched. */
async function copied(files: StoredFiles, memos: Memos, path: string): Promise<Upload> {
  const [name, found] = [basename(nameOf(path)), path === STANDARD_INPUT ? undefined : statOf(path)];
  if (!found?.isFile()) return files.add(name, streamOf(path));
  const identity = [found.dev, found.ino, found.size, found.mtimeMs, found.ctimeMs].join(" ");
  const isSettled = Date.now() - Math.max(found.mtimeMs, found.ctimeMs) > CLOCK_TICK_MS;
  const seen = memos.recall<{ sha256: string; stamp: string }>("given", identity);
  if (seen && seen.stamp === files.stampOf(seen)) return { name, sha256: seen.sha256 };
  const sha256 = (await files.copyOf(path, found.size)) ?? (await files.add(name, streamOf(path))).sha256;
  if (isSettled) memos.remember("given", identity, { sha256, stamp: files.stampOf({ sha256 }) }, MOST_SEEN);
  return { name, sha256 };
}

/** CSV with each value in the spelling that a log keeps, so that it reads as the database does. */
async function snapshot(
  store: StoredFiles,
  address: string,
  query: string | undefined,
  isLog: boolean,
): Promise<Upload> {
  const line = (cells: readonly Cell[]): string =>
    `${cells.map((cell) => `"${cellText(cell).replaceAll('"', '""')}"`).join(",")}\n`;
  const purpose = { holds: "log", isHeader: () => true, headerRow: () => 0, query, takesQuery: isLog } as const;
  const chunks = await withTable(address, {}, purpose, async (table) => {
    const written = [Buffer.from(line(table.columns.map(({ name }) => name)))];
    await table.read(({ rows }) => written.push(Buffer.from(rows.map(line).join(""))));
    return written;
  });
  const name =
    (address.includes("://") ? withoutPassword(address) : basename(address)) +
    (isLog || query === undefined ? "" : `#${query}`);
  return store.add(name.slice(0, MOST_NAME_LENGTH), Readable.from(chunks));
}

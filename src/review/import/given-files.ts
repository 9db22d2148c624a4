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
import type { LogFile, Upload } from "./import-schemas.ts";

export type GivenFiles = Omit<LogFile, "choices">;

const MOST_NAME_LENGTH = 300;

/** A copy of a SQLite file that is in use would lack the rows in its write-ahead log. */
function needsSnapshot(path: string): boolean {
  return path.includes("://") || Boolean(statOf(`${path}-wal`)?.size);
}

/** Copies the event files and tables into the store. Of a database it stores the rows as they are now. */
export async function storeInputs(store: StoredFiles, inputs: LogInputs, query?: string): Promise<GivenFiles> {
  const stored = (path: string, selection: string | undefined, isLog: boolean): Promise<Upload> =>
    needsSnapshot(path) ? snapshot(store, path, selection, isLog) : copied(store, path);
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

async function copied(store: StoredFiles, path: string): Promise<Upload> {
  const [name, found] = [basename(nameOf(path)), path === STANDARD_INPUT ? undefined : statOf(path)];
  const sha256 = found?.isFile() && (await store.copyOf(path, found.size));
  return sha256 ? { name, sha256 } : store.add(name, streamOf(path));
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

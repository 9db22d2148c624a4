import { fileError, InputError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
import { isDatabaseAddress, withoutPassword } from "../database/address.ts";
import type { QueryChoice } from "../database/queries.ts";
import type { SqliteFile } from "../database/sqlite-file.ts";
import { bytesOf, nameOf } from "../io/byte-source.ts";
import { type TextSource, withText } from "../io/text-source.ts";
import type { Purpose, TableSource } from "./table-source.ts";

export interface FileOptions extends Reporter {
  /** The encoding of a file without a byte order mark, such as windows-1252. */
  readonly charset?: string;
  /** The name or number of a workbook's sheet. By default the one that has the right header. */
  readonly sheet?: string;
  /** What messages call the file, if not by its path. */
  readonly name?: string;
}

/** Readers that see a file before it is taken as a table. Each returns undefined to leave it at that. */
export interface OtherReaders<T> {
  readonly text?: (text: TextSource) => Promise<T | undefined>;
  readonly sqlite?: (file: SqliteFile) => Promise<T | undefined>;
}

const SQLITE_MAGIC = "SQLite format 3\0";

/**
 * Opens a file, standard input for "-", or the database at an address as a table for the time that `read` takes.
 * The first bytes of a file tell its format.
 */
export async function withTable<T>(
  path: string,
  options: FileOptions,
  purpose: Purpose & QueryChoice,
  read: (table: TableSource) => Promise<T>,
  others: OtherReaders<T> = {},
): Promise<T> {
  const { sheet } = options;
  const name = withoutPassword(options.name ?? nameOf(path));
  try {
    if (isDatabaseAddress(path))
      return await (await import("../database/postgres-table.ts")).withPostgresTable(path, name, purpose, read);
    if (/^[\w+:]{2,}:\/\//.test(path))
      throw new InputError(
        "unknown-address",
        `${name}: of all addresses, offpath reads only postgres://. Export or download the table, and name the file.`,
        { file: name },
      );
    const bytes = await bytesOf(path, name, options);
    if (bytes.start.toString("latin1", 0, SQLITE_MAGIC.length) === SQLITE_MAGIC) {
      const { withSqliteFile } = await import("../database/sqlite-file.ts");
      const { sqliteTable } = await import("../database/sqlite-table.ts");
      return await withSqliteFile(
        bytes,
        name,
        async (file) => (await others.sqlite?.(file)) ?? read(await sqliteTable(file, purpose, options)),
      );
    }
    const magic = bytes.start.toString("latin1", 0, 4);
    const format = magic === "PK\x03\x04" ? "xlsx" : magic === "PAR1" ? "parquet" : undefined;
    if (format) {
      const { withConvertedTable } = await import("./converted-table.ts");
      return await withConvertedTable(bytes, { format, name, sheet, holds: purpose.holds }, purpose, read);
    }
    return await withText(
      bytes,
      name,
      options.charset,
      async (text) => (await others.text?.(text)) ?? read((await import("../csv/csv.ts")).csvTable(text, purpose)),
    );
  } catch (error) {
    throw fileError(name, error);
  }
}

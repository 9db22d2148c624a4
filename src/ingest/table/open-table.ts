import { fileError } from "../../core/errors.ts";
import type { Reporter } from "../../core/reporter.ts";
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

/**
 * Opens a file, or standard input for "-", as a table for the time that `read` takes. Its first bytes tell the format.
 * `readOtherText` sees a text first, and returns undefined to have it read as CSV.
 */
export async function withTable<T>(
  path: string,
  options: FileOptions,
  purpose: Purpose,
  read: (table: TableSource) => Promise<T>,
  readOtherText?: (text: TextSource) => Promise<T | undefined>,
): Promise<T> {
  const { name = nameOf(path), sheet } = options;
  try {
    const bytes = await bytesOf(path, name, options);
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
      async (text) => (await readOtherText?.(text)) ?? read((await import("../csv/csv.ts")).csvTable(text, purpose)),
    );
  } catch (error) {
    throw fileError(name, error);
  }
}

import { extname } from "node:path";
import { InputError } from "../errors.ts";
import { writeAtomically } from "../files/write-file.ts";
import { option, said } from "../messages.ts";
import { quoted } from "../words.ts";
import { csvChunks } from "./csv.ts";
import type { Table } from "./table.ts";

type Format = <Row>(table: Table<Row>, path: string) => AsyncIterable<Uint8Array>;

/** By the ending of a file's name. Their libraries load only when they are needed. */
const FORMATS: Record<string, (() => Promise<Format>) | undefined> = {
  ".csv": async () => csvChunks,
  ".xlsx": async () => (await import("./excel.ts")).excelChunks,
  ".parquet": async () => (await import("./parquet.ts")).parquetChunks,
};

/** Returns what writes a table to `path`, in the format that its name asks for. It refuses any other name at once. */
export function tableWriter(path: string): <Row>(table: Table<Row>) => Promise<void> {
  const load = FORMATS[extname(path).toLowerCase()];
  if (!load)
    throw new InputError(
      "unknown-table-format",
      said`${option("out")} takes a name that ends in .csv, .xlsx or .parquet, not ${quoted(path)}.`,
      { path },
    );
  return async (table) => writeAtomically(path, (await load())(table, path));
}

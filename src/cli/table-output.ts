import { csvChunks } from "../core/tables/csv.ts";
import { columnNames, type Table } from "../core/tables/table.ts";
import { tableWriter } from "../core/tables/write-table.ts";
import { counted } from "../core/words.ts";
import { STANDARD_INPUT } from "../ingest/io/byte-source.ts";
import { checkDestination, inputsOf, whileWriting } from "./outputs.ts";
import { print, printChunks, printLines, say } from "./terminal.ts";

export interface TableFlags {
  readonly out?: string;
  readonly json?: boolean;
}

/** Checks `--out`, and returns what writes a table there or prints it. Call it before any log is read. */
export async function plannedTable(
  logs: readonly string[],
  flags: TableFlags & Parameters<typeof inputsOf>[1],
): Promise<<Row>(table: Table<Row>) => Promise<void>> {
  const { out, json } = flags;
  if (out === undefined) return (table) => (json ? printRows(table) : printChunks(csvChunks(table)));
  const write = tableWriter(out);
  // Standard input may be redirected from a file.
  const inputs = inputsOf(logs, flags).map((input) => (input === STANDARD_INPUT ? "/dev/stdin" : input));
  await checkDestination(out, inputs);
  return async (table) => {
    await whileWriting(() => write(table));
    const [rows, columns] = [table.rowCount, columnNames(table)];
    if (json) await printLines([JSON.stringify({ out, rows, columns }, undefined, 2)]);
    else say(`Wrote ${out}: ${counted(rows, "row")} and ${counted(columns.length, "column")}.`);
  };
}

/** A JSON array with one row a line. Its start waits for the first rows, so that a failure to get any prints nothing. */
async function printRows<Row>({ batches }: Table<Row>): Promise<void> {
  let before = "[";
  function* lines(rows: Iterable<Row>): Generator<string> {
    for (const row of rows) {
      yield `${before}\n${JSON.stringify(row)}`;
      before = ",";
    }
  }
  for await (const rows of batches) await print(lines(rows));
  await print([before === "[" ? "[\n]\n" : "\n]\n"]);
}

import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { InputError, messageOf } from "../../core/errors.ts";
import { option, said } from "../../core/messages.ts";
import type { Reporter } from "../../core/reporter.ts";
import { quoted } from "../../core/words.ts";
import { DAY } from "../../log/time-units.ts";
import { checkMemory } from "../limits.ts";
import type { Cell } from "../table/cells.ts";
import { sampled } from "../table/sampled.ts";
import type { Batch, TableSource } from "../table/table-source.ts";
import { noRows, type QueryChoice, queryFailed, type Selection, selectionOf } from "./queries.ts";
import { damaged, encodingOf, fileFault, type SqliteFile } from "./sqlite-file.ts";
import { BrokenPage, TablePages } from "./sqlite-pages.ts";
import { RecordBatch, type RecordShape } from "./sqlite-records.ts";

interface SqliteOptions extends Reporter {
  readonly charset?: string;
}

/** Where the rows of a table lie. */
interface Tree {
  readonly schema: "main" | "temp";
  readonly root: number;
  readonly rowidColumn: number;
}

const BATCHES_PER_PAUSE = 8;
const JULIAN_1970 = 2_440_587.5;
/** Some 270 years. No other way to write a time as a number comes as near to that day. */
const JULIAN_REACH = 100_000;

let copies = 0;

/** The rows of a query, or of the only table. In SQLite each cell has a type of its own, and a time is text. */
export async function sqliteTable(file: SqliteFile, choice: QueryChoice, options: SqliteOptions): Promise<TableSource> {
  const { name, sqlite } = file;
  const selection = selectionOf(name, file.tables, choice);
  // Nothing but one query that reads can stand in parentheses.
  const sql = `SELECT * FROM (${selection.sql}\n)`;
  let declared: { name: string; type: string | null }[];
  let tree: Tree;
  try {
    declared = sqlite.prepare(sql).columns();
    tree = storedTree(file, selection) ?? copiedTree(file, sql, declared.length);
  } catch (error) {
    throw fileFault(name, error) ?? queryFailed(name, selection, messageOf(error));
  }
  const columns = declared.map((column) => ({ name: column.name.trim(), type: "mixed" as const }));
  const numberCells = declared.map(({ type }) => numberReader(type ?? ""));
  const shape: RecordShape = { numberCells, rowidColumn: tree.rowidColumn, ...textReader(file, columns, options) };
  const rows = await sampled(batchesOf(file, tree, shape, options));
  if (!rows.sample.length && choice.takesQuery) throw noRows(name, selection);
  const read: TableSource["read"] = (onBatch, timeColumns) => {
    shape.timeColumns = timeColumns;
    return rows.read(onBatch);
  };
  return { name, format: "sqlite", columns, titles: [], likelyMark: ".", sample: rows.sample, read };
}

/** A table can be read where it lies if it has rowids, and no column that is computed or has a default. */
function storedTree({ sqlite }: SqliteFile, { table }: Selection): Tree | undefined {
  if (!table) return undefined;
  const found = sqlite.prepare(
    `SELECT rootpage, (SELECT cid FROM pragma_table_xinfo(:name) WHERE pk
         AND NOT EXISTS (SELECT 1 FROM pragma_index_list(:name) WHERE origin = 'pk'))
     FROM sqlite_schema WHERE name = :name AND type = 'table' AND rootpage > 0
       AND NOT EXISTS (SELECT 1 FROM pragma_table_list(:name) WHERE wr)
       AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(:name) WHERE hidden OR dflt_value NOT NULL)`,
  );
  const [row] = found.raw().all({ name: table.name }) as [number, number | null][];
  return row && { schema: "main", root: row[0], rowidColumn: row[1] ?? -1 };
}

/** Any other rows go to SQLite's temporary file first, into columns without a type, which convert nothing. */
function copiedTree({ sqlite }: SqliteFile, sql: string, width: number): Tree {
  const copy = `offpath_rows_${++copies}`;
  sqlite.exec(`CREATE TEMP TABLE ${copy} (${Array.from({ length: width }, (_, column) => `c${column}`)})`);
  sqlite.prepare(`INSERT INTO temp.${copy} ${sql}`).run();
  const [root] = sqlite.prepare("SELECT rootpage FROM sqlite_temp_schema WHERE name = ?").raw().get([copy]) as number[];
  return { schema: "temp", root, rowidColumn: -1 };
}

function numberReader(declaredType: string): (value: number) => Cell {
  if (/^bool/i.test(declaredType)) return (value) => (value === 0 || value === 1 ? value === 1 : value);
  if (!/date|time/i.test(declaredType)) return (value) => value;
  return (value) =>
    Math.abs(value - JULIAN_1970) < JULIAN_REACH
      ? { wall: Math.round((value - JULIAN_1970) * DAY), offset: Number.NaN }
      : value;
}

/** SQLite keeps whatever bytes it is given as text, so a file that says UTF-8 may hold another encoding. */
function textReader(
  { name, sqlite }: SqliteFile,
  columns: TableSource["columns"],
  { charset }: SqliteOptions,
): Pick<RecordShape, "decode" | "extendsAscii"> {
  const own = encodingOf(sqlite);
  const encoding = (own === "UTF-8" && normalizeEncoding(charset ?? own)) || own;
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (bytes: Buffer, column: number): string => {
    try {
      return decoder.decode(bytes);
    } catch {
      const problem = `${quoted(bytes.toString())} in ${quoted(columns[column].name)} is not valid ${encoding.toUpperCase()}`;
      throw new InputError("wrong-charset", said`${name}: ${problem}. Name the encoding with ${option("charset")}.`, {
        file: name,
        charset: encoding,
      });
    }
  };
  return { decode, extendsAscii: own === "UTF-8" };
}

async function* batchesOf(file: SqliteFile, tree: Tree, shape: RecordShape, reporter: Reporter): AsyncGenerator<Batch> {
  const task = `Reading ${basename(file.name)}`;
  let [line, count] = [2, 0];
  try {
    for (const records of new TablePages(file, tree.schema).records(tree.root)) {
      yield new RecordBatch(records, shape, line);
      line += records.starts.length;
      if (++count % BATCHES_PER_PAUSE) continue;
      checkMemory(file.name);
      reporter.onProgress?.({ task, done: records.done });
      // A server goes on answering, and libsql's buffers are freed only between turns.
      await setImmediate();
    }
  } catch (error) {
    if (!(error instanceof BrokenPage || error instanceof RangeError)) throw error;
    throw damaged(file.name, `after row ${line - 2}`);
  }
}

import { csvCell, scoreDecimals } from "../files/csv-cell.ts";
import { ByteText } from "./byte-text.ts";
import { columnNames, type Table, type TableColumn } from "./table.ts";

const CHUNK_BYTES = 1 << 18;
const [COMMA, NEW_LINE] = Array.from(",\n", (character) => character.charCodeAt(0));
const DECIMALS = 6;

/** The header waits for the first rows, so that a failure to get any writes nothing. */
export async function* csvChunks<Row>(table: Table<Row>): AsyncGenerator<Uint8Array> {
  const out = new ByteText(2 * CHUNK_BYTES);
  const [first, ...others] = table.columns.map((column) => cellWriter(column, out));
  const { floats } = table;
  const writeRow = (row: Row): void => {
    first(row);
    for (const write of others) {
      out.byte(COMMA);
      write(row);
    }
    if (floats) out.floats(floats.of(row), COMMA);
    out.byte(NEW_LINE);
  };
  out.text(`${columnNames(table).map(csvCell).join(",")}\n`);
  for await (const rows of table.batches) {
    for (const row of rows) {
      writeRow(row);
      if (out.length >= CHUNK_BYTES) yield out.take();
    }
  }
  yield out.take();
}

function cellWriter<Row>({ type, of }: TableColumn<Row>, out: ByteText): (row: Row) => void {
  if (type === "flag") return (row) => out.text(of(row) ? "yes" : "");
  if (type === "whole") return (row) => out.fixed(of(row), 0);
  if (type !== "text")
    return (row) => {
      const value = of(row);
      if (value !== undefined) out.fixed(value, type === "score" ? scoreDecimals(value) : DECIMALS);
    };
  // The rows of one case repeat its id.
  let [text, cell] = ["", ""];
  return (row) => {
    if (of(row) !== text) {
      text = of(row);
      cell = csvCell(text);
    }
    out.text(cell);
  };
}

import { parquetWriteBuffer } from "hyparquet-writer";
import writeExcelFile from "write-excel-file/node";

/** A workbook from rows by the name of their sheet. */
export function workbookOf(sheets) {
  const all = Object.entries(sheets).map(([sheet, data]) => ({ sheet, data, dateFormat: "dd/mm/yyyy hh:mm" }));
  return writeExcelFile(all).toBuffer();
}

/** A Parquet file from a header and rows. */
export function parquetOf([header, ...rows], options = {}) {
  const columnData = header.map((name, column) => ({ name, data: rows.map((row) => row[column] ?? null) }));
  return Buffer.from(parquetWriteBuffer({ columnData, ...options }));
}

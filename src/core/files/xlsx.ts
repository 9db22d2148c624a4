// Packs sheets into an .xlsx file. Rows are compressed as they come, and nothing in the file depends on the clock.
// write-excel-file stamps the time, drops control characters and keeps all XML in memory, so it does not serve here.
import { setImmediate } from "node:timers/promises";
import { Zip, ZipDeflate } from "fflate";
import { cut } from "../words.ts";
import { inBatches } from "./write-file.ts";
import { type Cell, cellXml, columnName, escaped, STYLE_SHEET } from "./xlsx-cells.ts";

export interface Sheet {
  /** From `sheetName`. */
  readonly name: string;
  /** Of the columns, in characters. */
  readonly widths: readonly number[];
  readonly rows: Iterable<readonly Cell[]>;
  /** For a sheet that is one table: its rows, with the header, which then stays in view and has filters. */
  readonly tableRows?: number;
  /** Cells such as "B7" that lead to the sheet of that name. */
  readonly links?: readonly { readonly cell: string; readonly sheet: string }[];
}

export const MOST_ROWS = 1_048_576;
const MOST_IN_NAME = 31;
const SCHEMAS = "http://schemas.openxmlformats.org";
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml";

/** A name that Excel allows. Names must differ in their first 30 characters. */
export function sheetName(text: string): string {
  const allowed = text.replace(/[\s[\]:*?/\\'\ufffe\uffff\p{Cc}\p{Cs}]+|_(?=x[0-9a-f]{4})/giu, " ");
  return cut(allowed.trim(), MOST_IN_NAME);
}

function* sheetXml({ widths, rows, tableRows, links }: Sheet): Generator<string> {
  const pane = tableRows ? '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>' : "";
  const columns = widths.map((width, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`);
  yield `<worksheet ${MAIN}><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><sheetViews><sheetView workbookViewId="0">${pane}</sheetView></sheetViews><cols>${columns.join("")}</cols><sheetData>`;
  let row = 0;
  for (const cells of rows) {
    row++;
    yield `<row r="${row}">${cells.map((cell, at) => cellXml(cell, columnName(at) + row)).join("")}</row>`;
  }
  yield "</sheetData>";
  if (tableRows) yield `<autoFilter ref="A1:${columnName(widths.length - 1)}${tableRows}"/>`;
  if (links?.length)
    yield `<hyperlinks>${links.map(({ cell, sheet }) => `<hyperlink ref="${cell}" location="'${escaped(sheet)}'!A1"/>`).join("")}</hyperlinks>`;
  yield '<pageSetup orientation="landscape" fitToHeight="0"/></worksheet>';
}

function relationships(targets: readonly (readonly [type: string, path: string])[]): string {
  const each = targets.map(
    ([type, path], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each.join("")}</Relationships>`;
}

function workbookXml(sheets: readonly Sheet[]): string {
  const listed = sheets.map(
    ({ name }, at) => `<sheet name="${escaped(name)}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
  );
  const filters = sheets.flatMap(({ name, widths, tableRows }, at) =>
    tableRows
      ? `<definedName name="_xlnm._FilterDatabase" localSheetId="${at}" hidden="1">'${escaped(name)}'!$A$1:$${columnName(widths.length - 1)}$${tableRows}</definedName>`
      : [],
  );
  const names = filters.length ? `<definedNames>${filters.join("")}</definedNames>` : "";
  return `<workbook ${MAIN} xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets>${listed.join("")}</sheets>${names}</workbook>`;
}

export async function xlsxOf(sheets: readonly Sheet[]): Promise<Uint8Array> {
  const parts = [
    ...sheets.map((_, at) => ["worksheet", `worksheets/sheet${at + 1}.xml`] as const),
    ["styles", "styles.xml"] as const,
  ];
  const types = [["sheet.main", "workbook.xml"], ...parts].map(
    ([type, path]) => `<Override PartName="/xl/${path}" ContentType="${CONTENT_TYPE}.${type}+xml"/>`,
  );
  const files: [string, Iterable<string>][] = [
    [
      "[Content_Types].xml",
      [
        `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${types.join("")}</Types>`,
      ],
    ],
    ["_rels/.rels", [relationships([["officeDocument", "xl/workbook.xml"]])]],
    ["xl/workbook.xml", [workbookXml(sheets)]],
    ["xl/_rels/workbook.xml.rels", [relationships(parts)]],
    ["xl/styles.xml", [`<styleSheet ${MAIN}>${STYLE_SHEET}</styleSheet>`]],
    ...sheets.map((sheet, at): [string, Iterable<string>] => [`xl/${parts[at][1]}`, sheetXml(sheet)]),
  ];
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const [path, pieces] of files) {
    const entry = new ZipDeflate(path, { level: 3 });
    // A zip file holds local time, so this is the same in every zone.
    entry.mtime = new Date(2000, 0, 1, 12);
    zip.add(entry);
    entry.push(Buffer.from('<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'));
    for (const batch of inBatches(pieces, 1 << 18)) {
      entry.push(Buffer.from(batch));
      // A server goes on answering while it makes a large workbook.
      await setImmediate();
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  return new Uint8Array(Buffer.concat(chunks));
}

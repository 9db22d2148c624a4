import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readSheet } from "../../src/ingest/excel/sheet-xml.ts";
import { openWorkbook } from "../../src/ingest/excel/workbook-xml.ts";
import { cellText } from "../../src/ingest/table/cells.ts";

function sheetOf(rows, { settings = "", texts = "", format = "0.00", after = "" } = {}) {
  const parts = {
    "xl/workbook.xml": `<workbook>${settings}<sheets><sheet name="A &amp; B" r:id="one"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<all><Relationship Target='/xl/a.xml' Type="x/worksheet" Id="one"/></all>`,
    "xl/sharedStrings.xml": `<sst>${texts}</sst>`,
    "xl/styles.xml": `<all><numFmt numFmtId="164" formatCode='${format}'/>
      <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
      <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf xfId="0"/></cellXfs></all>`,
    "xl/a.xml": `<x:worksheet><x:sheetData>${rows}</x:sheetData>${after}</x:worksheet>`,
  };
  const workbook = openWorkbook(
    zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)]))),
  );
  return readSheet(workbook, workbook.sheets[0]);
}
const cellOf = (cell, options) => cellText(sheetOf(`<row>${cell}</row>`, options).rows[0]?.[0] ?? null);

test.each([
  [
    "runs of text",
    '<c t="s"><v>0</v></c>',
    "東京 & x\ry",
    { texts: "<si><r><t>東京 </t></r><r><t>&amp; x_x000D_y </t></r><rPh><t>ト</t></rPh></si>" },
  ],
  ["inline text", '<c t="inlineStr"><is><t><![CDATA[<a>]]></t></is></c>', "<a>"],
  ["a formula's text", '<c t="str"><f>A2</f><v>007</v></c>', "007"],
  ["a failed formula", '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', ""],
  ["the noise of arithmetic", "<c><v>0.30000000000000004</v></c>", "0.3"],
  ["an inherited date style", '<c s="2"><v>45352.5</v></c>', "2024-03-01T12:00:00"],
  [
    "a date from 1904",
    '<c s="2"><v>43890.5</v></c>',
    "2024-03-01T12:00:00",
    { settings: '<workbookPr date1904="true"/>' },
  ],
])("a cell with %s is read", (_, cell, text, options = {}) => expect(cellOf(cell, options)).toBe(text));

test.each([
  ["[$-409]d\\-mmm\\-yy;@", "2024-03-01T00:00:00"],
  ['dd.mm.yyyy "um" hh:mm:ss.000', "2024-03-01T00:00:00"],
  ['0 "days"', "45352"],
  ["[Red]#,##0.00", "45352"],
  ["General", "45352"],
])("the format %s shows %s", (format, text) => expect(cellOf('<c s="1"><v>45352</v></c>', { format })).toBe(text));

test("the facts of a sheet are found under any prefix and order of attributes", () => {
  const rows = `<x:row hidden='true' r="2"><x:c s="0" r="B2"><x:f t="shared" si="0"/></x:c><x:c><x:v>1</x:v></x:c></x:row>`;
  expect(sheetOf(rows, { after: `<x:mergeCell ref='AB2:AB4'/>` })).toEqual({
    name: "A & B",
    rows: [undefined, [null, null, 1]],
    width: 3,
    hasHiddenRows: true,
    uncalculated: "B2",
    merged: [{ column: 27, top: 1, bottom: 3 }],
  });
});

test.each(['<c t="s"><v>9</v></c>', "<c><v>x</v></c>", '<c r="B1"><v>1</v></c><c r="A1"><v>1</v></c>'])(
  "%s is refused",
  (cell) => expect(() => cellOf(cell)).toThrow(/row 1, column 1 is invalid or out of place/),
);

const columnOf = (header, cells, format) =>
  sheetOf([`<c t="str"><v>${header}</v></c>`, ...cells].map((cell) => `<row>${cell}</row>`).join(""), { format })
    .rows.slice(1)
    .flat();
const styled = (...days) => days.map((value) => `<c s="1"><v>${value}</v></c>`);
const iso = (...texts) => texts.map((text) => `<c t="d"><v>${text}</v></c>`);

test.each([
  ["elapsed hours", "waited", styled(0.125, 0.5), "[h]:mm:ss", [3, 12]],
  ["elapsed minutes", "time", styled(0.125, 1.25), "[mm]:ss", [3, 30]],
  ["a clock that passes a day", "waited", styled(0.125, 4.5), "h:mm", [3, 108]],
  ["a clock", "opened", styled(0.125, 0.4375014236), "h:mm AM/PM", ["03:00:00", "10:30:00.123"]],
  ["elapsed hours under the name of a time", "Time", styled(0.125, 1), "[hh]:mm:ss", ["03:00:00", "24:00:00"]],
  ["ISO clocks", "opened", iso("09:00:00", "T10:30:00.123"), "0", ["09:00:00", "10:30:00.123"]],
  ["ISO lengths", "waited", iso("PT2H30M", "P1DT6H"), "0", [2.5, 30]],
])("a column of %s is read", (_, header, cells, format, values) =>
  expect(columnOf(header, cells, format)).toEqual(values),
);

test("a cell keeps its date under a clock's format, and its offset as ISO text", () => {
  const cells = [...styled(45352.5), ...iso("2024-03-01", "2024-03-01T12:00:00Z", "2024-03-01T12:00:00+02:00")];
  expect(columnOf("time", cells, "hh:mm").map(cellText)).toEqual([
    "2024-03-01T12:00:00",
    "2024-03-01T00:00:00",
    "2024-03-01T12:00:00",
    "2024-03-01T12:00:00.000+02:00",
  ]);
});

test("formulas that are all 0 count as not calculated only if the workbook asks for a calculation", () => {
  const rows = (...values) =>
    values.map((value, at) => `<row><c r="A${at + 1}"><f>B1</f><v>${value}</v></c></row>`).join("");
  const settings = '<calcPr fullCalcOnLoad="1"/>';
  const sheets = [sheetOf(rows(0, 0), { settings }), sheetOf(rows(0, 1, 0), { settings }), sheetOf(rows(0, 0))];
  expect(sheets.map(({ uncalculated }) => uncalculated)).toEqual(["A1", undefined, undefined]);
});

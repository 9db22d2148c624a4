import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import { beforeAll, expect, test } from "vitest";
import { tableWriter } from "../../src/core/tables/write-table.ts";
import { readLabels, readLog } from "../../src/index.ts";
import { plantedEvents, sheetsIn } from "../findings/planted.ts";
import { file, finished, offpath, scratch } from "../support/files.ts";
import { csvOf, eventsOf, plantedCases } from "../support/logs.ts";
import { needed } from "../support/programs.ts";
import { AWKWARD_TABLE } from "../support/written-tables.ts";

const SOFFICE = needed("libreoffice-calc", "soffice", "libreoffice");
/** Commas, double quotes, UTF-8, from line 1, in US English; dates become date cells and formulas are calculated. */
const CSV_FILTER = "--infilter=CSV:44,34,76,1,,1033,false,true,false,false,false,,true";

const { events } = plantedCases({ cases: 50, extra: ({ deviant }) => ({ urgent: deviant, note: 'Zoë, "a" & <b>' }) });
const log = file(
  csvOf(events.map(({ time, ...rest }) => ({ ...rest, time: time.toISOString().slice(0, 19).replace("T", " ") }))),
  "log.csv",
);
const labels = file(
  "case,label,decided_event,open\n1001,deviant,2,FALSE\n1002,normal,,FALSE\n1003,,,TRUE\n",
  "labels.csv",
);
const formulas = file(
  'case,amount,label\nA,5000,=IF(B2>1000;"deviant";"normal")\nB,10,=B3>1000\nC,1,=IF(B4>1;1;"")\n',
  "formulas.csv",
);
const saved = (name) => join(scratch, "saved", name);

function convert(format, ...args) {
  // A profile of the test keeps it apart from a LibreOffice that is open.
  const profile = `-env:UserInstallation=${pathToFileURL(join(scratch, "profile"))}`;
  const run = finished(SOFFICE, [profile, "--headless", "--convert-to", format, "--outdir", saved(""), ...args]);
  expect(run.status, run.stderr).toBe(0);
}

beforeAll(() => {
  convert("xlsx", CSV_FILTER, log, labels, formulas);
  convert("ods", CSV_FILTER, labels);
});

test("a log that LibreOffice saved has the events of its CSV file", async () => {
  const workbook = await readLog(saved("log.xlsx"));
  expect([workbook.layout.format, eventsOf(workbook)]).toEqual(["xlsx", eventsOf(await readLog(log))]);
});

test("labels that LibreOffice saved keep their ids, positions and marks", async () => {
  expect(await readLabels(saved("labels.xlsx"))).toEqual([
    { case: "1001", label: "deviant", decidedEvent: 2 },
    { case: "1002", label: "normal" },
    { case: "1003", label: "unlabelled", open: true },
  ]);
});

test("a formula gives the value that LibreOffice shows", async () => {
  const read = await readLabels(saved("formulas.xlsx"));
  expect(read.map(({ label }) => label)).toEqual(["deviant", "normal", "unlabelled"]);
});

test("LibreOffice's native format is refused with the remedy", async () => {
  await expect(readLabels(saved("labels.ods"))).rejects.toThrow(/save it as .xlsx or CSV/);
});

/** Each sheet becomes NAME-SHEET.csv in UTF-8, with values as they are stored and not as they are shown. */
const EVERY_SHEET = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,false,false,false,-1";
const rowsIn = (text) => Papa.parse(text, { delimiter: ",", skipEmptyLines: true }).data;
const shownIn = (name) => rowsIn(readFileSync(saved(name), "utf8"));

test("LibreOffice shows a written table's ids as they are, and runs none as a formula", async () => {
  await tableWriter(join(scratch, "awkward.xlsx"))(AWKWARD_TABLE);
  convert(EVERY_SHEET, "awkward.xlsx");
  expect(shownIn("awkward-Scores.csv")).toEqual([
    ["case", "prefix", "score", "open", 'amount, "net"', "=größe.1"],
    ["0017", "1", "0.25", "yes", "0.1", ""],
    ["=cmd", "20", "0.0000123456789", "", "-11385.47", "0"],
    ['Zoë, <b> & "c"', "300", "", "", "", "16777216"],
  ]);
});

test.each([
  ["Scores", "score", "--every-prefix"],
  ["Suggestions", "suggest"],
  ["Features", "features"],
  ["Contributions", "features", "--contributions"],
])("LibreOffice finds in the sheet %s what the command prints", (sheet, command, ...flags) => {
  const known = file("s1-1\ns1-2\ns1-3\ns1-4\n");
  expect(offpath("train", log, "--labels", known, "--learner", "linear", "--out", "model.json").status).toBe(0);
  const args = [command, log, "--model", "model.json", ...flags];
  offpath(...args, "--out", "table.xlsx");
  convert(EVERY_SHEET, "table.xlsx");
  const printed = rowsIn(offpath(...args).stdout);
  const isNumber = (cell) => cell !== "" && !Number.isNaN(Number(cell));
  expect(printed.length).toBeGreaterThan(10);
  expect(shownIn(`table-${sheet}.csv`).map((row) => row.map((cell) => (isNumber(cell) ? Number(cell) : cell)))).toEqual(
    printed.map((row) => row.map((cell) => (isNumber(cell) ? expect.closeTo(Number(cell), 5) : cell))),
  );
});

test("LibreOffice finds every sheet of a report of findings, with its texts", () => {
  expect(offpath("findings", file(csvOf(plantedEvents()), "orders.csv"), "--out", "report.xlsx").status).toBe(0);
  convert(EVERY_SHEET, "report.xlsx");
  const sheets = sheetsIn(readFileSync(join(scratch, "report.xlsx")));
  expect(sheets.size).toBeGreaterThan(2);
  for (const [name, rows] of sheets) {
    const texts = rows.flat().filter((cell) => typeof cell === "string" && cell);
    expect(shownIn(`report-${name}.csv`).flat(), name).toEqual(expect.arrayContaining(texts));
  }
});

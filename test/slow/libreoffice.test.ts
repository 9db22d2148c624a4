import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { readLabels, readLog } from "../../src/index.ts";
import { file, finished, scratch } from "../support/files.ts";
import { csvOf, eventsOf, plantedCases } from "../support/logs.ts";
import { needed } from "../support/programs.ts";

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

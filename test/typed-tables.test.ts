import { spawnSync } from "node:child_process";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { readLabels, readLog } from "../src/index.ts";
import { BIN, file, offpath } from "./support/files.ts";
import { eventsOf } from "./support/logs.ts";
import { parquetOf, workbookOf } from "./support/typed-tables.ts";

const ROWS = [
  ["case", "activity", "time", "amount", "urgent"],
  ["007", 'Créer; "vite"', new Date("2024-03-01T09:30:07Z"), 1.234, true],
  ["007", "Pay", new Date("2024-03-02T23:59:59Z"), null, false],
  ["7", "Pay", new Date("2024-03-02T00:00:00Z"), 1250, false],
];
const EVENTS = [
  { case: "007", activity: 'Créer; "vite"', time: "2024-03-01T09:30:07.000Z", amount: 1.234, urgent: "true" },
  { case: "007", activity: "Pay", time: "2024-03-02T23:59:59.000Z", urgent: "false" },
  { case: "7", activity: "Pay", time: "2024-03-02T00:00:00.000Z", amount: 1250, urgent: "false" },
];
const LABELS = [
  ["Case ID", "Label"],
  ["007", "Deviant"],
  [7, "normal"],
];
const read = async (content, options) => readLog(file(await content), options);

describe("a workbook", () => {
  test("gives its date cells and numbers as they are, under a title", async () => {
    const log = await read(workbookOf({ Log: [["Orders of March"], [], ...ROWS] }));
    expect([log.layout.format, eventsOf(log)]).toEqual(["xlsx", EVENTS]);
  });

  test("has its dates on the local clock, whatever the machine's zone", async () => {
    const { stdout } = offpath("inspect", file(await workbookOf({ ROWS })), "--time-zone", "Europe/Berlin", "--json");
    expect(JSON.parse(stdout).first).toBe("2024-03-01T08:30:07.000Z");
  });

  test("may have the date and the time of day in two cells", async () => {
    const clock = { value: 0.5625, type: Number, format: "hh:mm:ss" };
    const rows = [
      ["case", "activity", "date", "time"],
      [1, "A", new Date("2024-03-01"), clock],
    ];
    expect(eventsOf(await read(workbookOf({ rows })))[0].time).toBe("2024-03-01T13:30:00.000Z");
  });

  test("gives the log and the labels from the sheets that hold them", async () => {
    const path = file(await workbookOf({ Notes: [["Exported on Monday"]], Known: LABELS, Events: ROWS }));
    const log = await readLog(path);
    expect([eventsOf(log), log.notices]).toEqual([EVENTS, [expect.stringMatching(/sheet "Events".*--sheet/)]]);
    expect(await readLabels(path)).toEqual([
      { case: "007", label: "deviant" },
      { case: "7", label: "normal" },
    ]);
  });

  test("with two logs asks for the sheet, by name or number", async () => {
    const path = file(await workbookOf({ March: ROWS, April: ROWS.slice(0, 2) }));
    await expect(readLog(path)).rejects.toThrow(/cannot tell which sheet.*--sheet one of "March", "April"/);
    await expect(readLog(path, { sheet: "May" })).rejects.toThrow(/no sheet "May"/);
    for (const sheet of ["april", "2"]) expect(eventsOf(await readLog(path, { sheet }))).toEqual([EVENTS[0]]);
  });

  test("names the row of a fault", () =>
    expect(read(workbookOf({ Log: [...ROWS, [], ["8", "Pay", "soon"]] }))).rejects.toThrow(/line 6: "soon"/));
});

test.each(["SNAPPY", "UNCOMPRESSED"])("a Parquet file in %s row groups gives the same events", async (codec) => {
  const log = await read(parquetOf(ROWS, { codec, rowGroupSize: 2 }));
  expect([log.layout.format, eventsOf(log)]).toEqual(["parquet", EVENTS]);
});

test("a Parquet id keeps all 64 bits", async () => {
  const rows = [ROWS[0].slice(0, 3), [2n ** 60n + 1n, "A", ROWS[1][2]]];
  expect((await read(parquetOf(rows))).caseIds).toEqual(["1152921504606846977"]);
});

test.each([
  ["a Parquet file that is cut short", parquetOf(ROWS).subarray(0, 200), /Parquet file cannot be read/],
  ["a zip archive", zipSync({ "log.csv": new Uint8Array(9) }), /zip archive, but no .xlsx/],
  ["an old workbook", Buffer.from("d0cf11e0a1b11ae1", "hex"), /old or password-protected.*\.xlsx/],
])("%s is refused as such", (_, content, message) => expect(read(content)).rejects.toThrow(message));

const XES = `<log><trace><string key="concept:name" value="1"/><event><string key="concept:name" value="A"/></event></trace></log>`;

test.each([
  ["CSV", "case,activity,time\n1,A,2024-01-01\n1,B,2024-01-02", 2],
  ["gzipped XES", gzipSync(XES), 1],
  ["Parquet", parquetOf(ROWS), 3],
  ["a workbook", workbookOf({ ROWS }), 3],
])("%s can come on standard input", async (_, input, events) => {
  const { stdout } = spawnSync(process.execPath, [BIN, "inspect", "-", "--json"], { input: await input });
  expect(JSON.parse(stdout).events).toBe(events);
});

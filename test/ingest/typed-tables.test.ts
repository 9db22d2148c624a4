import { gzipSync } from "node:zlib";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { readLabels, readLog } from "../../src/index.ts";
import { BIN, file, finished, offpath } from "../support/files.ts";
import { eventsOf } from "../support/logs.ts";
import { parquetOf, workbookOf } from "../support/typed-tables.ts";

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
    expect(log.codedNotices).toMatchObject([{ code: "title-skipped", fields: { rows: 1 } }]);
  });

  test("gives a merged cell to each of its rows", async () => {
    const tall = (value) => ({ value, rowSpan: 2 });
    const [header, first, second, third] = ROWS;
    const rows = [[], [tall("Orders")], [], header, first.with(0, tall("007")), second.with(0, null), third];
    expect(eventsOf(await read(workbookOf({ rows })))).toEqual(EVENTS);
    const labels = await readLabels(
      file(await workbookOf({ Known: [LABELS[0], ["a", tall("deviant")], ["b", null]] })),
    );
    expect(labels.map(({ label }) => label)).toEqual(["deviant", "deviant"]);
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
    expect([eventsOf(log), log.notices]).toEqual([EVENTS, [expect.stringMatching(/sheet "Events".*`sheet`/)]]);
    expect(await readLabels(path)).toEqual([
      { case: "007", label: "deviant" },
      { case: "7", label: "normal" },
    ]);
  });

  test("with two logs asks for the sheet, by name or number", async () => {
    const path = file(await workbookOf({ March: ROWS, April: ROWS.slice(0, 2) }));
    await expect(readLog(path)).rejects.toThrow(/cannot tell which sheet.*`sheet` one of "March", "April"/);
    // The error comes from the converter process, and keeps its code, its fields and its open option.
    await expect(readLog(path, { sheet: "May" })).rejects.toMatchObject({
      name: "InputError",
      code: "unknown-sheet",
      message: expect.stringMatching(/no sheet "May"/),
      fields: { file: path, sheet: "May", sheets: ["March", "April"] },
      wording: expect.arrayContaining([{ option: "sheet" }]),
    });
    for (const sheet of ["april", "2"]) expect(eventsOf(await readLog(path, { sheet }))).toEqual([EVENTS[0]]);
  });

  test("takes labels with a date column over a sheet of notes", async () => {
    const Sheet1 = LABELS.map((row, at) => [...row, at ? new Date(0) : "Date"]);
    expect(await readLabels(file(await workbookOf({ Sheet1, Notes: [["Checked, fine"], ["8"]] })))).toHaveLength(2);
  });

  test("is refused where its cells say something else than Excel shows", async () => {
    const changed = async (from, to) => {
      const parts = unzipSync(await workbookOf({ Ids: [[7], [8]] }));
      const sheet = "xl/worksheets/sheet1.xml";
      return file(zipSync({ ...parts, [sheet]: strToU8(strFromU8(parts[sheet]).replace(from, to)) }));
    };
    await expect(readLabels(await changed('<row r="2"', '$& hidden="1"'))).rejects.toThrow(/hidden or filtered rows/);
    await expect(readLabels(await changed("<v>8</v>", "<f>A1+1</f><v/>"))).rejects.toThrow(
      /formula in A2 has no saved/,
    );
    const halfSwapped = Array.from({ length: 20 }, (_, at) => [
      1,
      "A",
      at < 12 ? new Date(Date.UTC(2024, at, 3)) : `${at + 1}/03/2024`,
    ]);
    await expect(read(workbookOf({ Log: [ROWS[0].slice(0, 3), ...halfSwapped] }))).rejects.toThrow(
      /swapped day and month/,
    );
  });

  test("names the row of a fault", () =>
    expect(read(workbookOf({ Log: [...ROWS, [], ["8", "Pay", "soon"]] }))).rejects.toThrow(/line 6: "soon"/));
});

test.each(["SNAPPY", "UNCOMPRESSED"])("a Parquet file in %s row groups gives the same events", async (codec) => {
  const log = await read(parquetOf(ROWS, { codec, rowGroupSize: 2 }));
  expect([log.layout.format, eventsOf(log)]).toEqual(["parquet", EVENTS]);
});

test("the names of a Parquet file's columns are never taken for ids", async () => {
  expect(await readLabels(file(parquetOf([["order"], ["a"]])))).toEqual([{ case: "a", label: "deviant" }]);
});

test("a Parquet id keeps all 64 bits", async () => {
  const rows = [ROWS[0].slice(0, 3), [2n ** 60n + 1n, "A", ROWS[1][2]]];
  expect((await read(parquetOf(rows))).caseIds).toEqual(["1152921504606846977"]);
});

test.each([
  ["INT64", undefined],
  ["FIXED_LEN_BYTE_ARRAY", 16],
])("a Parquet decimal in %s keeps all its digits", async (type, length) => {
  const decimal = (name, scale) => ({
    name,
    type,
    type_length: length,
    converted_type: "DECIMAL",
    precision: 18,
    scale,
  });
  const schema = [
    { name: "root", num_children: 3 },
    decimal("case", 0),
    { name: "activity", type: "BYTE_ARRAY", converted_type: "UTF8" },
    decimal("amount", 3),
  ].map((element, at) => (at ? { repetition_type: "REQUIRED", ...element } : element));
  const rows = [
    ["case", "activity", "amount"],
    [123456789012345670n, "A", -50n],
  ];
  expect(eventsOf(await read(parquetOf(rows, { schema })))).toMatchObject([
    { case: "123456789012345670", amount: -0.05 },
  ]);
});

test.each([
  ["a Parquet file that is cut short", parquetOf(ROWS).subarray(0, 200), /Parquet file cannot be read/],
  ["another program's document", zipSync({ mimetype: new Uint8Array(9) }), /zip archive, but no .xlsx/],
  ["an old workbook", Buffer.from("d0cf11e0a1b11ae1", "hex"), /old or password-protected.*\.xlsx/],
])("%s is refused as such", (_, content, message) => expect(read(content)).rejects.toThrow(message));

const XES = `<log><trace><string key="concept:name" value="1"/><event><string key="concept:name" value="A"/></event></trace></log>`;

test.each([
  ["CSV", "case,activity,time\n1,A,2024-01-01\n1,B,2024-01-02", 2],
  ["gzipped XES", gzipSync(XES), 1],
  ["Parquet", parquetOf(ROWS), 3],
  ["a workbook", workbookOf({ ROWS }), 3],
])("%s can come on standard input", async (_, input, events) => {
  const { stdout } = finished(process.execPath, [BIN, "inspect", "-", "--json"], { input: await input });
  expect(JSON.parse(stdout).events).toBe(events);
});

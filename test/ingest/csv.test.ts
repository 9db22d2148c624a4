import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { inspect, readLog } from "../../src/index.ts";
import { TextCodes } from "../../src/ingest/columns/text-column.ts";
import { parseNumber } from "../../src/log/values.ts";
import { file, scratch } from "../support/files.ts";
import { eventsOf } from "../support/logs.ts";

const read = (content, options) => readLog(file(content), options);
const CLEAN = `case,activity,time,amount
007,Créer,2024-03-13T09:30:00Z,1250.5
007,Pay,2024-03-15T10:00:00Z,
7,Créer,2024-03-14T08:00:00Z,99.9
`;
const EVENTS = [
  { case: "007", activity: "Créer", time: "2024-03-13T09:30:00.000Z", amount: 1250.5 },
  { case: "007", activity: "Pay", time: "2024-03-15T10:00:00.000Z" },
  { case: "7", activity: "Créer", time: "2024-03-14T08:00:00.000Z", amount: 99.9 },
];
const [HEADER, FIRST, SECOND, THIRD] = CLEAN.split("\n");

test.each([
  ["as it is", CLEAN],
  ["gzipped", gzipSync(CLEAN)],
  ["with tabs", CLEAN.replaceAll(",", "\t")],
  ["with bars", CLEAN.replaceAll(",", "|")],
  ["with Windows line ends", CLEAN.replaceAll("\n", "\r\n")],
  ["with old Mac line ends", CLEAN.replaceAll("\n", "\r")],
  ["without a last line end", CLEAN.trimEnd()],
  ["with a BOM", `\ufeff${CLEAN}`],
  ["in UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
  ["with a title and empty rows", `Orders, March\n\n${HEADER}\n,,,\n${FIRST}\n\n${SECOND}\n${THIRD}\n,,,\n`],
  ["with the report's settings above it", `Date,2024-03-31,Activity,All\n${CLEAN}`],
  ["with spaces around cells", CLEAN.replaceAll(",", " , ")],
  ["with every cell quoted", CLEAN.replace(/[^,\n]+/g, '"$&"').replaceAll("\n", "\r\n")],
  ["with a separator at each end", CLEAN.replaceAll("\n", ",\n")],
  ["with other header words", CLEAN.replace("case,activity,time", "CASE_ID,Activity Name,Complete Timestamp")],
  ["with pm4py's header", CLEAN.replace("case,activity,time", "case:concept:name,concept:name,time:timestamp")],
  ["out of order", [HEADER, SECOND, THIRD, FIRST].join("\n")],
  ["with a repeated header", [HEADER, FIRST, HEADER, SECOND, THIRD].join("\n")],
  [
    "as a German spreadsheet saves it",
    "sep=;\nFall;Aktivität;Datum;Zeit;amount\n007;Créer;13.03.2024;09:30;1.250,50\n007;Pay;15.03.2024;10:00;\n7;Créer;14.03.2024;08:00;99,90",
  ],
])("a log %s gives the same events", async (_, content) => {
  expect(eventsOf(await read(content))).toEqual(EVENTS);
});

test("another encoding is asked for, and read when named", async () => {
  const bytes = Buffer.from(CLEAN, "latin1");
  await expect(read(bytes)).rejects.toThrow(/not valid UTF-8.*`charset`/);
  expect(eventsOf(await read(bytes, { charset: "windows-1252" }))).toEqual(EVENTS);
});

test("a byte order mark wins over the named encoding", async () => {
  expect(eventsOf(await read(`\ufeff${CLEAN}`, { charset: "windows-1252" }))).toEqual(EVENTS);
});

test.each([
  ["date,time", "2024-03-13,21:30:00", "2024-03-13,NULL", "00:00"],
  ["date,time", "2024-03-13,22:30:00+01:00", "2024-03-13,10:00:00+01:00", "09:00"],
  ["date,time", "2024-03-13,1899-12-30 21:30:00", "2024-03-13,1899-12-30 09:00:00", "09:00"],
  ["time,am or pm", "2024-03-13 09:30,PM", "2024-03-13 12:05,AM", "00:05"],
  ["Start Time,Finish Time", "2024-03-13 21:00,2024-03-13 21:30", "2024-03-13 08:00,2024-03-13 09:00", "09:00"],
])("the columns %s with %s keep the time of day", async (header, first, second, clock) => {
  const log = await read(`case,activity,${header}\n1,A,${first}\n2,A,${second}`);
  expect(eventsOf(log).map(({ time }) => time.slice(0, 16))).toEqual(["2024-03-13T21:30", `2024-03-13T${clock}`]);
});

test("a time of day that could be something else is asked about", () =>
  expect(read("case,activity,date,time\n1,A,2024-03-13,1248")).rejects.toThrow(/"1248" in "time".*`ignore: "time"`/));

test("the case column of an XES model is not mistaken for the activity's", async () => {
  const { layout } = await read("case:concept:name,concept:name\n1,A");
  expect((await read("case,concept:name\n1,A", { like: layout })).caseIds).toEqual(["1"]);
});

test("a remembered column wins over an earlier one in a like spelling", async () => {
  const text = "(case) id,Case ID,activity\nx,1,A";
  expect((await read(text, { like: (await read(text)).layout })).caseIds).toEqual(["1"]);
});

test("a file of many chunks keeps its quoted line breaks, wide characters and line numbers", async () => {
  const rows = Array.from({ length: 20_000 }, (_, at) => `${at},"Prüfen 日本\n""x""",2024-01-01\n`).join("");
  const log = await read(`case,activity,time\n${rows}`);
  expect([log.caseIds.length, log.activity.texts]).toEqual([20_000, ["", 'Prüfen 日本\n"x"']]);
  await expect(read(`case,activity,time\n${rows}x,A,never`)).rejects.toThrow(/line 40002: "never"/);
});

test("equal times keep the order of the file, and ids are opaque", async () => {
  const log = await read(
    "case,activity,time\n__proto__,C,2024-01-02\nNA,X,2024-01-01\n__proto__,B,2024-01-01\n__proto__,A,2024-01-01",
  );
  expect(eventsOf(log).map((event) => `${event.case} ${event.activity}`)).toEqual([
    "__proto__ B",
    "__proto__ A",
    "__proto__ C",
    "NA X",
  ]);
});

describe("columns", () => {
  const rows = Array.from({ length: 90 }, (_, at) => {
    const order = Math.floor(at / 3);
    const day = String(1 + (at % 28)).padStart(2, "0");
    return [`2024-01-${day}`, ["New", "Pack", "Ship"][at % 3], `K${order}`, ["red", "blue"][order % 2]].join(",");
  });
  const unnamed = `Wann,Was,Auftrag,Farbe\n${rows.join("\n")}`;

  test("are found by their contents when the names say nothing, with a notice", async () => {
    const { layout, notices } = await read(unnamed);
    expect(layout).toMatchObject({ caseColumn: "Auftrag", activityColumn: "Was", timeColumn: "Wann" });
    expect(notices.join()).toMatch(/Took "Auftrag" as the case column.*`caseColumn`/);
  });

  test("follow the user, in any letter case", async () => {
    const log = await read(unnamed, { caseColumn: "farbe", activityColumn: "WAS", ignore: ["auf*"] });
    expect([log.caseIds, log.attributes, log.layout.ignored]).toEqual([["red", "blue"], [], ["Auftrag"]]);
    await expect(read(unnamed, { caseColumn: "nope" })).rejects.toThrow(/no column "nope".*`caseColumn`.*"Wann"/);
  });

  test("with start and end give the end as the time", async () => {
    const log = await read("case,activity,Start Time,End Time\n1,A,2024-01-01 09:00,2024-01-01 11:00");
    expect((log.time[0] - log.began[0]) / 3_600_000).toBe(2);
  });

  test("get a type and a level", async () => {
    const lines = Array.from({ length: 120 }, (_, at) => {
      const order = at >> 2;
      const once = at % 4 === 3 ? order % 3 : "";
      return [
        at,
        order,
        "A",
        "2024-01-01",
        at % 7 ? at * 1.5 : "n/a",
        500 + (at % 5),
        `ref-${order}`,
        once,
        "2024-02-01",
        "",
      ];
    });
    const { attributes } = inspect(
      await read(`,case,activity,time,cost,vendor id,ref,late,due,none\n${lines.join("\n")}`),
    );
    expect(attributes.map(({ name, type, level }) => `${name}: ${type} ${level}`)).toEqual([
      "column 1: id event",
      "cost: number event",
      "vendor id: category event",
      "ref: id case",
      "late: number case",
      "due: date case",
      "none: empty case",
    ]);
  });

  test("of numbers name the text that they pass over, and a doubtful mark", async () => {
    const costs = [...Array.from({ length: 30 }, (_, at) => `${at}.5`), "about 3"];
    const log = await read(`case,activity,cost\n${costs.map((cost) => `1,A,${cost}`).join("\n")}`);
    expect(log.notices.join()).toMatch(/"cost" is read as numbers.*"about 3"/);
    const doubtful = "case;activity;cost\n1;A;1.250";
    expect((await read(doubtful)).notices.join()).toMatch(/"1.250" in "cost" is read as 1250.*`decimalMark/);
    expect(eventsOf(await read(doubtful, { decimalMark: "." }))[0].cost).toBe(1.25);
  });
});

test.each([
  ["1,234.5", ".", 1234.5],
  ["1.234,5", ",", 1234.5],
  ["1 234,5 €", ",", 1234.5],
  ["-$1,200", ".", -1200],
  ["(12.5)", ".", -12.5],
  ["12,5-", ",", -12.5],
  ["１２", ".", 12],
  ["1e3", ".", 1000],
  ["1,5", ".", Number.NaN],
  ["0x10", ".", Number.NaN],
  ["", ".", Number.NaN],
])("%s with the mark %s is %d", (text, mark, value) => expect(parseNumber(text, mark)).toBe(value));

test.each([
  ["", /is empty/],
  [`${CLEAN},Pay,2024-03-15,1`, /line 5: the row has no case id in "case"/],
  [`${CLEAN}8,,2024-03-15,1`, /line 5: the row has no activity/],
  [`${CLEAN}8,Pay,,1`, /line 5: the row has no time/],
  [`${CLEAN}8,Pay`, /line 5: the row "8 \| Pay" has 2 of 4 columns/],
  [`${CLEAN}8,Pay,2024-03-15,1,200`, /line 5.*5 of 4 columns. Put quotes/],
  [`${CLEAN}8,"Pay,2024-03-15,1\n9,Pay,2024-03-15,1`, /line 5: a quoted value is not closed/],
  [[FIRST, SECOND].join("\n"), /no header row/],
  ["case,time,resource\n1,2024-01-01,ann\n1,2024-01-02,bob", /no activity column.*`activityColumn`/],
  ["<!DOCTYPE html>\n<html><body>Sign in", /web page/],
  ['{"orders": []}', /is JSON/],
  ["PK\x03\x04rest", /workbook or zip archive is damaged/],
  [Buffer.from([1, 0, 2, 0]), /not a text file/],
  [gzipSync(CLEAN).subarray(0, 40), /gzip data ends too early/],
])("wrong file %# is refused", (content, message) => expect(read(content)).rejects.toThrow(message));

test("a missing file and a folder are named", async () => {
  await expect(readLog("nowhere.csv")).rejects.toThrow(/nowhere.csv: no such file/);
  await expect(readLog(scratch)).rejects.toThrow(/folder/);
});

test.each([
  "start date,start time,end date,end time\n1,A,2024-01-01,08:00,2024-01-02,09:30",
  "start date,end date,start time,end time\n1,A,2024-01-01,2024-01-02,08:00,09:30",
  "start date,start time,date,time\n1,A,20240101,080000,20240102,093000",
  "start,date,time\n1,A,2024-01-01 08:00,2024-01-02 00:00:00,09:30:00",
])("dates and times of day apart are joined: %j", async (rest) => {
  for (const timeColumn of [undefined, /end time|time(?=\n)/.exec(rest)[0]]) {
    const summary = inspect(await read(`case,activity,${rest}`, { timeColumn }));
    expect(summary).toMatchObject({
      first: "2024-01-01T08:00:00.000Z",
      last: "2024-01-02T09:30:00.000Z",
      attributes: [],
    });
  }
});

test("work without an end is placed at its start", async () => {
  const log = await read("case,activity,start,end\n1,A,2024-01-01,2024-01-02\n1,B,2024-01-03,NULL");
  expect([log.layout.timeColumn, eventsOf(log)[1].time]).toEqual(["end", "2024-01-03T00:00:00.000Z"]);
});

test("an earlier log's decimal mark settles a file that cannot tell", async () => {
  const { layout: like } = await read("case;activity;cost\n1;A;1,250.5");
  expect(eventsOf(await read("case;activity;cost\n1;A;8,458", { like }))[0].cost).toBe(8458);
});

test("texts get the same code only if they are the same, however short and in whatever script", () => {
  const random = new Random(1);
  const column = new TextCodes("any");
  // U+0161 is "a" with a ninth bit, which lands where the character before it has its lowest.
  const letters = ["a", "b", "`", "\u0161", "\0", " ", "é"];
  const texts = Array.from({ length: 50_000 }, () =>
    Array.from({ length: random.below(13) }, () => random.pick(letters)).join(""),
  );
  expect(texts.filter((text) => column.texts[column.codeOf(text)] !== text.trim())).toEqual([]);
  expect(column.texts.length).toBe(new Set(texts.map((text) => text.trim())).size);
});

test("a formula that failed leaves a column of numbers one of numbers", async () => {
  const log = await readLog(file("case,activity,amount\n1,A,1.5\n1,B,#DIV/0!\n2,A,#VALUE!\n"));
  expect(log.attributes[0].type).toBe("number");
});

test("case ids that a spreadsheet has rounded get a notice", async () => {
  const { codedNotices } = await read("case,activity,time\n4.50012E+11,A,2024-01-01");
  expect(codedNotices).toMatchObject([{ code: "rounded-ids", fields: { id: "4.50012E+11" } }]);
});

test("the start times may tell day from month for the end times", async () => {
  const log = await read("case,activity,start,end\n1,A,01/31/2024,02/01/2024");
  expect([...log.time]).toEqual([Date.UTC(2024, 1, 1)]);
});

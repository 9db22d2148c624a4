import { describe, expect, test } from "vitest";
import { inspect, logFromEvents, readLog } from "../../src/index.ts";
import type { LogOptions } from "../../src/ingest/settings.ts";
import { readSettings } from "../../src/ingest/settings.ts";
import { TableLog } from "../../src/ingest/table/table-log.ts";
import { wallTimeIn } from "../../src/ingest/time/date-attributes.ts";
import type { EventLog } from "../../src/log/log.ts";
import { file } from "../support/files.ts";

/** A log of one case, with the columns `header` and a row for each text. Semicolons part the cells. */
function logOf(header: string, rows: readonly string[], options: LogOptions = {}): Promise<EventLog> {
  const names = header.split(";");
  const cellsOf = (row: string): [string, string][] => row.split(";").map((cell, at) => [names[at], cell]);
  return logFromEvents(
    rows.map((row, at) => ({ case: 1, activity: `A${at}`, ...Object.fromEntries(cellsOf(row)) })),
    options,
  );
}

const shown = (times: ArrayLike<number> = []): (string | undefined)[] =>
  Array.from(times, (time) => new Date(time).toJSON()?.slice(0, 19).replace("T", " "));
const timesOf = async (...given: Parameters<typeof logOf>): Promise<unknown[]> => shown((await logOf(...given)).time);
const AFTERNOON = "2024-03-14 15:04:05";

test.each([
  "Thu Mar 14 15:04:05 2024",
  "Thu Mar 14 16:04:05 CET 2024",
  "Thu Mar 14 11:04:05 EDT 2024",
  "Thu Mar 14 16:04:05 +0100 2024",
  "Thu 14 Mar 15:04:05 UTC 2024",
  "Thu Mar 14 2024 16:04:05 GMT+0100 (Central European Standard Time)",
  "2024-03-14 16:04:05 +0100 CET",
  "2024-03-14T16:04:05+01:00[Europe/Paris]",
  "Mar 14 2024  3:04:05:000PM",
  "Mar 14, 2024 @ 15:04:05.000",
  "Mar 14, 2024, 3:04:05\u202fPM",
  "14-MAR-24 03.04.05.000000000 PM",
  "2024-03-14-15.04.05.000000",
  "2024-03-14_15-04-05",
  "14.03.2024 - 15:04:05",
  "14.03.2024/15:04:05",
  "14.3.2024 klo 15.04.05",
  "14.03.2024, 15:04:05 Uhr",
  "14 de marzo de 2024 15:04:05",
  "2024-Mar-14 15:04:05",
  "15:04:05 14/03/2024",
  "2024年3月14日 15:04:05",
  "2024年03月14日15时04分05秒",
  "２０２４年３月１４日（木）　午後3時4分5秒",
  "2024/3/14 下午 03:04:05",
  "2024년 3월 14일 오후 3:04:05",
  "2024. 3. 14. 오후 3:04:05",
  "Thu Mar 14 16:04:05 2024 +0100",
  "Do Mär 14 16:04:05 MEZ 2024",
  "Donnerstag, 14. März 2024 15:04:05",
  "jeudi 14 mars 2024 15:04:05",
  "3:04:05 PM Mar 14, 2024",
  "2024/3/14(木) 15:04:05",
  "14-3月 -24 03.04.05.000000 下午",
  "2024_03_14_15_04_05",
  "2024:03:14 15:04:05",
  "20240314160405+0100",
  "[14/Mar/2024:16:04:05 +0100]",
  "'2024-03-14 15:04:05",
  "/Date(1710428645000)/",
  "20240314-150405",
  "20240314150405000",
  "20240314150405.0000000",
  "20.240.314.150.405",
  "1.710428645e9",
  '="2024-03-14 15:04:05"',
])("%s is read", async (text) => expect(await timesOf("time", [text])).toEqual([AFTERNOON]));

test("a zone that has several offsets must be named", async () => {
  await expect(logOf("time", ["Thu Mar 14 23:04:05 CST 2024"])).rejects.toThrow(/no certain offset.*`timeZone`/);
  expect(await timesOf("time", ["Thu Mar 14 23:04:05 CST 2024"], { timeZone: "Asia/Shanghai" })).toEqual([AFTERNOON]);
});

describe("a date and a clock apart", () => {
  const JOINED = ["2024-03-14 00:05:00", "2024-03-14 09:05:00", "2024-03-15 13:20:00"];

  test.each([
    ["UDATE;UTIME", "20240313;240000|20240314;090500|20240315;132000", "2024-03-14 00:00:00"],
    ["ERDAT;ERZET", "20240314;500|20240314;90500|20240315;132000"],
    ["CPUDT;CPUTM", "20240314.0;500.0|20240314.0;90500.0|20240315.0;132000.0"],
    ["BUDAT;CPUDT;CPUTM", "20240101;20240314;000500|20240102;20240314;090500|20240103;20240315;132000"],
    ["Päivä;Aika", "14.03.24;0.05|14.03.24;9.05|15.03.24;13.20"],
    ["Time;Date", "00.05.00;14.03.24|09.05.00;14.03.24|13.20.00;15.03.24"],
    ["date;time", "2024-03-14;PT00H05M00S|2024-03-14;PT09H05M00S|2024-03-15;0 days 13:20:00"],
    ["date;time", "2024-03-14;2025-06-01 00:05|2024-03-14;2025-06-01 09:05|2024-03-15;2025-06-01 13:20"],
    [
      "Created on;Created at",
      "3/14/2024 12:00:00 AM;12/30/1899 12:05:00 AM|3/14/2024 12:00:00 AM;12/30/1899 9:05:00 AM|3/15/2024 12:00:00 AM;12/30/1899 1:20:00 PM",
    ],
  ])("%s: %s", async (header, rows, first = JOINED[0]) => {
    const log = await logOf(header, rows.split("|"));
    expect(shown(log.time)).toEqual([first, ...JOINED.slice(1)]);
    expect(shown((await logOf(header, rows.split("|"), { like: log.layout })).time)).toEqual(shown(log.time));
  });

  test("four digits need a pattern, which also restores their zeros", async () => {
    const rows = ["14032024;5", "14032024;905", "15032024;1320"];
    await expect(logOf("ERDAT;ERZET", ["20240314;0905"])).rejects.toThrow(/"0905" in "ERZET".*`dateFormat/);
    await expect(logOf("date;time", ["20240314;45000", "20240314;46080"])).rejects.toThrow(/not clearly one/);
    expect(await timesOf("date;time", rows, { dateFormat: "DDMMYYYY HHmm" })).toEqual(JOINED);
  });

  test("a duration is no time of day, nor is the clock of another date", async () => {
    expect(await timesOf("date;duration", ["2024-03-14;01:30:00"])).toEqual(["2024-03-14 00:00:00"]);
    const rows = ["20240101;20240314;090500"];
    expect(await timesOf("BUDAT;CPUDT;CPUTM", rows, { timeColumn: "BUDAT" })).toEqual(["2024-01-01 00:00:00"]);
    expect(await timesOf("BUDAT;CPUDT;CPUTM", rows, { timeColumn: "BUDAT+CPUTM" })).toEqual(["2024-01-01 09:05:00"]);
  });

  test("one date serves a start and an end, also past midnight", async () => {
    const log = await logOf("Date;Start time;End time", ["2024-03-14;23:00;01:00"]);
    expect(shown([...(log.began ?? []), ...log.time])).toEqual(["2024-03-14 23:00:00", "2024-03-15 01:00:00"]);
    expect((await logOf("Date;Start time;End time", ["2024-03-14;23:00;01:00"], { like: log.layout })).layout).toEqual(
      log.layout,
    );
  });
});

describe("a pattern", () => {
  test.each([
    ["YYYY-DD-MM HH:mm:ss", "2024-04-03 15:04:05", "2024-03-04 15:04:05"],
    ["YYYY-DD-MM", "2024-04-03 15:04:05", "2024-03-04 15:04:05"],
    ["yyMMddHHmmss", "240314150405"],
    ["DDMMYYYY", "4032024", "2024-03-04 00:00:00"],
    ["YYYYMMDDHHMMSS", "20240314150405"],
    ["%d~%m~%Y %Hh%Mm%Ss", "14~03~2024 15h04m05s"],
    ["%Y%j %I:%M:%S %p", "2024074 03:04:05 PM"],
    ["DD*MON*RR HH24:MI:SS.FF3", "14*MAR*24 15:04:05.000"],
    ["EEE, 'day' d 'of' MMMM yyyy HH:mm:ssXXX", "Thu, day 14 of March 2024 16:04:05+01:00"],
    ["HH:mm:ss [on] M/D/YY", "15:04:05 on 3/14/24"],
  ])("%s reads %s, and a model remembers it", async (dateFormat, text, expected = AFTERNOON) => {
    const { time, layout: like } = await logOf("when", [text], { dateFormat });
    expect([shown(time), await timesOf("when", [text], { like })]).toEqual([[expected], [expected]]);
  });

  test("that is remembered leaves other spellings alone", async () => {
    const { layout: like } = await logOf("time", ["14032024"], { dateFormat: "DDMMYYYY" });
    expect(await timesOf("time", [AFTERNOON], { like })).toEqual([AFTERNOON]);
    expect(await timesOf("time", ["1710428645"], { like, timeUnit: "s" })).toEqual([AFTERNOON]);
  });

  test("is named where it fails", async () => {
    await expect(logOf("time", ["140324"], { dateFormat: "YYYYMMDD" })).rejects.toThrow(/of the form "YYYYMMDD"/);
    await expect(logOf("time", [], { dateFormat: "HH:mm" })).rejects.toThrow(/not understood/);
  });
});

describe("plain numbers", () => {
  test.each([
    ["0|15300|427200", /unit is unknown.*`timeUnit/],
    ["32700|48000|63000", /spreadsheet's days, from 1989-07-11 to 2072-06-25.*`timeUnit/],
    ["2024031409|2024031513", /seconds since 1970, from 2034.*`dateFormat`/],
    ["170314090500|170315132000", /milliseconds since 1970, from 1975/],
    ["202403140905|202403320905", /line 2: "202403320905".*is not a time/],
    ["2.02403E+13|2.02403E+13", /what a spreadsheet has left/],
    ["05:00.0|20:00.0", /what a spreadsheet has left/],
    ["09:05:00|13:20:00", /without a date/],
  ])("%s is refused with its cause, also if bad rows may be skipped", async (rows, cause) => {
    const skipBadRows = !rows.startsWith("202403140905");
    await expect(logOf("time", rows.split("|"), { skipBadRows })).rejects.toThrow(cause);
  });

  test("count the unit that is named or remembered", async () => {
    const { time, layout: like } = await logOf("time", ["0", "1.5", "30000"], { timeUnit: "minutes" });
    expect([...time]).toEqual([0, 90_000, 1_800_000_000]);
    expect([...(await logOf("time", ["2", "3"], { like })).time]).toEqual([120_000, 180_000]);
    expect(await timesOf("time", ["18264"], { timeUnit: "spreadsheet-days" })).toEqual(["1950-01-01 00:00:00"]);
    expect([...(await logOf("cost;sim_time", ["7;2"], { timeUnit: "s" })).time]).toEqual([2000]);
    await expect(logOf("cost", ["7"], { timeUnit: "s" })).rejects.toThrow(/no time column/);
    await expect(logOf("time", [], { timeUnit: "fortnights" })).rejects.toThrow(/`timeUnit` takes/);
  });
});

describe("a mark for no date", () => {
  test.each([
    ...["00000000", "0000-00-00 00:00:00", "00.00.0000", "NULL", "\\N", "NaT", "0", "infinity", "99991231"],
    ...["9999-12-31 23:59:59", "31.12.9999", "1900-01-01", "0001-01-01T00:00:00Z", "1970-01-01 01:00", "4712-12-31"],
  ])("%s is an open end, even in most rows", async (mark) => {
    const log = await logOf("start;end", [
      "2024-03-13 08:00;2024-03-13 09:00",
      `${AFTERNOON};${mark}`,
      `${AFTERNOON};${mark}`,
    ]);
    expect(shown(log.time)).toEqual(["2024-03-13 09:00:00", AFTERNOON, AFTERNOON]);
  });

  test("among the only times leaves its event in place, without a time", async () => {
    const log = await logOf("time", ["2024-03-15", "1970-01-01", "2024-03-14", "9999-12-31", "2024-03-16"]);
    expect(shown(log.time).map((time) => time?.slice(8, 10))).toEqual(["14", undefined, "15", undefined, "16"]);
    expect(log.codedNotices).toMatchObject([{ code: "stray-times", fields: { count: 2 } }]);
  });

  test("is taken out of XES too", async () => {
    const events = ["2024-03-14", "1970-01-01", "2024-03-15"].map(
      (day) => `<event><date key="time:timestamp" value="${day}T00:00:00Z"/></event>`,
    );
    const { first } = inspect(await readLog(file(`<log><trace>${events.join("")}</trace></log>`)));
    expect(first).toBe("2024-03-14T00:00:00.000Z");
  });

  test.each(["?", "00000000", "1900-01-01 00:00:00"])("%s in every row makes a log without times", async (mark) => {
    const { layout, codedNotices } = await logOf("time", [mark, mark]);
    expect([layout.timeColumn, codedNotices.map(({ code }) => code)]).toEqual([undefined, ["no-times"]]);
  });

  test.each(["1970-01-01|1970-01-09|1972-05-01", "2187-05-01|2287-05-03", "1950-01-01|1960-01-01|2024-01-01"])(
    "is not seen in %s",
    async (days) =>
      expect(await timesOf("time", days.split("|"))).toEqual(days.split("|").map((day) => `${day} 00:00:00`)),
  );

  test("leaves an attribute one of dates", async () => {
    const { attributes } = await logOf("time;AEDAT", [`${AFTERNOON};20240301`, `${AFTERNOON};00000000`]);
    expect(attributes[0].type).toBe("date");
  });
});

test.each([
  ["2024-03-14T15:04:05.000002Z", "2024-03-14T15:04:05.000001Z"],
  ["14.03.2024 15:04:05,000002", "14.03.2024 15:04:05,000001"],
  ["20240314150405.0000020", "20240314150405.0000010"],
  ["1710428645000002", "1710428645000001"],
  [0.002, 0.001].map((part) => ({ wall: 1_710_428_645_000 + part, offset: 0 })),
])("a microsecond orders two events: %j", (later, earlier) => {
  const table = new TableLog(["case", "activity", "time"], [["1", "A", AFTERNOON]], readSettings("log", {}));
  table.add(["1", "later", later], 2);
  table.add(["1", "earlier", earlier], 3);
  const { codes, texts } = table.finish("parquet", ".").activity;
  expect(texts[codes[0]]).toBe("earlier");
});

describe("a time of day", () => {
  test.each([
    ["ISDD;ISDZ", "20240314;150405"],
    ["Created on;Created at", "14.03.2024;150405"],
    ["ERDAT;ERZET", "20,240,314;150,405"],
    ["Date;Time", "45365;0.62783565"],
    ["Datum;Zeit", "14.03.2024;15:04:05 Uhr"],
    ["Date;Time", "/Date(1710374400000)/;PT15H04M05S"],
  ])("is read under %s from %s", async (header, row) => expect(await timesOf(header, [row])).toEqual([AFTERNOON]));

  test("that was named or guessed is remembered", async () => {
    const [header, rows] = ["BUDAT;CPUDT;CPUTM", ["20240314;20240101;150405"]];
    const named = await logOf(header, rows, { timeColumn: "BUDAT+CPUTM" });
    expect(await timesOf(header, rows, { like: named.layout })).toEqual([AFTERNOON]);
    const guessed = await logOf(
      "date;x",
      ["074500", "091500", "132000", "150405"].map((clock) => `20240314;${clock}`),
    );
    expect(await timesOf("date;x", ["20240314;150405"], { like: guessed.layout })).toEqual([AFTERNOON]);
  });

  test("may count from midnight in a unit that is named", async () => {
    const rows = ["2024-03-14;54245", "2024-03-15;0"];
    for (const timeColumn of [undefined, "Date+Time"])
      expect(await timesOf("Date;Time", rows, { timeUnit: "seconds", timeColumn })).toEqual([
        AFTERNOON,
        "2024-03-15 00:00:00",
      ]);
  });

  test("that is 0 in every row is midnight", async () => {
    expect(await timesOf("ERDAT;ERZET", ["20240314;0"])).toEqual(["2024-03-14 00:00:00"]);
  });

  test("with thousandths follows a pattern", async () => {
    const options = { dateFormat: "YYYYMMDD HHmmssSSS" };
    expect(await timesOf("Date;Time", ["20240314;150405000"], options)).toEqual([AFTERNOON]);
  });

  test("under any name is told from an amount by its looks, with a notice", async () => {
    const beside = (values: string): Promise<EventLog> =>
      logOf(
        "date;x",
        values.split(" ").map((value) => `20240314;${value}`),
      );
    const log = await beside("074500 091500 132000 150405");
    expect([shown(log.time).at(-1), log.codedNotices[0].code]).toEqual([AFTERNOON, "clock-guessed"]);
    for (const values of ["104500 121500 132000 150405", "000101 001512 002003 004007"])
      expect(shown((await beside(values)).time)[0]).toBe("2024-03-14 00:00:00");
    expect(shown((await beside("93005 101712 114533 132841 150405")).time)[0]).toBe("2024-03-14 09:30:05");
    expect((await beside("93005 150405")).notices).toEqual([expect.stringMatching(/"93005" in "x" could be.*date\+x/)]);
    expect((await beside("95000 120000 150000")).codedNotices.map(({ code }) => code)).not.toContain("clock-guessed");
  });
});

test("a date with an exponent is read if it has all its digits, and otherwise named as rounded", async () => {
  const exact = ["2.0240105E7", "2.024011E7", "2.024011100000000000e+07", "2.0240314150405E13"];
  expect(await timesOf("x", exact)).toEqual(
    ["05", "10", "11"].map((day) => `2024-01-${day} 00:00:00`).concat(AFTERNOON),
  );
  expect(await timesOf("date;time", ["2.0240314E7;1.50405E5"])).toEqual([AFTERNOON]);
  const { notices } = await logOf("x", ["2.02E+07", "2.024011E+13"]);
  expect(notices[0]).toContain('"2.02E+07" in "x" may be a time that a spreadsheet has rounded');
});

test.each(["1/1/0001 12:00:00 AM", "1/0/1900 0:00", "1/19/2038 3:14", "6/6/2079", "1/1/1980", "[NULL]", "—", "-1"])(
  "%s stands for work that has not ended",
  async (mark) => {
    const rows = ["3/13/2024 9:00;3/13/2024 10:00", `3/14/2024 15:04:05;${mark}`];
    expect(await timesOf("start;end", rows)).toEqual(["2024-03-13 10:00:00", AFTERNOON]);
  },
);

test.each([
  ["due date key", ["20240314", "00000000"]],
  ["due", ["/Date(1710374400000)/", "NULL"]],
])("%s is a date attribute with a gap", async (name, values) => {
  const [{ type, texts }] = (
    await logOf(
      `time;${name}`,
      values.map((value) => `2024-03-01;${value}`),
    )
  ).attributes;
  expect([type, texts.slice(1).map((text) => wallTimeIn(text))]).toEqual(["date", [Date.UTC(2024, 2, 14), Number.NaN]]);
});

import { describe, expect, test } from "vitest";
import { findingsHtml } from "../../src/findings/report/html-report.ts";
import { testedInWords } from "../../src/findings/words.ts";
import { findings, inspect, readLog, train } from "../../src/index.ts";
import type { LogOptions } from "../../src/ingest/settings.ts";
import { matchLabels } from "../../src/labels/labels.ts";
import type { EventLog } from "../../src/log/log.ts";
import { describeModel } from "../../src/training/describe.ts";
import { file } from "../support/files.ts";

const read = (lines: readonly string[], options?: LogOptions): Promise<EventLog> =>
  readLog(file(lines.join("\n")), options);

/** Each case as "id: first second". */
function tracesOf({ caseIds, caseStart, activity: { codes, texts } }: EventLog): string[] {
  return caseIds.map((id, at) => {
    const names = Array.from(codes.subarray(caseStart[at], caseStart[at + 1]), (code) => texts[code]);
    return `${id}: ${names.join(" ")}`;
  });
}

describe("start and end", () => {
  const ROW = "1,A,2024-03-14 09:00,2024-03-14 11:00";
  const hoursOf = ({ time, began }: EventLog): number => (time[0] - (began?.[0] ?? Number.NaN)) / 3_600_000;

  test.each([
    ...["timestamp_start,timestamp_end", "Begin,End", "ActivityStartDate,ActivityEndDate", "start_ts,end_ts"],
    ...["Startzeit,Endzeit", "Von,Bis", "time_from,time_to", "repair_start,repair_end", "started,finished"],
    ...["ts_start,timestamp", "開始日時,終了日時"],
    ...["time_in,time_out", "Arrival,Departure", "EVENTTIME,EVENTTIME_END", "Timestamp,End Timestamp", "ISDD,IEDD"],
  ])("are found as %s", async (names) => expect(hoursOf(await read([`case,activity,${names}`, ROW]))).toBe(2));

  test("may be named, and a model remembers them", async () => {
    const lines = ["case,activity,picked up,handed over", ROW];
    const { layout: like } = await read(lines, { startColumn: "picked up" });
    expect(hoursOf(await read(lines, { like }))).toBe(2);
    await expect(read(lines, { startColumn: "picked up", timeColumn: "picked up" })).rejects.toThrow(
      /different columns/,
    );
  });

  test("are not the time of an event and the end of its case", async () => {
    const rows = ["1,A,2024-03-14 09:00,2024-03-20 11:00", "1,B,2024-03-15 09:00,2024-03-20 11:00"];
    expect((await read(["case,activity,timestamp,completed", ...rows])).began).toBeUndefined();
    expect((await read(["case,activity,date,end time", "1,A,2024-03-14,2024-03-14 09:00"])).began).toBeUndefined();
  });

  test("of something else are attributes", async () => {
    const log = await read(["case,activity,contract_start,contract_end,timestamp", `${ROW},2024-05-01 10:00`]);
    expect([log.layout.timeColumn, log.began]).toEqual(["timestamp", undefined]);
  });
});

test.each([
  ["patient,handling,handling_id,registration_type,time", "start", "complete"],
  ["order,task,instance_id,event_type,time", "start", "complete"],
  ["order,task,instance_id,status,time", "Started", "Completed"],
  ["order,task,instance_id,event_type,time", "begin", "end"],
])("a start and its end are one execution of one case under the names %s, as %s and %s", async (header, start, end) => {
  const rows = Array.from({ length: 24 }, (_, at) =>
    [at >> 2, at & 2 ? "Treat" : "Admit", at >> 1, at & 1 ? end : start, `2024-03-14 09:${10 + at}`].join(),
  );
  expect(inspect(await read([header, ...rows]))).toMatchObject({ cases: 6, executions: 12, activities: 2 });
});

test("the status of a whole case is no lifecycle", async () => {
  const log = await read(["case,activity,status", "1,A,Completed", "1,B,Completed", "2,A,Started", "2,B,Started"]);
  expect([log.layout.lifecycleColumn, log.phase]).toEqual([undefined, undefined]);
});

describe("one row for each case", () => {
  const TICKETS = [
    "Ticket,Team,Closed,Opened,Assigned,Due date",
    "T1,North,2024-03-16,2024-03-14,2024-03-15,2024-04-01",
    "T2,South,2024-03-15,2024-03-15,NULL,2024-04-02",
    "T3,North,9999-12-31,2024-03-17,2024-03-18,2024-04-03",
    "Total,3,,,,",
  ];

  test("gives an event for each time that has happened, and equal times in their usual order", async () => {
    const log = await read(TICKETS);
    expect(tracesOf(log)).toEqual(["T1: Opened Assigned Closed", "T2: Opened Closed", "T3: Opened Assigned"]);
    expect(log.attributes.map(({ name, perCase }) => [name, perCase])).toEqual([
      ["Team", true],
      ["Due date", true],
    ]);
    expect(log.notices.join()).toMatch(/Read each row as a case/);
  });

  test("follows the user's list of steps, and a model's", async () => {
    const { layout: like } = await read(TICKETS, { timeColumn: "Opened+Closed" });
    expect(tracesOf(await read(TICKETS.slice(0, 2), { like }))).toEqual(["T1: Opened Closed"]);
    expect(tracesOf(await read([TICKETS[0], "T9,North,,2024-03-14,,"], { like }))).toEqual(["T9: Opened"]);
  });

  test("is not seen in events that have an id and a date of their case", async () => {
    const rows = Array.from({ length: 27 }, (_, at) => {
      const order = Math.floor(at / 3);
      return `E${at},K${order},${["New", "Pack", "Ship"][at % 3]},2024-03-${10 + order} 1${at % 3}:00,2024-03-0${1 + order}`;
    });
    const { layout } = await read(["Entry,Order no,State,Changed,Ordered", ...rows]);
    expect(layout).toMatchObject({ caseColumn: "Order no", activityColumn: "State", timeColumn: "Changed" });
  });
});

describe("a file with the newest first", () => {
  const withTie = (tie: string[]): string[] => [
    "case,activity,time",
    ...["1,C,2024-03-16", "1,B,2024-03-15", "1,A,2024-03-14", "2,C,2024-03-13"],
    ...tie.map((activity) => `2,${activity},2024-03-12`),
  ];

  test.each([
    [["Y", "X"], "2: X Y C"],
    [["B", "A"], "2: A B C"],
    [["A", "B"], "2: A B C"],
  ])("has the equal times %j in the order in which they happened", async (tie, trace) => {
    expect(tracesOf(await read(withTie(tie)))).toEqual(["1: A B C", trace]);
  });
});

describe("ids and names", () => {
  const ITEMS = ["document,item,activity", "1,23,A", "12,3,A", "1,23,B", "1+2,3,A", "1,2+3,A"];

  test.each(["document+item", "Document, Item"])("%s makes one id, which a model remembers", async (caseColumn) => {
    const { layout: like } = await read(ITEMS, { caseColumn });
    const log = await read(ITEMS, { like });
    expect(tracesOf(log)).toEqual(["1+23: A B", "12+3: A", '"1+2"+3: A', '1+"2+3": A']);
    expect(log.attributes.map(({ name }) => name)).toEqual(["document", "item"]);
  });

  test("a missing part of an id is named", async () => {
    await expect(read(ITEMS, { caseColumn: "document+line" })).rejects.toThrow(/no column "line"/);
    await expect(read([...ITEMS, "7,,A"], { caseColumn: "document+item" })).rejects.toThrow(/no case id in "item"/);
  });

  test("what nobody can see makes no second name", async () => {
    const rows = ['"=""0017""",Cre\u0301er bon,a\u200bnn', "0017,Créer\u00a0bon,ann", '17,="Créer bon",ann'];
    const log = await read(["case,activity,user", ...rows]);
    expect(tracesOf(log)).toEqual(["0017: Créer bon Créer bon", "17: Créer bon"]);
    expect([log.activity.texts.length, log.attributes[0].texts]).toEqual([2, ["", "ann"]]);
  });

  test("labels find an id in another tool's spelling, unless the log has several", async () => {
    const log = await read(["case,activity", ..."17 18.0 0019 20 20.0 021 5".split(" ").map((id) => `${id},A`)]);
    const { status, notices } = matchLabels(log, ["17.0", "18", '="0019"', "20.00", "21", "5.000"]);
    expect([[...status], notices[0].fields.ids]).toEqual([
      [1, 1, 1, -1, -1, -1, -1],
      ["20.00", "21", "5.000"],
    ]);
  });
});

describe("bad rows", () => {
  const GOOD = ["case,activity,time,amount", "1,A,2024-03-13,5", "1,B,2024-03-14,5", "2,A,2024-03-15,7"];
  const BAD = [",X,2024-03-13,1", "8,,2024-03-13,1", "8,X,soon,1", "8,X,2024-02-30,1", "8,X,,1", "Total,,,17", "8,X"];
  const MIXED = [...GOOD.slice(0, 3), ...BAD, GOOD[3]];

  test.each(["Total,,,17", "Total:,3,2024-03-15,17", "Gesamtergebnis,3", ",,,17.5", "合計,,,"])(
    "do not include a last row %s",
    async (total) => {
      const log = await read([...GOOD, total]);
      expect([tracesOf(log), log.notices]).toEqual([["1: A B", "2: A"], ["Skipped the totals or remarks on line 5."]]);
    },
  );

  test("are named and counted in one run", async () => {
    await expect(read(MIXED)).rejects.toMatchObject({
      message: expect.stringMatching(/line 4: .*no case id.*line 6: "soon".*2 more rows.*7 in all.*`skipBadRows`/s),
      fields: { line: 4, badRows: 7, lines: [4, 5, 6, 7, 8] },
    });
  });

  test("that are skipped leave no trace in the log, however it is cut into chunks", async () => {
    const many = Array.from({ length: 9000 }, (_, at) => `c${at},A,2024-03-13,${at % 9}`);
    const log = await read([...MIXED, ...many, ...BAD.slice(0, 5), ...many], { skipBadRows: true });
    const clean = await read([...GOOD, ...many, ...many]);
    const contents = (one: EventLog): string => JSON.stringify([one.caseIds, one.activity, one.time, one.attributes]);
    expect([contents(log) === contents(clean), log.layout.skippedRows]).toEqual([true, 12]);
  });

  test("cannot decide the order of day and month for the good ones", async () => {
    const lines = ["case,activity,time", "1,A,03/13/2024", "1,B,01/04/2024", "1,C,14/04/2024"];
    await expect(read(lines, { skipBadRows: true })).rejects.toThrow(/on line 2 calls for.*`dateFormat`/);
    expect(tracesOf(await read(lines, { skipBadRows: true, dateFormat: "day-first" }))).toEqual(["1: B C"]);
  });

  test("that are skipped are told in each report", async () => {
    const cases = Array.from({ length: 30 }, (_, at) => [`c${at},A,2024-03-13,1`, `c${at},B,2024-03-14,1`]).flat();
    const log = await read([...MIXED, ...cases], { skipBadRows: true });
    const found = await findings(log);
    expect([inspect(log).layout.skippedRows, found.scope.skippedRows]).toEqual([7, 7]);
    const reports = [
      log.notices[0],
      testedInWords(found),
      findingsHtml(log, found, {}),
      describeModel(await train(log)),
    ];
    for (const report of reports) expect(String(report)).toContain("7 bad rows");
  });
});

test.each([
  ["SAP's dates", "EBELN,LIFNR,Ordered,Paid", ["20240301", "20240320"], "Ordered Paid"],
  ["a spreadsheet's days", "PO,Vendor,Ordered,Paid", ["45365.5", "45370.25"], "Ordered Paid"],
  [
    "a task",
    "ID,Task,Created,Started,Checked,Completed",
    [1, 2, 3, 4].map((day) => `2024-03-0${day}`),
    "Created Started Checked Completed",
  ],
])("a row for each case may have %s", async (_, header, times, trace) => {
  const rows = [..."ababab"].map((name, at) => [`P${at}`, name, ...times.with(1, at < 2 ? times[1] : times[0])].join());
  expect(tracesOf(await read([header, ...rows]))[0]).toBe(`P0: ${trace}`);
});

test("a report's last words are passed over, and a row that is cut short is not", async () => {
  const lines = ["case,activity,time", "order 1,A,2024-03-14"];
  expect((await read([...lines, "1 row", "*** End of Report ***"])).codedNotices[0].fields.lines).toEqual([3, 4]);
  for (const last of ["order 2", "order 2;Pay the bill;2024-03-15"])
    await expect(read([...lines, last])).rejects.toThrow(/line 3/);
});

test("one step back shows the newest first if the whole file goes that way", async () => {
  const rows = ["b,C,2024-03-18", "b,B,2024-03-17", "b,A,2024-03-17", "a,B,2024-03-15", "a,A,2024-03-15"];
  expect(tracesOf(await read(["case,activity,time", ...rows]))).toEqual(["b: A B C", "a: A B"]);
});

test.each([
  ["18 17 15", "A B"],
  ["15 17 18", "B A"],
  ["18 15 17", "B A"],
])("cases with one time each, on the days %s, follow the direction of the file", async (days, trace) => {
  const rows = days.split(" ").flatMap((day, id) => ["B", "A"].map((step) => `${id},${step},2024-03-${day}`));
  const log = await read(["case,activity,time", ...rows]);
  expect(tracesOf(log)).toEqual([0, 1, 2].map((id) => `${id}: ${trace}`));
  expect(log.codedNotices.map(({ code }) => code)).toEqual(trace === "A B" ? ["order-guessed"] : []);
});

test("a date that is planned is no step, but a request is", async () => {
  const rows = [1, 2].map((id) => `${id},2024-03-14,2024-03-15,2024-03-20,2024-03-21,1990-01-05`);
  const log = await read(["id,Requested,Paid,NETDT,Faelligkeit,DOB", ...rows]);
  expect(tracesOf(log)).toEqual(["1: Requested Paid", "2: Requested Paid"]);
});

test("the case is not guessed to be SAP's client, nor a list of objects", async () => {
  const rows = ["100,7,ME21N", "100,7,ME29N", "100,8,ME21N", "100,8,F110"];
  expect((await read(["MANDANT,OBJECTID,TCODE", ...rows])).caseIds).toEqual(["7", "8"]);
  const lists = ["event_activity,order,item", "A,['o1'],['i1']", "B,['o1'],[]"];
  await expect(read(lists)).rejects.toThrow(/object-centric, since it has objects in "order", "item"/);
});

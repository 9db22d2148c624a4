import { mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { plannedReport } from "../../src/cli/findings-report.ts";
import { openLog } from "../../src/cli/open-log.ts";
import { findings, readLog, replay } from "../../src/index.ts";
import { eventJoiner } from "../../src/ingest/join/event-joiner.ts";
import { logInputs } from "../../src/ingest/read-log.ts";
import { hashOf } from "../../src/review/store/files.ts";
import { file, scratch } from "../support/files.ts";

let folders = 0;

/** Writes files into a new folder. Lines are parted by " / ". Returns what gives the path of a name there. */
function folder(files) {
  const name = `folder-${++folders}`;
  mkdirSync(join(scratch, name));
  for (const [path, text] of Object.entries(files)) file(`${text.replaceAll(" / ", "\n")}\n`, join(name, path));
  return (path = "") => join(scratch, name, path);
}

const LOG = `case,activity,time,vendor,user / 1,Order,2024-01-01,17,ann / 1,Pay,2024-01-03,17,bob
2,Order,2024-01-02,18,bob / 2,Pay,2024-01-04,18,bob / 3,Order,2024-01-05,19,cy`;

function joined(table, key = "", options = {}, log = LOG) {
  const at = folder({ "log.csv": log, "extra.csv": table });
  return readLog(at("log.csv"), { join: [key + at("extra.csv")], ...options });
}

/** The value of a column at each event, in time order. */
const valuesOf = (log, name) => Array.from(replay(log), (event) => event[name] ?? "-").join(" ");
const codesOf = (log) => log.codedNotices.map(({ code }) => code);
const shapeOf = (log) => ({
  attributes: log.attributes.map(({ name, type, level, perCase }) => [name, type, level, perCase]).sort(),
  events: [...replay(log)],
});

describe("a join", () => {
  test("gives the log that has the columns itself, also through an earlier join", async () => {
    const at = folder({
      "log.csv": "case,activity,time,user / 1,Order,2024-01-01, / 1,Pay,2024-01-03,ann / 2,Order,2024-01-02,bob",
      "orders.csv": "Case ID,vendor,net / 2,V2,20.5 / 1,V1,10.5 / 9,V9,1",
      "vendors.csv": "vendor,since / V1,2020-01-31 / V2,2021-02-28",
      "users.csv": "user,team / ann,A / bob,B",
      "flat.csv": `case,activity,time,user,vendor,net,since,team / 1,Order,2024-01-01,,V1,10.5,2020-01-31,
1,Pay,2024-01-03,ann,V1,10.5,2020-01-31,A / 2,Order,2024-01-02,bob,V2,20.5,2021-02-28,B`,
    });
    const log = await readLog(at("log.csv"), {
      join: ["orders.csv", "vendors.csv", "users.csv"].map((name) => at(name)),
    });
    expect(shapeOf(log)).toEqual(shapeOf(await readLog(at("flat.csv"))));
    expect(log.notices).toEqual([]);
  });

  test.each([
    ["leading zeros", "vendor,land / 0017,NL / 0018,DE", ""],
    ["a decimal", "vendor,land / 17.0,NL / 18.0,DE", ""],
    ["a title", "Vendor list / Vendor;all /  / Vendor;land;a;b / 17;NL;; / 18;DE;1;2 / 5;FR;1;2 / 6;FR;1;2", ""],
    ["equal rows", "vendor,land / 17,NL / 18,DE / 17,NL", ""],
    ["a key found by its values", "LIFNR,land / 17,NL / 18,DE", "vendor="],
    ["a key named on both sides", "a,b,land / 17,18,DE / 18,17,NL", "vendor=b="],
  ])("reads a table with %s, and reports the keys that it lacks", async (_, table, key) => {
    const log = await joined(table, key);
    expect(valuesOf(log, "land")).toBe("NL DE NL DE -");
    expect(log.codedNotices.find(({ code }) => code === "unmatched-keys").fields).toMatchObject({
      keys: 3,
      examples: ["19"],
    });
  });

  test("takes the activity, and keys of several columns", async () => {
    expect(valuesOf(await joined("activity,stage / Order,x / Pay,y"), "stage")).toBe("x x y y x");
    const log = await joined("who,vendor,limit / ann,17,1 / bob,17,2 / bob,018,3", "user+vendor=who+vendor=");
    expect(valuesOf(log, "limit")).toBe("1 3 2 3 -");
  });

  test("takes a case id of several columns in the form that the table has", async () => {
    const [log, options] = ["doc,item,activity / 5,10,A / 5,20,A", { caseColumn: "doc+item" }];
    expect(valuesOf(await joined("item,doc,x / 020,5,b / 010,5,a", "", options, log), "x")).toBe("a b");
    expect(valuesOf(await joined("item,doc,x / 020,5,b / 010,5,a", "case=", options, log), "x")).toBe("a b");
    const { layout } = await joined("id,x / 5+20,b / 5+10,a", "case=", options, log);
    expect(valuesOf(await readLog(folder({ "log.csv": log })("log.csv"), { like: layout }), "x")).toBe("a b");
  });

  test("keeps apart ids that either file keeps apart", async () => {
    const log = "case,activity / 7,A / 007,A / 8,A";
    expect(valuesOf(await joined("case,x / 7,a / 08,b / 008,c", "", {}, log), "x")).toBe("a - -");
  });

  test("reads numbers by the marks of their own file", async () => {
    expect(valuesOf(await joined("vendor;limit / 17;1.200,5 / 18;1.300"), "limit")).toBe("1200.5 1300 1200.5 1300 -");
    const log = "case;activity;net / 1;A;1,5";
    expect([...replay(await joined("case,limit / 1,2.5", "", {}, log))][0]).toMatchObject({ net: 1.5, limit: 2.5 });
  });

  test("renames a column whose name is taken, and leaves out what is ignored, also its key", async () => {
    const table = "vendor,user,note / 17,x,a / 17,x,b / 18,y,c / 19,z,d";
    const log = await joined(table, "vendor=", { ignore: ["note", "vendor"] });
    expect(log.attributes.map(({ name }) => name)).toEqual(["user", "extra_user"]);
    expect(valuesOf(log, "extra_user")).toBe("x y x y z");
    expect(codesOf(log)).toEqual(["rows-repeated", "columns-renamed"]);
  });

  test("finds a path with = in it, and the sheet of a workbook", async () => {
    const at = folder({ "log.csv": LOG, "year=2024.csv": "vendor,user,land / 17,x,NL" });
    const sheet = (name, rows) => ({ sheet: name, data: rows.map((row) => row.map((value) => ({ value }))) });
    await writeExcelFile([
      sheet("Vendors", [
        ["vendor", "size"],
        [18, 5],
      ]),
      sheet("Users", [
        ["user", "team"],
        ["cy", "C"],
      ]),
    ]).toFile(at("master.xlsx"));
    const log = await readLog(at("log.csv"), { join: [`vendor=${at("year=2024.csv")}`, at("master.xlsx#Users")] });
    expect([valuesOf(log, "land"), valuesOf(log, "team")]).toEqual(["NL - NL - -", "- - - - C"]);
    await expect(readLog(at("log.csv"), { join: [at("master.xlsx")] })).rejects.toThrow(/"Vendors", "Users".*#Users/);
  });

  test.each([
    ["vendor,land / 17,NL / 18,DE / 17,BE", "", /"17" is repeated, on lines 2 and 4, which differ in "land"/],
    ["vendor,land / V1,NL", "", /No key.*"17", "18", "19".*"V1"/],
    ["vendor,user,land / 17,ann,NL", "", /several columns.*"vendor", "user"/],
    ["LIFNR,land / 17,NL", "", /shares no column.*"vendor".*"LIFNR"/],
    ["a,b / 17,18 / 18,17", "vendor=", /no column "vendor".*"a", "b"/],
    ["vendor,land / 17,NL", "supplier=", /log.csv has no column "supplier"/],
    ["vendor,name / 17,Smith, Jones / 18,a / 19,b", "", /line 2.*3 of 2 columns/],
    ["vendor,land", "", /no rows/],
  ])("refuses %s", (table, key, problem) => expect(joined(table, key)).rejects.toThrow(problem));
});

describe("a model's joins", () => {
  const trained = async () => {
    const at = folder({
      "log.csv": LOG,
      "vendors.csv": "LIFNR;user;group;limit / 017;x;G1;1,5 / 018;y;G2;2,5",
      "groups.csv": "group,risk / G1,low / G2,high",
      "newer.csv": "LIFNR,user,group,limit / 17,z,G2,9",
    });
    const log = await readLog(at("log.csv"), { join: [`vendor=${at("vendors.csv")}`, at("groups.csv")] });
    return { at, log, like: log.layout };
  };

  test("are repeated, and a table that is given replaces its own", async () => {
    const { at, log, like } = await trained();
    expect(shapeOf(await readLog(at("log.csv"), { like }))).toEqual(shapeOf(log));
    const newer = await readLog(at("log.csv"), { like, join: [at("newer.csv")] });
    expect([valuesOf(newer, "vendors_user"), valuesOf(newer, "risk")]).toEqual(["z - z - -", "high - high - -"]);
  });

  test("are looked for beside the log, and are needed only if the log lacks their columns", async () => {
    const { at, like } = await trained();
    const moved = folder({
      "log.csv": LOG,
      "flat.csv": "case,activity,vendors_user,group,limit,risk / 1,A,x,G1,1,low",
    });
    renameSync(at("groups.csv"), moved("groups.csv"));
    expect(valuesOf(await readLog(moved("log.csv"), { like }), "risk")).toBe("low high low high -");
    rmSync(at("vendors.csv"));
    await expect(readLog(moved("log.csv"), { like })).rejects.toMatchObject({ code: "joined-file-missing" });
    expect(valuesOf(await readLog(moved("flat.csv"), { like }), "risk")).toBe("low");
  });

  test("add the same columns to single events", async () => {
    const { at, log, like } = await trained();
    const withColumns = await eventJoiner(like);
    expect(Array.from(replay(await readLog(at("log.csv"))), withColumns)).toEqual([...replay(log)]);
    expect(withColumns({ Vendor: 18, limit: 7 })).toMatchObject({ limit: 7, risk: "high" });
  });

  test("cannot be overwritten, and a report gives their hashes", async () => {
    const { at, log, like } = await trained();
    await expect(openLog(at("log.csv"), { like, out: at("groups.csv") })).rejects.toThrow(/is an input/);
    const inputs = logInputs([at("log.csv"), "postgres://ann:secret@db/erp"], { join: [at("groups.csv")] });
    await (await plannedReport(inputs, { out: at("report.html") }))(log, await findings(log, { threads: 1 }));
    const report = readFileSync(at("report.html"), "utf8");
    for (const name of ["log.csv", "groups.csv"]) expect(report).toContain(await hashOf(at(name)));
    expect(report).toContain("postgres://ann@db/erp");
    expect(report).not.toContain("secret");
  });
});

describe("several event files", () => {
  test("give the whole log however they overlap, and whatever their order and columns", async () => {
    const rows = Array.from({ length: 60 }, (_, at) => {
      const time = new Date(Date.UTC(2024, 0, 1 + at, 9, at, 1)).toISOString();
      return [(at % 3) + 3 * Math.floor(at / 12), "ABCD"[Math.floor(at / 3) % 4], time, `${at}.5`];
    });
    const csv = (part) => ["case,activity,time,net", ...part].join(" / ");
    const whole = shapeOf(await readLog(folder({ "all.csv": csv(rows) })("all.csv")));
    for (const overlap of [0, 1, 7, 60]) {
      const parts = [40, 0, 30, 10, 50, 20].map((from) => rows.slice(Math.max(0, from - overlap), from + 10));
      const files = Object.fromEntries(parts.map((part, at) => [`${at}.csv`, csv(part)]));
      const reversed = parts[2].map((row) => row.toReversed().join(";").replace(".", ","));
      const at = folder({ ...files, "2.csv": ["net;time;activity;case", ...reversed].join(" / "), "notes.txt": "x" });
      expect(shapeOf(await readLog(at()))).toEqual(whole);
      expect(shapeOf(await readLog(at("?.c*")))).toEqual(whole);
    }
  });

  test("take from each other the order of day and month, and the spelling of ids", async () => {
    const at = folder({
      "a.csv": "case,activity,time / 0017,A,02/01/2024",
      "b.csv": "case,activity,time,user / 17,B,25/01/2024,ann",
    });
    const log = await readLog([at("a.csv"), at("b.csv")]);
    expect([log.caseIds, [...log.time]]).toEqual([["0017"], [Date.UTC(2024, 0, 2), Date.UTC(2024, 0, 25)]]);
  });

  test("may be one a step, and a joined table in their folder is none", async () => {
    const at = folder({
      "approve-2024-01.csv": "id,po,approved_at,by / 1,P1,2024-01-01,ann / 2,P1,2024-01-02,bob / 3,P2,2024-01-09,cy",
      "create.csv": "id,po,created,net / 1,P1,2024-01-01,5.5 / 2,P2,2024-01-05,6.5",
      "orders.csv": "po,due / P1,2024-02-01 / P2,2024-02-02",
    });
    const log = await readLog(at(), { join: [at("orders.csv")] });
    expect(log.caseIds).toEqual(["P1", "P2"]);
    expect(valuesOf(log, "activity")).toBe("create approve approve create approve");
    expect(valuesOf(log, "net")).toBe("5.5 - - 6.5 -");
  });

  test("are steps also if a vendor and its terms could pass for a case and its activities", async () => {
    const step = (day) =>
      [
        "po,time,vendor,terms",
        ...Array.from({ length: 30 }, (_, at) => `P${at},2024-01-0${day},V${at % 5},${["net", "cash"][at % 2]}`),
      ].join(" / ");
    const log = await readLog(folder({ "pay.csv": step(2), "order.csv": step(1) })());
    expect([log.caseIds.length, log.activity.texts]).toEqual([30, ["", "order", "pay"]]);
  });

  test.each([
    ["january.csv", "february.csv"],
    ["north.csv", "south.csv"],
  ])("are not taken for steps if they are whole logs with an unknown activity column: %s", async (first, second) => {
    const month = (number) =>
      [
        "Beleg,Art,Datum",
        ...[1, 2].flatMap((id) => ["Anlegen", "Zahlen"].map((step) => `B${number}${id},${step},2024-0${number}-01`)),
      ].join(" / ");
    const log = await readLog(folder({ [first]: month(1), [second]: month(2) })());
    expect(log.activity.texts).toEqual(["", "Anlegen", "Zahlen"]);
  });

  test("name the file that is at fault", async () => {
    const at = folder({
      "a.csv": "case,activity,time / 1,A,2024-01-01",
      "b.csv": "case,activity,time / 1,,2024-01-02",
    });
    await expect(readLog(at())).rejects.toThrow(/b\.csv, line 2/);
    for (const other of ["case,label / 1,deviant", "vendor,since / V1,2020-01-01"])
      await expect(readLog([at("a.csv"), folder({ "other.csv": other })("other.csv")])).rejects.toThrow(
        /other\.csv has no activities/,
      );
    await expect(readLog(at("*.xes"))).rejects.toThrow(/no file has such a name/);
  });
});

describe("a joined table", () => {
  test("may have its keys in another letter case, unless that keeps some of them apart", async () => {
    const log = await joined("user,team / ANN,A / BOB,B / cy,C");
    expect([valuesOf(log, "team"), codesOf(log)]).toEqual(["A B B B C", ["keys-in-other-case"]]);
    expect(valuesOf(await joined("user,team / ANN,A / Bob,B / BOB,b / cy,C"), "team")).toBe("- - - - C");
  });

  test("may have several rows whose key is NULL", async () => {
    expect(valuesOf(await joined("user,team / ann,A / NULL,B / NULL,C"), "team")).toBe("A - - - -");
  });

  test("has its bad rows named, or left out and counted", async () => {
    const table = "vendor,name / 17,Acme / 18,Best, Inc / 19,Cy, Ltd";
    await expect(joined(table)).rejects.toMatchObject({ fields: { lines: [3, 4] } });
    const log = await joined(table, "", { skipBadRows: true });
    expect([valuesOf(log, "name"), log.layout.skippedRows]).toEqual(["Acme - Acme - -", 2]);
  });
});

import { expect, test } from "vitest";
import { readLabels, readLog } from "../../src/index.ts";
import { mergeLogs } from "../../src/ingest/merge/merge-logs.ts";
import { pairEvents } from "../../src/ingest/merge/pair-events.ts";
import { overlapOf } from "../../src/ingest/merge/reused-ids.ts";
import { pastedIds } from "../../src/labels/pasted-ids.ts";
import { file } from "../support/files.ts";

/** Rows of one case, as "activity,day and time in January,further cells". */
const logOf = (rows, more = "amount") =>
  readLog(file([`case,activity,time,${more}`, ...rows.map((row) => `1,${row.replace(",", ",2024-01-")}`)].join("\n")));

async function merged(...months) {
  const log = (await Promise.all(months.map((rows) => logOf(rows)))).reduce((older, newer) => mergeLogs(older, newer));
  const [{ texts, codes, perCase }] = log.attributes;
  return Array.from(log.activity.codes, (code, at) => log.activity.texts[code] + texts[codes[perCase ? 0 : at]]).join(
    " ",
  );
}

test.each([
  ["a second payment at one time", [["A,01 09:00,", "P,02 09:00,5"], ["P,02 09:00,7"]], "A P5 P7"],
  [
    "an equal second payment",
    [
      ["A,01 09:00,", "P,02 09:00,5"],
      ["P,02 09:00,5", "P,02 09:00,5"],
    ],
    "A P5 P5",
  ],
  ["one of two payments again", [["P,02 09:00,5", "P,02 09:00,7"], ["P,02 09:00,5.0"]], "P7 P5.0"],
  [
    "a correction",
    [
      ["A,01 09:00,", "P,02 09:00,5"],
      ["A,01 09:00,", "P,02 09:00,7"],
    ],
    "A P7",
  ],
  [
    "no seconds",
    [
      ["A,01 09:00:10,1", "B,01 09:00:40,2"],
      ["B,01 09:00,2", "C,01 09:00,3"],
    ],
    "A1 B2 C3",
  ],
  ["seconds at last", [["A,01 09:00,1", "B,01 09:01,2"], ["B,01 09:01:40,2"]], "A1 B2"],
  [
    "days alone",
    [
      ["A,01 09:00:10,1", "B,02 23:10:40,2"],
      ["A,01,1", "B,02,2", "C,03,3"],
    ],
    "A1 B2 C3",
  ],
  ["seconds, none, seconds", [["A,01 09:00:10,1"], ["B,02 09:00,2"], ["B,02 09:00:30,2"]], "A1 B2"],
  ["two events in one minute", [["P,01 09:00:10,5"], ["P,01 09:00:40,5"]], "P5 P5"],
])("overlapping exports: %s", async (_, months, whole) => {
  expect(await merged(...months)).toBe(whole);
});

test("a merged log keeps the seconds and the columns that the later file lacks", async () => {
  const older = await logOf(["A,01 09:00:10,ann,north", "B,02 09:00:40,bob,north"], "clerk,region");
  const log = mergeLogs(older, await logOf(["B,02 09:00,1", "C,03 09:00,2"]));
  expect(log.time[1]).toBe(older.time[1]);
  expect(log.attributes.map(({ texts, codes }) => Array.from(codes, (code) => texts[code]))).toEqual([
    ["ann", "bob", ""],
    ["north"],
    ["", "1", "2"],
  ]);
});

test("a case may go on with its first activity, but a whole log that starts over has other cases", async () => {
  const month = (number, ids) =>
    readLog(
      file(`case,activity,time\n${ids.map((id) => `${id},A,2024-${number}-01\n${id},B,2024-${number}-02\n`).join("")}`),
    );
  const ids = [..."12345678"];
  const older = await month("01", ids);
  const strangersIn = (newer) => overlapOf(older, newer, pairEvents(older, newer)).strangers;
  expect([strangersIn(await month("02", ["1", "9"])), strangersIn(await month("02", ids))]).toEqual([0, 8]);
});

const withIds = (ids) => readLog(file(`case,activity\n${ids.map((id) => `"${id}",A\n`).join("")}`));
const NUMBERS = ["1001", "1002", "1003", "4500", "50"];
const SPACED = ["PO 1", "PO 2", "1", "2", "3", "c,d"];

test.each([
  [NUMBERS, "1001 4500.00", ["1001"], 1],
  [NUMBERS, "1001 4500,50", ["1001"], 1],
  [NUMBERS, "1001 duplicate of 1002, 1003", ["1001"], 1],
  [NUMBERS, "1001\t4500\n1002\t50", ["1001", "1002"], 1],
  [NUMBERS, "1001,4500\n1002,50", ["1001", "1002"], 1],
  [NUMBERS, "1001 1002 1003", ["1001", "1002", "1003"], 0],
  [NUMBERS, "1001, 1002,\n1003", ["1001", "1002", "1003"], 0],
  [NUMBERS, "1001, 999, 1003", ["1001", "1003"], 1],
  [NUMBERS, "1. 1001\n2. 1002", ["1001", "1002"], 0],
  [["abc", "def"], "abc duplicate of def", ["abc"], 1],
  [["1", "2", "2 A"], "1 A\n2", ["2"], 1],
  [SPACED, "PO 1, PO 2", ["PO 1", "PO 2"], 0],
  [SPACED, "PO 3\nc,d", ["c,d"], 1],
  [SPACED, "PO 1 like PO 2", ["PO 1"], 1],
])("pasted ids %#: %j, %j", async (ids, text, read, doubts) => {
  expect(pastedIds(await withIds(ids), text)).toMatchObject({ ids: read, doubts: { length: doubts } });
});

test("a list that is empty, or of cases that are fine, is refused", async () => {
  const log = await withIds(NUMBERS);
  expect(() => pastedIds(log, " , \n")).toThrow(/holds no id/);
  for (const text of ["No fraud\n1001", "1001 not fraud"])
    expect(() => pastedIds(log, text)).toThrow(/table of labels/);
  for (const text of ["No fraud\n1\n2", "Not fraudulent\ncase\n1", "1\nFalse positives\n2", "Normal cases 2024\n1"])
    await expect(readLabels(file(text))).rejects.toThrow(/is a heading/);
  expect(await readLabels(file("Non-compliant\ncase\nOK-17\nNO 5"))).toHaveLength(2);
});

import { expect, test } from "vitest";
import { readLabels, readLog } from "../../src/index.ts";
import { file } from "../support/files.ts";
import { eventsOf } from "../support/logs.ts";

const EVENTS = [
  { case: "17", activity: "Order", time: "2024-03-14T09:05:00.000Z", note: '"A" | B' },
  { case: "18", activity: "Pay 東京", time: "2024-03-15T10:00:00.000Z" },
];

const PRINTED = {
  "SAP, over two pages": `
14.03.2024        Dynamic List Display            1
----------------------
|Data statistics|No. |
|--------------------|
|Records passed |  2 |
----------------------
-----------------------------------------------
|  case|activity|date      |time    |note   |
|---------------------------------------------|
|  17  |Order   |14.03.2024|09:05:00|"A" | B|
-----------------------------------------------
\f14.03.2024        Dynamic List Display            2
-----------------------------------------------
|  case|activity|date      |time    |note   |
|---------------------------------------------|
|  18  |Pay 東京|15.03.2024|10:00:00|       |
|* 18  |        |          |        |     2 |
-----------------------------------------------`,
  psql: `
 case | activity |        time         |  note
------+----------+---------------------+---------
   17 | Order    | 2024-03-14 09:05:00 | "A" | B
   18 | Pay 東京 | 2024-03-15 10:00:00 |
(2 rows)
`,
  "psql, unaligned": `case;activity;time;note
17;Order;2024-03-14 09:05:00;"""A"" | B"
18;Pay 東京;2024-03-15 10:00:00;
(2 rows)`,
  mysql: `mysql> select * from log;
+------+----------+---------------------+---------+
| case | activity | time                | note    |
+------+----------+---------------------+---------+
|   17 | Order    | 2024-03-14 09:05:00 | "A" | B |
|   18 | Pay 東京 | 2024-03-15 10:00:00 | NULL    |
+------+----------+---------------------+---------+
2 rows in set (0.00 sec)
`,
  "sqlite3, in a box": `┌──────┬──────────┬─────────────────────┬─────────┐
│ case │ activity │        time         │  note   │
├──────┼──────────┼─────────────────────┼─────────┤
│ 17   │ Order    │ 2024-03-14 09:05:00 │ "A" | B │
│ 18   │ Pay 東京 │ 2024-03-15 10:00:00 │         │
└──────┴──────────┴─────────────────────┴─────────┘`,
  sqlcmd: `Changed database context to 'erp'.
case        activity   time                    note
----------- ---------- ----------------------- -------
         17 Order      2024-03-14 09:05:00.000 "A" | B
         18 Pay 東京     2024-03-15 10:00:00.000 NULL

(2 rows affected)

Completion time: 2024-04-01T10:00:00.1234567+02:00
`,
  "sqlcmd, with commas": `case,activity,time,note
----,--------,----,----
17,Order,2024-03-14 09:05:00,"A" | B
18,Pay 東京,2024-03-15 10:00:00,NULL

(2 Zeilen betroffen),,,`,
  "SQL*Plus, over two pages": `SQL> select * from log;

      case activity   time\t\t  note
---------- ---------- ------------------- -------
\t17 Order      2024-03-14 09:05:00 "A" | B

      case activity   time\t\t  note
---------- ---------- ------------------- -------
\t18 Pay 東京   2024-03-15 10:00:00

2 rows selected.

SQL> spool off
`,
};

test.each(Object.entries(PRINTED))("a table printed by %s gives its rows", async (_, text) => {
  for (const lineEnd of ["\n", "\r\n", "\r"])
    expect(eventsOf(await readLog(file(text.replaceAll("\n", lineEnd))))).toEqual(EVENTS);
});

test("a framed value may have a line break, and later faults still name their line", async () => {
  const text = PRINTED.mysql.replace('"A" | B', "one\ntwo");
  expect(eventsOf(await readLog(file(text)))[0].note).toBe("one\ntwo");
  await expect(readLog(file(text.replace("2024-03-15", "some day  ")))).rejects.toThrow(/line 7/);
});

test("rows that do not keep to the underline, and a frame that is cut short, are refused", async () => {
  const narrow = "case activity time\n---- -------- ----\n17 Order 2024-03-14 09:05:00\n";
  await expect(readLog(file(narrow))).rejects.toThrow(/line 3.*does not keep to the columns/);
  await expect(readLog(file(PRINTED.mysql.split("NULL")[0]))).rejects.toThrow(/line 6.*does not keep/);
});

test("a rule under a title leaves CSV as it is", async () => {
  const text = "Orders | March\n--------------\ncase,activity\n1,A\n";
  expect(eventsOf(await readLog(file(text)))).toMatchObject([{ case: "1", activity: "A" }]);
});

test("a printed column of ids is a list of labels", async () => {
  const labels = await readLabels(file(" case_id\n---------\n PO-1\n PO-2\n(2 rows)\n"));
  expect(labels.map((row) => row.case)).toEqual(["PO-1", "PO-2"]);
});

import { expect, test } from "vitest";
import { logFromEvents, readLabels } from "../../src/index.ts";
import { labelLines } from "../../src/labels/label-file.ts";
import { labelsInColumn, matchLabels } from "../../src/labels/labels.ts";
import { file } from "../support/files.ts";
import { logOf } from "../support/logs.ts";

const read = (text) => readLabels(file(text));

test.each([
  "case,label\na,deviant\nb,normal",
  "\ufeffReviewed in May\r\n\r\nCase ID;LABEL\r\n a ;Deviant\r\n;\r\nb;NORMAL\r\n",
  "note\tis_fraud\tcase\nx\t1\ta\ny\t0\tb",
  "index,label\na,1\nb,0",
  "invoice,label\na,TRUE\nb,false",
  "invoice,result\na,deviant\nb,regular",
  "a,deviant\nb,normal",
  "case,label,decided_event\na,yes,NA\nb,no,",
])("%j gives one deviant and one normal", async (text) => {
  expect(await read(text)).toEqual([
    { case: "a", label: "deviant" },
    { case: "b", label: "normal" },
  ]);
});

test.each([
  "1\n007\n",
  "case\n1\n\n007",
  "ID\r\n1\r\n007",
  "1, 007",
  "Frauds:\n1\n007",
  "•\t1\n•\t007",
  "1.\t1\n2.\t007",
  "case,index\n1,0\n007,1",
])("%j is a list of known deviants", async (text) => {
  expect(await read(text)).toEqual(["1", "007"].map((id) => ({ case: id, label: "deviant" })));
});

test.each([
  ["case,label\na,deviant\nb,normal\na,normal", /line 4: case "a" is normal here and deviant on line 2/],
  ["case,label\na,maybe", /line 2: "maybe" is not a label/],
  ["case,label\na,-1", /"-1" is not a label/],
  ["case,label\n,deviant", /line 2: the row has no case id/],
  ["case,label,decided_event\na,deviant,0", /"0" is not the position of an event/],
  ["case,checked\na,yes", /found no label column/],
  ["case,decided_event\na,3", /found no label column/],
  ["ID,Ticket,label\n1,4,deviant\n2,9,deviant\n3,5,normal", /"ID" only counts the rows, so "Ticket"/],
  ["case,outcome\na,positive", /"positive" is not a label/],
  ["Fraud:\na\nNot fraud:\nb", /line 3: "Not fraud:" is a heading/],
  ["Not fraud:\nb", /line 1: "Not fraud:" is a heading/],
  ["label,decided_event\ndeviant,3", /found no case column/],
  ["invoice,compliant\na,1\nb,0", /cannot tell which columns/],
])("%j is refused", (text, message) => expect(read(text)).rejects.toThrow(message));

test("ids that a spreadsheet would run stay text, and come back", async () => {
  const ids = ["=1+1", "@a", "'=b", 'x,"y"', "-5"];
  const log = await logFromEvents(ids.map((id) => ({ case: id, activity: "A" })));
  const text = [...labelLines(ids.map((id) => ({ case: id, label: "deviant", decidedEvent: 2 })))].join("");
  expect(text).toContain("\n'=1+1,deviant,2\n'@a,");
  const { status, decidedEvent, notices } = matchLabels(log, await read(text));
  expect([[...status], [...decidedEvent], notices]).toEqual([[1, 1, 1, 1, 1], [2, 2, 2, 2, 2], []]);
});

test.each(["• c1\n• c3", "> c1\n> \u200bc3", "1. c1\n2. c3", "['c1', 'c3']"])(
  "the pasted list %j finds its cases",
  async (text) => {
    const { status, notices } = matchLabels(await logOf("A", "A", "A"), await read(text));
    expect([[...status], notices]).toEqual([[1, -1, 1], []]);
  },
);

test("ids without a case are reported, and refused when none has one", async () => {
  const log = await logOf("A", "A", "A");
  const { status, notices } = matchLabels(log, ["c1", "zz", { case: "c3", label: "normal" }]);
  expect([...status]).toEqual([1, -1, 0]);
  expect(notices).toMatchObject([{ code: "unmatched-labels", fields: { ids: ["zz"], count: 1 } }]);
  expect(notices[0].wording.join("")).toMatch(/no case for 1 labelled id: "zz"/);
  expect(() => matchLabels(log, ["C1"])).toThrow(/the log has "c1", the labels "C1"/);
  expect(() => matchLabels(log, ["c1", { case: "c1", label: "normal" }])).toThrow(/both deviant and normal/);
});

test("a column gives labels, from any of a case's events", async () => {
  const logWith = (...rows) => logFromEvents(rows.map(([id, outcome]) => ({ case: id, activity: "A", outcome })));
  const { status } = labelsInColumn(await logWith([1, ""], [1, "Deviant"], [2, "regular"], [3, ""]), "Outcome");
  expect([...status]).toEqual([1, 0, -1]);
  const [torn, worded] = [await logWith([1, "normal"], [1, "deviant"]), await logWith([1, "late"])];
  expect(() => labelsInColumn(torn, "outcome")).toThrow(/both deviant and normal/);
  expect(() => labelsInColumn(worded, "outcome")).toThrow(/"late" in "outcome" is not deviant or normal.*`deviantIf: /);
});

test("a file without a header keeps its decided events", async () => {
  expect(await read("a,deviant,3")).toEqual([{ case: "a", label: "deviant", decidedEvent: 3 }]);
});

test("a program's labels may have numbers as ids, but must be a list", async () => {
  const log = await logFromEvents([1, 2].map((id) => ({ case: id, activity: "A" })));
  expect([...matchLabels(log, [1, { case: 2, label: "normal" }]).status]).toEqual([1, 0]);
  expect(() => matchLabels(log, "run12.txt")).toThrow(/must be a list/);
  expect(() => matchLabels(log, new Map([["1", "deviant"]]))).toThrow(/is not an id or a/);
});

test("a program may give labels as numbers, booleans or the spellings of a file", async () => {
  const log = await logOf("A", "A", "A", "A", "A", "A", "A");
  const labels = [1, 0, true, false, "Fraud", "0", null].map((label, at) => ({ case: `c${at + 1}`, label }));
  expect([...matchLabels(log, labels).status]).toEqual([1, 0, 1, 0, 1, 0, -1]);
  expect(() => matchLabels(log, [{ case: "c1", label: 2 }])).toThrow(/Write deviant or normal/);
  expect(() => matchLabels(log, [0, 1, 0])).toThrow(/does not say which case/);
});

test("a case is open only while it has no label", async () => {
  const labels = await readLabels(file("case,label,open\nc1,,1.0\nc2,,0.0\nc3,,yes\nc3,deviant,yes\n"));
  expect([...matchLabels(await logOf("A", "A", "A"), labels).open]).toEqual([1, 0, 0]);
});

test("labels keep their marks and deciding events when they are laid out by case", async () => {
  const labels = [
    { case: "c1", label: "normal", picked: true, decidedEvent: 2 },
    { case: "c2", label: "unlabelled", open: true },
  ];
  const { picked, open, decidedEvent } = matchLabels(await logOf("A B", "A"), labels);
  expect([picked, open, decidedEvent].map((values) => values.join())).toEqual(["1,0", "0,1", "2,0"]);
});

test.each(["kind", "Scheme"])(
  "a column %s names the kind of each deviant, and is not taken for the ids",
  async (name) => {
    expect(await readLabels(file(`${name},po,label\ntheft,a,deviant\nnone,b,normal\n,c,deviant\n`))).toEqual([
      { case: "a", label: "deviant", kind: "theft" },
      { case: "b", label: "normal" },
      { case: "c", label: "deviant" },
    ]);
  },
);

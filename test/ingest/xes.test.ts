import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { inspect, label, readLog } from "../../src/index.ts";
import { file } from "../support/files.ts";
import { eventsOf } from "../support/logs.ts";

const string = (key, value) => `<string key="${key}" value="${value}"/>`;
const event = (name, hour, more = "") =>
  `<event>${string("concept:name", name)}<date key="time:timestamp" value="2024-01-01T0${hour}:00:00Z"/>${more}</event>\n`;
const trace = (id, body) => `<trace>${string("concept:name", id)}\n${body}</trace>\n`;
const xes = (body) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<log xmlns="http://www.xes-standard.org/">\n${body}</log>`;
const read = (body, options) => readLog(file(gzipSync(xes(body))), options);

test("attributes keep their values, and nested ones never replace an event's own", async () => {
  const attributes = `<boolean key="urgent" value="1"/><float key="cost" value="NaN"/><int key="ref" value="9223372036854775807"/>
    <string key="by" value="desk">${string("concept:name", "inner")}<date key="time:timestamp" value="1999-01-01T00:00:00Z"/></string>
    <list key="parts"><values>${string("part", "bolt")}${string("part", "nut")}</values></list>
    <list key="tags">${string("tag", "new")}</list><container key="box"><int key="size" value="7"/></container>`;
  const log = await read(trace("1", event("Pick &amp; pack", 8, attributes) + string("late", "after the events")));
  expect(eventsOf(log)).toEqual([
    {
      case: "1",
      activity: "Pick & pack",
      time: "2024-01-01T08:00:00.000Z",
      "case:late": "after the events",
      urgent: "true",
      ref: "9223372036854775807",
      by: "desk",
      "by/concept:name": "inner",
      "by/time:timestamp": "1999-01-01T00:00:00Z",
      "parts/part": "bolt, nut",
      "tags/tag": "new",
      "box/size": 7,
    },
  ]);
});

test("globals and the log's own attributes fill no gaps", async () => {
  const head = `<global scope="event">${string("org:resource", "DEFAULT")}</global>${string("concept:name", "the log")}`;
  expect(eventsOf(await read(head + trace("1", event("A", 1))))).toEqual([
    { case: "1", activity: "A", time: "2024-01-01T01:00:00.000Z" },
  ]);
});

test("the activity is the name unless a classifier or an attribute is picked", async () => {
  const body = `<classifier name="Both" keys="concept:name 'work team'"/>${trace("1", event("A", 1, string("work team", "red")))}`;
  const activityBy = async (activityColumn) => eventsOf(await read(body, { activityColumn }))[0].activity;
  expect(await Promise.all([undefined, "Both", "work team"].map(activityBy))).toEqual(["A", "A+red", "red"]);
  await expect(activityBy("team")).rejects.toThrow(/no column "team"/);
});

test("a start and its complete are two events and one execution", async () => {
  const step = (name, hour, transition) => event(name, hour, string("lifecycle:transition", transition));
  const steps =
    step("A", 1, "schedule") +
    step("A", 2, "start") +
    step("B", 3, "START") +
    step("A", 4, "complete") +
    step("C", 5, "complete");
  expect(inspect(await read(trace("1", steps)))).toMatchObject({ events: 5, executions: 3, activities: 3 });
});

test("empty traces are cases, and all that is odd gets a notice", async () => {
  const log = await read(`${trace("1", "")}${trace("1", event("A", 1))}<trace><event/></trace>${event("B", 2)}`);
  expect(log.caseIds).toEqual(["1", "1 (trace 2)", "trace 3"]);
  expect(inspect(log)).toMatchObject({ cases: 3, events: 3, first: "2024-01-01T01:00:00.000Z" });
  expect(log.notices.map((notice) => notice.split(" ").slice(0, 3).join(" ")).sort()).toEqual([
    "Later traces that",
    "Left out 1",
    "No activity is",
    "No name is",
    "No time is",
  ]);
});

test("the declared encoding is followed", async () => {
  const text = xes(trace("1", event("Prüfen", 1))).replace("UTF-8", "ISO-8859-1");
  expect((await readLog(file(Buffer.from(text, "latin1")))).activity.texts).toEqual(["", "Prüfen"]);
});

test.each([
  [xes(trace("1", event("A", 1))).slice(0, -20), /line \d+: the XML is malformed or cut short/],
  [xes(trace("1", event("A", 1).replace("01-01", "02-30"))), /line 4: there is no such date as "2024-02-30/],
  [xes(`<trace><event>${event("A", 1)}</event></trace>`), /<event> may not stand here/],
  [xes(`<trace><event>${'<list key="a">'.repeat(100)}`), /nest over 64 deep/],
  [
    xes(trace("1", event("&secret;", 1))).replace("<log", '<!DOCTYPE log [<!ENTITY secret "x">]><log'),
    /undefined entity/,
  ],
  ['<?xml version="1.0"?><definitions/>', /holds <definitions>, not an XES <log>/],
])("wrong file %# is refused", (text, message) => expect(readLog(file(text))).rejects.toThrow(message));

test("a classifier's keys may hold spaces without quotes", async () => {
  const keys = string("work", "no") + string("work team", "red") + string("part code", "7");
  const body = `<classifier name="All" keys="work team concept:name  part code"/>${trace("1", event("A", 1, keys))}`;
  expect(eventsOf(await read(body, { activityColumn: "All" }))[0].activity).toBe("red+A+7");
});

test("aborted and withdrawn work is no execution, and a later complete is one of its own", async () => {
  const steps = (text) =>
    text.split(" ").map((step, hour) => event(step[0], hour, string("lifecycle:transition", step.slice(2))));
  const cases = {
    aborted: "A:complete B:start B:ate_abort",
    withdrawn: "A:complete B:schedule B:withdraw",
    again: "B:start B:pi_abort A:complete B:complete",
    done: "B:start A:complete B:complete",
  };
  const log = await read(
    Object.entries(cases)
      .map(([id, text]) => trace(id, steps(text).join("")))
      .join(""),
  );
  const meeting = (deviantIf) =>
    label(log, { deviantIf, closedBy: ["A", "B"] }).flatMap((row) => (row.label === "deviant" ? row.case : []));
  expect([inspect(log).executions, meeting("Existence[B]"), meeting("Init[B]")]).toEqual([
    6,
    ["again", "done"],
    ["done"],
  ]);
});

test.each([
  ["time:timestamp", "start_timestamp", {}],
  ["completeTime", "time:start", {}],
  ["time:timestamp", "picked up", { startColumn: "picked up" }],
])("work that ends at %s begins at %s, and is placed there until it ends", async (end, start, options) => {
  const at = (key, hour) => `<date key="${key}" value="2024-01-01T0${hour}:00:00Z"/>`;
  const work = (name, times) => `<event>${string("concept:name", name)}${times}</event>`;
  const log = await read(
    trace("1", work("A", at(start, 1) + at(end, 2) + at("due", 9)) + work("B", at(start, 3))),
    options,
  );
  const hours = (times) => Array.from(times, (time) => new Date(time).getUTCHours());
  expect([hours(log.began), hours(log.time), log.attributes.map(({ name }) => name)]).toEqual([
    [1, 3],
    [2, 3],
    ["due"],
  ]);
});

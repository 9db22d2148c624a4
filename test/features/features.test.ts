import { expect, test } from "vitest";
import { range } from "../../src/core/arrays.ts";
import { fitPlan } from "../../src/features/fit-plan.ts";
import { FAMILIES } from "../../src/features/registry.ts";
import { LogEncoder } from "../../src/features/rows/matrix.ts";
import { logFromEvents, readLog } from "../../src/index.ts";
import { caseLength } from "../../src/log/log.ts";
import { file } from "../support/files.ts";
import { logOf } from "../support/logs.ts";
import { denseCases } from "../support/matrices.ts";

function spanOf(log) {
  const cases = range(log.caseIds.length);
  return { log, cases, lengths: cases.map((at) => caseLength(log, at)) };
}

function namedFeatures(log, plan) {
  const encoder = new LogEncoder(log, plan);
  const [[row]] = denseCases(encoder.wholeCases(Int32Array.of(0)));
  return Object.fromEntries(encoder.encoder.features.flatMap(({ name }, at) => (row[at] ? [[name, row[at]]] : [])));
}

const PLAN = {
  families: FAMILIES,
  activities: ["Order", "Approve", "Pay"],
  pairs: [[0, 2]],
  patterns: [[0, 1]],
  orders: [[1, 2]],
  duties: [[0, 1]],
  resource: "resource",
  attributes: [
    { name: "resource", level: "event", values: ["ann", "bob"] },
    { name: "amount", level: "event" },
    { name: "region", level: "case", values: ["north"] },
    { name: "age", level: "case" },
  ],
};
const step = (activity, time, resource, amount) => ({
  case: 1,
  activity,
  time,
  resource,
  amount,
  region: "north",
  age: 0,
});

test("a hand-worked case", async () => {
  const log = await logFromEvents([
    step("Order", "2024-01-05 09:00", "ann", 100),
    step("Pay", "2024-01-05 11:00", "bob", undefined),
    step("Audit", "2024-01-06 11:00", "eve", 200),
    step("Approve", "2024-01-06 14:00", "ann", 150),
  ]);
  expect(namedFeatures(log, PLAN)).toEqual({
    "times Order occurs": 1,
    "times Approve occurs": 1,
    "times Pay occurs": 1,
    "times a rare or new activity occurs": 1,
    "times Pay directly follows Order": 1,
    "times two activities follow each other in a rare or new way": 2,
    "times the pattern Order → Approve occurs": 1,
    "Pay without an earlier Approve": 1,
    "one person does both Order and Approve": 1,
    "events with resource ann": 2,
    "events with resource bob": 1,
    "events with a rare or new resource": 1,
    "mean amount": 150,
    "standard deviation of amount": Math.fround(Math.sqrt(5000 / 3)),
    "lowest amount": 100,
    "highest amount": 200,
    "total amount": 450,
    "% change in amount since it was first given": 50,
    "the latest activity is Approve": 1,
    "the latest resource is ann": 1,
    "the latest amount": 150,
    "amount is given": 1,
    "number of events": 4,
    "hours since the case began": 29,
    "hours since the event before": 3,
    "longest wait in hours": 24,
    "number of distinct times": 4,
    "hour of the latest event": 14,
    "weekday of the latest event (Monday is 0)": 5,
    "events at night or in a weekend": 2,
    "region is north": 1,
    "age is given": 1,
  });
});

test("a start and its complete count once, and give the hours of work", async () => {
  const log = await logFromEvents([
    { ...step("Order", "2024-01-05 09:00", "ann"), lifecycle: "start" },
    { ...step("Order", "2024-01-05 12:00", "ann"), lifecycle: "complete" },
  ]);
  expect(namedFeatures(log, PLAN)).toMatchObject({
    "times Order occurs": 1,
    "hours of work": 3,
    "number of events": 2,
  });
});

test("a missing column is named, and can be waived", async () => {
  const path = file("case,activity,User,AMOUNT,case:region\n1,Order,ann,1,north");
  const log = await readLog(path);
  expect(() => new LogEncoder(log, { ...PLAN, attributes: [], time: "time", start: "start" })).toThrow(
    /"time", "start"/,
  );
  expect(() => new LogEncoder(log, PLAN)).toThrow(/lacks columns that the model was trained on: "age".*`ignore`/);
  expect(namedFeatures(await readLog(path, { ignore: ["age"] }), PLAN)).toMatchObject({
    "region is north": 1,
    "mean amount": 1,
    "the latest resource is ann": 1,
  });
});

test("the plan holds what several training cases share, and nothing beyond their prefixes", async () => {
  const log = await logOf("A B Late", "A B Late", "A Once Late", "Held Held");
  const plan = fitPlan({ log, cases: range(3), lengths: Int32Array.of(2, 2, 2) }, { families: FAMILIES });
  expect([plan.activities, plan.pairs]).toEqual([["A", "B"], [[0, 1]]]);
});

test("the plan finds the exceptions to order and to the segregation of duties", async () => {
  const events = Array.from({ length: 20 }, (_, id) =>
    (id < 2 ? ["Order", "Pay", "Approve"] : ["Order", "Approve", "Pay"]).map((activity) => ({
      case: id,
      activity,
      resource: activity === "Approve" && id < 17 ? "boss" : activity === "Pay" ? "bank" : "ann",
    })),
  ).flat();
  const { activities, orders, duties } = fitPlan(spanOf(await logFromEvents(events)), { families: FAMILIES });
  const named = (pairs) => pairs.map((pair) => pair.map((at) => activities[at]).join(" "));
  expect([named(orders), named(duties)]).toEqual([["Approve Pay"], ["Order Approve"]]);
});

test.each([
  ["start ate_abort complete cancelled", "lifecycle", [1, 1, 2, 2], [1, 1, 1, 2]],
  ["Scheduled Started Completed BEGIN", "lifecycle", [0, 1, 1, 2], [1, 2, 3, 4]],
  ["begin end ACTIVITY_STARTED ACTIVITY_COMPLETED", "lifecycle", [1, 1, 2, 2], [1, 2, 3, 4]],
  ["start complete start complete", "status", [1, 1, 2, 2], [1, 2, 3, 4]],
])(
  "%s counts each execution once, and a model of format 1 reads it as it always did",
  async (words, column, now, old) => {
    const transitions = words.split(" ");
    const log = await logFromEvents(
      ["a", "b"].flatMap((id) => transitions.map((word) => ({ case: id, activity: "Check", [column]: word }))),
    );
    const timesDone = (marks) => {
      const plan = { families: ["activities"], activities: ["Check"], attributes: [], ...marks };
      const encoder = new LogEncoder(log, plan);
      const place = encoder.encoder.features.findIndex(({ value }) => value === "Check");
      return denseCases(encoder.prefixes(Int32Array.of(0), Int32Array.of(4)))[0].map((row) => row[place]);
    };
    expect(timesDone({})).toEqual(now);
    expect(timesDone({ utcHours: true })).toEqual(old);
  },
);

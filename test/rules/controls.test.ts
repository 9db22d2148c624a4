import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findings, logFromEvents } from "../../src/index.ts";
import { controlLine, parseControls, readControls, runControls } from "../../src/rules/controls/controls.ts";
import { file } from "../support/files.ts";
import { idsOf, orderEvents, several } from "../support/orders.ts";

// 1 March 2024 is a Friday.
const ROWS = `
a,Order,01T09,ann,100,Acme,2024-03-10
a,SAP: Approve,01T10,bob,,Acme,2024-03-10
a,Pay,04T10,cy,105,Acme,2024-03-10
b,Order,01T11,ann,100,ACME,2024-03-01
b,SAP: Approve,01T12,ann,,ACME,2024-03-01
b,Pay,02T23,temp 1,106,ACME,2024-03-01
c,Order,20T09,bob,100,Acme,2024-03-30
c,Check,20T10,cy,,Acme,2024-03-30
c,SAP: Approve,20T11,bob,,Acme,2024-03-30
d,Order,21T09,ann,70,,2024-03-30
d,Pay,21T10,cy,70,,2024-03-30
d,Pay,22T10,cy,70,,2024-03-30`;
const log = await logFromEvents(
  ROWS.trim()
    .split("\n")
    .map((row) => {
      const [id, activity, time, resource, amount, vendor, due] = row.split(",");
      return { case: id, activity, time: `2024-03-${time}:00:00Z`, resource, amount, vendor, due };
    }),
);
const run = (rule, on = log, options = {}) =>
  runControls(on, parseControls(`Test: ${rule}`, "c.txt"), options).results[0];
const selected = (rule, on = log) => run(rule, on).cases.map((at) => on.caseIds[at]);

test.each([
  ["Same Person[Order, SAP: Approve]", "bc", 3],
  ["Same Person[*Approve, Order]", "bc", 3],
  ["Event[SAP*] where directly after Order and person = person of Order", "b", 3],
  ["person of Pay = cy", "ad", 3],
  ["person of Pay like temp*", "b", 3],
  ["amount of Pay is more than 5% over amount of Order", "b", 3],
  ["amount[Pay] > amount[Order] * 1.05", "b", 3],
  ["amount of Pay > amount of Order + 4", "ab", 3],
  ["date of Pay > due", "b", 3],
  ["date of Pay > due + 30 days", "", 3],
  ["date of Pay between 2024-03-04 and 2024-03-21", "ad", 3],
  ["weekday of Pay in {Saturday, Sunday}", "b", 3],
  ["Event[Pay] where hour >= 22 and amount > 100", "b", 3],
  ["Event[Pay] where not after SAP: Approve", "d", 3],
  ["Event[Order] where before Check", "c", 4],
  ["Event[Pay] where directly after Order and wait < 2 hours", "d", 3],
  ["Event[Pay] where earlier[Pay] >= 1", "d", 3],
  ["vendor is empty", "d", 4],
  ["vendor of Pay is empty", "d", 3],
  ["count[Pay] > 1", "d", 4],
  ["last activity != Pay", "c", 4],
  ["latest amount = 100", "c", 4],
  ["Duplicate[vendor, amount]", "bc", 3],
  ["Duplicate[vendor, amount] at Order within 7 days", "b", 3],
  ["count by vendor within 30 days > 2", "c", 3],
  ["sum of amount by vendor within 7 days > 150 where amount <= 100", "b", 3],
])("%s", (rule, cases, population) => {
  expect([selected(rule).join(""), run(rule).population, run(rule).problem]).toEqual([cases, population, undefined]);
});

test("a step that a running case lacks is no exception yet", () => {
  const { cases, population, undecided } = run("count[SAP: Approve] = 0 or count[Pay] = 0", log, { closedBy: ["Pay"] });
  expect([cases, population, undecided]).toEqual([[3], 3, 1]);
});

test.each([
  "Existence[Pya]",
  "Event[Pay] where not after Aprove",
  "amuont > 5",
  "Duplicate[iban]",
  "Same Person[Check, Pay]",
])("%s is neither kept nor broken", (rule) =>
  expect(run(rule)).toMatchObject({ cases: [], population: 0, problem: expect.any(String) }),
);

test("sums in a window equal those of a naive twin", async () => {
  const purchase = fc.record({
    vendor: fc.constantFrom("x", "y"),
    day: fc.nat(20),
    amount: fc.integer({ min: 1, max: 9 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(purchase, { minLength: 3, maxLength: 25 }), async (drawn) => {
      const all = drawn.toSorted((a, b) => a.day - b.day).map((one, at) => ({ ...one, case: `c${at}` }));
      const events = all.map(({ day, ...rest }) => ({
        ...rest,
        activity: "Order",
        time: new Date(Date.UTC(2024, 0, 1 + day)),
      }));
      const totalAt = ({ vendor, day }, at) =>
        all
          .slice(0, at + 1)
          .reduce((total, one) => total + (one.vendor === vendor && one.day >= day - 3 ? one.amount : 0), 0);
      const wanted = all.filter((one, at) => totalAt(one, at) > 12).map((one) => one.case);
      expect(selected("sum of amount by vendor within 3 days > 12", await logFromEvents(events))).toEqual(wanted);
    }),
    { numRuns: 30 },
  );
});

describe("a controls file", () => {
  test("may come from a word processor", async () => {
    const text = "\uFEFF# Ours\r\n\r\nRule 1: Existence[SAP: Approve] # why\r\nBig: vendor = “Acme”\r\n";
    expect(await readControls(file(text, "controls.txt"))).toMatchObject([
      { name: "Rule 1", rule: "Existence[SAP: Approve]", line: 3 },
      { name: "Big", line: 4 },
    ]);
    expect(selected("vendor = “Acme”")).toEqual(["a", "b", "c"]);
  });

  test.each([
    ["Existence[SAP: Approve]", /c\.txt, line 1: a control needs a name/],
    ["A: length > 1\na: length > 2", /line 2: "a" is also the name on line 1/],
    ["# x\nA: Respons[A, B]", /line 2: .*Response/],
    ["# nothing", /holds no control/],
  ])("%j is refused", (text, error) => expect(() => parseControls(text, "c.txt")).toThrow(error));

  test("keeps any name", () => {
    for (const name of ["SAP: paid", '"x" [1]', "# 3"])
      expect(parseControls(controlLine({ name, rule: "length > 1" }))[0].name).toBe(name);
  });

  test("is shipped for purchase-to-pay", () => {
    const text = readFileSync(new URL("../../controls/purchase-to-pay.txt", import.meta.url), "utf8");
    expect(parseControls(text).map(({ name }) => name)).toContain("Paid twice");
  });
});

test("findings reports every control, and a broken one only once", async () => {
  const faults = several("repeated", 5);
  const controls = "Paid twice: count[Pay] > 1\nOwn order: Same Person[Create, Pay]\nTypo: count[Pya] > 1";
  const result = await findings(await logFromEvents(orderEvents({ faults })), { controls, threads: 1 });
  expect(result.findings.filter(({ cases, source }) => source === "control" || cases.includes("o100"))).toMatchObject([
    { title: "Paid twice", cases: idsOf(faults), population: 400 },
    { title: "Typo", cases: [], problem: expect.stringContaining("Pya") },
    { title: "Own order", cases: [], population: 400, problem: undefined },
  ]);
});

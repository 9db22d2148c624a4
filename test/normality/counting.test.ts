import fc from "fast-check";
import { expect, test } from "vitest";
import { range } from "../../src/core/arrays.ts";
import { fitPlainPlan } from "../../src/features/fit-plan.ts";
import { logFromEvents } from "../../src/index.ts";
import { plainLog } from "../../src/log/plain-log.ts";
import { casesBetween } from "../../src/log/subset.ts";
import { ANY_STEP, END, YES } from "../../src/normality/habits/habit.ts";
import { Lacks, sampledCases } from "../../src/normality/habits/sampled-cases.ts";
import { CountTotals, countCases } from "../../src/normality/unusual/counting.ts";
import { logOf } from "../support/logs.ts";

const step = fc.record({
  activity: fc.constantFrom("A", "B"),
  lifecycle: fc.constantFrom("complete", "complete", "start"),
  resource: fc.constantFrom("ann", "bob"),
});
const manyAlike = fc.array(
  fc.record({ steps: fc.array(step, { minLength: 1, maxLength: 3 }), lacks: fc.constantFrom(0, 0, 1, 2) }),
  { minLength: 40, maxLength: 60 },
);

test("counting each variant once gives what counting every case by itself does", async () => {
  const agree = async (cases) => {
    const log = await logFromEvents(cases.flatMap(({ steps }, at) => steps.map((one) => ({ case: `c${at}`, ...one }))));
    const lacks = Uint8Array.from(cases, (one) => one.lacks);
    const scope = { plan: fitPlainPlan(log, []), phase: 0, habits: [], turnover: [] };
    const oneByOne = new CountTotals(scope);
    for (const at of range(cases.length))
      oneByOne.add(countCases({ scope, log: plainLog(casesBetween(log, at, at + 1)), lacks: lacks.slice(at, at + 1) }));
    expect(countCases({ scope, log: plainLog(log), lacks }).tree).toEqual(oneByOne.finish().counts);
  };
  await fc.assert(fc.asyncProperty(manyAlike, agree), { seed: 1, numRuns: 3 });
});

test("a habit counts each case once, and only where it applies", async () => {
  const log = await logOf("A B", "A B", "A B B", "B A", "A", "A", "B");
  const plan = fitPlainPlan(log, []);
  const [a, b] = ["A", "B"].map((name) => plan.activities.indexOf(name));
  const habits = [
    { kind: "missing", activity: b, other: a, limit: YES },
    { kind: "after", activity: a, other: b, limit: YES },
    { kind: "repeat", activity: b, limit: 1 },
    { kind: "lacks", activity: END, given: ANY_STEP, other: b, limit: YES },
  ];
  const lacks = Uint8Array.of(0, 0, 0, 0, 0, Lacks.end, Lacks.beginning);
  const { tested, broken } = countCases({ scope: { plan, phase: 0, habits, turnover: [] }, log: plainLog(log), lacks });
  expect([...tested]).toEqual([4, 6, 5, 5]);
  expect([...broken]).toEqual([1, 1, 1, 1]);
});

test("a very long case is sampled as one that still runs", async () => {
  const log = await logOf("A B", new Array(1500).fill("A B").join(" "));
  const sample = sampledCases(log, { plan: fitPlainPlan(log, []), phase: 0 }, range(2), new Uint8Array(2));
  expect(sample.map(({ steps, lacks }) => [steps.length, lacks])).toEqual([
    [2, 0],
    [2500, Lacks.end],
  ]);
});

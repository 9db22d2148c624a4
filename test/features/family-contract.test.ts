import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { range } from "../../src/core/arrays.ts";
import { Encoder } from "../../src/features/encoder.ts";
import { fitPlan } from "../../src/features/fit-plan.ts";
import { FAMILIES, FEATURE_FAMILIES } from "../../src/features/registry.ts";
import { LogEncoder } from "../../src/features/rows/matrix.ts";
import { explain, loadModel, logFromEvents, Monitor, replay, saveModel, score, train } from "../../src/index.ts";
import { caseLength } from "../../src/log/log.ts";
import { scratch } from "../support/files.ts";
import { plantedCases, START } from "../support/logs.ts";
import { denseCases } from "../support/matrices.ts";

function spanOf(log) {
  const cases = range(log.caseIds.length);
  return { log, cases, lengths: cases.map((at) => caseLength(log, at)), isDeviant: cases.map((at) => at % 2) };
}

const planFor = (log, families) => fitPlan(spanOf(log), { families, mining: spanOf(log) });

function prefixRows(log, plan) {
  const { cases, lengths } = spanOf(log);
  return denseCases(new LogEncoder(log, plan).prefixes(cases, lengths));
}

const maybe = (value) => fc.option(value, { nil: undefined, freq: 3 });
const event = fc.record({
  activity: fc.constantFrom("A", "B", "C", "D"),
  wait: fc.nat(40),
  lifecycle: fc.constantFrom("start", "complete", "complete"),
  resource: maybe(fc.constantFrom("ann", "bob", "cyd")),
  amount: maybe(fc.integer({ min: -5, max: 5 })),
  givesStatus: fc.boolean(),
});
const traces = fc.array(fc.array(event, { minLength: 1, maxLength: 8 }), { minLength: 12, maxLength: 24 });

function recordsOf(trace, id) {
  let time = START;
  return trace.map(({ wait, givesStatus, ...rest }) => {
    time += wait * 3_600_000;
    const due = givesStatus ? new Date(START + (id % 3) * 86_400_000) : undefined;
    return { case: id, time: new Date(time), due, status: givesStatus ? `s${id % 2}` : undefined, ...rest };
  });
}

/** Beside these, the random cases break an order and share duties. */
const ORDERLY = Array.from({ length: 60 }, (_, id) =>
  recordsOf(
    ["A", "B", "C", "D"].map((activity) => ({
      activity,
      wait: 1,
      lifecycle: "complete",
      resource: `clerk ${activity}`,
    })),
    100 + id,
  ),
);

// Most cases open and then approve, so that there is an order to break.
const planted = plantedCases({
  cases: 150,
  extra: ({ steps, random }) => {
    steps.unshift(...(random.chance(0.9) ? ["Open", "Approve"] : ["Approve"]));
    return { due: new Date(START + random.below(40) * 86_400_000) };
  },
});
const log = await logFromEvents(planted.events);

test("families have different names and positions", () => {
  expect(new Set(FAMILIES).size).toBe(FAMILIES.length);
  expect(new Set(FEATURE_FAMILIES.map(({ position }) => position)).size).toBe(FAMILIES.length);
});

// A family that reads other cases cannot be tried on one case alone. It has its tests in test/context.
const WITHIN_CASE = FEATURE_FAMILIES.filter(({ reads }) => !reads?.includes("other cases")).map(({ name }) => name);

describe.each(WITHIN_CASE)("%s", (family) => {
  const trained = train(log, { labels: planted.labels, encoding: [family], prefixes: 5, learner: "linear" });

  test("gives a prefix the same features whatever comes later, in any log, step by step or at once", async () => {
    let valuesSeen = 0;
    const holds = async (all, pick) => {
      const cases = all.map(recordsOf);
      const whole = await logFromEvents([...cases, ...ORDERLY].flat());
      const plan = planFor(whole, [family]);
      const at = pick % cases.length;
      const rows = prefixRows(whole, plan)[at];
      valuesSeen += rows.flat().filter(Boolean).length;
      for (let length = 1; length <= rows.length; length++) {
        const cut = await logFromEvents(cases[at].slice(0, length));
        expect(prefixRows(cut, plan)[0]).toEqual(rows.slice(0, length));
        expect(denseCases(new LogEncoder(cut, plan).wholeCases(range(1)))[0][0]).toEqual(rows[length - 1]);
      }
    };
    await fc.assert(fc.asyncProperty(traces, fc.nat(), holds), { seed: 1, numRuns: 25 });
    expect(valuesSeen).toBeGreaterThan(0);
  });

  test("gives each feature a key and words of its own", () => {
    const { features } = new Encoder(planFor(log, [family]));
    const keys = features.map(({ measure, attribute, value, involves }) => `${[measure, attribute, value, involves]}`);
    expect(features.length).toBeGreaterThan(0);
    expect(new Set(keys).size).toBe(features.length);
    expect(new Set(features.map(({ name }) => name)).size).toBe(features.length);
  });

  test("survives saving and loading", async () => {
    const path = join(scratch, `${family}.json`);
    await saveModel(await trained, path);
    const model = await loadModel(path);
    expect(model.plan).toEqual((await trained).plan);
    expect([...score(log, { model })]).toEqual([...score(log, { model: await trained })]);
  });

  test("scores alike in a monitor", async () => {
    const model = await trained;
    const monitored = new Monitor({ model }).pushAll([...replay(log)]);
    const scoresOf = (rows) => Object.fromEntries(rows.map((row) => [`${row.case} ${row.prefix}`, row.score]));
    expect(scoresOf(monitored)).toEqual(scoresOf([...score(log, { model, everyPrefix: true })]));
  });

  test("has contributions that add up to the score", async () => {
    const {
      baseline,
      reasons,
      score: value,
    } = explain(log, { model: await trained, case: log.caseIds[0], count: 1000 });
    const total = reasons.reduce((sum, { contribution }) => sum + contribution, baseline);
    expect(total).toBeCloseTo(Math.log(value / (1 - value)), 3);
  });
});

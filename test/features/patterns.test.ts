import fc from "fast-check";
import { expect, test } from "vitest";
import { range } from "../../src/core/arrays.ts";
import { Random } from "../../src/core/random.ts";
import { fitPlan } from "../../src/features/fit-plan.ts";
import { ExtensionCounter, indexed } from "../../src/features/mining/pattern-extensions.ts";
import { LogEncoder } from "../../src/features/rows/matrix.ts";
import { train } from "../../src/index.ts";
import { caseLength } from "../../src/log/log.ts";
import { logOf, plantedLog } from "../support/logs.ts";
import { denseCases } from "../support/matrices.ts";

/** Lo et al.'s definition: with all other activities struck out, the pattern stands in one piece. */
function naiveCount(trace, pattern) {
  const kept = trace.filter((activity) => pattern.includes(activity));
  return kept.filter((_, from) => pattern.every((activity, at) => kept[from + at] === activity)).length;
}

async function mined(traces, isDeviant) {
  const log = await logOf(...traces);
  const cases = range(traces.length);
  const span = { log, cases, lengths: cases.map((at) => caseLength(log, at)) };
  const plan = fitPlan(span, { families: ["patterns"], mining: { ...span, isDeviant: cases.map(isDeviant) } });
  return plan.patterns.map((pattern) => pattern.map((at) => plan.activities[at]).join(" "));
}

test("the encoder and the miner both count occurrences as the definition does", async () => {
  const activities = (minLength, maxLength) => fc.array(fc.nat(3), { minLength, maxLength });
  const agree = async (trace, pattern) => {
    const plan = {
      families: ["patterns"],
      activities: ["0", "1", "2", "3"],
      patterns: [pattern],
      duties: [],
      attributes: [],
    };
    const [[[encoded]]] = denseCases(new LogEncoder(await logOf(trace.join(" ")), plan).wholeCases(range(1)));
    const counter = new ExtensionCounter(indexed(trace, 4), pattern.slice(0, -1));
    counter.countIn(0, trace.length);
    expect([encoded, counter.counts[pattern.at(-1)]]).toEqual([naiveCount(trace, pattern), naiveCount(trace, pattern)]);
  };
  await fc.assert(fc.asyncProperty(activities(1, 60), activities(2, 4), agree), { seed: 1, numRuns: 600 });
});

test("the closed pattern that sets deviants apart comes first, gaps and all", async () => {
  const random = new Random(1);
  const filler = () => Array.from({ length: 1 + random.below(3) }, () => random.pick([..."uvwxyz"])).join(" ");
  const traces = Array.from({ length: 80 }, (_, at) =>
    (at % 2 ? [..."ABC"] : [..."CBA"]).map((text) => `${text} ${filler()}`).join(" "),
  );
  const patterns = await mined(traces, (at) => at % 2);
  expect(["A B C", "C B A"]).toContain(patterns[0]);
  expect(patterns).not.toContain("A B");
});

test("traces of 1,800 events give a bounded set", async () => {
  const random = new Random(1);
  const traces = Array.from({ length: 40 }, () => Array.from({ length: 1800 }, () => `a${random.below(12)}`).join(" "));
  const patterns = await mined(traces, (at) => at % 2);
  expect(patterns.length).toBeGreaterThan(5);
  expect(patterns.length).toBeLessThanOrEqual(50);
  expect(Math.max(...patterns.map((text) => text.split(" ").length))).toBeLessThanOrEqual(5);
});

test.each(["auto", "soup"])("patterns chosen by random labels do not make %s look good", async (learner) => {
  const { log, labels } = await plantedLog({ cases: 300, share: 0, noise: 0.4 });
  const aucs = [];
  for (const seed of [1, 2, 3, 4]) {
    const { plan, report } = await train(log, { labels, learner, seed, encoding: ["patterns"] });
    expect(plan.patterns.length).toBeGreaterThan(5);
    expect(report.quality.deviants).toBeLessThan(45);
    aucs.push(report.quality.auc / 4);
  }
  expect(aucs.reduce((a, b) => a + b)).toBeLessThan(0.6);
});

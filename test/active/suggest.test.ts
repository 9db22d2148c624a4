import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { variedPicks } from "../../src/active/variety.ts";
import { activeLearning, logFromEvents, readLog, sample, score, suggest, train } from "../../src/index.ts";
import { direction } from "../../src/normality/likeness.ts";
import { retrain } from "../../src/review/retraining/training-result.ts";
import { scratch } from "../support/files.ts";
import { logOf, plantedLog } from "../support/logs.ts";
import { THOROUGH } from "../support/programs.ts";

const { log, labels, deviants, events } = await plantedLog({ cases: 400, noise: 0.05 });
const truth = new Map(labels.map((entry) => [entry.case, entry.label]));
const oracle = async (cases) => cases.map((asked) => truth.get(asked.case));
const idsOf = (cases) => cases.map((pick) => pick.case ?? pick);
const deviantsAmong = (cases) => cases.filter((pick) => truth.get(pick.case) === "deviant").length;

async function stepsOf(...args) {
  const steps = [];
  for await (const step of activeLearning(...args)) steps.push(step);
  return steps;
}

describe.each(["learn", "find"])("to %s", (goal) => {
  test.each([
    ["no labels", []],
    ["one deviant", deviants.slice(0, 1)],
    ["normals only", labels.filter(({ label }) => label === "normal").slice(0, 30)],
    ["deviants only", deviants.slice(0, 8)],
    ["both classes", labels.slice(0, 60)],
    ["a pool smaller than the batch", labels.slice(7)],
    ["no pool", labels],
  ])("it starts from %s, and asks nothing twice", async (_, given) => {
    const { cases } = await suggest(log, { labels: given, goal });
    expect(new Set(idsOf(cases)).size).toBe(Math.min(20, 400 - given.length));
    expect(cases.filter((pick) => idsOf(given).includes(pick.case) || !pick.why)).toEqual([]);
  });
});

test("find turns up deviants, and learn asks where the model is unsure", async () => {
  const [found, asked] = await Promise.all(
    ["find", "learn"].map((goal) => suggest(log, { labels: labels.slice(0, 80), goal })),
  );
  expect(deviantsAmong(found.cases)).toBeGreaterThanOrEqual(17);
  const doubt = ({ cases }) => cases.reduce((total, pick) => total + pick.uncertainty, 0);
  expect(doubt(asked)).toBeGreaterThan(doubt(found));
  // The verdict is most in doubt at the threshold, wherever that lies.
  const [{ case: id, score: threshold }] = found.cases;
  const skip = log.caseIds.filter((other) => other !== id);
  const atThreshold = await suggest(log, { model: { ...found.model, threshold }, skip, count: 1 });
  expect(atThreshold.cases[0].uncertainty).toBeCloseTo(Math.LN2, 4);
  expect(found.cases[0].why).toMatch(/^like the known deviants: .*Skip Check/);
});

test("without a classifier, a rare activity is unusual, and one known deviant leads to its like", async () => {
  const rare = await plantedLog({ cases: 400, share: 0.02 });
  const hits = async (given) =>
    (await suggest(rare.log, { labels: given, goal: "find", count: 8 })).cases.filter((pick) =>
      rare.deviants.includes(pick.case),
    );
  const first = await suggest(rare.log, { goal: "find", count: 3 });
  expect(first.cases.map(({ why }) => why)).toContainEqual(expect.stringMatching(/^odd in a new way.*Skip Check/));
  const alike = await hits(rare.deviants.slice(0, 1));
  expect(alike.length).toBeGreaterThanOrEqual(4);
  expect(alike[0].why).toContain(`like the known deviants: resembles "${rare.deviants[0]}"`);
});

test("without a classifier, normal answers turn the search from its kind", async () => {
  const kinds = await logOf(
    ...Array.from({ length: 100 }, (_, at) => (at < 5 ? "A X C" : at < 11 ? "A Y C" : "A B C")),
  );
  const firstWhy = async (given) => (await suggest(kinds, { labels: given, goal: "find", count: 1 })).cases[0].why;
  expect(await firstWhy([])).toContain("X");
  expect(await firstWhy(["c1", "c2"].map((id) => ({ case: id, label: "normal" })))).toContain("Y");
});

test("the review scores every case, and picks what suggest picks with its model", async () => {
  const [given, postponed] = [labels.slice(0, 80), deviants.slice(-20)];
  const { picks, trained } = await retrain(log, { labels: given, postponed });
  const { model, scores } = trained;
  const { cases } = await suggest(log, { labels: given, skip: postponed, model, seed: 0, count: 12 });
  expect(picks.learn.map(({ caseIndex }) => log.caseIds[caseIndex])).toEqual(idsOf(cases));
  expect(picks.find.filter(({ caseIndex }) => postponed.includes(log.caseIds[caseIndex]))).toEqual([]);
  expect([picks.find.length, scores.length]).toEqual([12, 400]);
});

test("a value column ranks by the money at risk", async () => {
  const model = await train(log, { labels: labels.slice(0, 80) });
  const largest = (id) => Math.max(...events.filter((event) => event.case === id).map(({ cost }) => cost));
  const atRisk = [...score(log, { model })]
    .slice(80)
    .sort((a, b) => b.score * largest(b.case) - a.score * largest(a.case));
  const { cases } = await suggest(log, {
    labels: labels.slice(0, 80),
    model,
    valueColumn: "cost",
    strategy: "uncertainty",
    count: 5,
  });
  expect(idsOf(cases)).toEqual(idsOf(atRisk.slice(0, 5)));
  expect(cases[0].why).toMatch(/^about \d+ at risk/);
});

test("an amount of 0 is worth nothing, and only a missing one gets the median", async () => {
  const [free, unknown] = deviants.slice(-2);
  const costOf = (event) => (event.case === free ? 0 : event.case === unknown ? undefined : event.cost);
  const changed = await logFromEvents(events.map((event) => ({ ...event, cost: costOf(event) })));
  const { cases, notices } = await suggest(changed, { labels: labels.slice(0, 80), valueColumn: "cost", count: 320 });
  const atRisk = (id) => Number(/about (\d+) at risk/.exec(cases.find((pick) => pick.case === id).why)[1]);
  expect(atRisk(free)).toBe(0);
  expect(atRisk(unknown)).toBeGreaterThan(0);
  expect(notices).toContainEqual(expect.stringMatching(/no amount for 1 case,/));
});

test("picks that chance chose say so, and no others do", async () => {
  const traces = Array.from({ length: 200 }, (_, at) => (at % 4 ? "A B C" : "A X C"));
  const alike = await logOf(...traces);
  const known = traces.slice(0, 40).map((_, at) => ({ case: `c${at + 1}`, label: at % 4 ? "normal" : "deviant" }));
  const chanceIn = async (...args) => {
    const { cases } = await suggest(...args);
    return [...new Set(cases.map(({ random, why }) => `${random} ${/drawn at random( from \d+)?/.exec(why)?.[0]}`))];
  };
  expect(await chanceIn(alike, { labels: known, goal: "find" })).toEqual(["ties drawn at random from 40"]);
  expect(await chanceIn(alike, { goal: "find", count: 1 })).toEqual(["ties drawn at random from 50"]);
  expect(await chanceIn(alike, { labels: known, goal: "find", count: 40 })).toEqual(["undefined undefined"]);
  expect(await chanceIn(log, { strategy: "random" })).toEqual(["pool drawn at random"]);
});

test("a batch on the sample covers several schemes", async () => {
  const { log: path, known, frauds } = await sample({ out: join(scratch, "sample"), cases: 3000 });
  const { cases } = await suggest(await readLog(path), { labels: known, goal: "find", count: 10 });
  expect(new Set(cases.map((pick) => frauds.get(pick.case)).filter(Boolean)).size).toBeGreaterThanOrEqual(3);
});

test("variety prefers a slightly worse case of a new kind to a copy, but not a much worse one", () => {
  const directions = [0, 0, 0, 1, 2].map((feature) => direction([feature], [1]));
  expect(variedPicks([1, 0.99, 0.98, 0.95, 0.5], directions, 3, 4, 0.2)).toEqual([0, 3, 1, 2]);
});

test.each([
  ["soup", "total"],
  ["single", "total"],
  ["avg", "epistemic"],
  ["median", "epistemic"],
  ["max", "epistemic"],
])("%s asks about the cases of highest %s entropy, as in the paper", async (learner, kind) => {
  const { cases, model } = await suggest(log, { labels: labels.slice(0, 100), learner, epochs: 10 });
  const ranked = [...score(log, { model, uncertainty: true })]
    .slice(100)
    .sort((a, b) => b.uncertainty[kind] - a.uncertainty[kind]);
  expect(idsOf(cases)).toEqual(idsOf(ranked.slice(0, 20)));
});

test("the scores are those of score, also beyond an early model's prefixes", async () => {
  const { cases, model } = await suggest(log, { labels: labels.slice(0, 80), prefixes: 2, goal: "find" });
  const scores = new Map([...score(log, { model })].map((row) => [row.case, row.score]));
  expect(cases).toHaveLength(20);
  expect(cases.map((pick) => pick.score)).toEqual(cases.map((pick) => scores.get(pick.case)));
});

test("the first normal answer does not cost a named learner its model", async () => {
  const given = [...deviants.slice(0, 20), labels.find(({ label }) => label === "normal")];
  expect((await suggest(log, { labels: given, learner: "trees" })).model.loss).toBe("nnpu");
});

describe("the loop", () => {
  test("asks no passed case again, and refuses answers that are no labels", async () => {
    const pass = async (cases) => cases.map(() => "unlabelled");
    const steps = await stepsOf(log, { labels: labels.slice(30), oracle: pass, rounds: 5 });
    expect(steps.map((step) => [step.asked.length, step.labels.length])).toEqual([
      [0, 370],
      [20, 370],
      [10, 370],
    ]);
    await expect(stepsOf(log, { oracle: async (cases) => cases.map(() => "maybe") })).rejects.toThrow(
      /Write deviant or normal/,
    );
  });

  test("keeps a network only when its F1 on the same validation cases is better", async () => {
    const steps = await stepsOf(log, {
      labels: labels.slice(0, 150),
      oracle,
      learner: "avg",
      epochs: 10,
      rounds: 6,
      validation: 0.3,
    });
    expect(steps.map((step) => step.labels.length)).toEqual([150, 170, 190, 210, 230, 250, 270]);
    expect(new Set(steps.slice(1).map(({ replaced }) => replaced))).toEqual(new Set([true, false]));
    for (const [at, { model, replaced }] of steps.slice(1).entries()) {
      const before = steps[at].model;
      if (replaced) expect(model.report.quality.f1).toBeGreaterThan(before.report.quality.f1);
      else expect(model).toBe(before);
      expect(model.report.quality.deviants).toBe(before.report.quality.deviants);
    }
  });

  test("goes on replacing a network that started from 10 labels", async () => {
    const start = ["deviant", "normal"].flatMap((side) => labels.filter(({ label }) => label === side).slice(0, 5));
    const steps = await stepsOf(log, { labels: start, oracle, learner: "soup", epochs: 10, rounds: 4 });
    expect(steps.map(({ model }) => model.report.labels.deviant + model.report.labels.normal)).toEqual([
      10, 30, 50, 70, 90,
    ]);
  });

  test("starts from nothing, and labels whole cases for an early model", async () => {
    const steps = await stepsOf(log, { oracle, prefixes: 4, rounds: 3 });
    expect([steps[0].model.parts, steps[3].model.prefixes, new Set(idsOf(steps[3].labels)).size]).toEqual([[], 4, 60]);
  });

  test("runs without end on a growing pool, and stops when that does", async () => {
    const sizes = [55, 100];
    const logOfFirst = (count) => logFromEvents(events.filter((event) => Number(event.case.slice(3)) < count));
    const moreCases = async () => (sizes.length ? logOfFirst(sizes.shift()) : undefined);
    const steps = await stepsOf(await logOfFirst(50), {
      labels: labels.slice(0, 45),
      oracle,
      rounds: Infinity,
      moreCases,
    });
    expect(steps.map((step) => step.labels.length)).toEqual([45, 65, 85, 100]);
  });

  test.runIf(THOROUGH)("leaves auto calibrated, although the surest deviants stay unlabelled", async () => {
    const blurred = await plantedLog({
      cases: 1500,
      share: 0,
      noise: 0.3,
      extra: ({ deviant, random }) => ({ sign: random.normal() + (deviant ? 2 : 0) }),
    });
    const answers = new Map(blurred.labels.map((entry) => [entry.case, entry]));
    const ask = async (cases) => cases.map((asked) => answers.get(asked.case));
    const { model } = (await stepsOf(blurred.log, { labels: blurred.labels.slice(0, 60), oracle: ask, rounds: 6 })).at(
      -1,
    );
    const expected = [...score(blurred.log, { model })].reduce((total, row) => total + row.score, 0);
    expect(Math.abs(expected - blurred.deviants.length) / 1500).toBeLessThan(0.08);
  });
});

test.each([
  [{ goal: "earn" }, "unknown-choice", '`goal` "earn" is not known'],
  [{ strategy: "disagreement" }, "strategy-needs-ensemble", "needs an ensemble"],
  [{ valueColumn: "region" }, "no-amounts", '"region" holds no amounts'],
  [{ valueColumn: "cost", goal: "learn" }, "option-needs-other", '`valueColumn` needs `goal: "find"`'],
  [{ count: 0 }, "not-whole", "`count` must be a whole number"],
  [{ count: 2001 }, "too-many-suggestions", "`count` is at most 2000"],
])("%j is refused", (options, code, text) =>
  expect(suggest(log, options)).rejects.toMatchObject({ code, message: expect.stringContaining(text) }),
);

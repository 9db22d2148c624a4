import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exactAttribution } from "../../src/explain/exact.ts";
import { weightedRidge } from "../../src/explain/ridge.ts";
import { explain, logFromEvents, overview, readLog, sample, score, train } from "../../src/index.ts";
import { LEARNERS } from "../../src/learners/registry.ts";
import { forestMargins } from "../../src/learners/trees/forest.ts";
import { normalValue } from "../../src/normality/profile.ts";
import { scratch } from "../support/files.ts";
import { plantedLog } from "../support/logs.ts";
import { matrixOf } from "../support/matrices.ts";

const { log, labels, deviants, events } = await plantedLog({ cases: 300 });
const logOdds = (p) => Math.log(p / (1 - p));

test("a profile's values run from its lowest quantile through its zeros to its highest", () => {
  const profile = { present: Float32Array.of(0.5), quantiles: Float32Array.of(-2, -1, 1, 2, 3, 4, 5, 6) };
  const values = Array.from({ length: 16 }, (_, at) => normalValue(profile, 0, (at + 0.5) / 16));
  expect(values).toEqual([-2, -1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6]);
});

test("exact contributions are the Shapley values that trying every order gives", () => {
  const forest = {
    kind: "trees",
    depth: 3,
    bias: 0.3,
    feature: Int32Array.of(0, 0, 1, 2, 0, 2, 0, 1),
    threshold: Float32Array.of(0, 1.5, 0.5, 0.5, 0.5, 1.5, Infinity, 1.5),
    leaf: Float32Array.of(1, -2, 0.5, 3, -1, 0, 2, 7),
  };
  // Each normal feature is 0 in half of the cases, and 1 or 2 in a quarter each.
  const profile = {
    present: Float32Array.of(0.5, 0.5, 0.5),
    quantiles: Float32Array.from({ length: 24 }, (_, at) => (at % 8 < 4 ? 1 : 2)),
  };
  const normals = [0, 0, 1, 2].flatMap((a) => [0, 0, 1, 2].flatMap((b) => [0, 0, 1, 2].map((c) => [a, b, c])));
  const attribute = exactAttribution({
    parts: [{ weight: 1, predictor: forest }],
    link: { slope: 1, intercept: 0 },
    profile,
  })(profile);
  for (const row of [
    [2, 2, 1],
    [1, 0, 2],
    [0, 1, 0],
  ]) {
    const worth = (kept) => {
      const mixed = normals.map((normal) => [normal.map((value, at) => (kept.includes(at) ? row[at] : value))]);
      return forestMargins(forest, matrixOf(mixed)).reduce((total, margin) => total + margin) / normals.length;
    };
    const orders = ["012", "021", "102", "120", "201", "210"].map((order) => [...order].map(Number));
    const shapley = (feature) =>
      orders.reduce(
        (total, order) =>
          total + worth(order.slice(0, order.indexOf(feature) + 1)) - worth(order.slice(0, order.indexOf(feature))),
        0,
      ) / 6;
    const { baseline, contributions } = attribute(Float32Array.from(row));
    expect([baseline, ...contributions]).toEqual(
      [worth([]), ...[0, 1, 2].map(shapley)].map((value) => expect.closeTo(value, 5)),
    );
  }
});

test("weighted least squares recovers a plane, and ignores what has no weight", () => {
  const [a, b] = [Float32Array.of(0, 1, 0, 1, 2, 5), Float32Array.of(0, 0, 1, 1, 3, 5)];
  const targets = a.map((value, at) => (at === 5 ? 99 : 1 + 2 * value - 3 * b[at]));
  const near = (value) => expect.closeTo(value, 1);
  expect(weightedRidge([a, b], targets, Float32Array.of(1, 2, 1, 1, 3, 0))).toEqual({
    coefficients: [near(2), near(-3)],
    intercept: near(1),
    fit: near(1),
  });
});

describe.each(LEARNERS)("for %s", (learner) => {
  const trained = train(log, { labels, learner, prefixes: learner === "lstm" ? 8 : undefined });

  test("LIME names the planted cause, points to its event, and repeats", async () => {
    const options = { model: await trained, case: deviants[0], method: "lime", samples: 1500 };
    const explanation = explain(log, options);
    expect(explanation.reasons[0]).toMatchObject({
      text: expect.stringContaining("Skip Check"),
      contribution: expect.toSatisfy((own) => own > 0),
    });
    expect(explanation.reasons[0].events.map(({ position }) => position)).toContain(2);
    expect(explanation.fit).toBeGreaterThan(0.6);
    const alone = await logFromEvents(events.filter((event) => event.case === deviants[0]));
    expect(explain(alone, options)).toEqual(explanation);
  });

  test("the parts add up to the score that score gives, for a prefix too", async () => {
    const model = await trained;
    for (const row of [...score(log, { model, everyPrefix: true })].slice(0, 12)) {
      const {
        baseline,
        reasons,
        rest,
        score: own,
      } = explain(log, { model, case: row.case, prefix: row.prefix, samples: 100 });
      expect(own).toBeCloseTo(row.score, 5);
      expect(reasons.reduce((total, { contribution }) => total + contribution, baseline + rest)).toBeCloseTo(
        logOdds(row.score),
        3,
      );
    }
  });
});

test("a reason is worded with what normal cases do", async () => {
  const model = await train(log, { labels, encoding: ["activities"] });
  expect(explain(log, { model, case: deviants[0] }).reasons[0].text).toBe("Skip Check occurs once; normal cases: 0");
  expect(() => explain(log, { model, case: "s1-x" })).toThrow(/has no case "s1-x"/);
  expect(() => explain(log, { model, case: deviants[0], prefix: 99 })).toThrow(/Give --prefix a number from 1/);
});

test("the overview of an early model shows the cause only once it can be seen", async () => {
  const { stages } = overview(log, { model: await train(log, { labels, prefixes: 4 }) });
  expect(stages.map(({ prefix, towards }) => [prefix, towards[0]?.text.includes("Skip Check") ?? false])).toEqual([
    [1, false],
    [2, true],
    [3, true],
    [4, true],
  ]);
  expect(stages[3].away.every(({ contribution }) => contribution < 0)).toBe(true);
});

test("on the sample, the true cause is among the top three reasons for 90% of the caught frauds", async () => {
  const CAUSES = {
    "self-approval": /one person does both Create Requisition and Approve Requisition/,
    "price raised after approval": /Change Price|change in amount/,
    "payment before receipt": /Pay Invoice without an earlier Receive Goods|Receive Goods directly follows Pay Invoice/,
    "duplicate payment": /Pay Invoice (occurs 2 times|directly follows Pay Invoice once)/,
    "diverted payment": /one person does both Pay Invoice and Change Bank Details/,
  };
  const { log: path, known, frauds } = await sample({ out: join(scratch, "sample"), cases: 10_000, seed: 3 });
  const purchases = await readLog(path);
  const model = await train(purchases, { labels: known });
  const caught = [...score(purchases, { model })].filter(
    (row) => row.verdict === "deviant" && frauds.has(row.case) && !known.includes(row.case),
  );
  const explained = caught.filter((row) =>
    explain(purchases, { model, case: row.case, count: 3 }).reasons.some(
      ({ text, contribution }) => contribution > 0 && CAUSES[frauds.get(row.case)].test(text),
    ),
  );
  expect(caught.length).toBeGreaterThan(100);
  expect(explained.length / caught.length).toBeGreaterThanOrEqual(0.9);
});

test("an attribute with two values is one reason, not the same one twice", async () => {
  const extra = ({ deviant, random }) => ({ urgent: random.chance(deviant ? 0.9 : 0.1) });
  const own = await plantedLog({ cases: 300, noise: 0.3, extra });
  const model = await train(own.log, { labels: own.labels });
  const { reasons } = explain(own.log, { model, case: own.events.find((event) => event.urgent).case, count: 50 });
  expect(reasons.filter(({ text }) => /^urgent is (true|not false)/.test(text))).toHaveLength(1);
});

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exactAttribution } from "../../src/explain/exact.ts";
import { explainCase } from "../../src/explain/explain.ts";
import { Explainer } from "../../src/explain/explainer.ts";
import { weightedRidge } from "../../src/explain/ridge.ts";
import { Encoder } from "../../src/features/encoder.ts";
import { explain, logFromEvents, overview, readLog, sample, score, train } from "../../src/index.ts";
import { LEARNERS } from "../../src/learners/registry.ts";
import { forestMargins } from "../../src/learners/trees/forest.ts";
import { encoderFor } from "../../src/model/model-encoder.ts";
import { scratch } from "../support/files.ts";
import { plantedLog } from "../support/logs.ts";
import { matrixOf } from "../support/matrices.ts";
import { THOROUGH } from "../support/programs.ts";

const { log, labels, deviants, events } = await plantedLog({ cases: 300 });
const logOdds = (p) => Math.log(p / (1 - p));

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
    calibration: { slope: 1, intercept: 0 },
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
    expect(explanation.reasons[0].text).toContain("Skip Check");
    expect(explanation.reasons[0].contribution).toBeGreaterThan(0);
    expect(explanation.reasons[0].events.map(({ position }) => position)).toContain(2);
    expect(explanation.fit).toBeGreaterThan(0.5);
    const alone = await logFromEvents(events.filter((event) => event.case === deviants[0]));
    expect(explain(alone, options)).toEqual(explanation);
  });

  test("the parts add up to the score that score gives, for a prefix too", async () => {
    const model = await trained;
    const rows = [...score(log, { model, everyPrefix: true })].slice(0, 12);
    expect(rows).toHaveLength(12);
    for (const row of rows) {
      const {
        baseline,
        reasons,
        rest,
        score: explained,
      } = explain(log, { model, case: row.case, prefix: row.prefix, samples: 100 });
      expect(explained).toBeCloseTo(row.score, 5);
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
  const refusal = (code, text, fields) =>
    expect.objectContaining({ code, message: expect.stringContaining(text), fields: expect.objectContaining(fields) });
  expect(() => explain(log, { model, case: "s1-x" })).toThrow(
    refusal("unknown-case", 'has no case "s1-x"', { case: "s1-x" }),
  );
  expect(() => explain(log, { model, case: deviants[0], prefix: 99 })).toThrow(
    refusal("prefix-out-of-range", "Give `prefix` a number from 1", { prefix: 99 }),
  );
});

test("the overview of an early model shows the cause only once it can be seen", async () => {
  const { stages } = overview(log, { model: await train(log, { labels, prefixes: 4 }) });
  expect(stages.map(({ prefix, towards }) => [prefix, towards[0]?.text.includes("Skip Check") ?? false])).toEqual([
    [1, false],
    [2, true],
    [3, true],
    [4, true],
  ]);
  expect(stages[3].away).not.toHaveLength(0);
  expect(Math.max(...stages[3].away.map(({ contribution }) => contribution))).toBeLessThan(0);
});

test.runIf(THOROUGH)(
  "on the sample, the true cause is among the top three reasons for 90% of the caught frauds",
  async () => {
    const CAUSES = {
      "order entered twice": /[Ss]ame vendor and amount/,
      "split order": /[Jj]ust under/,
      "self-approval": /[Oo]ne person does both Create Requisition and Approve Requisition/,
      "price raised after approval": /Change Price|change in amount|times the amount/,
      "payment before receipt":
        /Pay Invoice (without an earlier|comes before) Receive Goods|Receive Goods directly follows Pay Invoice/,
      "duplicate payment": /Pay Invoice (occurs 2 times|occurs more than once|directly follows Pay Invoice once)/,
      "diverted payment":
        /one person does both Pay Invoice and Change Bank Details|does Change Bank Details and then Pay/,
    };
    const { log: path, known, frauds } = await sample({ out: join(scratch, "sample"), cases: 7000, seed: 3 });
    const purchases = await readLog(path);
    const model = await train(purchases, { labels: known });
    const caught = [...score(purchases, { model })].filter(
      (row) => row.verdict === "deviant" && frauds.has(row.case) && !known.includes(row.case),
    );
    const encoder = encoderFor(purchases, model);
    const explaining = { log: purchases, encoder, explainer: new Explainer(model, encoder.encoder.features) };
    const explained = caught.filter((row) =>
      explainCase(explaining, purchases.caseIds.indexOf(row.case), row.prefix, 3).reasons.some(
        ({ text, contribution }) => contribution > 0 && CAUSES[frauds.get(row.case)].test(text),
      ),
    );
    expect(caught.length).toBeGreaterThan(100);
    expect(explained.length / caught.length).toBeGreaterThanOrEqual(0.9);
  },
);

test("an attribute with two values is one reason, not the same one twice", async () => {
  const extra = ({ deviant, random }) => ({ urgent: random.chance(deviant ? 0.9 : 0.1) });
  const planted = await plantedLog({ cases: 300, noise: 0.3, extra });
  const model = await train(planted.log, { labels: planted.labels });
  const { reasons } = explain(planted.log, {
    model,
    case: planted.events.find((event) => event.urgent).case,
    count: 50,
  });
  expect(reasons.filter(({ text }) => /^urgent is (true|not false)/.test(text))).toHaveLength(1);
});

test("every kind of reason tells a case's column from an event's of the same name", async () => {
  const extra = ({ deviant }) => ({ "case:resource": deviant ? "east" : "west" });
  const planted = await plantedLog({ cases: 120, share: 0, noise: 0.3, extra });
  const model = await train(planted.log, { labels: planted.labels, learner: "linear", keep: ["case:resource"] });
  const [id] = planted.deviants;
  // The monitor has no log, and so makes its features from the plan alone.
  const explainer = new Explainer(model, new Encoder(model.plan).features);
  const weighed = explainer.weighCase(encoderFor(planted.log, model), planted.log.caseIds.indexOf(id), 4);
  expect([
    explain(planted.log, { model, case: id }).reasons[0].text,
    overview(planted.log, { model }).stages[0].towards[0].text,
    ...explainer.raisingTexts(weighed, 1),
  ]).toEqual(new Array(3).fill("case:resource is east; normal cases: 0%"));
});

test("an alarm's reasons all raise the score, and give one amount once", () => {
  const features = [
    ...["mean cost", "lowest cost"].map((name) => ({ name, form: "amount", attribute: "cost" })),
    ...["waiting", "length"].map((name) => ({ name, form: "amount" })),
  ];
  const explainer = new Explainer({ parts: [], plan: { attributes: [] } }, features);
  const weighed = { values: Float32Array.of(90, 90, 5, 7), contributions: Float64Array.of(2, 3, -9, 1) };
  expect(explainer.raising(weighed)).toEqual([1, 3]);
});

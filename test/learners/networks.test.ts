import { describe, expect, test } from "vitest";
import { range } from "../../src/core/arrays.ts";
import { LogEncoder } from "../../src/features/rows/matrix.ts";
import { score, train } from "../../src/index.ts";
import {
  advanceLstm,
  combined,
  freshLstmMemory,
  memberMargins,
  weightCount,
} from "../../src/learners/neural/ensemble.ts";
import { cosineRate } from "../../src/learners/neural/schedules.ts";
import { uncertainty } from "../../src/model/uncertainty.ts";
import { plantedLog } from "../support/logs.ts";
import { denseCases, matrixOf } from "../support/matrices.ts";

const { log, labels, deviants } = await plantedLog({ cases: 200, noise: 0.1 });
const sigmoid = (margin) => 1 / (1 + Math.exp(-margin));
/** By size. It throws on an empty list. */
const largest = (values) => values.map(Math.abs).reduce((most, value) => Math.max(most, value));
const predictorOf = (model) => model.parts[0].predictor;

test("the residual network has six building blocks of 128 units and one output", () => {
  const block = (inputs) => inputs * 128 + 128 + 4 * 128;
  expect(weightCount("residual", 10)).toBe(block(10) + 5 * block(128) + 129);
});

test("the rate falls as a shifted cosine", () => {
  expect([0, 3, 4].map((epoch) => cosineRate(0.001, epoch, 6))).toEqual([
    0.001,
    expect.closeTo(0.0005, 9),
    expect.closeTo(0.00025, 9),
  ]);
});

test.each([
  ["avg", [0.1, 0.2, 0.9], 0.4],
  ["median", [0.9, 0.1, 0.2], 0.2],
  ["median", [0.9, 0.1, 0.2, 0.4], 0.3],
  ["max", [0.1, 0.9, 0.2], 0.9],
])("the %s of %j is %d", (combiner, probabilities, expected) => {
  const members = probabilities.map((p) => Float32Array.of(Math.log(p / (1 - p))));
  expect(sigmoid(combined(members, combiner)[0])).toBeCloseTo(expected, 6);
});

test("entropy splits into what the members share and what they dispute", () => {
  expect(uncertainty(0.5, [0, 1])).toEqual({ total: Math.LN2, aleatoric: 0, epistemic: Math.LN2 });
  expect(uncertainty(0.5, [0.5, 0.5])).toEqual({ total: Math.LN2, aleatoric: Math.LN2, epistemic: 0 });
});

describe("Folino's modes", async () => {
  const [soup, avg, single] = await Promise.all(
    ["soup", "avg", "single"].map((learner) => train(log, { labels, learner })),
  );

  test("a soup is one network: the mean of the snapshots that avg keeps", () => {
    const { members } = predictorOf(avg);
    expect([soup, avg, single].map((model) => predictorOf(model).members.length)).toEqual([1, 5, 1]);
    const mean = members[0].map((_, at) => members.reduce((total, member) => total + member[at], 0) / 5);
    const [weights] = predictorOf(soup).members;
    expect(weights).toHaveLength(mean.length);
    expect(largest(weights.map((weight, at) => weight - mean[at]))).toBeLessThan(1e-5);
    expect(members[0]).not.toEqual(members[4]);
  });

  test("use the paper's loss, threshold and encodings, unless told otherwise", async () => {
    expect(soup).toMatchObject({
      loss: "mae",
      threshold: 0.5,
      plan: { families: ["activities", "patterns", "length", "case"] },
    });
    const early = await train(log, { labels, learner: "avg", prefixes: 2, snapshots: 2, epochs: 2 });
    expect([early.plan.families, predictorOf(early).members.length]).toEqual([
      ["activities", "aggregation", "length", "case"],
      2,
    ]);
    expect((await train(log, { labels, learner: "single", epochs: 1, encoding: ["time"] })).plan.families).toEqual([
      "time",
    ]);
  });

  test("ignore unlabelled cases when both classes are labelled", async () => {
    const { report } = await train(log, { labels: labels.slice(0, 80), learner: "soup", epochs: 5 });
    expect([report.labels.unlabelled, report.notices[0]]).toEqual([
      0,
      expect.stringMatching(/not from the 120 unlabelled/),
    ]);
  });

  test("only an ensemble has epistemic entropy", () => {
    const epistemic = (model) => [...score(log, { model, uncertainty: true })].map((row) => row.uncertainty.epistemic);
    expect(new Set(epistemic(soup))).toEqual(new Set([0]));
    expect(Math.min(...epistemic(avg))).toBeGreaterThan(-1e-6);
    expect(Math.max(...epistemic(avg))).toBeGreaterThan(0.05);
  });
});

test("an LSTM advanced one event at a time gives the margins of one pass over a batch", async () => {
  const model = await train(log, { labels, learner: "lstm", prefixes: 8, epochs: 3 });
  const matrix = new LogEncoder(log, model.plan).prefixes(range(9), new Int32Array(9).fill(4));
  const stepwise = denseCases(matrix).flatMap((rows) => {
    const state = freshLstmMemory();
    return rows.map((row) => advanceLstm(predictorOf(model), [state], matrixOf([[row]]))[0]);
  });
  expect(stepwise).toEqual(
    [...memberMargins(predictorOf(model), matrix)[0]].map((margin) => expect.closeTo(margin, 5)),
  );
});

describe("divergence", () => {
  test.each(["soup", "lstm"])("at once gives no %s model", (learner) =>
    expect(train(log, { labels, learner, learningRate: 1e6 })).rejects.toThrow(/diverged.*`learningRate`/),
  );

  test("of uPU later on keeps the epochs before it", async () => {
    const model = await train(log, {
      labels: deviants.slice(0, 15),
      learner: "single",
      loss: "upu",
      labelFrequency: 0.25,
      epochs: 200,
    });
    expect(model.report.notices.join()).toMatch(/began to diverge in epoch \d+/);
    expect(largest(predictorOf(model).members[0])).toBeLessThan(10);
  });
});

test.each([
  [{ epochs: 5 }, /"auto"` takes no `epochs`/],
  [{ learner: "soup", epochs: 3 }, /`epochs` must be a whole number from 5/],
  [{ learner: "lstm", snapshots: 2 }, /takes no `snapshots`/],
  [{ learner: "avg", validation: 10 }, /`validation` is a share/],
])("%j is refused", (options, message) => expect(train(log, { labels, ...options })).rejects.toThrow(message));

import { describe, expect, test } from "vitest";
import { explain, features, logFromEvents, score, train } from "../../src/index.ts";
import { algorithmOf } from "../../src/learners/registry.ts";
import { rememberedShapley } from "../../src/learners/trees/remembered-shapley.ts";
import { shapleyValues } from "../../src/learners/trees/shapley.ts";
import { normalMean } from "../../src/normality/profiles/profile.ts";
import { logOf, plantedLog, START } from "../support/logs.ts";
import { matrixOf } from "../support/matrices.ts";

const HOUR = 3_600_000;
const logOdds = (p) => Math.log(p / (1 - p));

/** Each row as an object, by the names of the columns. */
const named = (table) =>
  Array.from(table, ({ values, ...row }) => ({
    ...row,
    ...Object.fromEntries(table.columns.map(({ name }, at) => [name, values[at]])),
  }));

/** Twenty orders, of which every other one has a price from its second event on, and no weight. */
const orders = await logFromEvents(
  Array.from({ length: 20 }, (_, at) =>
    ["Order", "Quote", "Quote"].map((activity, step) => ({
      case: `o${at}`,
      activity,
      time: new Date(START + (100 * at + 2 * step) * HOUR),
      price: at % 2 === 0 && step ? 10 * (step - 1) : undefined,
      "case:weight": at % 2 ? at - 1 : undefined,
    })),
  ).flat(),
);

describe("without a model", () => {
  test("a row holds what has happened up to its prefix", () => {
    const table = features(orders, { everyPrefix: true });
    const rows = named(table);
    expect([rows.length, table.rowCount]).toEqual([60, 60]);
    expect(rows.slice(0, 4)).toMatchObject([
      { case: "o0", prefix: 1, "times Quote occurs": 0, "hours since the case began": 0, "mean price": Number.NaN },
      { case: "o0", prefix: 2, "times Quote occurs": 1, "hours since the case began": 2, "mean price": 0 },
      { case: "o0", prefix: 3, "times Quote occurs": 2, "hours since the case began": 4, "mean price": 5 },
      { case: "o1", prefix: 1, "times Quote occurs": 0, "hours since the case began": 0, "mean price": Number.NaN },
    ]);
    expect(named(features(orders))).toEqual(rows.filter(({ prefix }) => prefix === 3));
  });

  test("a missing number differs from 0, also where no other column would show it", async () => {
    const [first, second] = named(features(orders));
    expect([first, second]).toMatchObject([
      { weight: Number.NaN, "the latest price": 10, "lowest price": 0 },
      { weight: 0, "the latest price": Number.NaN, "lowest price": Number.NaN },
    ]);
    const summaries = features(orders, { encoding: ["aggregation"] });
    expect(summaries.columns.map(({ family }) => family)).toEqual(Array(6).fill("aggregation"));
    expect(named(summaries).map((row) => row["lowest price"])).toEqual(Array(10).fill([0, Number.NaN]).flat());
    const timeless = await logFromEvents([{ case: "1", activity: "A" }]);
    expect(named(features(timeless, { encoding: ["length"] }))).toEqual([
      { case: "1", prefix: 1, "number of events": 1, "hours since the case began": Number.NaN },
    ]);
  });

  test("each date is missing by itself, and a prefix does not see one that is still to come", async () => {
    const day = (days) => new Date(START + 24 * days * HOUR);
    const events = Array.from({ length: 20 }, (_, at) =>
      [0, 2].map((days) => ({
        case: at,
        activity: days ? "Pay" : "Order",
        time: day(10 * at + days),
        "case:vendor created": at % 2 ? day(-at) : undefined,
        "case:cleared": day(10 * at + 1),
      })),
    ).flat();
    const rows = named(features(await logFromEvents(events), { encoding: ["dates"], everyPrefix: true })).slice(0, 4);
    const column = (name) => rows.map((row) => row[name]);
    expect(column("events on a day after vendor created")).toEqual([Number.NaN, Number.NaN, 1, 2]);
    expect(column("days from cleared to the latest event")).toEqual([Number.NaN, 1, Number.NaN, 1]);
  });

  test("names differ by more than capitals, and from those of the first columns", async () => {
    const events = Array.from({ length: 10 }, (_, at) => ({
      case: at,
      activity: "A",
      "case:Prefix": at,
      "case:number of events": 2 * at,
    }));
    const { columns } = features(await logFromEvents(events), { encoding: ["length", "case"] });
    const names = columns.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(["Prefix (2)", "number of events", "number of events (2)"]));
  });

  test("a case that is longer than a batch keeps its rows in order", async () => {
    const log = await logOf("A B", Array(9000).fill("A").join(" "), "B");
    const rows = [...features(log, { everyPrefix: true, encoding: ["length"] })];
    expect(rows.filter(({ prefix, values }) => values[0] !== prefix)).toEqual([]);
    expect([rows.length, rows.at(-1).case]).toEqual([9003, "c3"]);
  });

  test.each([
    [{ contributions: true }, "`contributions` needs `model`."],
    [{ rename: ["A=B"] }, "`rename` needs `model`."],
    [{ encoding: ["patterns"] }, "chooses its features by labels"],
    [{ encoding: ["colours"] }, "colours"],
  ])("%j is refused", (options, refusal) => expect(() => features(orders, options)).toThrow(refusal));
});

describe("with a model", async () => {
  const { log, labels, deviants, events } = await plantedLog({ cases: 120 });
  const trained = (options) => train(log, { threads: 1, ...options });
  const [whole, unlabelled] = [await trained({ labels, loss: "ce", prefixes: 3 }), await trained({})];
  // A few dozen trees show all that hundreds would.
  const shortened = ({ feature, threshold, leaf, ...rest }) =>
    leaf
      ? { ...rest, feature: feature.slice(0, 640), threshold: threshold.slice(0, 640), leaf: leaf.slice(0, 640) }
      : rest;
  const blend = {
    ...whole,
    parts: whole.parts.map(({ predictor }) => ({ weight: 0.5, predictor: shortened(predictor) })),
  };
  const only = (kind) => ({ ...blend, parts: blend.parts.filter(({ predictor }) => predictor.kind === kind) });
  const withMix = (mix) => ({ ...blend, normality: { ...unlabelled.normality, mix } });

  test("the table, with 0 for what is missing, gives the model's scores", () => {
    const rows = Array.from(features(log, { model: blend, everyPrefix: true }), ({ values }) =>
      Array.from(values, (value) => value || 0),
    );
    const matrix = matrixOf(rows.map((row) => [row]));
    const parts = blend.parts.map(({ predictor }) => algorithmOf(predictor).predict(predictor, matrix).margins);
    const { slope, intercept } = blend.calibration;
    const errors = Array.from(score(log, { model: blend, everyPrefix: true }), ({ score }, row) => {
      const margin = blend.parts.reduce((total, { weight }, at) => total + weight * parts[at][row], 0);
      return Math.abs(slope * margin + intercept - logOdds(score));
    });
    expect(Math.max(...errors)).toBeLessThan(1e-4);
  });

  test.each([
    ["trees", only("trees")],
    ["a linear model", only("linear")],
    ["their blend", blend],
    ["a refined model", withMix({ unusual: 0.4, classifier: 0.7, shift: 0.3, floor: 0 })],
    ["a refined model with a floor", withMix({ unusual: 0.1, classifier: 1, shift: -3, floor: 0.5 })],
    ["a model without labels", unlabelled],
  ])("the contributions of %s add up to each score", (_, model) => {
    for (const everyPrefix of [false, true]) {
      const rows = [...features(log, { model, everyPrefix, contributions: true })];
      const brief = (row) => `${row.case} ${row.prefix} ${row.score}`;
      expect(rows.map(brief)).toEqual(Array.from(score(log, { model, everyPrefix }), brief));
      const errors = rows.map(({ values, base, score }) => values.reduce((a, b) => a + b, base) - logOdds(score));
      expect(Math.max(...errors.map(Math.abs))).toBeLessThan(1e-4);
    }
  });

  test("a contribution is the one that explain gives under the same name", () => {
    const rows = named(features(log, { model: blend, everyPrefix: true, contributions: true }));
    for (const row of rows.filter((row) => row.case === deviants[0] && [2, 4].includes(row.prefix))) {
      const { reasons, baseline } = explain(log, { model: blend, case: row.case, prefix: row.prefix });
      expect(row.base).toBeCloseTo(baseline, 6);
      for (const { feature, contribution } of reasons) expect(row[feature]).toBeCloseTo(contribution, 5);
    }
  });

  test("remembered trees give what plain ones do, whichever rows came before", () => {
    const rows = Array.from(features(log, { model: blend }), ({ values }) => values.map((value) => value || 0));
    const all = (given, shapley = shapleyValues) => {
      const { addTo } = shapley(blend.parts[0].predictor, 1)((feature, of) => normalMean(blend.profile, feature, of));
      return given.map((row) => {
        const contributions = new Float64Array(row.length);
        addTo(contributions, row);
        return contributions.join();
      });
    };
    const remembered = all(rows, rememberedShapley);
    expect(all(rows.toReversed(), rememberedShapley).toReversed()).toEqual(remembered);
    const [got, wanted] = [remembered, all(rows)].map((lines) => lines.join().split(","));
    expect(Math.max(...got.map((value, at) => Math.abs(value - wanted[at])))).toBeLessThan(1e-6);
  });

  test("without labels the columns are surprises, and a step out of place raises those of the flow alone", async () => {
    const usual = await logOf(...Array(200).fill("A B C D"));
    const table = features(await logOf("A B C D", "A C B D"), { model: await train(usual, { threads: 1 }) });
    const [plain, swapped] = named(table);
    expect([...new Set(table.columns.map(({ family }) => family))]).toEqual(["habit", "sequence"]);
    for (const name of ["greatest surprise at a step given the steps before it", "surprise at a broken habit (order)"])
      expect([plain[name], swapped[name] > 3], name).toEqual([0, true]);
    expect(swapped["surprise at a broken habit (repetition)"]).toBe(0);
  });

  test("renamed and rescaled data are corrected as they are for scoring", async () => {
    const changed = await logFromEvents(
      events.map((event) => ({ ...event, activity: event.activity.replace(/^A$/, "Z"), cost: 100 * event.cost })),
    );
    expect(() => features(changed, { model: blend })).toThrow("cost");
    const corrected = features(changed, { model: blend, rename: ["A=Z"], scale: ["cost=0.01"] });
    expect(JSON.stringify([...corrected])).toBe(JSON.stringify([...features(log, { model: blend })]));
  });

  test("a network has no contributions, and a model's features cannot be chosen", () => {
    const network = { ...blend, learner: "lstm", parts: [{ weight: 1, predictor: { kind: "network" } }] };
    expect(() => features(log, { model: network, contributions: true })).toThrow("has no exact contributions");
    expect(() => features(log, { model: blend, encoding: ["time"] })).toThrow("A model has its own features");
  });
});

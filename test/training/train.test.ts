import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { describeModel, label, score, train } from "../../src/index.ts";
import { trainingSet } from "../../src/training/cases/training-set.ts";
import { logOf, naiveAuc, plantedLog } from "../support/logs.ts";
import { THOROUGH } from "../support/programs.ts";

const past = await plantedLog({ cases: 1200, noise: 0.02 });
const future = await plantedLog({ cases: 600, noise: 0.02, seed: 2 });
const inWords = (model) => describeModel(model).join("\n");
const meanScore = (rows) => rows.reduce((total, row) => total + row.score, 0) / rows.length;

describe("auto", () => {
  const quarter = past.deviants.filter((_, at) => at % 4 === 0);

  test.each(THOROUGH ? [0, 1, 10, 100, 800] : [0, 800])(
    "with a quarter of the deviants and %d normals, finds the rest and their number",
    async (count) => {
      const errors = { frequency: 0, prevalence: 0 };
      for (const seed of [11, 12, 13, 14]) {
        const { log, labels, deviants } = await plantedLog({ cases: 1200, noise: 0.02, seed });
        const normals = labels.filter((entry) => entry.label === "normal").slice(0, count);
        const model = await train(log, { labels: [...deviants.filter((_, at) => at % 4 === 0), ...normals] });
        const { estimate, low, high } = model.report.labelFrequency;
        const rows = [...score(future.log, { model })];
        expect(estimate).toBeGreaterThan(low);
        expect(estimate).toBeLessThan(high);
        expect(naiveAuc(rows, future.deviants)).toBeGreaterThan(0.93);
        expect(
          rows.filter((row) => (row.verdict === "deviant") !== future.deviants.includes(row.case)).length,
        ).toBeLessThan(45);
        errors.frequency += Math.abs(estimate - 0.25) / 4;
        errors.prevalence += Math.abs(meanScore(rows) - future.deviants.length / rows.length) / 4;
      }
      // The estimate leans towards fewer hidden deviants.
      expect(errors.frequency).toBeLessThan(0.07);
      expect(errors.prevalence).toBeLessThan(0.05);
    },
  );

  test("takes a given label frequency, and refuses an impossible one", async () => {
    const model = await train(past.log, { labels: quarter, labelFrequency: 0.3 });
    expect(model.report.labelFrequency).toMatchObject({ estimate: 0.3, given: true });
    await expect(train(past.log, { labels: quarter, labelFrequency: 0.01 })).rejects.toThrow(/implies [\d,]+ deviants/);
  });

  test("reports the quality that new cases show", async () => {
    // With less noise, "Skip Check" would settle the outcome, and later prefixes would not count.
    const [earlier, later] = await Promise.all([1, 2].map((seed) => plantedLog({ cases: 1200, noise: 0.06, seed })));
    const model = await train(earlier.log, { labels: earlier.labels, prefixes: 4 });
    const rows = [...score(later.log, { model, everyPrefix: true })].filter((row) => row.prefix <= 4);
    const { low, high, f1, trivialF1 } = model.report.quality;
    const actual = naiveAuc(rows, later.deviants);
    expect(actual).toBeGreaterThan(low);
    expect(actual).toBeLessThan(high);
    expect(f1).toBeGreaterThan(trivialF1);
    expect(inWords(model)).toMatch(/a deviant scores above a normal case \d+% of the time/);
  });
});

test("shuffled labels are no better than chance, and mostly flag nothing", async () => {
  const flagged = [];
  for (let seed = 1; seed <= (THOROUGH ? 40 : 12); seed++) {
    const ids = new Random(seed).shuffle([...future.log.caseIds]);
    const labels =
      seed % 2 ? ids.slice(0, 60) : ids.map((id, at) => ({ case: id, label: at < 150 ? "deviant" : "normal" }));
    const model = await train(future.log, { labels, prefixes: (seed - 1) % 20 >= 10 ? 5 : undefined });
    expect(inWords(model)).toMatch(/no better than chance/);
    const scores = score(past.log, { model });
    expect(scores.notices[0]).toMatch(/no better than chance/);
    flagged.push([...scores].filter((row) => row.verdict === "deviant").length / 1200);
  }
  expect(flagged.filter((share) => share < 0.02).length).toBeGreaterThanOrEqual(0.75 * flagged.length);
  expect(Math.max(...flagged)).toBeLessThan(0.5);
});

describe("columns that carry the answer", () => {
  const trainWith = async (extra, options = ({ labels }) => ({ labels })) => {
    const planted = await plantedLog({ noise: 0.2, extra });
    const model = await train(planted.log, options(planted));
    return { model, leftOut: model.report.leftOut, used: model.plan.attributes.map(({ name }) => name) };
  };
  const status = ({ deviant, random }) => ({ status: deviant ? random.pick(["void", "held"]) : "paid" });

  test("are left out and named, unless kept", async () => {
    const { model, used } = await trainWith(status);
    expect(used).toEqual(["resource", "cost", "region"]);
    expect(inWords(model)).toMatch(/Left out the column "status", which restates the labels/);
    expect((await trainWith(status, ({ labels }) => ({ labels, keep: ["status"] }))).used).toContain("status");
  });

  test("are found with deviants only, also when they know more than the labels", async () => {
    expect((await trainWith(status, ({ deviants }) => ({ labels: deviants }))).leftOut).toHaveLength(1);
    const { leftOut } = await trainWith(
      ({ deviant }) => ({ is_fraud: deviant }),
      ({ deviants }) => ({ labels: deviants.slice(0, 20) }),
    );
    expect(leftOut).toEqual([{ column: "is_fraud", reason: "restates the labels" }]);
  });

  test("include the label column itself", async () => {
    const { leftOut, used } = await trainWith(
      ({ deviant }) => ({ bad: deviant }),
      () => ({ labelColumn: "bad", keep: ["*"] }),
    );
    expect([leftOut, used.includes("bad")]).toEqual([[{ column: "bad", reason: "holds the labels" }], false]);
  });

  test("include the final length, for running cases only", async () => {
    const length = ({ steps }) => ({ steps: steps.length });
    expect((await trainWith(length, ({ labels }) => ({ labels, prefixes: 3 }))).leftOut[0].reason).toMatch(/how long/);
    expect((await trainWith(length)).leftOut).toEqual([]);
  });

  test("are suspects, and kept, when they only nearly do", async () => {
    const { model, used } = await trainWith(({ deviant, random }) => ({
      refund: (deviant ? 4.5 : 0) + random.normal(),
    }));
    expect([model.report.suspects.map(({ feature }) => feature), used.includes("refund")]).toEqual([["refund"], true]);
    expect(inWords(model)).toMatch(/Suspect, and kept.*"refund"/);
  });
});

test("an early model never sees the deciding event", async () => {
  const labels = label(past.log, { deviantIf: "Existence[Skip Check]" });
  const model = await train(past.log, { labels, prefixes: 8 });
  expect(model.plan.activities.toSorted()).toEqual(["A", "B", "C", "D", "E"]);
  expect((await train(past.log, { labels })).report.suspects[0].feature).toBe("times Skip Check occurs");
});

test("unlabelled means normal only when asked for, and then it is said", async () => {
  const { report } = await train(past.log, { labels: past.deviants, loss: "ce", learner: "trees" });
  expect([report.labels.unlabelled, report.notices.join()]).toEqual([
    0,
    expect.stringMatching(/treats the \d+ unlabelled cases as normal/),
  ]);
  expect((await train(past.log, { labels: past.deviants, learner: "trees" })).loss).toBe("nnpu");
});

test("a very large pool is sampled, and weighed up again", async () => {
  const log = await logOf(...Array.from({ length: 60_003 }, () => "A"));
  const status = new Int8Array(60_003).fill(-1).fill(1, 0, 3);
  const set = trainingSet(log, { status, picked: [] }, { poolUse: "keep", random: new Random(1) });
  expect([set.cases.length, set.poolWeight, [...set.status.subarray(0, 4)]]).toEqual([30_003, 2, [1, 1, 1, -1]]);
});

test.each([
  [
    { labels: past.deviants.slice(0, 1), learner: "trees" },
    /at least 3 cases labelled deviant, and has 1. Label 2 more/,
  ],
  [{ labels: past.log.caseIds }, /at least 3 normal or unlabelled cases, and has 0/],
  [{ labels: [], labelColumn: "region" }, /either `labels` or `labelColumn`/],
  [{ labels: [], prefixes: 0 }, /`prefixes` must be a whole number from 1/],
  [{ labels: [], labelFrequency: 25 }, /a share above 0 and up to 1/],
  [{ labels: [], learner: "magic" }, /`learner` "magic" is not known. Choose from auto/],
  [{ labels: [], encoding: ["time", "colour"] }, /`encoding` "colour" is not known/],
])("options %# are refused", (options, message) => expect(train(past.log, options)).rejects.toThrow(message));

test("deviance that shows only at the last event counts as better than chance", async () => {
  const traces = Array.from({ length: 300 }, (_, at) => `${"A ".repeat(15)}${at % 10 ? "B" : "X"}`);
  const labels = traces.map((_, at) => ({ case: `c${at + 1}`, label: at % 10 ? "normal" : "deviant" }));
  const { quality } = (await train(await logOf(...traces), { labels, prefixes: 16 })).report;
  expect(quality.auc).toBeLessThan(0.65);
  expect(quality.betterThanChance).toBe(true);
});

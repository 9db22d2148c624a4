import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { metricsOf } from "../../src/evaluate/metrics.ts";
import { htmlReport } from "../../src/evaluate/report/html-report.ts";
import { splitCases } from "../../src/evaluate/split.ts";
import { evaluate } from "../../src/index.ts";
import { logOf, plantedLog } from "../support/logs.ts";
import { THOROUGH } from "../support/programs.ts";

const { log, labels, deviants } = await plantedLog({ cases: 400, noise: 0.05 });
const near = (value) => expect.closeTo(value, 9);
const seriesOf = ({ results }) => [...new Set(results.map(({ series }) => series))];
const chartsOf = (evaluation) =>
  [...parseHTML(htmlReport(evaluation)).document.querySelectorAll("h2")].map((title) => title.textContent);

test("hand-worked metrics, with a tie across the top k", () => {
  const rows = {
    score: Float64Array.of(0.2, 0.9, 0.6, 0.6, 0.1),
    deviant: Uint8Array.of(1, 1, 1, 0, 0),
    caseOf: Int32Array.of(0, 1, 2, 3, 4),
    threshold: 0.5,
  };
  expect(metricsOf(rows, 2)).toEqual({
    auc: near(4.5 / 6),
    averagePrecision: near((1 + 2 / 3 + 3 / 4) / 3),
    f1: near(4 / 6),
    gMean: near(Math.sqrt(1 / 3)),
    topPrecision: near(0.75),
    precisionAt20: near(0.6),
    precisionAt100: near(0.6),
    topRecall: near(0.5),
    brier: near((0.64 + 0.01 + 0.16 + 0.36 + 0.01) / 5),
    recall: near(2 / 3),
    flagged: near(0.6),
  });
});

test("a split by time tests the latest cases, and cuts the others where those begin", async () => {
  const timed = await logOf("A@0 B@50", "A@1 B@2", "A@40 B@41", "A@3 B@39 C@40", "A@4");
  const { training, lengths, test: tested } = splitCases(timed, new Int8Array(5), "time", 1);
  expect([[...training], [...lengths], [...tested]]).toEqual([[0, 1, 3, 4], [1, 2, 2, 1], [2]]);
});

test("outcomes that were decided after the cut are not trained on", async () => {
  const slow = await logOf(...Array.from({ length: 60 }, (_, at) => `A@${at} ${at % 2 ? "B" : "C"}@${1000 + at}`));
  const late = slow.caseIds.map((id, at) => ({ case: id, label: at % 2 ? "deviant" : "normal", decidedEvent: 2 }));
  await expect(evaluate(slow, { labels: late, prefixes: 2 })).rejects.toThrow(
    /\(0 known deviants\). Try `split: "random"`/,
  );
});

test("a random split shares out the deviants, and follows the seed", () => {
  const status = new Int8Array(400).fill(1, 0, 10);
  const [first, second] = [1, 2].map((seed) => splitCases(log, status, "random", seed));
  expect([first.test.length, first.test.filter((at) => at < 10).length]).toEqual([80, 2]);
  expect(new Set([...first.training, ...first.test]).size).toBe(400);
  expect(first.test).not.toEqual(second.test);
});

test("a comparison has intervals, a baseline and advice, and is the same on any number of threads", async () => {
  const options = { labels, prefixes: 4, seeds: 2 };
  const evaluation = await evaluate(log, { ...options, threads: 1 });
  expect(await evaluate(log, { ...options, threads: 3 })).toEqual(evaluation);
  const [{ metrics, aucByPrefix }] = evaluation.results;
  expect([
    metrics.auc.low < metrics.auc.mean,
    metrics.auc.low > 0.7,
    metrics.f1.mean > evaluation.trivial.f1.mean,
  ]).toEqual([true, true, true]);
  expect(aucByPrefix.map(({ auc }) => auc > 0.8)).toEqual([false, true, true, true]);
  expect([evaluation.trivial.auc.mean, evaluation.advice]).toEqual([0.5, expect.stringMatching(/^Use auto/)]);
  expect(chartsOf(evaluation)).toEqual(["AUC", "avg precision", "F1", "G-mean", "Calibration", "AUC by prefix length"]);
});

test("labels that mean nothing get that advice, and a label column is no feature", async () => {
  const noise = await plantedLog({ cases: 300, share: 0, noise: 0.3, extra: ({ deviant }) => ({ bad: deviant }) });
  const { advice } = await evaluate(noise.log, { labelColumn: "bad", keep: ["*"], seeds: 3, learners: ["auto"] });
  expect(advice).toMatch(/No learner is clearly better than chance/);
});

test("with deviants only, no figure treats unlabelled as normal", async () => {
  const evaluation = await evaluate(log, { labels: deviants.slice(0, 30), seeds: 2, top: 25, learners: ["auto"] });
  const [{ metrics, calibration }] = evaluation.results;
  expect([Object.keys(metrics), calibration]).toEqual([["topRecall", "recall", "flagged"], []]);
  expect(metrics.topRecall.mean).toBeGreaterThan(0.7);
  expect(evaluation.trivial.topRecall.mean).toEqual(near(25 / 80));
  await expect(evaluate(log, { labels: deviants, experiment: "hidden" })).rejects.toThrow(/needs the truth/);
});

test("the simulated expert runs each learner and batch size against random questions", async () => {
  const design = { learners: ["linear", "avg"], counts: [5, 10], rounds: 2, start: 60, epochs: 5 };
  const evaluation = await evaluate(log, { labels, experiment: "expert", seeds: 1, ...design });
  expect(seriesOf(evaluation)).toHaveLength(8);
  expect(
    evaluation.results.filter(({ series }) => series === "avg, disagreement, 10 a round").map(({ x }) => x),
  ).toEqual([60, 70, 80]);
  expect(chartsOf(evaluation)).toEqual(["AUC by labels", "F1 by labels", "Gain by round"]);
});

test.runIf(THOROUGH)("hiding deviants costs cross-entropy its F1, and auto far less", async () => {
  const evaluation = await evaluate(log, { labels, experiment: "hidden", seeds: 2 });
  const f1 = (series, x) =>
    evaluation.results.find((result) => result.series === series && result.x === x).metrics.f1.mean;
  expect(seriesOf(evaluation)).toEqual(["auto", "trees, ce", "trees, nnpu", "trees, upu"]);
  expect(f1("trees, ce", 0.75)).toBeLessThan(f1("trees, ce", 0) - 0.1);
  expect(f1("auto", 0.75)).toBeGreaterThan(f1("trees, ce", 0.75) + 0.05);
});

test("a wrong label frequency shows in the calibration", async () => {
  const { results } = await evaluate(log, { labels, experiment: "frequency", learners: ["auto"], seeds: 2 });
  const brier = (series, x) => results.find((result) => result.series === series && result.x === x).metrics.brier.mean;
  expect(brier("auto", 1)).toBeGreaterThan(1.3 * brier("auto", 0.5));
  expect(brier("auto, estimated", 0.5)).toBeLessThan(brier("auto", 1));
});

test("the report loads nothing, and keeps the user's text as text", async () => {
  const evaluation = await evaluate(
    { ...log, name: "<img src=x>.csv" },
    { labels: [...labels, "<script>"], seeds: 1, learners: ["linear"] },
  );
  const { document } = parseHTML(htmlReport(evaluation));
  expect(document.querySelectorAll("script, img, calibration, [src], [href]")).toHaveLength(0);
  expect(document.body.textContent).toMatch(/<img src=x>\.csv[\s\S]*"<script>"/);
  expect(document.querySelectorAll("svg circle").length).toBeGreaterThan(3);
});

import { expect, test, vi } from "vitest";
import { adviceFor } from "../../src/evaluate/report/advice.ts";
import { htmlReport } from "../../src/evaluate/report/html-report.ts";
import { evaluate } from "../../src/index.ts";
import { plantedLog } from "../support/logs.ts";

const around = (mean) => ({ auc: { mean, low: mean - 0.05, high: mean + 0.05 } });

test("a learner is clearly better only if the intervals do not overlap", () => {
  const advice = (auto, trees) =>
    adviceFor(
      Object.entries({ auto, trees }).map(([series, mean]) => ({ series, metrics: around(mean) })),
      around(0.5),
      "auc",
    );
  expect(advice(0.8, 0.88)).toMatch(/^Use auto/);
  expect(advice(0.8, 0.91)).toMatch(/^Use the learner trees: it is clearly better/);
  expect(advice(0.55, 0.58)).toMatch(/^No learner is clearly better than chance/);
});

test("few points give no warning, and one for each learner gives no calibration chart", async () => {
  const { log, labels } = await plantedLog({ cases: 100 });
  const evaluation = await evaluate(log, { labels, learners: ["linear"], seeds: 1, threads: 1 });
  const reportWith = (...counts) => {
    const binsOf = (count) => Array.from({ length: count }, (_, at) => ({ score: 0.1 + at / 2, deviant: at, rows: 9 }));
    const [result] = evaluation.results;
    const results = counts.map((count, at) => ({ ...result, series: `learner ${at}`, calibration: binsOf(count) }));
    return htmlReport({ ...evaluation, results });
  };
  const warn = vi.spyOn(console, "warn");
  expect([reportWith(1, 1, 1), reportWith(2, 1, 1)].map((html) => html.includes("Calibration"))).toEqual([false, true]);
  expect(warn).not.toHaveBeenCalled();
});

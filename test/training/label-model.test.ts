import { expect, test } from "vitest";
import { range } from "../../src/core/arrays.ts";
import { Random } from "../../src/core/random.ts";
import { sigmoid } from "../../src/model/calibration.ts";
import { fitCalibration, tally } from "../../src/training/calibration/fit-calibration.ts";
import { auc } from "../../src/training/calibration/roc-area.ts";
import { bestThreshold } from "../../src/training/calibration/threshold.ts";
import { labelCounts } from "../../src/training/cases/training-set.ts";
import { fitLabelModel } from "../../src/training/labelling/label-frequency.ts";
import { deviantIfUnlabelled } from "../../src/training/labelling/selection.ts";

/** Cases that are deviant with chance sigmoid(slope * margin + intercept), and labelled at the given rates. */
function simulated({ cases = 40_000, slope, intercept, rates, seed = 1 }) {
  const random = new Random(seed);
  const margins = Float32Array.from({ length: cases }, () => 2 * random.normal());
  const deviant = Array.from(margins, (margin) => random.chance(sigmoid(slope * margin + intercept)));
  const status = Int8Array.from(deviant, (is) => (random.chance(is ? rates.deviant : rates.normal) ? Number(is) : -1));
  const sample = { status, poolWeight: 1 };
  return { margins, deviant, bins: tally(margins, range(cases + 1), sample), counts: labelCounts(sample) };
}

test.each([
  { deviant: 1, normal: 1 },
  { deviant: 0.3, normal: 0 },
  { deviant: 0.5, normal: 0.1 },
  { deviant: 0.2, normal: 0.2 },
])("the calibration is recovered under the label rates %j", (rates) => {
  const { bins } = simulated({ slope: 1.5, intercept: -2, rates });
  const { slope, intercept } = fitCalibration(bins, rates, { mean: 1, deviation: 1 });
  expect(Math.abs(slope - 1.5)).toBeLessThan(0.1);
  expect(Math.abs(intercept + 2)).toBeLessThan(0.15);
});

test.each([
  ["common deviants", -3, { deviant: 0.25, normal: 0 }, 6],
  // So few labels show no level at the top, so they rule out many more hidden deviants, but not fewer.
  ["rare deviants with few labels", -16, { deviant: 0.05, normal: 0 }, 50],
  ["a mix of labels", -3, { deviant: 0.6, normal: 0.05 }, 6],
])("the interval for the label frequency holds the truth, with %s", (_, intercept, rates, widest) => {
  const estimates = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10].map((seed) => {
    const { bins, counts } = simulated({ slope: 4, intercept, rates, seed });
    return fitLabelModel(bins, counts).frequency;
  });
  expect(
    estimates.filter(({ low, high }) => low <= rates.deviant && rates.deviant <= high).length,
  ).toBeGreaterThanOrEqual(8);
  for (const { low, high } of estimates) {
    expect(high / low).toBeLessThan(widest);
    expect(rates.deviant / low).toBeLessThan(3);
  }
});

test("without a signal the interval is wide, and the estimate assumes fewer hidden deviants than there are", () => {
  const { bins, counts } = simulated({ cases: 2000, slope: 0, intercept: -1, rates: { deviant: 0.2, normal: 0 } });
  const { low, high, estimate } = fitLabelModel(bins, counts, undefined, 0).frequency;
  expect(high / low).toBeGreaterThan(5);
  expect(estimate).toBeGreaterThan(0.25);
});

test("Bayes' rule for an unlabelled case", () => {
  expect(deviantIfUnlabelled(0.5, { rates: { deviant: 0.75, normal: 0 }, picked: 0 })).toBeCloseTo(0.125 / 0.625);
  expect(deviantIfUnlabelled(0.3, { rates: { deviant: 0.9, normal: 0.1 }, picked: 1 })).toBeCloseTo(0.3);
  expect(deviantIfUnlabelled(1, { rates: { deviant: 1, normal: 0 }, picked: 0 })).toBe(0);
});

test("the threshold comes within 0.005 of the best F1 that a search on the true labels finds", () => {
  const calibration = { slope: 1, intercept: -3 };
  const { margins, deviant, bins } = simulated({ ...calibration, rates: { deviant: 0.1, normal: 0 } });
  const f1At = (threshold) => {
    const flagged = deviant.filter((_, at) => sigmoid(margins[at] - 3) >= threshold);
    return (2 * flagged.filter(Boolean).length) / (flagged.length + deviant.filter(Boolean).length);
  };
  const best = Math.max(...Array.from({ length: 19 }, (_, at) => f1At((at + 1) / 20)));
  expect(f1At(bestThreshold(bins, calibration, Infinity))).toBeGreaterThan(best - 0.005);
  expect(f1At(0.5)).toBeLessThan(best - 0.05);
});

test("the AUC counts ties as half", () => {
  expect(auc(Float32Array.of(3, 2), Float32Array.of(2, 1, 4))).toBe(3.5 / 6);
});

import { expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { CROSS_ENTROPY } from "../../src/learners/loss.ts";
import { binMatrix } from "../../src/learners/trees/binning.ts";
import { boost } from "../../src/learners/trees/boosting.ts";
import { forestMargins, meanForest } from "../../src/learners/trees/forest.ts";
import { matrixOf, randomCases } from "../support/matrices.ts";

const SETTINGS = {
  trees: 4,
  mostTrees: 4,
  depth: 3,
  rate: 0.3,
  caseShare: 1,
  featureShare: 1,
  l2: 1,
  leastWeight: 0.2,
};
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

/** Exact greedy boosting on dense rows, trying every cut of every feature. */
function naiveBoost(cases, target, weight) {
  const meanLength = cases.flat().length / cases.length;
  const rows = cases.flatMap((members, at) =>
    members.map((x) => ({ x, y: target[at], w: weight[at] / Math.sqrt(meanLength * members.length) })),
  );
  const share = sum(rows, (row) => row.w * row.y) / sum(rows, (row) => row.w);
  const evenness = 4 * share * (1 - share);
  const l2 = SETTINGS.l2 * Math.sqrt(evenness);
  const merit = (group) => sum(group, (row) => row.g) ** 2 / (sum(group, (row) => row.h) + l2);
  const grow = (group, depth) => {
    let best = { gain: merit(group) * 1.00001 };
    for (let feature = 0; depth < SETTINGS.depth && feature < rows[0].x.length; feature++) {
      for (let cut = -2; cut < 4; cut++) {
        const sides = [group.filter((row) => row.x[feature] <= cut), group.filter((row) => row.x[feature] > cut)];
        if (sides.some((side) => sum(side, (row) => row.h) < SETTINGS.leastWeight * evenness)) continue;
        if (sum(sides, merit) > best.gain) best = { gain: sum(sides, merit), sides };
      }
    }
    const step = (-SETTINGS.rate * sum(group, (row) => row.g)) / (sum(group, (row) => row.h) + l2);
    if (best.sides) for (const side of best.sides) grow(side, depth + 1);
    else for (const row of group) row.margin += step;
  };
  for (const row of rows) row.margin = Math.log(share / (1 - share));
  for (let tree = 0; tree < SETTINGS.trees; tree++) {
    for (const row of rows) {
      const p = 1 / (1 + Math.exp(-row.margin));
      Object.assign(row, { g: row.w * (p - row.y), h: row.w * p * (1 - p) });
    }
    grow(rows, 0);
  }
  return rows;
}

function problem(shape) {
  const cases = randomCases(shape);
  const random = new Random(7);
  const target = Float32Array.from(cases, () => random.uniform() ** 2);
  const weight = Float32Array.from(cases, (_, at) => (at % 5 ? 0.5 + random.uniform() : 0));
  return { cases, matrix: matrixOf(cases), targets: { loss: CROSS_ENTROPY, target, weight } };
}

const SHAPES = [
  { cases: 120, longest: 1 },
  { cases: 60, longest: 12, seed: 2 },
  { cases: 30, longest: 200, features: 3, seed: 3 },
];

test.each(SHAPES)("the kernels grow the same trees as exact search on %j", (shape) => {
  const { cases, matrix, targets } = problem(shape);
  const { margins } = boost(binMatrix(matrix, 16), targets, SETTINGS, 1);
  const rows = naiveBoost(cases, targets.target, targets.weight);
  expect(new Set(margins).size).toBeGreaterThan(20);
  // Cuts that part the training rows alike may part held-out rows differently.
  for (const [at, row] of rows.entries()) if (row.w) expect(margins[at]).toBeCloseTo(row.margin, 4);
});

test.each(SHAPES)("a forest gives each row, held out or not, the margin that it had in training on %j", (shape) => {
  const { cases, targets } = problem(shape);
  const random = new Random(5);
  const matrix = matrixOf(cases.map((rows) => rows.map((row) => [...row, Math.fround(1e4 * random.normal())])));
  const fits = [1, 2].map((seed) =>
    boost(binMatrix(matrix, 8), targets, { ...SETTINGS, caseShare: 0.6, depth: 5 }, seed),
  );
  const mean = forestMargins(meanForest(fits.map((fit) => fit.predictor)), matrix);
  expect(fits[0].margins).not.toEqual(fits[1].margins);
  for (const [at, margin] of mean.entries())
    expect(margin).toBeCloseTo((fits[0].margins[at] + fits[1].margins[at]) / 2, 5);
});

test("more trees are grown only while held-out cases gain from them", () => {
  const { cases, matrix, targets } = problem({ cases: 3000, longest: 1 });
  const treesFor = (target) => {
    const { predictor } = boost(
      binMatrix(matrix, 16),
      { ...targets, target },
      { ...SETTINGS, trees: 8, mostTrees: 32 },
      1,
    );
    return predictor.leaf.length >> SETTINGS.depth;
  };
  expect(treesFor(Float32Array.from(cases, ([row]) => sum(row, Number) > 4))).toBe(32);
  expect(treesFor(targets.target)).toBe(8);
});

test("thinning many plainly normal cases keeps each group's share of deviants", () => {
  const random = new Random(3);
  const rates = [0.002, 0.02, 0.6];
  const groups = Array.from({ length: 60_000 }, (_, at) => (at % 10 === 0 ? 2 : at % 10 < 4 ? 1 : 0));
  const target = Float32Array.from(groups, (group) => random.chance(rates[group]));
  const targets = { loss: CROSS_ENTROPY, target, weight: target.map(() => 1) };
  const binned = binMatrix(matrixOf(groups.map((group) => [[group]])), 16);
  const { margins } = boost(binned, targets, { ...SETTINGS, trees: 60, mostTrees: 60, leastWeight: 2 }, 1);
  for (const group of rates.keys()) {
    const members = target.filter((_, at) => groups[at] === group);
    const share = sum([...members], Number) / members.length;
    expect(Math.abs(margins[groups.indexOf(group)] - Math.log(share / (1 - share)))).toBeLessThan(0.05);
  }
});

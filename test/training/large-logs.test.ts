import { describe, expect, test } from "vitest";
import { range, sum } from "../../src/core/arrays.ts";
import { Random } from "../../src/core/random.ts";
import { rowsOf } from "../../src/features/rows/matrix.ts";
import { CROSS_ENTROPY } from "../../src/learners/loss.ts";
import { runJob } from "../../src/learners/registry.ts";
import { TREES } from "../../src/learners/trees/trees.ts";
import { sigmoid } from "../../src/model/calibration.ts";
import { bagged } from "../../src/training/calibration/bagging.ts";
import { tellingCases } from "../../src/training/cases/telling-cases.ts";
import { unlinkedColumns } from "../../src/training/columns/unlinked.ts";
import { denseCases, matrixOf, randomCases } from "../support/matrices.ts";

test("some cases of a matrix keep their rows", () => {
  const cases = randomCases();
  expect(denseCases(rowsOf(matrixOf(cases), Int32Array.of(3, 4, 17, 5)))).toEqual([3, 4, 17, 5].map((at) => cases[at]));
});

describe("among many cases", () => {
  const COUNT = 30_000;
  // The group of a case is its one feature.
  const groups = range(COUNT).map((at) => (at % 100 < 2 ? 1 + (at % 100) : 0));
  const matrix = matrixOf(Array.from(groups, (group) => [[group]]));
  const targetsWith = (shares) => {
    const random = new Random(1);
    const target = Float32Array.from(groups, (group) => Number(random.chance(shares[group])));
    return { loss: CROSS_ENTROPY, target, weight: target.map(() => 1) };
  };

  test("the plain ones are thinned out, and every case still gets a held-out score at its group's share", async () => {
    const targets = targetsWith([0.001, 0.3, 0.9]);
    const drawn = tellingCases(matrix, targets, new Random(2));
    expect(drawn.cases.length).toBeLessThan(COUNT / 2);
    expect(drawn.cases.filter((at) => groups[at] || targets.target[at]).length).toBe(
      groups.filter((group, at) => group || targets.target[at]).length,
    );
    expect(sum(drawn.standsFor) / COUNT).toBeCloseTo(1, 1);

    const job = { kind: "trees", data: TREES.algorithm.prepare(drawn.matrix), settings: TREES.settings };
    const folds = { count: 2, of: range(COUNT).map((at) => Math.floor(at / 100) % 2) };
    const run = async (fit) => runJob(fit);
    const { heldOut } = await bagged(job, () => targets, { matrix, drawn, folds, random: new Random(3), run });
    const scores = (group) => Array.from(heldOut, sigmoid).filter((_, at) => groups[at] === group);
    expect(Math.max(...scores(0))).toBeLessThan(0.003);
    expect(scores(1).filter((score) => Math.abs(score - 0.3) > 0.1)).toEqual([]);
    expect(scores(2).filter((score) => Math.abs(score - 0.9) > 0.1)).toEqual([]);
  });

  test("none is left out where all are in doubt", () => {
    expect(tellingCases(matrix, targetsWith([0.4, 0.3, 0.9]), new Random(2))).toBeUndefined();
  });
});

describe("of a wide log", () => {
  const [CASES, LENGTH] = [2000, 10];
  const random = new Random(1);
  const isDeviant = (event) => Math.floor(event / LENGTH) % 20 === 0;
  const PLANTED = {
    c41: (event) => (isDeviant(event) && event % (4 * 20 * LENGTH) === 3 ? 10 : undefined),
    c50: (event) => (isDeviant(event) && event % LENGTH === 9 && random.chance(0.5) ? 2 : undefined),
    c53: (event) => (isDeviant(event) ? 2 + random.below(8) : undefined),
  };
  const texts = ["", ...range(10)].map(String);
  const attributes = Array.from(range(60), (column) => ({
    name: `c${column}`,
    type: column % 2 ? "number" : "category",
    level: "event",
    decimalMark: ".",
    texts,
    codes: range(CASES * LENGTH).map((event) => PLANTED[`c${column}`]?.(event) ?? 1 + random.below(9)),
  }));
  const setWith = (columns) => ({
    log: {
      layout: {},
      attributes: columns,
      time: new Float64Array(CASES * LENGTH),
      caseStart: range(CASES + 1).map((at) => at * LENGTH),
    },
    cases: range(CASES),
    lengths: range(CASES).fill(LENGTH),
    status: Int8Array.from(range(CASES), (at) => Number(isDeviant(at * LENGTH))),
  });

  test("the linked columns stay, with the first ones and those that are named", () => {
    const unlinked = unlinkedColumns(setWith(attributes), (name) => name === "c30");
    for (const name of ["c0", "c15", "c30", ...Object.keys(PLANTED)]) expect(unlinked).not.toContain(name);
    expect(unlinked.length).toBeGreaterThanOrEqual(38);
  });

  test("a narrower one keeps all", () => {
    expect(unlinkedColumns(setWith(attributes.slice(0, 48)), () => false)).toEqual([]);
  });
});

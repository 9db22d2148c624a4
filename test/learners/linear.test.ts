import { expect, test } from "vitest";
import { minimise } from "../../src/learners/linear/lbfgs.ts";
import { linearMargins } from "../../src/learners/linear/linear-model.ts";
import { regress, squashMatrix } from "../../src/learners/linear/regression.ts";
import { CROSS_ENTROPY } from "../../src/learners/loss.ts";
import { matrixOf, randomCases } from "../support/matrices.ts";

const squash = (value) => Math.sign(value) * Math.log1p(Math.abs(value));
const dot = (a, b) => a.reduce((total, value, at) => total + value * b[at], 0);
const mean = (values) => values.reduce((total, value) => total + value) / values.length;

test("L-BFGS finds the floor of Rosenbrock's valley", () => {
  const valley = ([x, y], gradient) => {
    gradient.set([-2 * (1 - x) - 400 * x * (y - x * x), 200 * (y - x * x)]);
    return (1 - x) ** 2 + 100 * (y - x * x) ** 2;
  };
  const [x, y] = minimise(valley, Float64Array.of(-1.2, 1), 1000, 1e-12);
  expect([x, y]).toEqual([expect.closeTo(1, 4), expect.closeTo(1, 4)]);
});

test("the kernels reach the fit that plain gradient descent on dense rows does", () => {
  const cases = randomCases({ cases: 80, features: 5 });
  const matrix = matrixOf(cases);
  const target = Float32Array.from(cases, ([row], at) => row[0] - row[1] + (at % 3) > 1);
  const weight = target.map((_, at) => Number(at % 4 > 0));
  const { predictor, margins } = regress(squashMatrix(matrix), { loss: CROSS_ENTROPY, target, weight }, { l2: 3 });

  const meanLength = mean(cases.map((rows) => rows.length));
  const rows = cases.flatMap((caseRows, at) =>
    caseRows.map((row) => ({
      x: [...row.map(squash), 1],
      y: target[at],
      w: weight[at] / Math.sqrt(meanLength * caseRows.length),
    })),
  );
  const penalty = rows[0].x.map((_, feature) => {
    const column = rows.map(({ x }) => x[feature]);
    return feature < 5 ? 3 * (mean(column.map((value) => value ** 2)) - mean(column) ** 2 + 0.03) : 0;
  });
  let weights = rows[0].x.map(() => 0);
  for (let step = 0; step < 1500; step++) {
    const errors = rows.map(({ x, y, w }) => w * (1 / (1 + Math.exp(-dot(x, weights))) - y));
    weights = weights.map(
      (coefficient, at) =>
        coefficient -
        0.03 *
          (dot(
            errors,
            rows.map(({ x }) => x[at]),
          ) +
            penalty[at] * coefficient),
    );
  }
  expect([...predictor.weights, predictor.bias]).toEqual(weights.map((coefficient) => expect.closeTo(coefficient, 1)));
  const fitted = [...predictor.weights, predictor.bias];
  expect([...margins]).toEqual(rows.map(({ x }) => expect.closeTo(dot(x, fitted), 5)));
  expect([...linearMargins(predictor, matrix)]).toEqual(Array.from(margins, (margin) => expect.closeTo(margin, 5)));
});

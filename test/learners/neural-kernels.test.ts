import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { inWorkspace } from "../../src/learners/kernels.ts";
import { sparseRows } from "../../src/learners/neural/sparse-rows.ts";
import { matrixOf, randomCases } from "../support/matrices.ts";

const random = new Random(1);
const drawn = (length, spread = 1) => Float32Array.from({ length }, () => spread * random.normal());
const upTo = (count, of) => Array.from({ length: count }, (_, at) => of(at));
const total = (count, of) => upTo(count, of).reduce((sum, value) => sum + value, 0);
const sigmoid = (x) => 1 / (1 + Math.exp(-x));

/** Runs a kernel on copies of the arrays, and returns those copies. */
function run(name, ...args) {
  return inWorkspace((workspace) => {
    const placed = args.map((arg) => (ArrayBuffer.isView(arg) ? workspace.copy(arg) : arg));
    workspace.run[name](...placed);
    return placed.filter(ArrayBuffer.isView).map((array) => [...array]);
  });
}

function expectNear(actual, expected, tolerance = 1e-5) {
  expect(actual).toHaveLength(expected.length);
  expect(Math.max(...actual.map((value, at) => Math.abs(value - expected[at])))).toBeLessThan(tolerance);
}

describe.each([
  [1, 1, 1],
  [3, 5, 7],
  [4, 8, 8],
  [7, 130, 19],
  [9, 257, 24],
  [12, 1, 9],
])("on a shape of %d by %d by %d", (m, k, n) => {
  const [a, b, c] = [drawn(m * k), drawn(k * n), drawn(m * n)];

  test.each([
    ["plain", k, 1],
    ["transposed", 1, m],
  ])("the %s product", (_, aRow, aColumn) => {
    const entry = (at) => c[at] + total(k, (j) => a[Math.floor(at / n) * aRow + j * aColumn] * b[j * n + (at % n)]);
    expectNear(run("addProduct", m, k, n, a, aRow, aColumn, b, c)[2], upTo(m * n, entry), 1e-4);
  });

  test("the transpose", () => {
    expect(run("transpose", m, k, a, drawn(m * k))[1]).toEqual(
      upTo(m * k, (at) => a[(at % m) * k + Math.floor(at / m)]),
    );
  });

  test("rows are filled, summed and scaled", () => {
    const row = drawn(n);
    expect(run("fillRows", m, n, row, c)[1]).toEqual(upTo(m * n, (at) => row[at % n]));
    expectNear(
      run("addRows", m, n, c, row)[1],
      upTo(n, (j) => row[j] + total(m, (i) => c[i * n + j])),
    );
    expectNear(
      run("addScaled", n - 1, -2, c, row)[1],
      upTo(n, (j) => row[j] - (j < n - 1 ? 2 * c[j] : 0)),
    );
  });

  test("the sparse product, forward and backward", () => {
    const cases = randomCases({ cases: m, features: k, longest: 4 });
    const scales = drawn(k);
    const x = cases.flat().map((row) => row.map((cell, j) => Math.sign(cell) * Math.log1p(Math.abs(cell)) * scales[j]));
    const { rowStart, feature, value } = sparseRows(matrixOf(cases), scales);
    const chosen = Int32Array.from({ length: m }, () => random.below(x.length));
    const [forward, backward] = [false, true].map((back) =>
      run("addSparseProduct", m, chosen, rowStart, feature, value, n, b, c, back),
    );
    expectNear(
      forward[5],
      upTo(m * n, (at) => c[at] + total(k, (j) => x[chosen[Math.floor(at / n)]][j] * b[j * n + (at % n)])),
      1e-4,
    );
    expectNear(
      backward[4],
      upTo(k * n, (at) => b[at] + total(m, (i) => x[chosen[i]][Math.floor(at / n)] * c[i * n + (at % n)])),
      1e-4,
    );
  });
});

test("tanh and its slope, also far out", () => {
  const x = Float32Array.of(...drawn(50, 3), 0, 1e-4, -100, 1e30, -1e30);
  const [, y] = run("tanhForward", x.length, x, drawn(x.length));
  expectNear(y, [...x].map(Math.tanh), 1e-6);
  const gradient = drawn(x.length);
  expectNear(
    run("tanhBackward", x.length, Float32Array.from(y), gradient, drawn(x.length))[2],
    upTo(x.length, (at) => gradient[at] / Math.cosh(x[at]) ** 2),
  );
  expect(run("multiply", 7, x, gradient, drawn(7))[2]).toEqual(upTo(7, (at) => Math.fround(x[at] * gradient[at])));
});

test("dropout drops its share, and keeps the mean", () => {
  const [state, mask] = run("drawDropout", 20_001, 0.25, Int32Array.of(1, 22, 333, 4444), drawn(20_001));
  expect(new Set(mask)).toEqual(new Set([0, Math.fround(4 / 3)]));
  expect(total(mask.length, (at) => mask[at]) / mask.length).toBeCloseTo(1, 1.7);
  expect(state).not.toEqual([1, 22, 333, 4444]);
});

test("Adam follows Kingma and Ba's algorithm for several steps", () => {
  let state = [drawn(7), undefined, new Float32Array(7), new Float32Array(7)];
  const [values, means, squares] = [[...state[0]], upTo(7, () => 0), upTo(7, () => 0)];
  for (let step = 1; step <= 5; step++) {
    const gradients = drawn(7).with(6, 0);
    state = run("adam", 7, step, 0.01, ...state.with(1, gradients).map((array) => Float32Array.from(array)));
    for (const [at, gradient] of gradients.entries()) {
      means[at] = 0.9 * means[at] + 0.1 * gradient;
      squares[at] = 0.999 * squares[at] + 0.001 * gradient ** 2;
      values[at] -= (0.01 * means[at]) / (1 - 0.9 ** step) / (Math.sqrt(squares[at] / (1 - 0.999 ** step)) + 1e-8);
    }
    expectNear(state[0], values);
    expect(state[1]).toEqual(upTo(7, () => 0));
  }
});

test("batch normalisation of 5 rows", () => {
  const [x, gains, shifts] = [drawn(60, 4), drawn(12), drawn(12)];
  const means = upTo(12, (j) => total(5, (i) => x[i * 12 + j]) / 5);
  const variances = upTo(12, (j) => total(5, (i) => (x[i * 12 + j] - means[j]) ** 2) / 5);
  const [, ...moments] = run("columnMoments", 5, 12, x, drawn(12), drawn(12));
  expectNear(moments.flat(), [...means, ...variances], 1e-4);
  const output = run(
    "normalise",
    5,
    12,
    x,
    ...moments.map((moment) => Float32Array.from(moment)),
    gains,
    shifts,
    drawn(60),
  )[5];
  expectNear(
    output,
    upTo(
      60,
      (at) => (gains[at % 12] * (x[at] - means[at % 12])) / Math.sqrt(variances[at % 12] + 1e-5) + shifts[at % 12],
    ),
  );
});

test("one step of an LSTM for 3 cases", () => {
  const [gates, before] = [drawn(3 * 48, 2), drawn(36)];
  const gate = (at, which) => gates[Math.floor(at / 12) * 48 + which * 12 + (at % 12)];
  const cells = upTo(36, (at) => sigmoid(gate(at, 1)) * before[at] + sigmoid(gate(at, 0)) * Math.tanh(gate(at, 3)));
  const results = run("lstmForward", 3, 12, gates, before, drawn(36), drawn(36), drawn(36));
  expectNear(results[2], cells);
  expectNear(
    results[4],
    upTo(36, (at) => sigmoid(gate(at, 2)) * Math.tanh(cells[at])),
  );
});

import { expect, test } from "vitest";
import { inWorkspace } from "../../src/learners/kernels.ts";
import { LOSSES, Objective } from "../../src/learners/loss.ts";

const C = 0.4;
const TARGETS = [1, 0, 0, 1, 0, 0, 0];
const WEIGHTS = [1, 2, 0.5, 1, 1, 3, 1];
const MARGINS = [0.3, -1.2, 2.5, -7, 0.01, 12, -25];

/** The papers' formulas, as written there. */
function naiveRisk(name, margins) {
  const total = (term) =>
    margins.reduce((sum, z, at) => sum + WEIGHTS[at] * term(1 / (1 + Math.exp(-z)), TARGETS[at]), 0);
  const positive = (p, l) => (-l / C) * Math.log(p);
  const negative = (p, l) => -(1 - l) * Math.log1p(-p) - l * (1 - 1 / C) * Math.log1p(-p);
  return {
    ce: () => total((p, y) => -y * Math.log(p) - (1 - y) * Math.log1p(-p)),
    mae: () => total((p, y) => Math.abs(y - p) * (p > 0.5 ? 2 : 1)),
    upu: () => total(positive) + total(negative),
    nnpu: () => total((p, l) => positive(p, l) + Math.max(0, negative(p, l))),
    "nnpu-risk": () => total(positive) + Math.max(0, total(negative)),
    negative: () => total(negative),
  }[name]();
}

function slopeOf(name, margins, at) {
  const moved = (by) => naiveRisk(name, margins.with(at, margins[at] + by));
  return (moved(1e-4) - moved(-1e-4)) / 2e-4;
}

function evaluate(name, margins, rows) {
  return inWorkspace((workspace) => {
    const objective = new Objective(workspace, { name, labelFrequency: C }, margins.length);
    for (const [at, target] of TARGETS.entries()) objective.setRows(at, at + 1, target, WEIGHTS[at]);
    objective.margins.set(margins);
    return {
      risk: objective.evaluate(rows),
      gradients: [...objective.gradients],
      curvatures: [...objective.curvatures],
    };
  });
}

test.each(LOSSES)("%s has the value of its formula, and the gradient of its finite differences", (name) => {
  const { risk, gradients } = evaluate(name, MARGINS);
  expect(risk).toBeCloseTo(naiveRisk(name, MARGINS), 4);
  for (const at of MARGINS.keys()) expect(gradients[at]).toBeCloseTo(slopeOf(name, MARGINS, at), 4);
});

test("the curvature of cross-entropy is the slope of its gradient", () => {
  const [below, here, above] = [-0.01, 0, 0.01].map((by) =>
    evaluate(
      "ce",
      MARGINS.map((margin) => margin + by),
    ),
  );
  for (const at of MARGINS.keys())
    expect(here.curvatures[at]).toBeCloseTo((above.gradients[at] - below.gradients[at]) / 0.02, 3);
});

test("rows past the count take no part", () => {
  expect(evaluate("ce", MARGINS, 5).risk).toBeCloseTo(naiveRisk("ce", MARGINS.slice(0, 5)), 5);
});

test("when the negative risk falls below 0, Kiryo's loss clamps it and steps back", () => {
  const overfitted = [6, -3, -3, 5, -2, -4, -3];
  expect(naiveRisk("negative", overfitted)).toBeLessThan(0);
  const { risk, gradients } = evaluate("nnpu-risk", overfitted);
  expect(risk).toBeCloseTo(naiveRisk("nnpu-risk", overfitted), 5);
  for (const at of overfitted.keys()) expect(gradients[at]).toBeCloseTo(-slopeOf("negative", overfitted, at), 4);
});

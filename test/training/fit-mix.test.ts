import { expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { Status } from "../../src/labels/labels.ts";
import { fitMix, trustIn } from "../../src/training/unlabelled/fit-mix.ts";
import { misfit } from "../../src/training/unlabelled/label-fit.ts";

/** 200 cases, of which the first six are deviant and the next four normal. Each opinion adds its lift to the deviants. */
function opinionsWith(unusualLift, classifierLift) {
  const random = new Random(1);
  const status = new Int8Array(200).fill(Status.unlabelled).fill(Status.deviant, 0, 6).fill(Status.normal, 6, 10);
  const odds = (lift) => Float32Array.from(status, (_, at) => -5 + 2 * random.uniform() + (at < 6 ? lift : 0));
  return { status, unusual: odds(unusualLift), classifier: odds(classifierLift), poolWeight: 3 };
}

test("the gradient of the misfit is that of finite differences", () => {
  const { unusual, classifier, ...sample } = opinionsWith(5, 2);
  const terms = [{ values: unusual }, { values: classifier }];
  const [point, gradient] = [Float64Array.of(0.7, 0.4), new Float64Array(2)];
  const lossAt = (at, by) => misfit(terms, sample, point.with(at, point[at] + by));
  misfit(terms, sample, point, gradient);
  for (const at of point.keys()) expect(gradient[at]).toBeCloseTo((lossAt(at, 1e-5) - lossAt(at, -1e-5)) / 2e-5, 5);
});

test("unusualness counts only if the known deviants are unusual", () => {
  const [odd, plain] = [opinionsWith(8, 0), opinionsWith(-2, 8)];
  expect(fitMix(odd.unusual, odd.classifier, odd).unusual).toBeGreaterThan(0.5);
  expect(trustIn(odd.unusual, odd)).toBeGreaterThan(0.5);
  expect(fitMix(odd.unusual, odd.classifier, odd).classifier).toBeLessThan(0.3);
  expect(fitMix(plain.unusual, plain.classifier, plain).classifier).toBeGreaterThan(0.8);
  expect(trustIn(plain.unusual, plain)).toBe(0);
});

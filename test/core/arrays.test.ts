import { expect, test } from "vitest";
import { ranked } from "../../src/core/arrays.ts";
import { Random } from "../../src/core/random.ts";

test.each([0, 1, 5000])("%i values are ranked as a stable sort ranks them", (count) => {
  const random = new Random(count);
  const special = [0, -0, Infinity, -Infinity, Number.MIN_VALUE, -Number.MAX_VALUE, 1, 1 + Number.EPSILON, -1.7e12];
  const values = Float64Array.from({ length: count }, () =>
    random.below(2) ? random.pick(special) : (random.uniform() - 0.5) * 10 ** (random.below(40) - 20),
  );
  const falling = (a, b) => Number(values[a] < values[b]) - Number(values[a] > values[b]);
  expect([...ranked(values)]).toEqual([...values.keys()].sort(falling));
});

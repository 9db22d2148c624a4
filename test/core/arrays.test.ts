import { expect, test } from "vitest";
import { ranked, valueAtRank } from "../../src/core/arrays.ts";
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

test("times, which share their first and last digits, are ranked too", () => {
  const random = new Random(1);
  const times = Float64Array.from({ length: 500 }, () => 1.7e12 + 1000 * random.below(1e6));
  expect([...ranked(times)]).toEqual([...times.keys()].sort((a, b) => times[b] - times[a]));
});

test.each([1, 2, 3, 1000])("among values of %i kinds, each rank has the value that sorting gives it", (kinds) => {
  const random = new Random(kinds);
  const values = Float64Array.from({ length: 200 }, () => random.below(kinds) - 1);
  expect(values.map((_, place) => valueAtRank(values.slice(), place))).toEqual(values.toSorted());
});

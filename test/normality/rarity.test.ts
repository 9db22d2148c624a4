import { expect, test } from "vitest";
import { range } from "../../src/core/arrays.ts";
import { evidenceOf } from "../../src/normality/evidence.ts";
import { withEvents } from "../../src/normality/evidence-events.ts";
import { encoderOfCases, Rarity } from "../../src/normality/rarity.ts";
import { resemblanceIn } from "../../src/normality/resemblance.ts";
import { logOf } from "../support/logs.ts";

const traces = Object.entries({ "A B A X C": 5, "A B Y C": 10, "A B C": 25 }).flatMap(([trace, count]) =>
  new Array(count).fill(trace),
);
const log = await logOf(...traces);
const everyCase = range(traces.length);

test("a case points towards its rare features, and what every case has counts for nothing", () => {
  const encoder = encoderOfCases(log, everyCase, { families: ["activities"] });
  const [matrix, { features }] = [encoder.wholeCases(everyCase), encoder.encoder];
  const towards = Rarity.among(matrix, features).directionOf(matrix, 0);
  const held = [...towards.features].filter((_, at) => towards.values[at] > 0);
  expect(held.map((feature) => features[feature].value)).toEqual(["X"]);
});

test("cases resemble each other by the rare steps that they share", () => {
  expect(resemblanceIn(log)(0, [1, 5, 39])).toEqual([expect.closeTo(1), expect.closeTo(0), expect.closeTo(0)]);
});

test("evidence points to the events that set it, and to the earlier ones that it relates", () => {
  const encoder = encoderOfCases(log, everyCase, { families: ["activities", "pairs"] });
  const { features } = encoder.encoder;
  const prefixes = encoder.prefixes(Int32Array.of(0), Int32Array.of(5));
  const trace = { prefixes, features, activities: traces[0].split(" "), people: new Int32Array(5) };
  const eventsOf = (isWanted) => {
    const feature = features.findIndex(isWanted);
    return withEvents(evidenceOf(features[feature], 1, 1), feature, trace).events;
  };
  expect(eventsOf(({ family, value }) => family === "activities" && value === "A")).toEqual([1, 3]);
  expect(eventsOf(({ involves }) => involves?.join() === "A,B")).toEqual([1, 2]);
  expect(eventsOf(({ involves }) => involves?.join() === "A,X")).toEqual([3, 4]);
});

test("evidence of two duties points only to the events of the one person", () => {
  const features = [{ scope: "events", attribute: "user", involves: ["Order", "Approve"] }];
  const prefixes = { rowStart: Int32Array.of(0, 0, 0, 1), feature: Int32Array.of(0), value: Float32Array.of(1) };
  const trace = { prefixes, features, activities: ["Order", "Order", "Approve"], people: [7, 8, 7] };
  expect(withEvents(evidenceOf(features[0], 1, 1), 0, trace).events).toEqual([1, 3]);
});

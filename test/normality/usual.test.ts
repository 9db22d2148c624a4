import { expect, test } from "vitest";
import { countFeature, flagFeature } from "../../src/features/feature.ts";
import { logFromEvents } from "../../src/index.ts";
import { evidenceOf } from "../../src/normality/evidence.ts";
import { logNorms } from "../../src/normality/profiles/log-norms.ts";
import { modelNorms } from "../../src/normality/profiles/model-norms.ts";
import { profileAt } from "../../src/normality/profiles/prefix-profiles.ts";
import { normalValue } from "../../src/normality/profiles/profile.ts";
import { usualIn } from "../../src/normality/profiles/usual.ts";
import { evidenceText } from "../../src/normality/wording.ts";
import { viewOf } from "../../src/view/case-view.ts";
import { START } from "../support/logs.ts";

const HOUR = 3_600_000;
const profileOf = (present, quantiles) => ({
  present: Float32Array.from(present),
  quantiles: Float32Array.from(quantiles),
});
const eight = (value) => new Array(8).fill(value);

test("a profile's values run from its lowest quantile through its zeros to its highest", () => {
  const profile = profileOf([0.5], [-2, -1, 1, 2, 3, 4, 5, 6]);
  const values = Array.from({ length: 16 }, (_, at) => normalValue(profile, 0, (at + 0.5) / 16));
  expect(values).toEqual([-2, -1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6]);
});

test("a prefix is compared with the longest profiled length that it has reached", () => {
  const prefixProfiles = { changes: Int32Array.of(1, 0, 0, 3, 0, 0), ...profileOf([0.25, 0.75], eight(1)) };
  const profiles = { profile: profileOf([0.5], eight(1)), prefixProfiles };
  expect([1, 2, 3, 9].map((prefix) => profileAt(profiles, prefix).present[0])).toEqual([0.25, 0.25, 0.75, 0.75]);
});

const pays = countFeature({ measure: "occurs" }, "Pay occurs");
const urgent = flagFeature({ measure: "is" }, "it is urgent", "it is not urgent");

test.each([
  ["Pay occurs 3 times; normal cases: 1", pays, 3, 1, eight(1)],
  ["Pay occurs once; normal cases: the same", pays, 1, 1, eight(1)],
  ["Pay occurs once; normal cases: 25% have less", pays, 1, 0.75, eight(1)],
  ["Pay occurs once; normal cases: 25% have more", pays, 1, 1, [1, 1, 1, 1, 1, 1, 2, 2]],
  ["Pay occurs 0 times; normal cases: 25% have more", pays, 0, 0.25, eight(1)],
  ["it is urgent; normal cases: 25%", urgent, 1, 0.25, eight(1)],
  ["it is not urgent; normal cases: 75%", urgent, 0, 0.25, eight(1)],
])("evidence reads %j", (text, key, value, present, quantiles) => {
  const usual = usualIn(profileOf([present], quantiles), 0, key.form, value);
  expect(evidenceText({ ...evidenceOf(key, value, 1), usual })).toBe(text);
});

test("a value that a case had at some event is worded as such", () => {
  const textOf = (key, value) => evidenceText({ ...evidenceOf(key, value, 1), atSomePoint: true });
  expect(textOf(pays, 2)).toBe("at some point, Pay occurs 2 times");
  expect([1, 0].map((value) => textOf({ ...urgent, ofSomeEvent: ["one is", "none is"] }, value))).toEqual([
    "one is",
    "none is",
  ]);
});

const log = await logFromEvents(
  Array.from({ length: 100 }, (_, at) =>
    ["Order", "Pay"].map((activity, step) => ({
      case: `c${at}`,
      activity,
      time: new Date(START + step * HOUR),
      region: at < 99 ? "north" : "south",
      cost: at + 0.5,
    })),
  ).flat(),
);
const factsOf = (caseIndex, norms) =>
  Object.fromEntries(
    viewOf(log, caseIndex, norms).facts.map(({ name, typical, unusual }) => [name, [typical, unusual]]),
  );

test("a case's page says how its values stand in the log, and marks the rare ones", () => {
  const norms = logNorms(log);
  expect(factsOf(99, norms)).toMatchObject({
    region: ["1.0% of cases; mostly north", true],
    cost: ["median 50.5, above 99%", true],
    events: ["median 2", false],
  });
  expect(factsOf(10, norms)).toMatchObject({
    region: ["99% of cases", false],
    cost: ["median 50.5, below 89%", false],
  });
  expect(viewOf(log, 0, norms).events.map(({ usualWait }) => usualWait)).toEqual([undefined, HOUR]);
});

test("without the log, it goes by the normal cases of the model", () => {
  const features = [
    { scope: "case", attribute: "region", form: "flag", value: "north" },
    { scope: "case", attribute: "region", form: "flag", value: "south" },
    { scope: "case", attribute: "cost", form: "amount" },
  ];
  const profile = profileOf([0.75, 0, 1], [...eight(1), ...eight(0), ...eight(7)]);
  const norms = modelNorms({ profile }, features, 2);
  expect(factsOf(0, norms)).toMatchObject({ region: ["75% of normal cases", false], cost: ["median 7", false] });
  expect(factsOf(99, norms).region).toEqual(["0% of normal cases", true]);
});

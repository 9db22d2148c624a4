import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { alarmTable } from "../../src/evaluate/report/tables.ts";
import {
  describeModel,
  evaluate,
  explain,
  loadModel,
  logFromEvents,
  Monitor,
  replay,
  saveModel,
  train,
} from "../../src/index.ts";
import { offpathHere } from "../support/commands.ts";
import { file } from "../support/files.ts";
import { csvOf, plantedLog, START } from "../support/logs.ts";
import { THOROUGH } from "../support/programs.ts";

const HOUR = 3_600_000;

/** `draw` gives a case's activities, of which "Penalty" settles that it is deviant, and its attributes. */
async function logOf(cases, seed, draw) {
  const random = new Random(seed);
  const [events, labels] = [[], []];
  for (let at = 0; at < cases; at++) {
    const [id, { steps, ...attributes }] = [`${seed}-${at}`, draw(random)];
    for (const [position, activity] of steps.entries())
      events.push({ case: id, activity, time: new Date(START + (at + position) * HOUR), ...attributes });
    const decidedEvent = steps.indexOf("Penalty") + 1 || undefined;
    labels.push({ case: id, label: decidedEvent ? "deviant" : "normal", decidedEvent });
  }
  return { events, labels, log: await logFromEvents(events) };
}

/** Most cases are deviant, which shows at the third event. */
function fine(random) {
  if (random.chance(0.6)) return { steps: ["Create", "Send", "Notify", "Penalty", "Close"] };
  return { steps: ["Create", random.pick(["Send", "Pay"]), "Pay", "Close"] };
}

/** Each of many events is a little evidence. */
function noisy(random) {
  const deviant = random.chance(0.4);
  const steps = Array.from({ length: 12 }, () => (random.chance(deviant ? 0.55 : 0.35) ? "Chase" : "Work"));
  return { steps: [...steps, deviant ? "Penalty" : "Close"] };
}

function replayed({ log, labels }, options) {
  const alarms = new Monitor(options).pushAll([...replay(log)]).filter(({ alarm }) => alarm);
  const firedAt = new Map(alarms.map((alarm) => [alarm.case, alarm.prefix]));
  const shareOf = (wanted) => {
    const cases = labels.filter(({ label }) => label === wanted);
    return cases.filter((one) => firedAt.get(one.case) < (one.decidedEvent ?? Infinity)).length / cases.length;
  };
  return { alarms, caught: shareOf("deviant"), normals: shareOf("normal") };
}

const [past, later] = [await logOf(600, 1, fine), await logOf(300, 2, fine)];
const model = await train(past.log, { labels: past.labels, prefixes: 4 });
const { alarms: _, prefixProfiles: __, ...oldModel } = model;
const someDeviants = ({ labels }) => labels.filter(({ label }, at) => label === "deviant" && at % 4 === 0);

describe("the default alarm", () => {
  test("waits for evidence where most cases are deviant, and an old model alarms as it did", () => {
    expect(replayed(later, { model })).toMatchObject({ caught: 1, normals: 0 });
    expect(replayed(later, { model: oldModel }).normals).toBeGreaterThan(0.9);
    expect(describeModel(model).join(" ")).toMatch(
      /catches 100% of the deviants .* 0% of the normal .*everything: \d+%/,
    );
  });

  test.each(["trees", "linear", ...(THOROUGH ? ["lstm", "soup"] : [])])("does so for %s", async (learner) => {
    const trained = await train(past.log, { labels: past.labels, prefixes: 4, learner, loss: "ce" });
    expect(replayed(later, { model: trained })).toMatchObject({ caught: 1, normals: 0 });
  });

  test("does not take hidden deviants for normal cases", async () => {
    const trained = await train(past.log, { labels: someDeviants(past), prefixes: 4, labelFrequency: 0.25 });
    const { caught, normals } = replayed(later, { model: trained });
    // Were the whole pool normal, the limit would leave room for under a third of the deviants.
    expect(caught).toBeGreaterThan(0.6);
    expect(normals).toBeLessThan(0.05);
  });

  test.each([12, 4])("spares three in four normal cases that are asked 13 times, trained on %i", async (prefixes) => {
    const { log, labels } = await logOf(1000, 1, noisy);
    const trained = await train(log, { labels, prefixes, learner: "linear" });
    const { caught, normals } = replayed(await logOf(1000, 2, noisy), { model: trained });
    expect(normals).toBeLessThan(0.25);
    expect(caught).toBeGreaterThan(2 * normals);
    expect(Math.abs(normals - trained.alarms.normalsAlarmed)).toBeLessThan(0.06);
  });

  test("never fires on the base rate alone", async () => {
    const blind = (random) => ({ steps: ["A", "B", random.chance(0.7) ? "Penalty" : "Close"], size: random.below(99) });
    const { log, labels } = await logOf(600, 1, blind);
    const trained = await train(log, { labels, prefixes: 2 });
    expect(replayed(await logOf(300, 2, blind), { model: trained }).alarms).toEqual([]);
    expect(describeModel(trained).join(" ")).toMatch(/raises no alarm/);
  });
});

test("costs wait while waiting is free, and act at once where no evidence will come", async () => {
  const costs = { missCost: 500, actionCost: 50 };
  expect(replayed(later, { model, ...costs })).toMatchObject({ caught: 1, normals: 0 });
  const blind = await logOf(300, 1, (random) => ({ steps: ["A", "B", random.chance(0.5) ? "Penalty" : "Close"] }));
  const trained = await train(blind.log, { labels: blind.labels, prefixes: 2 });
  expect(replayed(blind, { model: trained, ...costs }).caught).toBe(1);
});

test.each([3, 1000])("a budget of %i is not spent on the base rate, on its first day or later", (alarmsPerDay) => {
  const { alarms, normals } = replayed(later, { model, alarmsPerDay });
  expect(normals).toBeLessThan(alarmsPerDay === 3 ? 0.01 : 0.25);
  expect(alarms.length).toBeGreaterThan(20);
  expect(alarms.filter(({ prefix }) => prefix === 1)).toEqual([]);
});

test("reasons compare with normal prefixes of the same length, also from a file", async () => {
  const { log, labels } = await plantedLog({ cases: 300 });
  const path = file("", "lengths.model");
  await saveModel(await train(log, { labels, prefixes: 6, encoding: ["length", "activities"] }), path);
  const loaded = await loadModel(path);
  const baselines = [1, 2, 4].map((prefix) => {
    const { reasons, baseline, rest, score } = explain(log, { model: loaded, case: "s1-0", prefix, count: 99 });
    // Every case of that length has as many events, so their number is no reason.
    expect(reasons.filter(({ feature }) => /events/.test(feature))).toEqual([]);
    const total = reasons.reduce((sum, { contribution }) => sum + contribution, baseline + rest);
    expect(1 / (1 + Math.exp(-total))).toBeCloseTo(score, 4);
    return baseline;
  });
  expect(new Set(baselines).size).toBe(3);
  const texts = (trained) => {
    const { case: id } = later.labels.find(({ label }) => label === "deviant");
    return explain(later.log, { model: trained, case: id, prefix: 3, count: 99 }).reasons.map(({ text }) => text);
  };
  // Every normal case pays at its third event, but only some at their others.
  expect(texts(model)).toContain("the latest activity is not Pay; normal cases: 0%");
  expect(texts(oldModel)).not.toContain("the latest activity is not Pay; normal cases: 0%");
});

test("evaluate and a replay show the alarms beside flagging everything", async () => {
  const options = { labels: past.labels, prefixes: 4, learners: ["linear"], seeds: 1, threads: 1 };
  const [header, ...rows] = alarmTable(await evaluate(past.log, options));
  const column = header.indexOf("normals alarmed");
  expect(rows.map((row) => [row[0], row[column], row[column + 1]])).toEqual([
    ["linear", "0%", "100%"],
    ["flag everything", "100%", "100%"],
  ]);
  const path = file("", "fines.model");
  await saveModel(model, path);
  const { stderr } = await offpathHere("monitor", "--model", path, "--replay", file(csvOf(later.events), "later.csv"));
  const { length } = replayed(later, { model }).alarms;
  expect(stderr).toContain(`with ${length} alarms. That is ${Math.round(length / 3)}% of 300 cases.`);
});

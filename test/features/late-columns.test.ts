import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import {
  describeModel,
  evaluate,
  explain,
  loadModel,
  logFromEvents,
  Monitor,
  saveModel,
  score,
  train,
} from "../../src/index.ts";
import { columnUse, statementsFor } from "../../src/training/columns/column-use.ts";
import { offpathHere } from "../support/commands.ts";
import { file } from "../support/files.ts";
import { csvOf, START } from "../support/logs.ts";

const HOUR = 3_600_000;

/** Claims, of which some are accepted and paid in one to three parts. `columns` gives a case's further attributes. */
function claims(columns, { cases = 500, onFirstEvent = false } = {}) {
  const random = new Random(1);
  const [events, labels] = [[], []];
  for (let at = 0; at < cases; at++) {
    const accepted = random.chance(0.5);
    const parts = accepted ? Array.from({ length: 1 + random.below(3) }, () => 10.5 + random.below(90)) : [];
    const checks = Array.from({ length: 2 + random.below(2) }, () => random.pick(["Check", "Call"]));
    const end = random.pick(["Archive", "Hand over"]);
    const steps = ["Open", ...checks, ...(accepted ? ["Accept", ...parts.map(() => "Pay")] : ["Refuse"]), "Note", end];
    const hours = steps.map((_, position) => 30 * position + 25 * random.uniform());
    const teams = steps.map(() => random.pick(["red", "blue", "green"]));
    const facts = { accepted, parts, steps, hours, teams, end, random };
    const attributes = { age: 20 + random.below(60), ...columns(facts) };
    for (const [position, activity] of steps.entries()) {
      const time = new Date(START + (20 * at + hours[position]) * HOUR);
      const part = activity === "Pay" ? parts[position - steps.indexOf("Pay")] : undefined;
      const shown = onFirstEvent && position ? {} : attributes;
      events.push({ case: `c${at}`, activity, time, team: teams[position], part, ...shown });
    }
    labels.push({ case: `c${at}`, label: accepted && random.chance(0.7) ? "deviant" : "normal" });
  }
  return { events, labels };
}

const ward = ({ accepted, random }, blank) => (accepted ? random.pick([..."ABCDEFGHIJ"]) : blank);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

describe.each([false, true])("on the first event only: %s", (onFirstEvent) => {
  const findings = async (value) => {
    const log = await logFromEvents(claims((facts) => ({ x: value(facts) }), { onFirstEvent }).events);
    const { late, leftOut } = columnUse(log, { status: new Int8Array(500).fill(-1) }, { prefixes: 5 });
    return [
      ...late.map(({ column, knownFrom }) => `${column} ${knownFrom.toSorted()}`),
      ...leftOut.flatMap(Object.values),
    ];
  };

  test.each([
    ["filled", (facts) => ward(facts)],
    ["filled at times", (facts) => (facts.random.chance(0.6) ? ward(facts) : undefined)],
    ["not n/a", (facts) => ward(facts, "n/a")],
    ["not a placeholder", (facts) => ward(facts, "ZZ")],
    ["not zero", ({ accepted, random }) => (accepted ? 1.5 + random.below(99) : 0)],
    ["not -1", ({ accepted, random }) => (accepted ? 1.5 + random.below(99) : -1)],
  ])("a column that is %s for the accepted is known from there", async (_, value) => {
    expect(await findings(value)).toEqual(["x Accept"]);
  });

  test("a status is known from any of its activities", async () => {
    expect(await findings(({ accepted }) => (accepted ? "granted" : "denied"))).toEqual(["x Accept,Refuse"]);
  });

  test.each([
    ["a total", ({ parts }) => sum(parts), "sums up later events"],
    ["a total of amounts that no event gives", ({ parts }) => 3 * sum(parts), "sums up later events"],
    ["a count", ({ steps }) => steps.filter((step) => step === "Call").length, "sums up later events"],
    ["a last amount", ({ parts }) => parts.at(-1), "sums up later events"],
    ["a last value", ({ teams }) => teams.at(-1), "tells how the case will end"],
    ["a last activity", ({ end }) => (end === "Archive" ? "shut" : "moved"), "tells how the case will end"],
    ["a duration", ({ hours }) => (hours.at(-1) - hours[0]) / 24, "tells how long the case will be"],
    ["a wait", ({ hours, steps }) => hours[steps.indexOf("Accept")] - hours[0] || 0, "tells how long the case will be"],
  ])("%s is left out", async (_, value, reason) => {
    expect(await findings(value)).toEqual(["x", reason]);
  });

  test.each([
    ["a telling number", ({ accepted, random }) => (accepted ? 8 : 4) + random.normal()],
    ["a telling checkbox", ({ accepted, random }) => accepted !== random.chance(0.03)],
    ["a checkbox that is ticked or empty", ({ accepted, random }) => (accepted && random.chance(0.8) ? "X" : "")],
    ["an amount that is then paid", ({ parts, random }) => sum(parts) || 10.5 + random.below(200)],
    ["a gap that means nothing", ({ random }) => random.pick(["a", "b", undefined])],
    ["a first value", ({ teams }) => teams[0]],
  ])("%s is used from the start", async (_, value) => {
    expect(await findings(value)).toEqual([]);
  });
});

describe("a late column", async () => {
  const columns = (facts) => ({ ward: ward(facts), fee: facts.accepted ? facts.random.below(9) + 0.5 : 0 });
  const { events, labels: drawn } = claims(columns);
  const wards = new Map(events.map((event) => [event.case, event.ward]));
  const labels = drawn.map((entry) => ({ ...entry, label: wards.get(entry.case) < "F" ? entry.label : "normal" }));
  const log = await logFromEvents(events);
  const model = await train(log, { labels, prefixes: 6 });
  const scoresOf = async (given, by = model) => [
    ...score(await logFromEvents(given, { like: by.layout }), { model: by, everyPrefix: true }),
  ];
  const acceptedAt = (id) => events.filter((event) => event.case === id).findIndex((e) => e.activity === "Accept") + 1;

  test("changes no score before its activity, and counts after it", async () => {
    const [before, after] = [await scoresOf(events), await scoresOf(events.map((e) => ({ ...e, ward: "J", fee: 7 })))];
    const changed = before.filter((row, at) => row.score !== after[at].score);
    expect(Math.min(...changed.map((row) => row.prefix - (acceptedAt(row.case) || Infinity)))).toBe(0);
    expect(describeModel(model).join(" ")).toMatch(/"ward" counts as filled in later, and is used only from "Accept"/);
  });

  test("gives no reason before its activity", async () => {
    const { case: id } = labels.find(({ label }) => label === "deviant");
    const reasonsAt = (prefix) => JSON.stringify(explain(log, { model, case: id, prefix }).reasons);
    expect(reasonsAt(2)).not.toMatch(new RegExp(`ward is ${wards.get(id)}`));
    expect(reasonsAt(acceptedAt(id))).toMatch(new RegExp(`ward is ${wards.get(id)}`));
  });

  test("is held back alike by a saved model and the monitor, whenever its value arrives", async () => {
    const path = file("", "late.json");
    await saveModel(model, path);
    const loaded = await loadModel(path);
    const expected = (await scoresOf(events)).map((row) => row.score);
    expect((await scoresOf(events, loaded)).map((row) => row.score)).toEqual(expected);
    for (const givenAt of [/./, /Open/, /Accept|Refuse/]) {
      const stream = events.map((e) => (givenAt.test(e.activity) ? e : { ...e, ward: undefined, fee: undefined }));
      const results = new Monitor({ model: loaded }).pushAll(stream.map((event) => JSON.stringify(event)));
      expect(results.map((result) => result.score)).toEqual(expected);
    }
  });

  test("is used from the start when kept, and in a model for finished cases", async () => {
    for (const options of [{ prefixes: 6, keep: ["*"] }, {}]) {
      const { plan, report } = await train(log, { labels, learner: "linear", ...options });
      expect([report.late, plan.attributes.find(({ name }) => name === "ward").knownFrom]).toEqual([[], undefined]);
    }
  });

  test("is held back in an evaluation, which says so", async () => {
    const options = { labels, prefixes: 3, seeds: 1, learners: ["linear"], threads: 1 };
    const [honest, kept] = [await evaluate(log, options), await evaluate(log, { ...options, keep: ["*"] })];
    expect(honest.results[0].metrics.auc.mean).toBeLessThan(0.65);
    expect(kept.results[0].metrics.auc.mean).toBeGreaterThan(0.85);
    expect(honest.notices.filter((notice) => /"ward"/.test(notice))).toHaveLength(1);
  });

  test("can be stated, for a column of the case or of events", async () => {
    const knownFrom = ["AGE=accept", "age=Refuse", "ward=Pay", "team=Refuse"];
    const stated = await train(log, { labels, prefixes: 6, knownFrom, keep: ["*"], learner: "linear" });
    expect(stated.report.late).toEqual([
      { column: "age", knownFrom: ["Accept", "Refuse"] },
      { column: "ward", knownFrom: ["Pay"] },
      { column: "team", knownFrom: ["Refuse"] },
    ]);
    const early = async (given) => (await scoresOf(given, stated)).filter(({ prefix }) => prefix <= 3);
    expect(await early(events.map((event) => ({ ...event, age: 1, team: "red" })))).toEqual(await early(events));
    expect(statementsFor(log, ["gone=Pay", "ward=Pay", "ward=Gone"])).toEqual(["ward=Pay"]);
  });

  test.each([
    ["ward", /takes COLUMN=ACTIVITY/],
    ["wart=Pay", /has no column "wart"/],
    ["ward=Acept", /nearest are "Accept"/],
  ])("stated as %s is refused", async (statement, message) => {
    await expect(train(log, { labels, prefixes: 3, knownFrom: [statement] })).rejects.toThrow(message);
  });

  test("can be stated on the command line", async () => {
    const known = labels.flatMap((entry) => (entry.label === "deviant" ? entry.case : [])).join("\n");
    const paths = [file(csvOf(events), "claims.csv"), "--labels", file(known, "known.txt")];
    const { stderr } = await offpathHere("suggest", ...paths, "--known-from", "age=Pay", "--known-from", "fee=Note");
    expect(stderr).toMatch(/"age" .* only from "Pay".*"fee" .* only from "Note"/s);
  });
});

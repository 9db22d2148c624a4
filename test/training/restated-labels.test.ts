import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { describeModel, evaluate, logFromEvents, score, suggest, train } from "../../src/index.ts";
import { matchLabels } from "../../src/labels/labels.ts";
import { retrain } from "../../src/review/retraining/training-result.ts";
import { columnUse } from "../../src/training/columns/column-use.ts";
import { withDecidingEvents } from "../../src/training/columns/deciding-events.ts";
import { logOf, plantedCases } from "../support/logs.ts";
import { THOROUGH } from "../support/programs.ts";

describe("a column that nearly restates the labels", () => {
  const { events, labels, deviants } = plantedCases({ cases: 1500, share: 0.04 });
  const normals = labels.filter(({ label }) => label === "normal").map((entry) => entry.case);
  const marking = (ids, marked = () => "reviewed", other = () => "none") =>
    logFromEvents(events.map((e) => ({ ...e, status: ids.includes(e.case) ? marked(e.case) : other(e.case) })));
  const leftOut = (log, given) => columnUse(log, matchLabels(log, given), {}).leftOut.map(({ column }) => column);
  const [known, cleared] = [deviants.slice(0, 8), normals.slice(0, 2)];
  const asNormal = (ids) => ids.map((id) => ({ case: id, label: "normal" }));
  const NOTE = /Left out the column "status", which restates the labels/;

  test.each([
    ["marks two more cases", [...known, ...cleared], known],
    ["marks two that are labelled normal", [...known, ...cleared], [...known, ...asNormal(cleared)]],
    [
      "marks all that were reviewed",
      [...known, ...normals.slice(0, 30)],
      [...known, ...asNormal(normals.slice(0, 30))],
    ],
    ["misses one", known.slice(1), known],
    ["marks three known deviants", known.slice(0, 3), known.slice(0, 3)],
    ["disagrees with one of all labels", deviants.slice(1), labels],
  ])("is left out when it %s", async (_, marked, given) => {
    expect(leftOut(await marking(marked), given)).toEqual(["status"]);
  });

  test("is left out when its being filled does it", async () => {
    const recovered = (id) => 0.5 + Number(id.slice(3));
    expect(leftOut(await marking(deviants.slice(0, 40), recovered, () => 0), deviants.slice(0, 38))).toEqual([
      "status",
    ]);
  });

  test("is kept when it marks many cases that nobody knew of, or names one vendor of many", async () => {
    expect(leftOut(await marking(deviants), known)).toEqual([]);
    const vendor = (id) => `vendor ${Number(id.slice(3)) % 80}`;
    expect(leftOut(await marking([...known, ...cleared], () => "shell", vendor), known)).toEqual([]);
  });

  test.runIf(THOROUGH)("is named by train, suggest, evaluate and review, also with two labels", async () => {
    const log = await marking([...known, ...cleared]);
    const model = await train(log, { labels: known });
    expect(describeModel(model).join(" ")).toMatch(NOTE);
    const flagged = [...score(log, { model })].filter((row) => row.verdict === "deviant");
    expect(flagged.filter((row) => deviants.includes(row.case)).length).toBeGreaterThan(2 * known.length);
    expect((await suggest(log, { labels: known })).notices.join(" ")).toMatch(NOTE);
    const { notices } = await evaluate(log, { labels: known, seeds: 1, learners: ["linear"], threads: 1 });
    expect(notices.join(" ")).toMatch(NOTE);

    const two = known.slice(0, 2);
    const young = await marking([...two, cleared[0]]);
    expect((await suggest(young, { labels: two })).notices.join(" ")).toMatch(NOTE);
    const given = two.map((id) => ({ case: id, label: "deviant" }));
    const { trained } = await retrain(young, { labels: given, postponed: [] });
    expect(describeModel(trained.model).join(" ")).toMatch(NOTE);
  });
});

describe("the event that settles the outcome", async () => {
  const random = new Random(1);
  const traces = Array.from({ length: 600 }, () => {
    const checks = Array.from({ length: 2 + random.below(2) }, () => random.pick(["Check", "Call"]));
    const turn = random.chance(0.2) ? random.pick(["Escalate", "Sue"]) : "Rest";
    return ["Open", ...checks, turn, random.pick(["Rest", "Write"]), "Close@500"];
  });
  const log = await logOf(...traces.map((trace) => trace.join(" ")));
  const turnAt = traces.map((trace) => trace.findIndex((step) => /Escalate|Sue/.test(step)) + 1);
  const labels = log.caseIds.map((id, at) => ({ case: id, label: turnAt[at] ? "deviant" : "normal" }));
  const known = log.caseIds.filter((_, at) => turnAt[at]).slice(0, 30);
  const decided = labels.map((entry, at) => ({ ...entry, decidedEvent: turnAt[at] || undefined }));
  const found = (given) => withDecidingEvents(log, matchLabels(log, given));

  test("is found from all labels, and from a few known deviants", () => {
    expect([...found(labels).decidedEvent]).toEqual(turnAt);
    expect([...found(known).decidedEvent]).toEqual(turnAt);
  });

  test("may settle that a case is normal", () => {
    const opposite = labels.map((entry, at) => ({ ...entry, label: turnAt[at] ? "normal" : "deviant" }));
    expect(found(opposite).deciders.map(({ label }) => label)).toEqual(["normal"]);
  });

  test("is not a step that only leads to the outcome, and never replaces a given one", () => {
    const longer = log.caseIds.filter((_, at) => turnAt[at] && traces[at].length === 7);
    expect(found(longer).deciders).toEqual([]);
    const halved = labels.map((entry) => (longer.includes(entry.case) ? entry : { ...entry, label: "normal" }));
    expect(found(halved).deciders).toEqual([]);
    expect(found(labels.map((entry) => ({ ...entry, decidedEvent: 2 }))).deciders).toEqual([]);
  });

  test("ends the prefixes that the report counts, but not those that the model learns", async () => {
    const model = await train(log, { labels, prefixes: 7 });
    const cut = await train(log, { labels: decided, prefixes: 7 });
    expect(model.report.quality.auc).toBeCloseTo(cut.report.quality.auc, 1);
    expect(describeModel(model).join(" ")).toMatch(/"(Escalate|Sue)" or "(Escalate|Sue)" seems to settle/);
    expect([...score(log, { model })].map(({ verdict }) => verdict)).toEqual(labels.map(({ label }) => label));
  });

  test("makes no later warning count as early", async () => {
    const options = { labels, prefixes: 7, seeds: 1, split: "random", learners: ["auto"], threads: 1 };
    const { results, notices } = await evaluate(log, options);
    const cut = await evaluate(log, { ...options, labels: decided });
    expect(results[0].metrics.auc.mean).toBeCloseTo(cut.results[0].metrics.auc.mean, 1);
    expect(results[0].alarms.leadDays || 0).toBeLessThan(1);
    expect(notices.join(" ")).toMatch(/seems to settle that a case is deviant/);
  });
});

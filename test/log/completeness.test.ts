import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { inspect, label, logFromEvents, Monitor, readLabels } from "../../src/index.ts";
import { completenessOf } from "../../src/log/completeness/completeness.ts";
import { logNorms } from "../../src/normality/profiles/log-norms.ts";
import { viewOf } from "../../src/view/case-view.ts";
import { offpathHere } from "../support/commands.ts";
import { file } from "../support/files.ts";
import { csvOf, START } from "../support/logs.ts";
import { model } from "../support/streams.ts";

const DAY = 86_400_000;

/** Three orders a day for 400 days. One in ten is abandoned, one in 50 skips its order, and some come back as a claim. */
function orders({ daysToPay = () => 4 } = {}) {
  const random = new Random(1);
  return Array.from({ length: 1200 }, (_, at) => {
    const steps = at % 50 === 7 ? ["Ship"] : ["Order", "Ship"];
    if (at % 10) steps.push("Pay", ...(at % 4 === 1 ? ["Claim"] : []));
    let day = at / 3;
    return steps.map((activity, position) => {
      if (position) day += (activity === "Pay" ? daysToPay(random) : 3) * (0.5 + random.uniform());
      return { case: `o${at}`, activity, day, time: new Date(START + day * DAY) };
    });
  });
}

async function extract(from, to, cases = orders(), extra = []) {
  const events = cases.flat().filter(({ day }) => day >= from && day <= to);
  const log = await logFromEvents([...events.map(({ day, ...event }) => event), ...extra]);
  const wholeOf = (id) => cases[Number(id.slice(1))] ?? [];
  const idsWhere = (holds) => log.caseIds.filter((id, at) => holds(wholeOf(id), at));
  return { log, idsWhere };
}

const unpaidBy = (day) => (events) => events.some((event) => event.activity === "Pay" && event.day > day);

test("a log that holds its cases to their end has none cut, although some are abandoned or start oddly", async () => {
  const { log } = await extract(
    0,
    Infinity,
    orders().filter((_, at) => at !== 7),
  );
  const { completeness } = inspect(log);
  expect(completeness).toMatchObject({
    opening: ["Order"],
    closing: ["Claim", "Pay"],
    inferred: true,
    beganEarlier: 0,
  });
  expect(completeness.running).toBeLessThan(2);
});

describe.each([
  ["a year", 20, 385],
  ["a month", 100, 130],
])("in an extract of %s", (_, from, to) => {
  test("cut cases are found, and cases that stopped long ago are complete", async () => {
    const { log, idsWhere } = await extract(from, to);
    const { running, beganEarlier } = completenessOf(log);
    expect(idsWhere(unpaidBy(to)).length).toBeGreaterThan(10);
    expect(idsWhere((events, at) => unpaidBy(to)(events) && !running[at])).toEqual([]);
    expect(idsWhere((events, at) => running[at] && events.at(-1).day < to - 8)).toEqual([]);
    expect(idsWhere((events, at) => events[0].day < from && !beganEarlier[at])).toEqual([]);
    expect(idsWhere((events, at) => beganEarlier[at] && events[0].day > from + 8)).toEqual([]);
  });

  test("no case is deviant for a step outside it, and those that lack the step still are", async () => {
    const { log, idsWhere } = await extract(from, to);
    for (const [rule, step] of [
      ["Existence[Pay]", "Pay"],
      ["Precedence[Order, Ship]", "Order"],
    ]) {
      const labels = label(log, { deviantUnless: rule });
      const has = (events) => events.some(({ activity }) => activity === step);
      const isInside = (events) => events[0].day > from + 8 && events.at(-1).day < to - 8;
      expect(idsWhere((events, at) => has(events) && labels[at].label === "deviant")).toEqual([]);
      expect(idsWhere((events, at) => !has(events) && isInside(events) && labels[at].label !== "deviant")).toEqual([]);
    }
  });
});

test("a wait that mostly outlasts the window does not make the step before it a closing one", async () => {
  const cases = orders({ daysToPay: (random) => (random.chance(0.1) ? 10 : 70) });
  const { log, idsWhere } = await extract(200, 230, cases);
  const { running, closing } = completenessOf(log);
  expect(closing).not.toContain("Ship");
  expect(idsWhere((events, at) => unpaidBy(230)(events) && !running[at])).toEqual([]);
});

test("stray times do not move the window", async () => {
  const strays = ["1970-01-02", "2099-01-01"].map((day) => ({ case: day, activity: "Order", time: new Date(day) }));
  const [plain, withStrays] = [await extract(20, 385), await extract(20, 385, orders(), strays)];
  const [expected, found] = [plain, withStrays].map(({ log }) => completenessOf(log));
  expect(found.windowEnd).toBe(expected.windowEnd);
  expect(found.running.subarray(0, -2)).toEqual(expected.running);
  expect(found.beganEarlier.subarray(0, -2)).toEqual(expected.beganEarlier);
});

test("a log without times has closing activities, but no cut cases", async () => {
  const log = await logFromEvents(orders().flatMap((events) => events.map(({ day, time, ...event }) => event)));
  expect(inspect(log).completeness).toMatchObject({ closing: ["Claim", "Pay"], running: 0, beganEarlier: 0 });
});

test("closedBy overrides the inference, and a name that the log lacks gets a notice", async () => {
  const { log } = await extract(0, Infinity);
  const { completeness, notices } = inspect(log, { closedBy: ["pay", "Cancel"] });
  expect(completeness).toMatchObject({ closing: ["Pay", "Cancel"], inferred: false, running: 120 });
  expect(notices).toEqual([expect.stringContaining('no activity "Cancel"')]);
});

test("the commands say what they inferred, and the labels file marks the running cases", async () => {
  const events = orders().flatMap((all) => all.filter(({ day }) => day > 100 && day < 130));
  const path = file(csvOf(events.map(({ day, ...event }) => event)));
  expect((await offpathHere("inspect", path)).stdout).toMatch(/running +\d\d\n.*closed by +"Claim", "Pay" \(inferred/s);
  const { stdout, stderr } = await offpathHere("label", path, "--deviant-unless", "Existence[Pay] or Existence[Waive]");
  expect(stderr).toMatch(/no activity "Waive".*\d+ still running, \d+ begun before.*close with "Claim", "Pay"/s);
  const labels = await readLabels(file(stdout));
  expect(labels.at(-1)).toMatchObject({ label: "unlabelled", open: true });
});

test("the page of a case says what the log lacks of it", async () => {
  const { log } = await extract(100, 130);
  const stateOf = (at) => viewOf(log, at, logNorms(log)).facts.find(({ name }) => name === "incomplete")?.value;
  expect([0, 50, log.caseIds.length - 1].map(stateOf)).toEqual(["began before the log", undefined, "still running"]);
});

describe("the monitor", () => {
  const eventAt = (id, activity, day) => ({ case: id, activity, time: new Date(START + day * DAY).toJSON() });
  const closingModel = { ...model, closing: ["E"] };

  test("takes a case off the list at the model's closing activity, and scores what follows as before", () => {
    const others = Array.from({ length: 9 }, (_, at) => eventAt(`other ${at}`, "E", 20 * at + 3));
    const events = [eventAt("a", "A", 0), eventAt("a", "Skip Check", 1), eventAt("a", "E", 2), ...others];
    const [closing, plain] = [closingModel, { ...model, closing: undefined }].map((model) => new Monitor({ model }));
    expect(closing.pushAll(events)).toEqual(plain.pushAll(events));
    expect([closing.openCases, plain.openCases]).toEqual([0, 10]);
    const result = closing.push(eventAt("a", "B", 170));
    expect(result).toEqual(plain.push(eventAt("a", "B", 170)));
    expect([result.prefix, closing.openCases]).toEqual([4, 1]);
  });

  test("gives up a finished case before an open one when it is full", () => {
    const monitor = new Monitor({ model: closingModel, maxCases: 2 });
    const steps = ["open A", "done E", "new A", "open B", "done B"].map((step, day) =>
      eventAt(...step.split(" "), day),
    );
    expect(monitor.pushAll(steps).slice(3)).toMatchObject([{ prefix: 2 }, { ignored: "closed" }]);
  });

  test("takes a closing activity that training never saw, with a hint", () => {
    const notices = [];
    const monitor = new Monitor({ model, closedBy: ["Skip Chek"], onNotice: (notice) => notices.push(notice) });
    expect(notices[0]).toMatch(/nearest are "Skip Check"/);
    monitor.push(eventAt("a", "Skip Chek", 0));
    expect(monitor.openCases).toBe(0);
  });
});

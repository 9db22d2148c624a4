import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { explain, logFromEvents, Monitor, replay, score, train } from "../../src/index.ts";
import { LEARNERS, learnerNamed } from "../../src/learners/registry.ts";
import { offpathHere } from "../support/commands.ts";
import { BIN, file, finished } from "../support/files.ts";
import { csvOf, plantedCases, plantedLog, START } from "../support/logs.ts";
import { THOROUGH } from "../support/programs.ts";
import { offpathStarted, until } from "../support/servers.ts";
import { eventOf, model, modelFile, otherModel, resultsOf, streamOf } from "../support/streams.ts";

const inBatches = (monitor, events, size) =>
  events.flatMap((_, at) => (at % size ? [] : monitor.pushAll(events.slice(at, at + size))));
const byCase = (rows) => rows.map((row) => `${row.case} ${String(row.prefix).padStart(4)} ${row.score}`).sort();

describe("scores equal those of score --every-prefix, to the last bit", () => {
  const past = plantedCases({ cases: 150 });
  const withPhases = past.events.map((event, at) => ({ ...event, lifecycle: at % 4 ? "complete" : "start" }));
  const event = fc.record({
    case: fc.constantFrom("1", "2", "3"),
    activity: fc.constantFrom("A", "B", "C", "Skip Check", "never seen", "nor this"),
    wait: fc.constantFrom(0, 1, 7, 400),
    lifecycle: fc.constantFrom("start", "complete", "complete", "suspend"),
    resource: fc.oneof(
      fc.constantFrom("ann", "bob", " cyd ", undefined),
      fc.nat(99).map((n) => `temp ${n}`),
    ),
    cost: fc.constantFrom(0, 12.5, "7", -3e20, undefined, "n/a"),
    region: fc.constantFrom("north", "west", undefined),
  });

  // These two differ from avg only in how they combine their members.
  const learners = LEARNERS.filter((name) => THOROUGH || !["median", "max"].includes(name));
  test.each(learners)("for %s, also past the trained length", async (learner) => {
    const { options = {} } = learnerNamed(learner);
    const brief = { epochs: options.epochs && 3, snapshots: options.snapshots && 3 };
    const log = await logFromEvents(withPhases, { timeZone: "Europe/Berlin" });
    const trained = await train(log, { labels: past.labels, prefixes: 5, learner, ...brief });
    let runs = 0;
    const holds = async (drawn, size) => {
      let time = START;
      const events = drawn.map(({ wait, ...rest }) => {
        time += wait * 3_600_000;
        return { ...rest, time: new Date(time).toISOString() };
      });
      const expected = score(await logFromEvents(events, { like: trained.layout }), {
        model: trained,
        everyPrefix: true,
      });
      // The reasons of a network cost more than all else here, so only the first stream can raise alarms.
      const results = inBatches(
        new Monitor({ model: runs++ ? { ...trained, alarms: undefined, threshold: 1 } : trained }),
        events.map((each) => JSON.stringify(each)),
        size,
      );
      expect(byCase(results)).toEqual(byCase([...expected]));
      expect(results.map((result) => !!result.extrapolated)).toEqual(results.map(({ prefix }) => prefix > 5));
    };
    const events = fc.array(event, { minLength: 1, maxLength: 400, size: "max" });
    await fc.assert(fc.asyncProperty(events, fc.constantFrom(1, 7, 1000), holds), {
      seed: 1,
      numRuns: THOROUGH ? 12 : 6,
      endOnFailure: true,
    });
  });
});

test("each deviant gets one alarm, with the reasons that explain gives and an id that stays", async () => {
  const { log, lines, deviants } = await streamOf({ cases: 200 });
  const alarmsOf = (options) => new Monitor(options).pushAll(lines).filter(({ alarm }) => alarm);
  const alarms = alarmsOf({ model, missCost: 10, actionCost: 7 });
  expect(alarms.map((result) => [result.case, result.prefix])).toEqual(deviants.map((id) => [id, 2]));
  const { reasons } = explain(log, { model, case: deviants[0], prefix: 2 });
  expect(alarms[0].reasons).not.toEqual([]);
  expect(alarms[0].reasons).toEqual(
    reasons
      .filter(({ contribution }) => contribution > 0)
      .slice(0, 3)
      .map(({ text }) => text),
  );
  const delayed = alarmsOf({ model, missCost: 10, actionCost: 7, delay: 2 });
  expect(delayed.map((result) => [result.alarmId, result.prefix])).toEqual(alarms.map(({ alarmId }) => [alarmId, 4]));
  expect(new Set(alarms.map(({ alarmId }) => alarmId)).size).toBe(deviants.length);
});

test("under a model without alarm levels, costs set the threshold at their ratio", async () => {
  const { lines } = await streamOf({ cases: 100 });
  const results = new Monitor({ model: { ...model, alarms: undefined }, missCost: 500, actionCost: 20 }).pushAll(lines);
  const first = (result) => results.find((other) => other.case === result.case && other.score >= 0.04);
  expect(results).toContainEqual(expect.objectContaining({ alarm: true }));
  expect(results.filter(({ alarm }) => alarm)).toEqual(results.filter((result) => first(result) === result));
  expect(() => new Monitor({ model, missCost: 5 })).toThrow(/together/);
  expect(() => new Monitor({ model, missCost: 5, actionCost: 6 })).toThrow(/below `missCost`/);
});

test("a budget is never overspent, is mostly used, and goes to deviants", async () => {
  // Some 4.8 cases a day, of which half are deviant.
  const { lines, deviants } = await streamOf({ cases: 1500, share: 0.5 });
  const results = new Monitor({ model, alarmsPerDay: 1 }).pushAll(lines);
  const days = lines.flatMap((line, at) => (results[at].alarm ? JSON.parse(line).time.slice(0, 10) : []));
  expect(new Set(days).size).toBe(days.length);
  expect(days.length).toBeGreaterThan(0.55 * (1500 / 4.8));
  expect(results.filter((result) => result.alarm && !deviants.includes(result.case)).length).toBeLessThan(3);
});

test("a repeated event changes nothing, and a late one counts at its case's latest time", () => {
  const [, alarmed, repeated, late] = resultsOf(["1 A 0 a", "1 X 5 b", "1 X 5 b", "1 B 2 c"], {
    missCost: 2,
    actionCost: 1,
  });
  expect(repeated).toEqual({
    case: "1",
    prefix: 2,
    score: alarmed.score,
    alarm: false,
    alarmId: alarmed.alarmId,
    ignored: "repeated",
  });
  expect(late).toEqual({ ...resultsOf(["1 A 0", "1 X 5", "1 B 5"])[2], late: true });
  const long = Array.from({ length: 60 }, (_, at) => `1 A ${at} e${at}`);
  expect(resultsOf([...long, ...long]).at(-60)).toMatchObject({ prefix: 60, ignored: "repeated" });
  expect(resultsOf(["1 A 0 x", "2 A 0 x", "2 B 1 2", "2 C 2 2"]).map(({ prefix }) => prefix)).toEqual([1, 1, 2, 3]);
});

test("closed and idle cases leave memory, and their alarms are remembered for the stated time", () => {
  const options = { model, closedBy: ["e"], idle: "10h", remember: "100h", missCost: 2, actionCost: 1 };
  const monitor = new Monitor(options);
  const steps = [
    ["1 A 0", { prefix: 1 }, 1],
    ["1 E 1", { prefix: 2 }, 0],
    ["1 A 2", { prefix: 2, ignored: "closed" }, 0],
    ["2 A 2", { alarm: false }, 1],
    ["2 X 3", { alarm: true }, 1],
    ["3 A 14", { prefix: 1 }, 1],
    ["2 A 15", { prefix: 1, restarted: true }, 2],
    ["2 X 16", { alarm: false }, 2],
    ["3 A 40", { restarted: true }, 1],
    ["1 A 141", { prefix: 1 }, 1],
    ["2 A 141", { prefix: 1 }, 2],
    ["2 X 142", { alarm: true }, 2],
    ["4 A 9000000", { prefix: 1 }, 3],
  ];
  for (const [text, result, open] of steps)
    expect([monitor.push(eventOf(text)), monitor.openCases], text).toMatchObject([result, open]);
  expect(() => new Monitor({ model, idle: "30" })).toThrow(/with its unit/);
});

test("the events of a case that left for being idle are still known when they come again", () => {
  const results = resultsOf(["1 A 0 a", "2 A 20 b", "1 A 0 a", "1 B 21 c", "1 A 0 a"], { idle: "10h" });
  expect(results.slice(2)).toMatchObject([{ ignored: "repeated" }, { restarted: true }, { ignored: "repeated" }]);
});

test("one mistyped year leaves the clock alone, and two cases that agree move it", () => {
  const usual = Array.from({ length: 100 }, (_, at) => `${at} A ${at}`);
  const last = (...texts) => resultsOf([...usual, ...texts], { idle: "40 days" }).at(-1);
  expect(last("typo A 9000", "typo B 9001", "7 B 101").prefix).toBe(2);
  expect(last("new A 9000", "7 B 9001").restarted).toBe(true);
  expect(last("new A 9000", "7 B 9001", "new B 9002").prefix).toBe(2);
});

test("an id that equals the case's tells a repeat from a new event, and an inexact one is refused", () => {
  expect(resultsOf(["2 A 0 2", "2 A 0 2", "2 B 1 2"]).map(({ prefix }) => prefix)).toEqual([1, 1, 2]);
  expect(new Monitor({ model }).push({ ...eventOf("1 A 0"), id: 2 ** 60 }).error).toMatch(/too long to be exact/);
});

test("a value that cannot be used is named once", () => {
  const notices = [];
  const monitor = new Monitor({ model, onNotice: (text) => notices.push(text) });
  for (const more of [{ cost: "n/a" }, { cost: "dear" }, { cost: "cheap" }, { details: { cost: 3 } }])
    monitor.push({ ...eventOf("1 A 0"), ...more });
  expect(notices).toEqual([expect.stringMatching(/"cost"/), expect.stringMatching(/"details"/)]);
});

test("a model that could not read the open cases' events is not swapped in", () => {
  const monitor = new Monitor({ model: { ...model, layout: { ...model.layout, caseColumn: "Order No" } } });
  const { case: id, ...event } = eventOf("1 A 0");
  monitor.push({ "Order No": id, ...event });
  expect(() => monitor.swap(otherModel)).toThrow(/cannot read the events of the open cases.*no "case"/);
});

test("past the cap, the idlest case leaves, and that is said once", () => {
  const notices = [];
  const results = resultsOf(["1 A 0", "2 A 1", "1 B 2", "3 A 3", "1 C 4", "2 B 5"], {
    maxCases: 2,
    onNotice: (text, { code, fields }) => notices.push([text, code, fields]),
  });
  expect(results.map(({ prefix }) => prefix)).toEqual([1, 1, 2, 1, 3, 1]);
  expect(notices).toEqual([
    [expect.stringMatching(/2 open cases.*raise `maxCases`/), "case-limit-reached", { maxCases: 2 }],
  ]);
});

test("the size of the batches changes no result", () => {
  const text = fc
    .tuple(fc.nat(12), fc.constantFrom(..."AABCXE"), fc.integer({ min: -3, max: 6 }), fc.nat(40))
    .map(([id, activity, wait, eventId]) => ({ id, activity, wait, eventId }));
  const holds = (drawn, size) => {
    let at = 10;
    const events = drawn.map(({ id, activity, wait, eventId }) => {
      at += wait;
      return eventOf(`${id} ${activity} ${at} e${eventId}`);
    });
    const options = { model, closedBy: ["E"], idle: "20h", remember: "30h", maxCases: 6, alarmsPerDay: 2, delay: 1 };
    expect(inBatches(new Monitor(options), events, size)).toEqual(inBatches(new Monitor(options), events, 1));
  };
  fc.assert(fc.property(fc.array(text, { maxLength: 300, size: "max" }), fc.constantFrom(5, 1000), holds), {
    seed: 1,
    numRuns: 60,
  });
});

test("a new model takes over the open cases, and their alarms stand", async () => {
  const { lines } = await streamOf({ cases: 60 });
  const half = lines.findIndex((line, at) => at > 100 && line.includes("Skip Check")) + 1;
  const monitor = new Monitor({ model, missCost: 2, actionCost: 1 });
  const before = monitor.pushAll(lines.slice(0, half));
  monitor.swap(otherModel);
  const after = monitor.pushAll([lines[half - 1], ...lines.slice(half)]);
  expect(after.shift().ignored).toBe("repeated");
  expect(byCase(after)).toEqual(byCase(new Monitor({ model: otherModel }).pushAll(lines).slice(half)));
  const alarmed = [...before, ...after].flatMap((result) => (result.alarm ? result.case : []));
  expect(alarmed.length).toBeGreaterThan(1);
  expect(alarmed).toEqual([...new Set(alarmed)]);
  expect(() => monitor.swap({ ...model, prefixes: undefined })).toThrow(/finished cases only/);
});

test("drift is told when it is there, and only then", async () => {
  const noticesOf = (lines) => {
    const notices = [];
    // The delay spares the reasons of hundreds of alarms.
    new Monitor({ model, delay: 10, onNotice: (text) => notices.push(text) }).pushAll(lines);
    return notices;
  };
  const { lines } = await streamOf({ cases: 1200 });
  const renamed = (from, to) => lines.slice(0, 1000).map((line) => line.replace(from, to));
  expect(noticesOf(lines)).toEqual([]);
  expect(noticesOf((await streamOf({ cases: 1200, share: 0.6 })).lines)).toEqual([
    expect.stringMatching(/^Drift: \d+% of recent scores are above/),
  ]);
  expect(noticesOf(renamed('"E"', '"Escalate"'))).toContain(
    'Drift: the activity "Escalate" was not in the training log.',
  );
  expect(noticesOf(renamed('"cost"', '"price"'))).toContainEqual(expect.stringMatching(/no event so far has "cost"/));
});

test("fields go by the training log's names, the plain ones or the usual ones", async () => {
  const past = plantedCases({ cases: 100 });
  const renamed = ({ case: id, activity, time, resource, ...rest }) => ({
    "Case ID": id,
    Step: activity,
    When: time,
    User: resource,
    ...rest,
  });
  const trained = await train(await logFromEvents(past.events.map(renamed)), { labels: past.labels, prefixes: 4 });
  const scoresOf = (events) =>
    new Monitor({ model: trained }).pushAll(events).map((result) => result.score ?? result.error);
  const events = past.events.slice(0, 20);
  const shouted = events.map((event) =>
    Object.fromEntries(Object.entries(event).map(([key, value]) => [key.toUpperCase(), value])),
  );
  const expected = [...score(await logFromEvents(events.map(renamed)), { model: trained, everyPrefix: true })].map(
    (row) => row.score,
  );
  for (const spelled of [events.map(renamed), events, shouted]) expect(scoresOf(spelled)).toEqual(expected);
});

describe("the command", () => {
  const piped = (input, ...args) =>
    finished(process.execPath, [BIN, "monitor", "--model", modelFile, ...args], { input });

  test("answers each line, and a bad one stops nothing", () => {
    const good = (text) => JSON.stringify(eventOf(text));
    const bad = [
      "{oops",
      "[1]",
      '{"case":"1","time":"2024-01-01"}',
      '{"case":"1","activity":"B","time":"01/02/2024"}',
      '{"case":"1","activity":"B"}',
      `"${"x".repeat(3 << 20)}"`,
    ];
    const { stdout, stderr, status } = piped(`\ufeff${good("1 A 0")}\r\n\n${bad.join("\n")}\n${good("1 B 1")}`);
    const results = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const errors = [/not JSON/, /must be an object/, /no "activity"/, /could be two/, /no "time"/, /over a million/];
    const codes =
      "not-json event-not-object missing-event-field unreadable-time missing-event-field line-too-long".split(" ");
    expect(results).toEqual([
      { case: "1", prefix: 1, score: expect.any(Number), alarm: false },
      ...errors.map((error, at) => ({
        line: at + 3,
        error: expect.stringMatching(error),
        code: codes[at],
        fields: expect.any(Object),
      })),
      expect.objectContaining({ prefix: 2 }),
    ]);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/Line 3: .*Took 2 events. Refused 6 lines/s)]);
  });

  test("names options as flags in its notices", () => {
    const { stderr } = piped(
      ["1 A 0", "2 A 1"].map((text) => JSON.stringify(eventOf(text))).join("\n"),
      "--max-cases",
      "1",
    );
    expect(stderr).toContain("Name --closed-by, or raise --max-cases.");
  });

  test("answers a line before the next one comes", async () => {
    const run = offpathStarted("monitor", "--model", modelFile);
    run.child.stdin.write(`${JSON.stringify(eventOf("1 A 0"))}\n`);
    expect(JSON.parse(await until(() => run.stdout)).prefix).toBe(1);
    run.child.stdin.end();
    expect(await run.ended).toBe(0);
  });

  test("replays a log in time order, with the very digits of score", async () => {
    const { events, log } = await plantedLog({ cases: 40, seed: 3 });
    const path = file(csvOf(events.toReversed()));
    const lines = piped("", "--replay", path).stdout.trim().split("\n");
    const cells = lines.map((line) => /"case":"(.*?)","prefix":(\d+),"score":([\d.]+)/.exec(line).slice(1).join());
    const expected = (await offpathHere("score", path, "--model", modelFile, "--every-prefix")).stdout
      .trim()
      .split("\n")
      .slice(1);
    expect(cells.toSorted()).toEqual(expected.map((row) => row.replace(/,\w+$/, "")).sort());
    const inTimeOrder = events.toSorted((a, b) => a.time - b.time).map((event) => event.case);
    expect([cells.map((row) => row.split(",")[0]), [...replay(log)].map((event) => event.case)]).toEqual([
      inTimeOrder,
      inTimeOrder,
    ]);
  });
});

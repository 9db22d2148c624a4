import { describe, expect, test } from "vitest";
import { explain, findings, loadModel, logFromEvents, saveModel, score, train } from "../../src/index.ts";
import { offHours } from "../../src/normality/habits/off-hours.ts";
import { file } from "../support/files.ts";
import { logOf } from "../support/logs.ts";
import { audited, flaggedBy, idsOf, orderEvents, several } from "../support/orders.ts";

/** For each fault: its reason in a log of 500 orders that has it once, and the positions of the events that show it. */
const REASONS = {
  skipped: [/^Approve is missing before Receive; 99\.8% of 500 cases with Receive have it$/, [3]],
  added: [/^Change Bank occurs; hardly any case that the model learnt from has it$/, [5]],
  repeated: [/^Pay occurs more than once; 99\.8% of 500 cases with Pay have it only once$/, [5, 6]],
  misplaced: [/^Approve comes before Check; 99\.8% of 499 cases with Approve have Check first$/, [2, 3]],
  outsider: [/^Pay is done by porter \d; that is so in at most 1 of 500 cases with Pay$/, [5]],
  twoDuties: [/^One person does both Create and Approve; 99\.8% of 499 cases with both steps have two people/, [1, 3]],
  rush: [
    /^Approve comes only 2 min after Check; 99\.8% of 498 cases with Approve directly after Check wait more than .* typically [45](\.\d)? h$/,
    [2, 3],
  ],
  delay: [
    /^Pay comes 71 d after Receive; 99\.[68]% of 499 cases with Pay directly after Receive wait less than/,
    [4, 5],
  ],
  night: [/^Pay is done between 1\d:00 and 24:00; 99\.8% of 500 cases with Pay have it only at other hours$/, [5]],
  weekend: [/^Close is done at the weekend; 99\.8% of 500 cases with Close have it only on weekdays$/, [6]],
  // The order of pens that is dear for its kind breaks the same habit.
  hundredfold: [/^amount at \w+ is 200,000; 99\.6% of 500 cases .* for their goods, which for laptops is/],
  dearForItsKind: [/^amount at \w+ is 2,000; 99\.6% of 500 cases .* which for pens is \d+/],
  overpaid: [
    /^amount at Pay is 1\.5 times the amount at Create; 99\.8% of 500 cases with both values stay under/,
    [1, 5],
  ],
};
const KINDS = Object.keys(REASONS);
const once = Object.fromEntries(KINDS.map((kind, at) => [100 + 10 * at, kind]));
const idOf = (kind) => `o${100 + 10 * KINDS.indexOf(kind)}`;
const events = orderEvents({ cases: 500, faults: once });
const { log, model, flagged } = await audited(events);
const logOdds = (chance) => Math.log(chance / (1 - chance));
/** Slow work is everywhere, so a delay by itself need not be flagged. */
const withoutDelay = (ids) => ids.filter((id) => id !== idOf("delay"));
const firstOf = (given, by, count) =>
  [...score(given, { model: by })]
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map((row) => row.case);
const without = (column) => events.map(({ [column]: _, ...rest }) => rest);

describe("a single fault", () => {
  test.each(KINDS)("%s is told with its words, counts and events", (kind) => {
    const { reasons } = explain(log, { model, case: idOf(kind) });
    const [words, positions] = REASONS[kind];
    expect(reasons.map(({ text }) => text)).toContainEqual(expect.stringMatching(words));
    const reason = reasons.find(({ text }) => words.test(text));
    // A value that is odd at two steps may be told at either.
    expect(reason.events.map(({ position }) => position)).toEqual(
      positions ?? [reason.text.includes("at Pay") ? 5 : 1],
    );
    expect(reason.gap).toEqual(kind === "skipped" ? { activity: "Approve", before: 3 } : undefined);
  });

  test("tops the ranking and is flagged, and a sound case is given no reason", () => {
    expect(firstOf(log, model, KINDS.length).sort()).toEqual(idsOf(once));
    expect(withoutDelay(flagged)).toEqual(withoutDelay(idsOf(once)));
    expect(explain(log, { model, case: "o1" }).reasons).toEqual([]);
  });

  test("is flagged in a later log too, by a model that never saw one", async () => {
    const clean = await audited(orderEvents({ seed: 2 }));
    expect(clean.flagged.length).toBeLessThanOrEqual(2);
    const found = flaggedBy(log, clean.model);
    expect(found).toEqual(expect.arrayContaining(withoutDelay(idsOf(once))));
    expect(found.length).toBeLessThanOrEqual(KINDS.length + 3);
  });
});

test("schemes of a dozen cases each top the ranking, and those against a control are flagged", async () => {
  const kinds = ["skipped", "twoDuties", "overpaid", "repeated", "hundredfold", "outsider", "added"];
  const schemes = kinds.map((kind, at) => several(kind, 12, 100 + at));
  const faults = Object.assign({}, ...schemes);
  const many = await audited(orderEvents({ cases: 3000, faults }));
  expect(firstOf(many.log, many.model, 100)).toEqual(expect.arrayContaining(idsOf(faults)));
  expect(many.flagged).toEqual(expect.arrayContaining(schemes.slice(0, 4).flatMap(idsOf)));
  expect(explain(many.log, { model: many.model, case: "o100" }).reasons[0].text).toBe(
    "Approve is missing before Receive; 99.6% of 3,000 cases with Receive have it",
  );
});

test("a look-alike with an excuse is not flagged, and the same steps without one are", async () => {
  const unapproved = (terms) => (steps) => {
    steps.splice(2, 1);
    for (const step of steps) step.terms = terms;
  };
  const faults = { ...several(unapproved("contract"), 50, 3), 100: unapproved("spot") };
  const excused = await audited(orderEvents({ cases: 500, faults }).map((event) => ({ terms: "spot", ...event })));
  expect(excused.flagged).toEqual(["o100"]);
  expect(explain(excused.log, { model: excused.model, case: "o100" }).reasons[0].text).toBe(
    "Approve is missing before Receive; 99.8% of 450 cases with Receive and terms other than contract have it",
  );
});

test("a case is not odd for being cut by the log's period, but is for stopping long before its end", async () => {
  const stopped = (steps) => steps.splice(4);
  const whole = orderEvents({ cases: 800, faults: { 300: stopped } });
  // From the Wednesday of the first week to that of the last, in which eight orders run each.
  const [from, to] = [whole[3].time.slice(0, 10), whole.at(-2).time.slice(0, 10)];
  const cut = await audited(whole.filter(({ time }) => time >= from && time < to));
  expect(cut.flagged).toEqual(["o300"]);
  expect(explain(cut.log, { model: cut.model, case: "o300" }).reasons[0]).toMatchObject({
    text: expect.stringMatching(/^The case ends without (Pay|Close); 99\.9% of 784 finished cases have it$/),
    gap: { before: 5 },
  });
});

describe("other shapes of log", () => {
  const FLOW = ["skipped", "added", "repeated", "misplaced"];

  test.each([
    ["time", [...FLOW, "outsider", "twoDuties", "hundredfold", "overpaid"], "weekend"],
    ["resource", [...FLOW, "rush", "night", "hundredfold", "overpaid"], "twoDuties"],
  ])("without a %s, what still shows is flagged", async (column, shown, hidden) => {
    const found = (await audited(without(column))).flagged;
    expect(found).toEqual(expect.arrayContaining(shown.map(idOf)));
    expect(found).not.toContain(idOf(hidden));
    expect(idsOf(once)).toEqual(expect.arrayContaining(found));
  });

  test("a start and its completion are one step", async () => {
    const paired = await audited(
      events.flatMap((event) => [
        { ...event, lifecycle: "start", time: new Date(Date.parse(event.time) - 30_000) },
        { ...event, lifecycle: "complete" },
      ]),
    );
    expect(withoutDelay(paired.flagged)).toEqual(withoutDelay(idsOf(once)));
    const { reasons } = explain(paired.log, { model: paired.model, case: idOf("repeated") });
    expect(reasons[0].text).toMatch(REASONS.repeated[0]);
    expect(reasons[0].events.map(({ position }) => position)).toEqual([10, 12]);
  });

  test("a column of verdicts changes no score", async () => {
    const marked = await audited(
      events.map((event) => ({ ...event, label: flagged.includes(event.case) ? "deviant" : "normal" })),
    );
    expect([...score(marked.log, { model: marked.model })]).toEqual([...score(log, { model })]);
  });

  test("numbers that are 0, negative or huge give scores and plain reasons", async () => {
    const paying = (amount) => (steps) => Object.assign(steps[4], { amount });
    const odd = orderEvents({ cases: 200, faults: { 10: paying(0), 20: paying(-70), 30: paying(3e11 + 0.25) } });
    const result = await audited(odd);
    for (const row of score(result.log, { model: result.model })) expect(row.score >= 0 && row.score <= 1).toBe(true);
    const told = (id) => explain(result.log, { model: result.model, case: id }).reasons.map(({ text }) => text);
    expect(told("o10").join()).toContain("amount at Pay is 0;");
    expect(told("o20").join()).toContain("amount at Pay is -70;");
    expect(told("o30").join()).toContain("amount at Pay is 300,000,000,000;");
  });

  test("30 cases of one activity are enough and flag nothing, and 29 are refused", async () => {
    const same = await logOf(...new Array(30).fill("A"));
    expect(flaggedBy(same, await train(same))).toEqual([]);
    await expect(train(await logOf(...new Array(29).fill("A")))).rejects.toThrow(/has 29 cases, and it takes 30/);
  });
});

describe("with three labels of one scheme", async () => {
  const faults = { ...once, ...several("twoDuties", 8, 301) };
  const both = await logFromEvents(orderEvents({ cases: 500, faults }));
  const [alone, joined] = [await train(both), await train(both, { labels: ["o301", "o311", "o321"] })];

  test("as with none, the contributions add up to the score", () => {
    expect([joined.parts.length > 0, !!joined.normality]).toEqual([true, true]);
    for (const given of [alone, joined])
      for (const row of [...score(both, { model: given })].filter((_, at) => at < 3 || faults[at])) {
        const { baseline, reasons, rest, ...told } = explain(both, { model: given, case: row.case, count: 50 });
        const total = reasons.reduce((sum, { contribution }) => sum + contribution, baseline + rest);
        expect(told.score).toBe(row.score);
        if (row.score < 1 - 1e-6) expect(total).toBeCloseTo(logOdds(row.score), 3);
        else expect(total).toBeGreaterThan(13);
        if (given === alone && row.verdict === "deviant") expect(rest).toBeLessThan((total - baseline) / 4);
      }
  });

  test("the ranking and the verdicts are no worse than with none, and the whole scheme is flagged", () => {
    const hits = (ids) => ids.filter((id) => faults[id.slice(1)]).length;
    const count = idsOf(faults).length;
    const f1 = (ids) => (2 * hits(ids)) / (ids.length + count);
    expect(hits(firstOf(both, joined, count))).toBeGreaterThanOrEqual(hits(firstOf(both, alone, count)));
    expect(f1(flaggedBy(both, joined))).toBeGreaterThanOrEqual(f1(flaggedBy(both, alone)));
    expect(flaggedBy(both, joined)).toEqual(expect.arrayContaining(idsOf(several("twoDuties", 8, 301))));
  });
});

describe("its file", () => {
  test("gives the same scores and reasons", async () => {
    const path = file("");
    await saveModel(model, path);
    const loaded = await loadModel(path);
    expect([...score(log, { model: loaded })]).toEqual([...score(log, { model })]);
    for (const id of flagged)
      expect(explain(log, { model: loaded, case: id })).toEqual(explain(log, { model, case: id }));
  });

  const { normality } = model;
  const { counts, habits } = normality;
  test.each([
    ["no normality and no classifier", undefined],
    ["a habit about no activity of its plan", { ...normality, habits: [{ ...habits[0], activity: 99 }] }],
    ["a habit broken more often than tested", { ...normality, habits: [{ ...habits[0], cases: 5, broken: 6 }] }],
    ["too few weights", { ...normality, slopes: normality.slopes.slice(1) }],
    ["counts that form no tree", { ...normality, counts: { ...counts, parent: counts.parent.with(5, 9) } }],
    ["a count too few", { ...normality, counts: { ...counts, count: counts.count.slice(0, -1) } }],
  ])("is refused with %s", async (_, damaged) => {
    const path = file("");
    await saveModel({ ...model, normality: damaged }, path);
    await expect(loadModel(path)).rejects.toMatchObject({ code: "damaged-model" });
  });
});

test("a burst of work at night is told apart from late and early workers", () => {
  const byHour = Int32Array.from({ length: 24 }, (_, hour) => (hour >= 7 && hour < 22 ? 400 : 15));
  byHour.set([9, 4, 0, 12, 0, 1, 8]);
  expect(offHours(byHour)).toContainEqual({ hours: [3, 4], apart: true });
  byHour.set([9, 7, 6, 12, 5, 7, 8]);
  expect(offHours(byHour).filter(({ apart }) => apart)).toEqual([]);
});

test("whoever changes something and pays next is told, although colleagues share both steps", async () => {
  const changedBy = (isPayer) => (events) => {
    const resource = isPayer ? events[4].resource : events[4].resource === "cashier 1" ? "cashier 2" : "cashier 1";
    events.splice(4, 0, {
      ...events[4],
      activity: "Change Bank",
      resource,
      amount: undefined,
      time: events[4].time - 600_000,
    });
  };
  const alone = several(changedBy(true), 6, 5);
  const given = await logFromEvents(
    orderEvents({ cases: 500, faults: { ...alone, ...several(changedBy(false), 12) } }),
  );
  const found = (await findings(given)).findings.find(({ title }) =>
    title.startsWith("One person does Change Bank and then Pay"),
  );
  expect(found.cases).toEqual(idsOf(alone));
});

import { describe, expect, test } from "vitest";
import { explain, logFromEvents, Monitor, overview, score, scoreInJobs, suggest, train } from "../../src/index.ts";
import { modelText, parseModel } from "../../src/model/model-file.ts";
import { plantedCases } from "../support/logs.ts";

const STAFF = ["ann", "bob", "cyd", "dee", "eve", "fay"];
/** Deviants show in an activity, in a clerk or in an amount. `weight` means nothing. */
function casesOf(seed, cases = 900) {
  const { events, deviants } = plantedCases({
    cases,
    seed,
    share: 0.2,
    extra: ({ random }) => ({
      clerk: random.pick(STAFF),
      amount: 10.5 + random.below(990),
      weight: 1.5 + random.below(50),
    }),
  });
  const suspect = events.filter(({ clerk, amount }) => clerk === "fay" || amount > 880).map((event) => event.case);
  const all = new Set([...deviants, ...suspect]);
  const ids = [...new Set(events.map((event) => event.case))];
  return { events, labels: ids.map((id) => ({ case: id, label: all.has(id) ? "deviant" : "normal" })) };
}

const [past, later] = [casesOf(1), casesOf(2)];
const pastLog = await logFromEvents(past.events);
const model = await parseModel(modelText(await train(pastLog, { labels: past.labels })), "the model");
const early = await train(pastLog, { labels: past.labels, prefixes: 5 });

const changed = (change, events = later.events) => events.map((event) => ({ ...event, ...change(event) }));
const logWith = (...args) => logFromEvents(changed(...args));
const renaming = (names) => (event) => ({ activity: names[event.activity] ?? event.activity });
const renamed = renaming({ "Skip Check": "Waive = yes" });
const anonymised = ({ clerk }) => ({ clerk: `user ${STAFF.indexOf(clerk)}` });
const inCents = ({ amount }) => ({ amount: 100 * amount });
const scoresOf = (log, options = {}) => Array.from(score(log, { model, ...options }), (row) => row.score);
const changesIn = (log, options = {}) =>
  score(log, { model, ...options }).notices.filter((text) => /^Changed/.test(text));

describe.each([
  ["a renamed activity", renamed, /"Skip Check" seems to be called "Waive = yes" now/],
  ["anonymised clerks", anonymised, /100% of the values of "clerk" are new/],
  ["amounts in cents", inCents, /"amount" are about 100 times larger/],
])("%s", (_, change, message) => {
  test("is refused by every command that takes a model, unless changes are allowed", async () => {
    const log = await logWith(change);
    expect(() => score(log, { model })).toThrow(message);
    expect(() => score(log, { model: early })).toThrow(message);
    expect(() => scoreInJobs(log, { model, threads: 2 })).toThrow(message);
    expect(() => explain(log, { model, case: "s2-1" })).toThrow(message);
    expect(() => overview(log, { model })).toThrow(message);
    await expect(suggest(log, { model })).rejects.toThrow(message);
    expect(changesIn(log, { allowChanges: true })).toEqual([expect.stringMatching(message)]);
  });

  test("is only told in a small file and by a monitor", async () => {
    const small = later.events.filter((event) => Number(event.case.slice(3)) < 95);
    expect(changesIn(await logWith(change, small))).toHaveLength(1);
    const told = expect.stringMatching(message);
    const notices = [];
    new Monitor({ model: early, onNotice: (text) => notices.push(text) }).pushAll(changed(change));
    expect(notices.filter((text) => message.test(text))).toEqual([told]);
  });
});

test("--rename, either way round, and --scale give the scores of the unchanged log", async () => {
  const log = await logWith((event) => ({ ...renamed(event), ...inCents(event) }));
  const scores = scoresOf(await logFromEvents(later.events));
  for (const rename of ["Skip Check=Waive = yes", "Waive = yes=Skip Check"]) {
    const options = { rename: [rename], scale: ["amount=0.01"] };
    expect([scoresOf(log, options), changesIn(log, options)]).toEqual([scores, []]);
  }
  expect(() => scoresOf(log, { rename: ["Skip Chek=Waive"] })).toThrow(/nearest are "Skip Check"/);
  expect(() => scoresOf(log, { scale: ["amount"] })).toThrow(/takes COLUMN=FACTOR/);
  expect(() => scoresOf(log, { scale: ["clerk=2"] })).toThrow(/holds no numbers/);
});

test("a model without a baseline tells the changes that its profile shows", async () => {
  const log = await logWith((event) => ({
    ...renaming({ B: "Book" })(event),
    ...anonymised(event),
    ...inCents(event),
  }));
  expect(changesIn(log, { model: { ...model, baseline: undefined } })).toEqual(
    [/"B" seems to be called "Book"/, /"clerk" are new/, /100 times larger/].map((text) => expect.stringMatching(text)),
  );
});

test("an ignored column is not compared", async () => {
  expect(changesIn(await logFromEvents(changed(anonymised), { ignore: ["clerk"] }))).toEqual([]);
});

test("a log with none of the model's activities is refused", async () => {
  const log = await logWith(({ activity }) => ({ activity: `step ${activity}` }));
  expect(() => score(log, { model })).toThrow(/100% of the activities in "activity" are new/);
});

test("a change that the model does not rely on is only told", async () => {
  const log = await logWith(({ weight }) => ({ weight: 1000 * weight }));
  expect(changesIn(log)).toEqual([expect.stringMatching(/"weight" are about 1,000 times larger/)]);
});

test("a column whose values turned over all through training is not refused for new ones", async () => {
  const inTeams = ({ case: id, clerk }) => ({ clerk: `${clerk} ${id.slice(0, 2)} ${Math.floor(id.slice(3) / 60)}` });
  const trained = await train(await logWith(inTeams, past.events), { labels: past.labels });
  expect(changesIn(await logWith(inTeams), { model: trained })).toEqual([expect.stringMatching(/"clerk" are new/)]);
});

test("later cases, one case and young cases give no notice, although a number grows along each case", async () => {
  const positions = (events) => {
    let position = 0;
    return events.map((event, at) => {
      position = events[at - 1]?.case === event.case ? position + 1 : 1;
      return { ...event, position, paid: event.amount * 30 ** position };
    });
  };
  const trained = await train(await logFromEvents(positions(past.events)), { labels: past.labels, prefixes: 5 });
  const events = positions(later.events);
  for (const keep of [() => true, (event) => event.case === "s2-1", ({ position }) => position === 1])
    expect(changesIn(await logFromEvents(events.filter(keep)), { model: trained })).toEqual([]);
});

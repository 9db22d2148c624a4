import { expect, test } from "vitest";
import { range } from "../../src/core/arrays.ts";
import { LogEncoder } from "../../src/features/rows/matrix.ts";
import { logFromEvents, Monitor, replay, score, train } from "../../src/index.ts";
import { denseCases } from "../support/matrices.ts";

const day = (number) => new Date(Date.UTC(2024, 0, number)).toISOString().slice(0, 10);

/** Each case is ordered at noon and paid ten days later. Every fourth is due before that. */
function invoices(columnsOf, cases = 60) {
  return range(cases).reduce(
    ({ events, labels }, at) => {
      const isLate = at % 4 === 0;
      const step = (activity, after) => ({ case: `c${at}`, activity, time: `${day(at + after)}T12:00:00Z` });
      const columns = columnsOf(at, isLate);
      return {
        events: [...events, { ...step("Order", 0), ...columns }, { ...step("Pay", 10), ...columns }],
        labels: [...labels, { case: `c${at}`, label: isLate ? "deviant" : "normal" }],
      };
    },
    { events: [], labels: [] },
  );
}

/** The features of the first case that are not 0, after each of its two events. */
async function featuresOf(columnsOf, options) {
  const { events, labels } = invoices(columnsOf);
  const log = await logFromEvents(events);
  const { plan } = await train(log, { labels, learner: "linear", encoding: ["dates", "length"], ...options });
  const encoder = new LogEncoder(log, plan);
  const [rows] = denseCases(encoder.prefixes(range(1), Int32Array.of(2)));
  const { features } = encoder.encoder;
  return rows.map((row) =>
    Object.fromEntries(
      features.flatMap(({ name, family }, at) => (family === "dates" && row[at] ? [[name, row[at]]] : [])),
    ),
  );
}

test("a date becomes distances from the events, however it is written", async () => {
  const dayFirst = (iso) => iso.split("-").reverse().join(".");
  for (const spelled of [String, dayFirst])
    expect(await featuresOf((at) => ({ "due date": spelled(day(at + 7)) }), { prefixes: 2 })).toEqual([
      {
        "due date is given": 1,
        "days from due date to the latest event": -6.5,
        "fewest days from due date to an event": -6.5,
        "most days from due date to an event": -6.5,
      },
      {
        "due date is given": 1,
        "days from due date to the latest event": 3.5,
        "fewest days from due date to an event": -6.5,
        "most days from due date to an event": 3.5,
        "events on a day after due date": 1,
      },
    ]);
});

test("a running case sees a date that nobody planned only once it has passed", async () => {
  const columns = (at) => ({ cleared: day(at + 10), created: day(at) });
  const [ordered, paid] = await featuresOf(columns, { prefixes: 2 });
  expect(ordered["days from created to the latest event"]).toBe(0.5);
  expect(Object.keys({ ...ordered, ...paid }).filter((name) => name.includes("cleared"))).toEqual([]);
  for (const options of [{}, { prefixes: 2, keep: ["cleared"] }])
    expect((await featuresOf(columns, options))[0]["days from cleared to the latest event"]).toBe(-9.5);
});

test.each(["9999-12-31", "2099-12-31", "1970-01-01", "1900-01-01"])("the placeholder %s is no date", async (mark) => {
  expect(await featuresOf((at) => ({ due: at ? day(at) : mark }))).toEqual([{}, {}]);
});

test("a model finds the late payments of a later period by their due date", async () => {
  const { events, labels } = invoices((at, isLate) => ({ due: day(at + (isLate ? 5 : 20) + (at % 3)) }), 120);
  const model = await train(await logFromEvents(events.slice(0, 160)), {
    labels: labels.slice(0, 80),
    learner: "trees",
  });
  const verdicts = [...score(await logFromEvents(events.slice(160)), { model })].map(({ verdict }) => verdict);
  expect(verdicts).toEqual(labels.slice(80).map(({ label }) => label));
});

test("a date that only the deviants have is left out", async () => {
  const { events, labels } = invoices((at, isLate) => ({ investigated: isLate ? day(at + 50) : "" }));
  const { report } = await train(await logFromEvents(events), { labels, learner: "linear" });
  expect(report.leftOut).toEqual([{ column: "investigated", reason: "restates the labels" }]);
});

test("a monitor reads dates, a pattern of times and an id of two columns as training did", async () => {
  const { events, labels } = invoices((at, isLate) => ({ due: day(at + (isLate ? 5 : 20)) }));
  const rows = events.map(({ case: document, time, ...rest }) => ({
    ...rest,
    document,
    item: 10,
    time: `${time.slice(8, 10)}${time.slice(5, 7)}${time.slice(0, 4)}/12`,
  }));
  const log = await logFromEvents(rows, { caseColumn: "document+item", dateFormat: "DDMMYYYY/HH" });
  const known = labels.map((entry) => ({ ...entry, case: `${entry.case}+10` }));
  const model = await train(log, { labels: known, prefixes: 2, learner: "linear" });
  const scoresOf = (results) => Object.fromEntries(results.map((row) => [`${row.case} ${row.prefix}`, row.score]));
  const withDates = rows.map((row) => ({ ...row, due: new Date(row.due) }));
  for (const streamed of [rows, withDates, [...replay(log)].map((event) => JSON.parse(JSON.stringify(event)))])
    expect(scoresOf(new Monitor({ model }).pushAll(streamed))).toEqual(
      scoresOf([...score(log, { model, everyPrefix: true })]),
    );
});

test("a monitor joins a date and its time of day as training did", async () => {
  const { events, labels } = invoices((_, isLate) => ({ UTIME: isLate ? "230500" : "090500" }));
  const rows = events.map(({ time, ...rest }) => ({ ...rest, UDATE: time.slice(0, 10).replaceAll("-", "") }));
  const log = await logFromEvents(rows);
  const model = await train(log, { labels, prefixes: 2, learner: "linear", encoding: ["time"] });
  const [late, timely] = [0, 2].map((at) => new Monitor({ model }).push(rows[at]).score);
  expect(late).toBe([...score(log, { model, everyPrefix: true })][0].score);
  expect(late).toBeGreaterThan(timely + 0.3);
});

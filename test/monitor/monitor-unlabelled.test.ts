import { describe, expect, test } from "vitest";
import { explain, logFromEvents, Monitor, replay, score, serveMonitor, train } from "../../src/index.ts";
import { idsOf, orderEvents, several } from "../support/orders.ts";
import { freshStore } from "../support/reviews.ts";

const known = several("twoDuties", 4);
const past = await logFromEvents(orderEvents({ cases: 600, faults: known }));
const MODELS = {
  "no labels": await train(past, { prefixes: 7 }),
  "three labels": await train(past, { prefixes: 7, labels: idsOf(known).slice(1) }),
};

/** All in one week. */
const faults = { 17: "skipped", 18: "twoDuties", 19: "repeated", 20: "added", 21: "overpaid", 22: "outsider" };
const log = await logFromEvents(orderEvents({ cases: 40, faults, seed: 2 }), { like: past.layout });
const events = [...replay(log)];
const byCase = (rows) => rows.map((row) => `${row.case} ${row.prefix} ${row.score}`).sort();
const alarmsIn = (results) => results.filter(({ alarm }) => alarm);

describe.each(Object.entries(MODELS))("with %s", (name, model) => {
  const results = new Monitor({ model }).pushAll(events);

  test("scores equal those of score --every-prefix, in batches or one by one", () => {
    expect([!!model.normality, model.parts.length > 0]).toEqual([true, name !== "no labels"]);
    expect(byCase(results)).toEqual(byCase([...score(log, { model, everyPrefix: true })]));
    const monitor = new Monitor({ model });
    expect(events.map((event) => monitor.push(event))).toEqual(results);
  });

  test("an alarm comes at the event that breaks the habit, with the reason that explain gives", () => {
    const alarms = alarmsIn(results).sort((a, b) => a.case.localeCompare(b.case));
    expect(alarms.map((alarm) => [alarm.case, alarm.prefix, alarm.reasons.join()])).toEqual([
      ["o17", 3, expect.stringContaining("Approve is missing before Receive; 100% of 600 cases")],
      ["o18", 3, expect.stringContaining("One person does both Create and Approve; 99.3% of 600 cases")],
      ["o19", 6, expect.stringContaining("Pay occurs more than once")],
      ["o20", 5, expect.stringContaining("Change Bank occurs")],
      ["o21", 5, expect.stringContaining("is 1.5 times the amount at Create")],
      ["o22", 5, expect.stringContaining("Pay is done by porter")],
    ]);
    for (const { case: id, prefix, reasons } of alarms)
      expect(explain(log, { model, case: id, prefix }).reasons.map(({ text }) => text)).toContain(reasons[0]);
  });

  // In the midst of the week of the faults.
  const cut = events.findIndex((event) => event.case === "o19" && event.activity === "Receive");

  test("a restart from the store changes nothing", async () => {
    const store = freshStore();
    const sent = [];
    for (const part of [events.slice(0, cut), events.slice(cut)]) {
      const service = await serveMonitor({ model, store, port: 0 });
      sent.push(...(await service.send(part).finally(service.close)));
    }
    expect(sent).toEqual(results);
  });

  test("swapped in for any other model, it scores as if it had seen all events", () => {
    for (const other of Object.values(MODELS)) {
      const monitor = new Monitor({ model: { ...other } });
      monitor.pushAll(events.slice(0, cut));
      monitor.swap(model);
      expect(byCase(monitor.pushAll(events.slice(cut)))).toEqual(byCase(results.slice(cut)));
    }
  });

  test("costs set the level, and a budget is kept", () => {
    const costly = alarmsIn(new Monitor({ model, missCost: 10, actionCost: 9 }).pushAll(events));
    const reaching = new Set(results.filter((result) => result.score >= 0.9).map((result) => result.case));
    expect(new Set(costly.map((alarm) => alarm.case))).toEqual(reaching);
    expect(reaching.size).toBeGreaterThan(0);
    const budgeted = new Monitor({ model, alarmsPerDay: 1 }).pushAll(events);
    const days = events.flatMap(({ time }, at) => (budgeted[at].alarm ? new Date(time).toJSON().slice(0, 10) : []));
    expect(new Set(days).size).toBe(days.length);
    expect(days.length).toBeGreaterThanOrEqual(3);
    expect(idsOf(faults)).toEqual(expect.arrayContaining(alarmsIn(budgeted).map((alarm) => alarm.case)));
  });
});

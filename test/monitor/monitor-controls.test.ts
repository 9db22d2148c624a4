import { expect, test } from "vitest";
import { logFromEvents, Monitor, replay, serveMonitor, train } from "../../src/index.ts";
import { MonitorContext } from "../../src/monitor/engine/context.ts";
import { Tracker } from "../../src/monitor/engine/tracker.ts";
import { parseControls, runControls } from "../../src/rules/controls/controls.ts";
import { orderEvents } from "../support/orders.ts";
import { freshStore } from "../support/reviews.ts";

const past = await logFromEvents(orderEvents({ cases: 100 }));
const model = await train(past, { prefixes: 7 });
const faults = { 9: "skipped", 10: "twoDuties", 11: "repeated", 12: "added", 13: "overpaid", 14: "night" };
const withUnread = (event, at) => ({ ...event, invoice: `R-${Number(event.case.slice(1)) % 20}`, row: at });
const log = await logFromEvents(orderEvents({ cases: 40, faults, seed: 2 }).map(withUnread), { like: past.layout });
const events = [...replay(log)];
const controls = `
Unapproved: Event[Pay] where not after Approve
Never approved: count[Approve] = 0
Own order: Same Person[Create, Approve]
Twice: count[Pay] > 1
Bank: Existence[Change Bank]
Overpaid: amount of Pay is more than 5% over amount of Create
Night: hour of Pay >= 22
Same invoice: Duplicate[invoice] at Pay within 18 days
Much: sum of amount by goods within 3 days > 7000`;
const options = { model, controls, closedBy: ["Close"] };
const results = new Monitor(options).pushAll(events);

test("each control alarms for the cases, and at the events, that findings gives", () => {
  for (const { name, cases, positions } of runControls(log, parseControls(controls), options).results) {
    const alarms = results.filter((result) => result.alarm && result.controls?.includes(name));
    expect(cases.length, name).toBeGreaterThan(0);
    expect(alarms.map((alarm) => `${alarm.case} ${alarm.prefix}`).sort(), name).toEqual(
      cases.map((one, at) => `${log.caseIds[one]} ${positions[at]}`).sort(),
    );
  }
  expect(results.flatMap(({ reasons }) => reasons ?? [])).toContain("Control broken: Same invoice, with o0");
});

test("batches change nothing, and the model's alarms stay", () => {
  const monitor = new Monitor({ ...options, keepEvents: false });
  expect(events.map((event) => monitor.push(event))).toEqual(results);
  for (const [at, { alarmId }] of new Monitor({ model, closedBy: ["Close"] }).pushAll(events).entries())
    if (alarmId) expect(results[at].alarmId).toBe(alarmId);
});

test("restarts change nothing", async () => {
  const [store, sent] = [freshStore(), []];
  for (let from = 0; from < events.length; from += 65) {
    const service = await serveMonitor({ ...options, store, port: 0 });
    sent.push(...(await service.send(events.slice(from, from + 65)).finally(service.close)));
  }
  expect(sent).toEqual(results);
});

test("each broken control is an alarm with an id of its own", () => {
  const [tracker, heard] = [new Tracker(new MonitorContext(options), undefined), []];
  tracker.onAlarm = (alarm) => heard.push(alarm);
  tracker.observe(events);
  expect(heard.flatMap(({ control }) => control ?? [])).toEqual(results.flatMap((result) => result.controls ?? []));
  expect(heard.find((alarm) => alarm.control === "Same invoice" && alarm.case === "o20").relatedCases).toEqual(["o0"]);
  expect(new Set(heard.map(({ id }) => id)).size).toBe(heard.length);
});

test("a misspelled activity gives a notice, and no alarms", () => {
  const notices = [];
  const monitor = new Monitor({
    model,
    controls: "A: Event[Pay] where not after Aprove",
    onNotice: (text) => notices.push(text),
  });
  expect(monitor.pushAll(events).filter((result) => result.controls)).toEqual([]);
  expect(notices).toContainEqual(expect.stringMatching(/Control "A".*Aprove.*Approve/));
});

test("rules across cases need a window, and a monitor without partitions", () => {
  expect(() => new Monitor({ model, controls: "A: Duplicate[invoice]" })).toThrow(/Control "A".*within 90 days/);
  expect(() => new MonitorContext(options, 4)).toThrow(/Control "Same invoice".*without Redis/);
});

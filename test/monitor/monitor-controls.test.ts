import { expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { logFromEvents, Monitor, replay, serveMonitor, train } from "../../src/index.ts";
import { StreamRules } from "../../src/monitor/controls/stream-rules.ts";
import { MonitorContext } from "../../src/monitor/engine/context.ts";
import { Tracker } from "../../src/monitor/engine/tracker.ts";
import { EventReader } from "../../src/monitor/input/event-reader.ts";
import { resultLine } from "../../src/monitor/results.ts";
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

test("in long cases, a rule that goes on from the event before stands as it does when tested afresh", () => {
  const rules = `Existence[Pay, 6] within 40 days; Exactly[Check, 7]; Response[Check, Pay] within 9 days; End[Pay]
    Alternate Succession[Close, Approve]; Not Precedence[Approve, Close] within 2 days; Same Person[Pay, Approve]
    duration > 30 days; length > 40; count[Pay] = 5; amount > 9800; goods = rare; latest amount > 5000
    amount of Pay > amount of Check * 9; date of Pay > due + 20 days; First[Close] where amount > 5000
    Event[Pay] where directly after Check and wait > 20 hours; Event[Pay] where amount > 9000 and not before Close`;
  const named = rules.split(/[;\n]/).map((rule, at) => `Rule ${at}: ${rule}`);
  const layout = { ...model.layout, lifecycleColumn: "lifecycle", startColumn: "start", dateOrder: "month-first" };
  const reader = new EventReader({ ...model, layout });
  const streamRules = new StreamRules(named.join("\n"), { ...model, layout }, false, () => {});
  const outcomesOf = (watched) => {
    const { controls: read, coded } = streamRules.open(watched, false);
    return read.map((control) => control.test(coded.traceFor(!!watched.long && !control.looksAhead)));
  };
  const random = new Random(1);
  const one = (...choices) => choices[random.below(choices.length)];
  const cases = Array.from({ length: 4 }, () => ({ rows: [] }));
  for (let at = 0; at < 300; at++) {
    const dayOf = (day) => new Date(Date.UTC(2024, 0, 1) + day * 86_400_000);
    const event = {
      case: "7",
      activity: random.chance(0.01) ? "Novel" : one("Create", "Check", "Check", "Approve", "Pay", "Pay", "Close"),
      time: dayOf(at / 5),
      start: random.chance(0.02) ? dayOf(-at / 20) : undefined,
      lifecycle: random.chance(0.05) ? "ate_abort" : one("start", "complete", "complete"),
      resource: `person ${random.below(90)}`,
      amount: one(undefined, random.below(10_000)),
      goods: random.chance(0.02) ? "rare" : `kind ${at}`,
      due: at > 200 && random.chance(0.1) ? "25/03/2024" : "02/01/2024",
    };
    reader.read(event);
    const watched = cases[at % cases.length];
    watched.rows.push(streamRules.caseLog.rowOf(reader, event));
    expect(outcomesOf(watched), `event ${at}`).toEqual(outcomesOf({ rows: watched.rows }));
  }
});

test("a result with a control says whether the model alarmed too", () => {
  const always = {
    model: { ...model, alarms: undefined, threshold: 0 },
    controls: "First: length > 0\nNext: length > 1",
  };
  const ofOneCase = events.filter((event) => event.case === "o0").slice(0, 2);
  const lines = new Monitor(always).pushAll(ofOneCase).map((result) => JSON.parse(resultLine(result)));
  expect(lines.map((line) => [line.controls, line.modelAlarm])).toEqual([
    [["First"], true],
    [["Next"], undefined],
  ]);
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

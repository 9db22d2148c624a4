import { join } from "node:path";
import { expect, test } from "vitest";
import { findings, logFromEvents, readLog, sample } from "../../src/index.ts";
import { controlLine, parseControls, runControls } from "../../src/rules/controls/controls.ts";
import { FAULTS, orderEvents, several } from "../support/orders.ts";
import { freshStore } from "../support/reviews.ts";

const faults = Object.assign({}, ...Object.keys(FAULTS).map((fault, at) => several(fault, 4, 50 * at + 20)));
const orders = orderEvents({ cases: 800, faults });
const ODD_NAMES = { Check: 'Check "A", [b]', Approve: "Pay*", Receive: "SAP: in and out # 1", Close: "{x} where" };

const LOGS = {
  async "the sample"() {
    const out = freshStore();
    await sample({ out, cases: 2500 });
    return readLog(join(out, "log.csv"));
  },
  "names with quotes, brackets and stars": () =>
    logFromEvents(orders.map((event) => ({ ...event, activity: ODD_NAMES[event.activity] ?? event.activity }))),
  "an export that cuts cases at both ends": () =>
    logFromEvents(orders.filter(({ time }) => time > "2024-01-03" && time < "2025-08-13")),
  "lifecycle transitions": () =>
    logFromEvents(
      orders.flatMap((event) => [
        { ...event, lifecycle: "start", time: new Date(Date.parse(event.time) - 30_000).toISOString() },
        { ...event, lifecycle: "complete" },
      ]),
    ),
};

test.each(Object.keys(LOGS))("each finding, saved as a control, selects its cases: %s", async (name) => {
  const log = await LOGS[name]();
  const found = (await findings(log, { count: 300, threads: 1 })).findings;
  const text = found.map(({ id, title, rule }) => controlLine({ name: `${title} ${id}`, rule })).join("\n");
  const { results } = runControls(log, parseControls(text));
  expect(found.length).toBeGreaterThan(8);
  expect(results.map(({ rule, cases, problem }) => [rule, cases.map((at) => log.caseIds[at]), problem])).toEqual(
    found.map(({ rule, cases }) => [rule, cases, undefined]),
  );
});

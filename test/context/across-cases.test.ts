import { expect, test } from "vitest";
import { findContext } from "../../src/context/find-settings.ts";
import { flagsIn } from "../../src/context/log-context.ts";
import { referenceCore } from "../../src/context/repeats.ts";
import { findings, logFromEvents } from "../../src/index.ts";
import { ordersEnteredTwice } from "../support/orders.ts";

const DAY = 86_400_000;

/** For each case with the same vendor and amount as an earlier one, those earlier cases. */
async function repeatsAmong(days: number[]) {
  const events = days.map((day, at) => ({
    case: `c${at}`,
    activity: "Enter",
    time: Date.UTC(2024, 0, 1) + day * DAY,
    vendor: "Acme",
    amount: 1234.5,
  }));
  const log = await logFromEvents(events);
  const settings = findContext(log);
  return log.caseIds.flatMap((id, at) =>
    flagsIn(log, settings, at, 1).flatMap(({ kind, cases }) => (kind === "sameAmount" ? [[id, ...cases]] : [])),
  );
}

test("a repeat names the earlier case, within the window only", async () => {
  expect(await repeatsAmong([10, 0, 200])).toEqual([["c0", "c1"]]);
});

test("a monthly amount is spared once it has a rhythm, but not a payment in between", async () => {
  expect(await repeatsAmong([0, 30, 61, 91, 94, 122])).toEqual([
    ["c1", "c0"],
    ["c4", "c3"],
  ]);
});

test("a reference is known when it is typed differently", () => {
  expect(referenceCore("INV-00123")).toBe(referenceCore("inv 123"));
  expect(referenceCore("INV-00123")).not.toBe(referenceCore("INV-00124"));
});

test("findings link orders entered twice, and their rule selects the same cases", async () => {
  const twice = [100, 160, 220, 280, 340, 390];
  const log = await logFromEvents(ordersEnteredTwice(twice));
  const options = { partyColumn: "firm", threads: 1 };
  const found = (await findings(log, options)).findings.find(({ kind }) => kind === "duplicate");
  expect(Object.fromEntries(found.evidence.map((one) => [one.case, one.relatedCases]))).toEqual(
    Object.fromEntries(twice.map((number) => [`o${number}`, [`o${number - 16}`]])),
  );
  const again = await findings(log, { ...options, controls: `Twice: ${found.rule}` });
  expect(again.findings.find(({ source }) => source === "control").cases.toSorted()).toEqual(found.cases.toSorted());
});

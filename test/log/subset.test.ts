import { expect, test } from "vitest";
import { subsetOf } from "../../src/log/subset.ts";
import { eventsOf, plantedLog } from "../support/logs.ts";

test("a subset has the chosen events of the chosen cases, with their values", async () => {
  const { log } = await plantedLog({ cases: 5 });
  const eventsIn = (at) => eventsOf(log).filter((event) => event.case === log.caseIds[at]);
  const subset = subsetOf(log, Int32Array.of(3, 1), Int32Array.of(2, 3), Int32Array.of(1, 0));
  expect(eventsOf(subset)).toEqual([...eventsIn(3).slice(1, 3), ...eventsIn(1).slice(0, 3)]);
});

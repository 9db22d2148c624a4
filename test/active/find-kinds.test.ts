import { expect, test } from "vitest";
import { logFromEvents, suggest } from "../../src/index.ts";
import { idsOf, orderEvents, several } from "../support/orders.ts";

const [twoDuties, skipped, overpaid] = ["twoDuties", "skipped", "overpaid"].map((kind, at) =>
  several(kind, 12, 100 + at),
);
const faults = { ...twoDuties, ...skipped, ...overpaid };
const log = await logFromEvents(orderEvents({ cases: 1000, faults }));
const kindsOf = (picks) => picks.map((pick) => faults[pick.case.slice(1)]);
const found = async (labels, count) => (await suggest(log, { labels, goal: "find", count })).cases;
const labelled = (scheme, count, label) =>
  idsOf(scheme)
    .slice(0, count)
    .map((id) => ({ case: id, label }));

test("with no labels, the first picks are one of each scheme", async () => {
  const picks = await found([], 3);
  expect(kindsOf(picks).sort()).toEqual(["overpaid", "skipped", "twoDuties"]);
  for (const pick of picks)
    expect(pick).toMatchObject({ kind: "new", why: expect.stringMatching(/^odd in a new way, in 12 cases: /) });
});

test.each([1, 3])(
  "with %i known deviants of one scheme, the picks are more of it and the other schemes",
  async (count) => {
    const picks = await found(labelled(twoDuties, count, "deviant"), 8);
    const [known, fresh] = ["known", "new"].map((kind) => picks.filter((pick) => pick.kind === kind));
    expect(new Set(kindsOf(known))).toEqual(new Set(["twoDuties"]));
    expect(known[0].why).toMatch(/^like the known deviants/);
    expect(kindsOf(fresh)).toEqual(expect.arrayContaining(["skipped", "overpaid"]));
  },
);

test("three normal answers retire a kind", async () => {
  const kinds = kindsOf(await found(labelled(skipped, 3, "normal"), 6));
  expect(kinds).not.toContain("skipped");
  expect(kinds).toEqual(expect.arrayContaining(["twoDuties", "overpaid"]));
});

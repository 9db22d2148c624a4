import { beforeAll, describe, expect, test } from "vitest";
import { controlGroups } from "../../src/findings/control-groups.ts";
import { sinceIn } from "../../src/findings/findings.ts";
import { Listing } from "../../src/findings/listing.ts";
import { remarksOn, sizeInWords } from "../../src/findings/words.ts";
import { findings, logFromEvents } from "../../src/index.ts";
import { labelsOf } from "../../src/labels/labels.ts";
import { evidentAmounts } from "../../src/log/amounts.ts";
import { idsOf, orderEvents } from "../support/orders.ts";
import { plantedAudit, plantedEvents, REPEATED, SKIPPED } from "./planted.ts";

const [SKIP, REPEAT] = ["Approve is missing before Receive", "Pay occurs more than once"];
let listing: Listing;

beforeAll(async () => {
  const audit = await plantedAudit();
  listing = new Listing(audit, evidentAmounts(audit.log));
});

function listed({ labels, since, controls, ...more } = {}) {
  const { log } = listing.audit;
  const standing = { status: labelsOf(log, { labels }).status, since: since && sinceIn(log, since), ...more };
  return listing.list(controlGroups(log, controls).groups, standing);
}
const titles = (options) => listed(options).findings.map(({ title }) => title);
const named = (wanted, options) => listed(options).findings.find(({ title }) => title === wanted);
const labelled = (ids, label) => ids.map((id) => ({ case: id, label }));
const concluded = (title, decision) => [
  { id: named(title).id, decision, note: "Asked the buyer.", author: "Ann", time: "2025-01-10T09:00:00Z" },
];

describe("what a finding holds", () => {
  test("each cause is one finding, with exactly its cases", () => {
    expect(titles()).toEqual([REPEAT, SKIP]);
    expect(named(SKIP)).toMatchObject({ kind: "missing step", cases: idsOf(SKIPPED), population: 400 });
    expect(named(REPEAT)).toMatchObject({ kind: "repetition", cases: idsOf(REPEATED), population: 400 });
    expect(named(SKIP).alsoBreaks.map(({ title }) => title)).toContain("The case ends without Approve");
  });

  test("a rare pairing is out of the cases that its sentence names", async () => {
    const events = Array.from({ length: 400 }, (_, order) =>
      ["Create", "Check", "Pay"].map((activity) => {
        const isBo = activity === "Create" ? order % 5 === 0 : activity === "Pay" && order % 80 === 1;
        return { case: `o${order}`, activity, resource: isBo ? "Bo" : `${activity} clerk` };
      }),
    );
    const result = await findings(await logFromEvents(events.flat()), { count: 10 });
    expect(result.findings.find(({ title }) => title === "Pay is done by Bo")).toMatchObject({
      habit: "That is so in 5 of 400 cases with Pay, and most have Pay clerk.",
      population: 400,
    });
  });

  test("a case gives its gap, and the time and person of the event after it", () => {
    const { groups } = listed();
    const [create, , receive] = plantedEvents().filter((event) => event.case === "o100");
    expect(listing.caseOf(groups.get(named(SKIP).id), 0, labelsOf(listing.audit.log, {}).status)).toMatchObject({
      case: "o100",
      gap: { activity: "Approve", before: 3 },
      time: receive.time,
      person: receive.resource,
      amount: create.amount,
    });
  });

  test("money counts each case once, however often it is paid", () => {
    const ordered = plantedEvents().filter((event) => event.activity === "Create" && event.case.slice(1) in REPEATED);
    const total = ordered.reduce((sum, { amount }) => sum + amount, 0);
    expect(named(REPEAT).money).toEqual({ column: "amount", total, lacking: 0 });
  });

  test("cases concentrate in a person, a vendor and a period", () => {
    const where = (title) => named(title).concentrations.map(({ of, value, cases }) => [of, value, cases]);
    expect(where(SKIP)).toEqual([["attribute", "Acme", 5]]);
    expect(where(REPEAT)).toEqual([
      ["period", "2024-11", 11],
      ["person", "cashier 1", 11],
    ]);
    // Acme has every seventh order, which makes 58, and four more of the five.
    expect(named(SKIP).concentrations[0].usualShare).toBeCloseTo(62 / 400);
  });

  test("the trend counts by month, beside all that reached the step", () => {
    const { unit, periods, direction } = named(REPEAT).trend;
    expect([unit, periods.length, direction]).toEqual(["month", 12, "rising"]);
    expect(periods.filter(({ cases }) => cases)).toEqual([{ start: "2024-11-01", cases: 11, of: 32 }]);
    expect(named(SKIP).trend.direction).toBe("steady");
  });

  test("the typical case has no fault", () => {
    for (const { typicalCase } of listed().findings) {
      expect(listing.audit.log.caseIds).toContain(typicalCase);
      expect(idsOf({ ...SKIPPED, ...REPEATED })).not.toContain(typicalCase);
    }
  });

  test("ids stay the same in a later export, in another order", async () => {
    const later = await findings(await logFromEvents(plantedEvents(480).reverse()), { threads: 1 });
    const ids = (all) => Object.fromEntries(all.map(({ title, id }) => [title, id]));
    expect(ids(later.findings)).toEqual(ids(listed().findings));
  });
});

describe("the order", () => {
  test("labels move a finding, and give its confirmed share", () => {
    const labels = [
      ...labelled(idsOf(SKIPPED).slice(0, 3), "deviant"),
      ...labelled(idsOf(REPEATED).slice(0, 4), "normal"),
    ];
    expect(titles({ labels, count: 2 })[0]).toBe(SKIP);
    // Wilson's interval for 3 of 3 starts at 3 / (3 + 1.96²).
    expect(named(SKIP, { labels }).answers).toEqual({
      deviant: 3,
      normal: 0,
      confirmed: { share: 1, low: expect.closeTo(0.4385, 3), high: expect.closeTo(1) },
    });
  });

  test("a confirmed finding rises, and an accepted one sinks but stays", () => {
    expect(titles({ conclusions: concluded(SKIP, "confirmed") })).toEqual([SKIP, REPEAT]);
    const conclusions = concluded(REPEAT, "accepted");
    expect(titles({ conclusions })).toEqual([SKIP, REPEAT]);
    expect(remarksOn(named(REPEAT, { conclusions }))).toContain("Ann accepted it on 2025-01-10: Asked the buyer.");
  });

  test("a count cuts the discovered findings, and never the controls", () => {
    expect(titles({ count: 1 })).toEqual([REPEAT]);
    expect(listed({ count: 1 }).unlisted).toBe(listed().unlisted + 1);
    expect(titles({ count: 0, controls: "Thrice: count[Pay] > 2" })).toEqual(["Thrice"]);
  });

  test("a control takes the place of the finding that it repeats, and those without cases come last", () => {
    const all = listed({
      controls: "Thrice: count[Pay] > 2\nMisspelt: count[Pai] > 1\nTwice: count[Pay] > 1",
    }).findings;
    expect(all.map(({ title }) => title)).toEqual(["Twice", SKIP, "Misspelt", "Thrice"]);
    expect(all.slice(2).map(sizeInWords)).toEqual([expect.stringMatching(/^Not tested: .*"Pai"/), "Kept in 400 cases"]);
  });
});

describe("next month", () => {
  test("a finding is new, continues or has stopped, and one that has stopped stays listed", () => {
    expect(named(REPEAT, { since: "2024-11" }).change).toEqual({ status: "new", newCases: idsOf(REPEATED) });
    expect(named(SKIP, { since: "2024-11" }).change).toEqual({ status: "stopped", newCases: [] });
    expect(named(REPEAT, { since: "2024-11-28" }).change).toEqual({
      status: "continuing",
      newCases: ["o376", "o379", "o382"],
    });
    expect(named(REPEAT).change).toBeUndefined();
  });

  test("an accepted finding or case does not come back as new", () => {
    const change = (more) => named(REPEAT, { since: "2024-11-28", ...more }).change;
    expect(change({ conclusions: concluded(REPEAT, "accepted") })).toEqual({ status: "accepted", newCases: [] });
    expect(change({ labels: labelled(["o379"], "normal"), count: 5 }).newCases).toEqual(["o376", "o382"]);
    const labels = [
      ...labelled(["o376", "o379", "o382"], "normal"),
      ...labelled(idsOf(REPEATED).slice(0, 8), "deviant"),
    ];
    expect(change({ labels })).toEqual({ status: "accepted", newCases: [] });
  });

  test("an earlier list serves in place of a date", () => {
    const earlier = new Map([[named(SKIP).id, new Set(idsOf(SKIPPED).slice(0, 4))]]);
    expect(named(SKIP, { earlier }).change).toEqual({ status: "continuing", newCases: ["o140"] });
    expect(named(REPEAT, { earlier }).change.status).toBe("new");
  });
});

test("a clean log has no finding, and says what was tested", async () => {
  const result = await findings(await logFromEvents(orderEvents({ cases: 200 })), { threads: 1 });
  expect(result.findings).toEqual([]);
  // Each of six steps occurs once.
  expect(result.tested.find(({ kind }) => kind === "repetition")).toMatchObject({ habits: 6, kept: 6 });
});

test.each([
  [{ count: -1 }, "not-whole"],
  [{ count: 1.5 }, "not-whole"],
  [{ since: "soon" }, "not-a-date"],
  [{ since: "2024" }, "not-a-date"],
  [{ since: "2024-02-30" }, "not-a-date"],
  [{ valueColumn: "goods" }, "no-amounts"],
  [{ conclusions: [{ id: "a", decision: "fine" }] }, "unknown-choice"],
])("%j is refused", async (options, code) => {
  await expect(findings(listing.audit.log, options)).rejects.toMatchObject({ code });
});

test("a date is refused for a log without times", async () => {
  const log = await logFromEvents([{ case: "a", activity: "Pay" }]);
  await expect(findings(log, { since: "2024-01-01" })).rejects.toMatchObject({ code: "log-without-times" });
});

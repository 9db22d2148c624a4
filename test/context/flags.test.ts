import { expect, test } from "vitest";
import { findContext, withWorkload } from "../../src/context/find-settings.ts";
import { FLAG_KINDS } from "../../src/context/flags.ts";
import { contextOf, flagsIn } from "../../src/context/log-context.ts";
import { Random } from "../../src/core/random.ts";
import { label, logFromEvents } from "../../src/index.ts";

const DAY = 86_400_000;
const at = (day, id, fields = {}) => ({
  case: id,
  activity: "Enter",
  time: Date.UTC(2020, 0, 1) + day * DAY,
  ...fields,
});
const times = (count, make) => Array.from({ length: count }, (_, turn) => make(turn)).flat();

/** The flags of one kind by case. */
async function raised(kind, events, more = {}) {
  const log = await logFromEvents(events);
  const settings = { ...findContext(log, { partyColumn: "vendor" }), ...more };
  const flags = log.caseIds.map((id, index) => [
    id,
    flagsIn(log, settings, index, 1).find((flag) => flag.kind === kind),
  ]);
  return Object.fromEntries(flags.filter(([, flag]) => flag));
}

test("a party is new only once the log is half a year old", async () => {
  const orders = [
    [0, "A"],
    [179, "B"],
    [181, "C"],
    [182, "C"],
    [183, "A"],
  ];
  const events = orders.map(([day, vendor]) => at(day, `d${day}`, { vendor }));
  expect(Object.keys(await raised("newParty", events))).toEqual(["d181"]);
});

test("a party is dormant after a pause of ten usual ones, and a yearly one is not", async () => {
  const orders = { weekly: [0, 7, 14, 214], yearly: [0, 365, 730, 1095], brief: [0, 1, 2, 100] };
  const events = Object.entries(orders).flatMap(([vendor, days]) =>
    days.map((day) => at(day, vendor + day, { vendor })),
  );
  expect(await raised("dormantParty", events)).toEqual({
    weekly214: { kind: "dormantParty", cases: ["weekly14"], since: 200 * DAY, position: 1 },
  });
});

test("a total jumps at five times the usual one", async () => {
  // 100 every ten days is 300 a month. The 20 earlier amounts fade to 100 × (e^-⅓ + e^-⅔ + …) = 252.
  const past = (vendor) => times(20, (turn) => at(10 * turn, vendor + turn, { vendor, amount: 100 }));
  const last = [at(200, "high", { vendor: "A", amount: 1300 }), at(200, "less", { vendor: "B", amount: 1200 })];
  const small = at(200.1, "small", { vendor: "A", amount: 50 });
  const jumps = await raised("partyJump", [...past("A"), ...past("B"), ...last, small]);
  expect(Object.keys(jumps)).toEqual(["high"]);
  expect([jumps.high.total, jumps.high.limit].map(Math.round)).toEqual([1552, 300]);
});

test("an account that another party had first is shared, however it is spaced", async () => {
  const given = [
    ["A", "NL91 ABNA 0417"],
    ["B", "nl91abna0417"],
    ["A", "NL91 ABNA 0417"],
    ["C", "n/a"],
    ["D", "n/a"],
  ];
  const events = given.map(([vendor, iban], day) => at(day, `c${day}`, { vendor, iban }));
  expect(await raised("sharedAccount", events)).toEqual({
    c1: { kind: "sharedAccount", cases: ["c0"], names: ["A"], position: 1 },
  });
});

test("two people are a closed pair from their fifteenth case, unless one also works with others", async () => {
  const handOver = (day, id, from, to) => [
    at(day, id, { vendor: "A", resource: from }),
    at(day + 0.5, id, { activity: "Approve", resource: to }),
  ];
  const events = times(16, (day) => [
    ...handOver(day, `closed${day + 1}`, "ann", "bob"),
    ...handOver(day, `open${day}`, "cyd", "dan"),
    ...handOver(day, `other${day}`, "eve", "dan"),
  ]);
  const labels = label(await logFromEvents(events), { deviantIf: "closed pair = true", partyColumn: "vendor" });
  expect(labels.filter((one) => one.label === "deviant")).toEqual([
    { case: "closed15", label: "deviant", decidedEvent: 2 },
    { case: "closed16", label: "deviant", decidedEvent: 2 },
  ]);
});

test("a reference that is typed again repeats only within its party", async () => {
  const given = [
    ["A", "INV-00123"],
    ["B", "INV-00123"],
    ["A", "INV-00124"],
    ["A", "inv 123a"],
  ];
  const events = given.map(([vendor, invoice], day) => at(day, `c${day}`, { vendor, invoice }));
  expect(await raised("sameReference", events)).toEqual({
    c3: { kind: "sameReference", cases: ["c0"], since: 3 * DAY, names: ["INV-00123"], position: 1 },
  });
});

test("two amounts just under a limit are a split within days, but not weeks apart or when one is small", async () => {
  const given = [
    [0, "A", 900],
    [1, "A", 950],
    [0, "B", 900],
    [20, "B", 950],
    [0, "C", 200],
    [1, "C", 950],
  ];
  const events = given.map(([day, vendor, amount]) => at(day, `${vendor}${day}`, { vendor, amount }));
  expect(await raised("split", events, { limits: [1000] })).toEqual({
    A1: { kind: "split", cases: ["A0"], since: DAY, total: 1850, limit: 1000, position: 1 },
  });
});

test("a rule about a flag that the log cannot show is refused", async () => {
  const log = await logFromEvents([at(0, "a", { vendor: "A", amount: 1 })]);
  expect(() => label(log, { deviantIf: '"shared bank account" = true' })).toThrow(/needs times and a party and a bank/);
});

test("a case is open until it closes or is silent for 60 days, and lies with its latest person", async () => {
  const steps = [
    [0, "a", "Enter", "ann", 0, 0],
    [1, "b", "Enter", "ann", 1, 1],
    [2, "a", "Check", "bob", 1, 0],
    [3, "c", "Enter", "ann", 2, 1],
    [4, "a", "Close", "ann", 2, 2],
    [5, "d", "Enter", "bob", 2, 0],
    [62, "e", "Enter", "ann", 2, 1],
  ];
  const log = await logFromEvents(steps.map(([day, id, activity, resource]) => at(day, id, { activity, resource })));
  const { codes, notes } = contextOf(log, withWorkload(undefined, log, ["Close"], []));
  const counted = Array.from(codes, (code, event) => [log.time[event], notes[code].workload]).sort(([a], [b]) => a - b);
  expect(counted.map(([, { open, ofPerson }]) => [open, ofPerson])).toEqual(steps.map((step) => step.slice(4)));
});

test("no note changes when the later events of all cases are cut off", async () => {
  const random = new Random(1);
  const events = times(900, (turn) => {
    const vendor = turn < 20 || turn === 700 ? "sleeper" : `V${random.below(3 + (turn >> 5))}`;
    const amount = random.chance(0.02) ? 90_000 : 700 + 10 * random.below(40);
    const [person, iban, invoice] = [random.below(9), `NL1${random.below(400)}`, `R${100 + random.below(300)}`];
    return [
      at(turn, `c${turn}`, { vendor, resource: `buyer${person}` }),
      at(turn + 9 * random.uniform(), `c${turn}`, {
        activity: "Pay",
        resource: `payer${person}`,
        amount,
        iban,
        invoice,
      }),
    ];
  });
  const whole = await logFromEvents(events);
  const settings = { ...withWorkload(findContext(whole), whole, ["Pay"], []), limits: [1000] };
  const cut = at(750, "").time;
  const notesUpToCut = (log) => {
    const { codes, notes } = contextOf(log, settings);
    return Array.from(codes, (code) => notes[code]).filter((_, event) => log.time[event] <= cut);
  };
  const notes = notesUpToCut(whole);
  expect(new Set(notes.flatMap(({ flags }) => flags.map(({ kind }) => kind)))).toEqual(new Set(FLAG_KINDS));
  expect(notesUpToCut(await logFromEvents(events.filter(({ time }) => time <= cut)))).toEqual(notes);
});

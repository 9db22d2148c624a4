import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { label, logFromEvents, readLog } from "../../src/index.ts";
import { TEMPLATES } from "../../src/rules/declare.ts";
import { parseRule } from "../../src/rules/parse-rule.ts";
import { NEVER } from "../../src/rules/rule.ts";
import { file } from "../support/files.ts";
import { logOf, START } from "../support/logs.ts";

const brief = (labels) => labels.map((entry) => `${entry.label[0]}${entry.decidedEvent ?? ""}`).join(" ");

/** Declare's usual regular expressions, over the letters A, B and x. */
const MEANINGS = {
  Existence: /A/,
  Absence: /^[^A]*$/,
  Exactly: /^[^A]*A[^A]*$/,
  Init: /^A/,
  End: /A$/,
  Choice: /[AB]/,
  "Exclusive Choice": /^([^B]*A[^B]*|[^A]*B[^A]*)$/,
  "Responded Existence": /^[^A]*$|B/,
  "Co-Existence": /^[^AB]*$|A.*B|B.*A/,
  "Not Responded Existence": /^([^A]*|[^B]*)$/,
  "Not Co-Existence": /^([^A]*|[^B]*)$/,
  Response: /^[^A]*(A.*B)?[^A]*$/,
  Precedence: /^[^B]*(A.*)?$/,
  Succession: /^[^AB]*(A.*B)?[^AB]*$/,
  "Alternate Response": /^[^A]*(A[^A]*B[^A]*)*$/,
  "Alternate Precedence": /^[^B]*(A[^B]*B[^B]*)*$/,
  "Alternate Succession": /^[^AB]*(A[^AB]*B[^AB]*)*$/,
  "Chain Response": /^[^A]*(AB[^A]*)*$/,
  "Chain Precedence": /^[^B]*(AB[^B]*)*$/,
  "Chain Succession": /^[^AB]*(AB[^AB]*)*$/,
  ...Object.fromEntries(
    ["Response", "Precedence", "Succession"].flatMap((relation) => [
      [`Not ${relation}`, /^(?!.*A.*B)/],
      [`Not Chain ${relation}`, /^(?!.*AB)/],
    ]),
  ),
};
const wordsOfLength = (length) =>
  length ? wordsOfLength(length - 1).flatMap((word) => [..."ABx"].map((c) => word + c)) : [""];
const WORDS = [1, 2, 3, 4, 5].flatMap(wordsOfLength);
const ENDINGS = [0, 1, 2, 3].flatMap(wordsOfLength);

/** A rule's outcome on each finished case if it began earlier: true, false, or undefined for unknown. */
function afterUnseenStart(log, text) {
  const rule = parseRule(text, log, () => {});
  return log.caseIds.map((_, caseIndex) => {
    const [executions, times] = [log.activity.codes, log.time].map((column) =>
      column.subarray(log.caseStart[caseIndex], log.caseStart[caseIndex + 1]),
    );
    const trace = {
      caseIndex,
      executions,
      steps: executions,
      times,
      began: times[0],
      beganEarlier: true,
      openUntil: times.at(-1),
    };
    const { holds, settledAt } = rule(trace);
    return settledAt === NEVER ? undefined : holds;
  });
}

describe.each(TEMPLATES)("$name", ({ name, activities }) => {
  const deviantIf = `${name}[${activities === 1 ? "A" : "A, B"}]`;
  const meaning = MEANINGS[name];

  test("agrees with its regular expression on every trace of up to five events", async () => {
    const log = await logOf(...WORDS.map((word) => [...word].join(" ")));
    expect(label(log, { deviantIf }).map((entry) => entry.label === "deviant")).toEqual(
      WORDS.map((word) => meaning.test(word)),
    );
  });

  test("decides a case that began earlier just when no beginning changes the outcome", async () => {
    const log = await logOf(...WORDS.map((word) => [...word].join(" ")));
    const isSettled = (word) => ENDINGS.every((start) => meaning.test(start + word) === meaning.test(word));
    expect(afterUnseenStart(log, deviantIf)).toEqual(
      WORDS.map((word) => (isSettled(word) ? meaning.test(word) : undefined)),
    );
  });

  test("decides a running case at the first event after which no ending changes the outcome", async () => {
    const log = await logOf(...WORDS.map((word) => [...word].join(" ")), "Close");
    const isSettled = (prefix) => ENDINGS.every((ending) => meaning.test(prefix + ending) === meaning.test(prefix));
    const expected = WORDS.map(
      (word) => 1 + [...word].findIndex((_, at) => isSettled(word.slice(0, at + 1))) || undefined,
    );
    const labels = label(log, { deviantIf, closedBy: ["Close"] }).slice(0, -1);
    expect(labels.map((entry) => entry.decidedEvent)).toEqual(expected);
    expect(labels.map((entry) => entry.label === "unlabelled")).toEqual(expected.map((position) => !position));
  });
});

test.each([
  ["Existence2[A]", "d3 n2 n3"],
  ["existence[A, 2]", "d3 n2 n3"],
  ["Absence2[A]", "n3 d2 d3"],
  ["Existence[{C, B}]", "d2 d2 d1"],
  ["chain_response(A, B) | | |", "n3 n2 d3"],
  ["Response[A, B] within 1 hour", "n3 n2 d3"],
  ["Precedence[A, B] within 30 min", "n2 d2 n3"],
  ["Existence[A] within 1 h", "d1 d1 n2"],
  ["duration > 1 day", "n3 d2 n3"],
  ["duration <= 2 hours and length = 3", "d3 n2 n3"],
  ["Init[A] and not Existence[C] or End[B]", "d3 n2 d3"],
  ["Init[A] and not (Existence[C] or End[B])", "d3 n2 n1"],
  ["not (Response[A, B])", "d3 d2 n3"],
  ["Not Response[A, B]", "n2 d2 n3"],
])("%s", async (deviantIf, expected) => {
  expect(brief(label(await logOf("A B A", "A C@30", "C A@2 B@3"), { deviantIf }))).toBe(expected);
});

test("a deadline decides at the first late event, or by the end of the log for a case that has gone quiet", async () => {
  const log = await logOf("A B Close", "A x@30 B@31 Close@32", "A", "x@90 A@95", "x@100");
  const labels = label(log, { deviantUnless: "Response[A, B] within 1 day", closedBy: ["close"] });
  expect(brief(labels)).toBe("n3 d2 d u u");
});

test.each([
  ["duration > 1 day", [undefined, true]],
  ["length < 3", [false, undefined]],
  ["Existence[A] within 2 days", [undefined, undefined]],
  ["Response[A, B] within 1 day", [undefined, false]],
  ["Precedence[C, B] within 1 day", [undefined, false]],
  ["Init[A] or End[B]", [undefined, true]],
  ["Event[B] where not after C", [undefined, undefined]],
  ["Event[C] where after A or not after D", [true, undefined]],
  ["Event[A] where not directly after C", [undefined, undefined]],
  ["Event[B] where earlier[A] < 2", [undefined, undefined]],
  ["Event[B] where earlier[A] >= 1", [true, true]],
  ["Init[A] and End[B]", [false, undefined]],
])("%s, for cases that began earlier", async (rule, expected) => {
  expect(afterUnseenStart(await logOf("A B C", "A B@30"), rule)).toEqual(expected);
});

test.each([
  ["Response[A, B] within 1 day", "u u d2 n2"],
  ["Precedence[A, B] within 1 day", "u u n2 n2"],
  ["Not Response[A, B] within 1 day", "u u n2 d2"],
  ["Existence[B] within 1 day", "u u d2 n2"],
  ["duration < 1 day", "u u u n2"],
  ["Response[A, B]", "n2 n2 d2 n2"],
])("a missing time neither passes nor fails %s", async (deviantUnless, expected) => {
  const event = (step) => {
    const time = `<date key="time:timestamp" value="${new Date(START).toJSON()}"/>`;
    return `<event><string key="concept:name" value="${step[0]}"/>${step.endsWith("?") ? "" : time}</event>`;
  };
  const traces = ["A B?", "A? B", "A C?", "A B"].map(
    (steps, id) => `<trace><string key="concept:name" value="${id}"/>${steps.split(" ").map(event).join("")}</trace>`,
  );
  const log = await readLog(file(`<log>${traces.join("")}</log>`));
  expect(brief(label(log, { deviantUnless }))).toBe(expected);
});

test("a start and its complete count once", async () => {
  const steps = ["A start", "A complete", "B start", "B complete"].map((step) => step.split(" "));
  const log = await logFromEvents(steps.map(([activity, lifecycle]) => ({ case: 1, activity, lifecycle })));
  expect(brief(label(log, { deviantIf: "Exactly[A] and Chain Response[A, B]" }))).toBe("d4");
});

describe("attributes", () => {
  const logged = logFromEvents([
    { case: 1, activity: "Order, big", amount: 50, "Vendor name": "Acme and Sons" },
    { case: 1, activity: "Pay", amount: 1500.5, "Vendor name": "Acme and Sons" },
    { case: 2, activity: "Pay", amount: 1000, "Vendor name": "Bolt" },
  ]);

  test.each([
    ["amount > 1000", "d2 n1"],
    ["amount>=1000", "d2 d1"],
    ["amount = 50", "d1 n1"],
    ['vendor name = "acme and sons"', "d n"],
    ["Vendor name != Bolt and amount < 60", "d1 n"],
    ["'Vendor name' in {Bolt, Acme and Sons}", "d d"],
    ['Existence["Order, big"]', "d1 n1"],
  ])("%s", async (deviantIf, expected) => expect(brief(label(await logged, { deviantIf }))).toBe(expected));

  test.each([
    ["Respons[Pay, Pay]", /not a Declare template. The nearest are "Response"/],
    ["Response[Pay]", /needs a second activity/],
    ["Existence[Pay] Pay", /needs "and", "or" or the end of the rule at "Pay"/],
    ["amont > 5", /no attribute "amont". The nearest are "amount"/],
    ["amount > 1,000", /a number such as/],
    ["Vendor name > 3", /holds no numbers/],
    ["duration > 3 days", /has no times/],
    ["Init[Pay] within 3 days", /takes no time limit/],
    ["", /needs a template or a comparison/],
  ])("%j is refused", async (deviantIf, message) => {
    const log = await logged;
    expect(() => label(log, { deviantIf })).toThrow(message);
  });

  test.each([
    [{ deviantIf: "Existence[Paid] or Existence2[Paid]" }, "n2 n1", /no activity "Paid". The nearest are "Pay"/],
    [{ deviantIf: "Vendor name in {Blot, Bolt}" }, "n d", /never has the value "Blot". The nearest are .*"Bolt"/],
    [{ deviantIf: "length > 1", closedBy: ["Paid"] }, "d2 u", /no activity "Paid"/],
  ])("%j names something that this log lacks, and gets one hint", async (options, expected, hint) => {
    const notices = [];
    expect(brief(label(await logged, { ...options, onNotice: (notice) => notices.push(notice) }))).toBe(expected);
    expect(notices).toEqual([expect.stringMatching(hint)]);
  });

  test("any string of rule words gives labels or a clear error", async () => {
    const log = await logged;
    const words = fc.constantFrom(
      ...'Existence[ Response[ Pay ] , ( ) { } and or not amount > = 5 within days " in'.split(" "),
    );
    const isHandled = (parts) => {
      try {
        expect(label(log, { deviantIf: parts.join(" ") })).toHaveLength(2);
      } catch (error) {
        expect(error.name).toBe("InputError");
      }
    };
    fc.assert(fc.property(fc.array(words, { maxLength: 9 }), isHandled), { seed: 1, numRuns: 3000 });
  });
});

test("a case's duration runs from its earliest start time", async () => {
  const log = await logFromEvents([{ case: 1, activity: "A", start: "2024-01-01", end: "2024-01-05" }]);
  expect(brief(label(log, { deviantIf: "duration > 3 days" }))).toBe("d1");
});

test("a rule on an empty log says that it has no activities", async () => {
  const empty = await logFromEvents([]);
  const notices = [];
  expect(label(empty, { deviantIf: "Existence[Pay]", onNotice: (notice) => notices.push(notice) })).toEqual([]);
  expect(notices[0]).toMatch(/no activity "Pay". It has none at all\.$/);
});

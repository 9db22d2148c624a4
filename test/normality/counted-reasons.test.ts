import { expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import { explain, train } from "../../src/index.ts";
import { logOf } from "../support/logs.ts";

const random = new Random(5);
/** A process with a choice and a loop, in which one case in eight has a step dropped, doubled or put elsewhere. */
const traces = Array.from({ length: 900 }, () => {
  const loops = Array.from({ length: random.below(3) }, () => ["D", "E"]).flat();
  const steps = ["A", "B", random.pick(["C", "K"]), ...loops, "F", "G", "H"];
  const at = 1 + random.below(steps.length - 2);
  if (random.chance(1 / 8)) {
    const [step] = steps.splice(at, 1);
    for (let left = random.below(3); left > 0; left--) steps.splice(1 + random.below(steps.length - 1), 0, step);
  }
  return steps;
});

const casesWith = (...run) => traces.filter((steps) => steps.join("").match(run.join("")));
const isFirst = (a, b) => (steps) => steps.slice(0, steps.indexOf(b)).includes(a);
const shareOf = (cases, holds) => (100 * cases.filter(holds).length) / cases.length;
const isCount = (said, cases) => expect(said).toBe(cases.length > 1 ? String(cases.length) : "at most 1");
function isShare(share, total, cases, holds) {
  expect(Number(total)).toBe(cases.length);
  expect(share).toBe(shareOf(cases, holds).toFixed(share.split(".")[1]?.length ?? 0));
}

/** For each form of sentence, a check of its numbers by counting, and the activities of the events that it must name. */
const TWINS = [
  [
    /^(.) is missing before (.); (.+)% of (\d+) cases with . have it$/,
    (a, b, share, total) => [isShare(share, total, casesWith(b), isFirst(a, b)), b],
  ],
  [
    /^(.) comes before (.); (.+)% of (\d+) cases with . have . first$/,
    (b, a, share, total) => [isShare(share, total, casesWith(b), isFirst(a, b)), b + a],
  ],
  [
    /^(.) comes after (.); (.+)% of (\d+) cases with . have no . before it$/,
    (b, a, share, total) => [isShare(share, total, casesWith(b), (steps) => !isFirst(a, b)(steps)), a + b],
  ],
  [
    /^(.) occurs more than once; (.+)% of (\d+) cases with . have it only once$/,
    (a, share, total) => [
      isShare(share, total, casesWith(a), (steps) => steps.indexOf(a) === steps.lastIndexOf(a)),
      a + a,
    ],
  ],
  [
    /^(.) comes directly after (.); that is so in (.+) of (\d+) cases with (.)(?:, while (\d+) have (.) there)?$/,
    (b, a, cases, total, among, usualCases, usual) => {
      isCount(total, casesWith(among));
      if (usual) isCount(usualCases, casesWith(a, usual));
      return [isCount(cases, casesWith(a, b)), a + b];
    },
  ],
  [
    /^(.) comes directly after (.), which came after (.); that is so in (.+) of (\d+) such cases/,
    (c, b, a, cases, total) => [isCount(cases, casesWith(a, b, c)) ?? isCount(total, casesWith(a, b)), a + b + c],
  ],
  [
    /^(.) comes two steps after (.); that is so in (.+) of (\d+) cases with .$/,
    (b, a, cases, total) => [isCount(cases, casesWith(a, ".", b)) ?? isCount(total, casesWith(a)), a + b],
  ],
];

test("the counts and events in the reasons are those that plain counting finds", async () => {
  const log = await logOf(...traces.map((steps) => steps.map((step) => `${step}@0`).join(" ")));
  const model = await train(log);
  const firstOfEach = new Map(traces.map((steps, at) => [steps.join(""), log.caseIds[at]]));
  const checked = TWINS.map(() => 0);
  for (const id of firstOfEach.values())
    for (const { text, events } of explain(log, { model, case: id }).reasons) {
      const form = TWINS.findIndex(([words]) => words.test(text));
      if (form < 0) continue;
      const [words, twin] = TWINS[form];
      const [, activities] = twin(...words.exec(text).slice(1));
      expect(events.map(({ activity }) => activity).join(""), text).toBe(activities);
      checked[form]++;
    }
  expect(checked.filter(Boolean).length).toBeGreaterThanOrEqual(5);
  expect(checked.reduce((a, b) => a + b)).toBeGreaterThan(40);
});

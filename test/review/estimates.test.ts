import { expect, onTestFinished, test, vi } from "vitest";
import { Random } from "../../src/core/random.ts";
import { score, train } from "../../src/index.ts";
import { adviceFor } from "../../src/review/insights/advice.ts";
import { deviantsLeft } from "../../src/review/insights/deviants-left.ts";
import { processMap } from "../../src/review/insights/process-map.ts";
import { Queue } from "../../src/review/queue.ts";
import { logOf, plantedLog } from "../support/logs.ts";

const drawsFrom = (random, pool, deviants, count) =>
  Array.from({ length: count }, () => ({ deviant: random.chance(deviants / pool), pool, foundSince: 0 }));

test("from random draws alone, the range holds the truth about nine times in ten", () => {
  const random = new Random(1);
  const held = Array.from({ length: 200 }, () => {
    const truth = 500 + random.below(2500);
    const { low, high } = deviantsLeft(10_000, drawsFrom(random, 10_000, truth, 100));
    return low <= truth && truth <= high;
  }).filter(Boolean);
  expect(held.length).toBeGreaterThan(168);
  expect(held.length).toBeLessThan(196);
});

test("the range is that of Clopper and Pearson, so few draws without a find rule out little", () => {
  const rangeOf = (hits, count) => {
    const draws = Array.from({ length: count }, (_, at) => ({ deviant: at < hits, pool: 10_000, foundSince: 0 }));
    return Object.values(deviantsLeft(10_000, draws)).map((cases) => cases / 10_000);
  };
  const near = (shares) => shares.map((share) => expect.closeTo(share, 1.7));
  expect(rangeOf(10, 50)).toEqual(near([0.2, 0.113, 0.316]));
  expect(rangeOf(0, 20)).toEqual([0, 0, ...near([0.139])]);
  expect(deviantsLeft(0, [])).toEqual({ estimate: 0, low: 0, high: 0 });
});

test("only a dry run of real answers, and random checks that agree, can advise stopping", () => {
  const narrow = { estimate: 0, low: 0, high: 45 };
  const advice = (recent, expected, left = narrow) => adviceFor({ pool: 1000, recent, expected, left }).headline;
  const dry = new Array(20).fill(false);
  expect(advice(dry, 0.2)).toBe("A good place to stop");
  expect([advice(dry.slice(1), 0), advice(dry, 9), advice(dry, undefined)]).toEqual([
    "Keep going",
    "Keep going",
    "Too early to say",
  ]);
  expect(advice(dry.with(3, true), 0.2)).toBe("Finds are getting rare");
  expect(advice(dry, 0.2, { ...narrow, high: 300 })).toBe("Check more at random");
  expect(advice(dry, 0.2, { estimate: 100, low: 5, high: 300 })).toBe("Keep going");
});

const find = Array.from({ length: 100 }, (_, caseIndex) => ({ caseIndex, why: "" }));
const caseIds = find.map((_, at) => `c${at}`);
const reviewed = { log: { caseIds }, places: new Set(caseIds), retrainer: { picks: { find } } };
const queueAfter = (reviews) =>
  new Queue({ reviews: () => reviews, standings: new Map(), standingOf: () => ({}) }, { recall() {}, remember() {} });

test("a case goes to another reviewer once its holder has been silent for ten minutes", () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const queue = queueAfter([]);
  const caseAfter = (minutes, holder) => {
    vi.setSystemTime(Date.now() + minutes * 60_000);
    return queue.next(holder, "find", reviewed).case;
  };
  expect([caseAfter(0, "ann"), caseAfter(9, "bob"), caseAfter(2, "cyd")]).toEqual(["c0", "c1", "c0"]);
});

test("once the picks find nothing, every second case is drawn at random", () => {
  const sourcesAfter = (deviant) => {
    const reviews = Array.from({ length: 22 }, (_, at) => ({
      entry: { source: at % 10 === 9 ? "random" : "find" },
      deviant,
    }));
    const queue = queueAfter(reviews);
    return ["ann", "bob", "cyd", "dee"].map((holder) => queue.next(holder, "find", reviewed).source).join(" ");
  };
  expect([sourcesAfter(false), sourcesAfter(true)]).toEqual(["random find random find", "find find find find"]);
});

test("deviants that a hunt has not reached yet stay flagged when its labels are marked as picked", async () => {
  const { log, deviants } = await plantedLog({ cases: 3000, share: 0.05 });
  const labels = deviants.slice(0, 110).map((id, at) => ({ case: id, label: "deviant", picked: at >= 15 }));
  const model = await train(log, { labels });
  const rest = [...score(log, { model })].filter((row) => !labels.some((label) => label.case === row.case));
  expect(rest.filter(({ verdict }) => verdict === "deviant").map((row) => row.case)).toEqual(deviants.slice(110));
});

test("a few picks that are all deviant do not make every case look so", async () => {
  const { log, deviants } = await plantedLog({ cases: 1500, share: 0.03 });
  const model = await train(log, {
    labels: deviants.slice(0, 8).map((id) => ({ case: id, label: "deviant", picked: true })),
  });
  expect([...score(log, { model })].filter(({ verdict }) => verdict === "deviant").length).toBeLessThan(
    3 * deviants.length,
  );
});

test("the start and the end are on the process map even where each node's main ways are others", async () => {
  const log = await logOf("A B C A B", "B C A B C", "C A B C A");
  const { edges } = await processMap(log, { deviant: Int32Array.of(), normal: Int32Array.of(0, 1, 2) });
  expect(edges.map(({ from }) => from)).toContain(-1);
  expect(edges.map(({ to }) => to)).toContain(-2);
});

test("the process map counts each step once a case", async () => {
  const log = await logOf("A B B B C", "A C", "A C", "A B C");
  const { nodes, edges } = await processMap(log, { deviant: Int32Array.of(0, 3), normal: Int32Array.of(1, 2) });
  const name = (node) => nodes[node]?.activity ?? "*";
  expect(edges.map(({ from, to, deviant, normal }) => `${name(from)}${name(to)} ${deviant} ${normal}`).sort()).toEqual([
    "*A 1 1",
    "AB 1 0",
    "AC 0 1",
    "BB 0.5 0",
    "BC 1 0",
    "C* 1 1",
  ]);
});

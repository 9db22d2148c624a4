import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { kindFigures, meanKinds } from "../../src/evaluate/kinds.ts";
import { htmlReport } from "../../src/evaluate/report/html-report.ts";
import { evaluate, logFromEvents, score, train } from "../../src/index.ts";
import { naiveAuc, START } from "../support/logs.ts";

const near = (value) => expect.closeTo(value, 9);
const USUAL = ["Order", "Approve", "Receive", "Pay"];
/** Nothing in the log shows the last kind. */
const KINDS = {
  7: ["<b>skipped</b>", ["Order", "Receive", "Pay"]],
  57: ["paid twice", [...USUAL, "Pay"]],
  77: ["bribe", USUAL],
};
const cases = Array.from({ length: 500 }, (_, at) => {
  const [kind, steps = USUAL] = KINDS[at % 100] ?? [];
  return { case: `c${at}`, label: kind ? "deviant" : "normal", kind, steps };
});
const logWith = (extra) =>
  logFromEvents(
    cases.flatMap((one, at) =>
      one.steps.map((activity, step) => {
        const time = new Date(START + (24 * at + step) * 3_600_000);
        return { case: one.case, activity, time, ...extra(one, step) };
      }),
    ),
  );
const log = await logWith(() => ({}));
const labels = cases.map(({ steps: _, ...label }) => label);
const deviants = labels.filter(({ kind }) => kind).map((label) => label.case);
const options = { experiment: "unlabelled", seeds: 1, threads: 1 };
const plain = await evaluate(log, { ...options, labels });

test("the figures are those of train without labels and score, counted by hand", async () => {
  const rows = [...score(log, { model: await train(log, {}) })];
  expect(rows.filter(({ verdict }) => verdict === "deviant")).toHaveLength(10);
  const [{ metrics, kinds }] = plain.results;
  // Ten stand out. The other five share the places that are left with the 485 normal cases.
  expect(Object.fromEntries(plain.metrics.map((name) => [name, metrics[name].mean]))).toMatchObject({
    precisionAt20: near((10 + (10 * 5) / 490) / 20),
    precisionAt100: near((10 + (90 * 5) / 490) / 100),
    auc: near(naiveAuc(rows, deviants)),
    f1: near(20 / 25),
  });
  expect(plain.trivial.f1.mean).toEqual(near(30 / 515));
  expect(kinds).toEqual([
    { kind: "<b>skipped</b>", cases: 5, recall: 1, topRecall: 1 },
    { kind: "paid twice", cases: 5, recall: 1, topRecall: 1 },
    { kind: "bribe", cases: 5, recall: 0, topRecall: near(90 / 490) },
  ]);
  const { document } = parseHTML(htmlReport(plain));
  expect([document.querySelector("b"), document.querySelector(".kinds td").textContent]).toEqual([null, KINDS[7][0]]);
});

test.each([undefined, 5])(
  "columns that mark the deviants never reach the model, with prefixes %s",
  async (prefixes) => {
    const marked = await logWith(({ kind }, step) => ({
      checked: kind ? "yes" : "no",
      remark: kind && step === 1 ? "look" : "none",
    }));
    const how = { ...options, prefixes, split: "none" };
    const [{ results }, clean] = [
      await evaluate(marked, { ...how, labelColumn: "checked", keep: ["checked"] }),
      await evaluate(log, { ...how, labels }),
    ];
    expect([results[0].metrics, results[0].alarms]).toEqual([clean.results[0].metrics, clean.results[0].alarms]);
    expect(results[0].metrics.recall.mean).toEqual(near(2 / 3));
  },
);

test("with prefixes, the latest cases count once each, after that many events", async () => {
  const { results } = await evaluate(log, { ...options, labels, prefixes: 3 });
  expect(results[0].kinds.map(({ cases, recall }) => [cases, recall])).toEqual([
    [1, 1],
    [1, 0],
    [1, 0],
  ]);
  expect(results[0].alarms).toMatchObject({ alarms: 2, right: 1 });
});

test("known deviants alone give recall and no precision, and ordinary ones get that advice", async () => {
  const known = await evaluate(log, { ...options, labels: deviants });
  expect([known.metrics, known.results[0].metrics.recall.mean]).toEqual([["topRecall", "recall", "flagged"], 2 / 3]);
  const ordinary = await evaluate(log, { ...options, labels: ["c1", "c2", "c3"] });
  expect([known.advice, ordinary.advice]).toEqual([
    expect.stringMatching(/^Without any label, the 100 most/),
    expect.stringMatching(/not clearly more unusual/),
  ]);
});

test("hand-worked kinds, with a tie across the top k and runs of unlike size", () => {
  const kinds = { names: ["a", "b"], of: Int32Array.of(0, 0, -1, 1) };
  const run = kindFigures(
    kinds,
    Int32Array.of(0, 1, 2, 3),
    { score: Float64Array.of(0.9, 0.4, 0.4, 0.1), threshold: 0.5 },
    2,
  );
  expect(meanKinds([run, [{ kind: "a", cases: 1, recall: 1, topRecall: 0 }]])).toEqual([
    { kind: "a", cases: 1.5, recall: 2 / 3, topRecall: 0.5 },
    { kind: "b", cases: 0.5, recall: 0, topRecall: 0 },
  ]);
});

test.each([
  [options, "labels-needed"],
  [{ ...options, labels, learners: ["trees"] }, "option-of-other-experiment"],
  [{ labels, split: "none" }, "option-of-other-experiment"],
])("what cannot be measured is refused, %#", async (given, code) => {
  await expect(evaluate(log, given)).rejects.toMatchObject({ code });
});

test("the other experiments say when auto used what is usual, and frequency keeps it alone", async () => {
  const saysSo = async (given) =>
    /also used what is usual/.test(
      (await evaluate(log, { learners: ["auto"], seeds: 1, threads: 1, ...given })).method,
    );
  expect([await saysSo({ labels: deviants }), await saysSo({ labels, experiment: "frequency" })]).toEqual([
    true,
    false,
  ]);
});

import { describe, expect, test } from "vitest";
import { Random } from "../../src/core/random.ts";
import {
  describeModel,
  evaluate,
  explain,
  inspect,
  label,
  logFromEvents,
  score,
  suggest,
  train,
} from "../../src/index.ts";
import { logOf, naiveAuc, START } from "../support/logs.ts";

const DAY = 86_400_000;
const meanScore = (rows) => rows.reduce((total, row) => total + row.score, 0) / rows.length;
const inWords = (model) => describeModel(model).join("\n");

/** Claims over 200 days, of which half are disputed, and slowly. Their channel tells only about the quick disputes. */
function claims({ cases = 3000, seed = 1 } = {}) {
  const random = new Random(seed);
  return Array.from({ length: cases }, (_, at) => {
    const [start, disputed] = [(200 * at) / cases, random.chance(0.5)];
    const wait = disputed ? 90 * random.uniform() : 10 * random.uniform();
    const channel = disputed && wait < 20 ? "phone" : random.pick(["web", "web", "web", "web", "phone"]);
    const steps = [["Open", 0], ["Check", 0.01], ...(disputed ? [["Dispute", wait + 0.1]] : []), ["Close", wait + 0.2]];
    return steps.map(([activity, days]) => ({
      case: `s${seed}-${at}`,
      activity,
      time: new Date(START + (start + days) * DAY),
      channel,
    }));
  }).flat();
}
const until = (events, day) => logFromEvents(events.filter(({ time }) => time < START + day * DAY));
const RULE = { deviantIf: "Existence[Dispute]" };
const deviantsOf = (labels) => labels.filter((entry) => entry.label === "deviant").map((entry) => entry.case);

describe("an export that cuts off its running cases", async () => {
  const log = await until(claims(), 120);
  const labels = label(log, RULE);
  const open = labels.filter((entry) => entry.open).length;
  const later = await logFromEvents(claims({ seed: 2 }));
  const early = (model) => [...score(later, { model, everyPrefix: true })].filter(({ prefix }) => prefix <= 2);

  test.each([
    ["marked as open", labels],
    ["missing from the labels", labels.filter((entry) => !entry.open)],
  ])("has no hidden deviants, and does not favour the quick cases, with the others %s", async (_, given) => {
    const model = await train(log, { labels: given, prefixes: 2 });
    expect(model.report.setAside.running).toBe(open);
    expect(model.report).toMatchObject({ labelFrequency: undefined, labelsPicked: false });
    // Of the cases that have finished, fewer than 42% are deviant.
    expect(deviantsOf(labels).length / (labels.length - open)).toBeLessThan(0.42);
    expect(meanScore(early(model))).toBeCloseTo(0.5, 1);
    expect(inWords(model)).toMatch(/Set aside [\d,]+ running cases whose outcome is still open/);
  });

  test("counts no running case as hidden when only some deviants are known", async () => {
    const deviants = deviantsOf(labels);
    const model = await train(log, { labels: deviants.filter((_, at) => at % 2), prefixes: 2 });
    expect(model.report.setAside.running).toBeGreaterThan(0.7 * open);
    expect(Math.abs(model.report.labelFrequency.estimate - 0.5)).toBeLessThan(0.1);
    expect(Math.abs(meanScore(early(model)) - 0.5)).toBeLessThan(0.08);
  });

  test("keeps its running cases when their outcomes are known as often as the others'", async () => {
    const truth = deviantsOf(label(await logFromEvents(claims()), RULE)).filter((id) => log.caseIds.includes(id));
    const model = await train(log, { labels: truth.filter((_, at) => at % 2), prefixes: 2 });
    expect(model.report.setAside).toBeUndefined();
  });

  test("is evaluated on cases whose slow outcomes had time to show", async () => {
    const longer = await until(claims({ cases: 6000 }), 200);
    const options = { labels: label(longer, RULE), prefixes: 2 };
    const { results, method } = await evaluate(longer, { ...options, learners: ["linear"], seeds: 1 });
    const actual = naiveAuc(early(await train(longer, options)), deviantsOf(label(later, RULE)));
    expect(Math.abs(results[0].metrics.auc.mean - actual)).toBeLessThan(0.04);
    expect(method.join()).toMatch(/began too late for slow outcomes to show/);
  });
});

test("a channel with more deviants ranks higher, although its deviants are slower and fewer have shown", async () => {
  const random = new Random(1);
  const events = Array.from({ length: 4000 }, (_, at) => {
    const channel = at % 2 ? "slow" : "quick";
    const disputed = random.chance(channel === "slow" ? 0.5 : 0.38);
    const wait = disputed && channel === "slow" ? 50 + 40 * random.uniform() : 2 * random.uniform();
    const steps = [["Open", 0], ...(disputed ? [["Dispute", wait + 0.1]] : []), ["Close", wait + 0.2]];
    const timeAt = (days) => new Date(START + (0.03 * at + days) * DAY);
    return steps.map(([activity, days]) => ({ case: at, activity, time: timeAt(days), channel }));
  }).flat();
  const log = await until(events, 120);
  const labels = label(log, { ...RULE, closedBy: ["Close"] });
  const model = await train(log, { labels, prefixes: 1, learner: "linear", encoding: ["case"] });
  const [quick, slow] = [...score(log, { model, everyPrefix: true })].filter(({ prefix }) => prefix === 1);
  expect(slow.score).toBeGreaterThan(quick.score);
});

test("cases that lack the closing activities of all labelled ones are open, however long ago they stopped", async () => {
  const traces = Array.from({ length: 300 }, (_, at) => ["A B End", "A B End", "A X End", "A B"][at % 4]);
  const labels = traces.flatMap((trace, at) =>
    trace.endsWith("End") ? { case: `c${at + 1}`, label: trace.includes("X") ? "deviant" : "normal" } : [],
  );
  const { report } = await train(await logOf(...traces), { labels, prefixes: 2 });
  expect(report.labels).toEqual({ deviant: 75, normal: 150, unlabelled: 0 });
  expect(report.setAside.running).toBe(75);
});

describe("a model for finished cases", async () => {
  /** An order a day, whose steps are ten days apart. One in ten skips `skipped`. */
  const orders = (skipped, from, to) =>
    logFromEvents(
      Array.from({ length: 600 }, (_, at) =>
        ["Order", "Approve", "Receive", "Check", "Pay"]
          .map((activity, step) => ({ case: `c${at}`, activity, time: new Date(START + (at + 10 * step) * DAY) }))
          .filter(({ activity }) => at % 10 || activity !== skipped),
      )
        .flat()
        .filter(({ time }) => time >= START + from * DAY && time < START + to * DAY),
    );
  const trained = async (skipped) => {
    const log = await orders(skipped, 0, 1000);
    return train(log, { labels: label(log, { deviantUnless: `Existence[${skipped}]` }), encoding: ["activities"] });
  };

  test.each(["Check", "Approve"])("flags no case for a %s that lies outside the export", async (skipped) => {
    const [model, extract] = [await trained(skipped), await orders(skipped, 200, 500)];
    const rows = [...score(extract, { model })];
    const isHarmless = (row) => Number(row.case.slice(1)) % 10 > 0;
    const mistaken = rows.filter((row) => isHarmless(row) && row.score >= model.threshold);
    expect(mistaken.length).toBeGreaterThan(15);
    expect(mistaken.filter(({ verdict, open }) => verdict !== "normal" || !open)).toEqual([]);
    expect(rows.filter(({ verdict }) => verdict === "deviant").length).toBeGreaterThan(20);
    expect(explain(extract, { model, case: mistaken[0].case }).verdict).toBe("normal");
    expect((await suggest(extract, { model, goal: "find", count: 15 })).cases.filter(isHarmless)).toEqual([]);
  });

  test("learns from no case without its beginning, if a rule could label only the deviants among those", async () => {
    const extract = await orders("Check", 200, 500);
    const { report } = await train(extract, { labels: label(extract, { deviantIf: "Existence[Check]" }) });
    expect(report.setAside.beganEarlier).toBeGreaterThan(30);
    expect(report.setAside.beganEarlier).toBe(inspect(extract).completeness.beganEarlier);
  });

  test("flags partial cases if it learnt from labels on such cases", async () => {
    const extract = await orders("Check", 200, 500);
    const isDeviant = (id) => Number(id.slice(1)) % 10 === 0;
    const labels = extract.caseIds.map((id) => ({ case: id, label: isDeviant(id) ? "deviant" : "normal" }));
    const model = await train(extract, { labels });
    expect(score(extract, { model }).openCases).toBe(0);
  });

  test("still flags a running case for what it has done", async () => {
    const past = await logFromEvents(claims({ cases: 600 }));
    const model = await train(past, { labels: label(past, RULE), encoding: ["activities"] });
    const running = await logOf("Open Check Dispute", "Open Check");
    expect([...score(running, { model })].map(({ verdict }) => verdict)).toEqual(["deviant", "normal"]);
  });
});

describe("known deviants from one period", () => {
  /** Frauds mostly have a change of price, as some harmless cases do. The clerks change every quarter. */
  const random = new Random(1);
  const cases = Array.from({ length: 4000 }, (_, at) => {
    const fraud = random.chance(0.05);
    const steps = ["Order", ...(random.chance(fraud ? 1 : 0.01) ? ["Change Price"] : []), "Pay"];
    const resource = `clerk ${Math.floor(at / 1000)}-${random.below(3)}`;
    const events = steps.map((activity, step) => ({
      case: `c${at}`,
      activity,
      time: new Date(START + at * 7_200_000 + step * 60_000),
      resource,
      quarter: `Q${1 + Math.floor(at / 1000)}`,
    }));
    return { id: `c${at}`, at, fraud, events };
  });
  const frauds = cases.filter(({ fraud }) => fraud);

  test.each([
    ["the first quarter", (at) => at < 1000],
    ["two separate months", (at) => at < 330 || (at > 2000 && at < 2330)],
  ])("are compared with cases of their own time: %s", async (_, isAudited) => {
    const log = await logFromEvents(cases.flatMap(({ events }) => events));
    const model = await train(log, { labels: frauds.filter(({ at }) => isAudited(at)).map(({ id }) => id) });
    const rows = [...score(log, { model })];
    const others = frauds.filter(({ at }) => !isAudited(at));
    expect(others.filter(({ at }) => rows[at].verdict === "deviant").length / others.length).toBeGreaterThan(0.95);
    expect(rows.filter(({ verdict }) => verdict === "deviant").length).toBeLessThan(1.3 * frauds.length);
    expect(inWords(model)).toMatch(/compared with cases of their own time/);
  });

  test("are not taken to be so when they are spread over the log", async () => {
    const log = await logFromEvents(cases.flatMap(({ events }) => events));
    for (const count of [4, 10, 40]) {
      const labels = new Random(count).shuffle(frauds.map(({ id }) => id)).slice(0, count);
      expect((await train(log, { labels })).report.setAside).toBeUndefined();
    }
  });
});

test("where traces say little, a rare outcome is not taken for a common one", async () => {
  // Two cases in three are sent a reminder, and only those can appeal, which one in twenty of them does.
  const random = new Random(1);
  const traces = Array.from({ length: 6000 }, () => (random.chance(2 / 3) ? "Fine Remind" : "Fine Pay"));
  const appeals = traces.flatMap((trace, at) => (trace.endsWith("Remind") && random.chance(0.05) ? `c${at + 1}` : []));
  const log = await logOf(...traces);
  const model = await train(log, { labels: appeals.filter((_, at) => at % 5 < 3) });
  const { low, high } = model.report.labelFrequency;
  expect(low).toBeLessThan(0.6);
  expect(high).toBeGreaterThan(0.6);
  expect(meanScore([...score(log, { model })])).toBeLessThan(0.25);
  expect(inWords(model)).toMatch(/cannot pin down how many/);
});

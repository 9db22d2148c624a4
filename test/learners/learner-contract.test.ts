import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadModel, logFromEvents, saveModel, score, train } from "../../src/index.ts";
import { LOSSES } from "../../src/learners/loss.ts";
import { LEARNERS, learnerNamed } from "../../src/learners/registry.ts";
import { scratch } from "../support/files.ts";
import { naiveAuc, plantedLog } from "../support/logs.ts";
import { THOROUGH } from "../support/programs.ts";

const past = await plantedLog({ cases: 300 });
const future = await plantedLog({ cases: 150, seed: 2 });
const scoresOf = (model, options) => [...score(future.log, { model, ...options })];
const expectProbabilities = (rows) =>
  expect(rows.filter(({ score: value }) => value >= 0 && value <= 1)).toHaveLength(future.log.caseIds.length);

// These two differ from avg only in how they combine their members.
describe.each(LEARNERS.filter((name) => THOROUGH || !["median", "max"].includes(name)))("%s", (learner) => {
  const trained = train(past.log, { labels: past.labels, learner });
  const brief = learnerNamed(learner).options?.epochs ? { learner, epochs: 10, learningRate: 0.003 } : { learner };
  // The other networks train exactly as the soup does, so they need its full length only where learning is hard.
  const method = learner === "soup" || learner === "lstm" ? { learner } : brief;
  // All networks share their losses and their weighing of the classes.
  const isTriedFully = THOROUGH || learner === "soup" || !brief.epochs;

  test("learns a planted rule, and flags the right cases", async () => {
    const rows = scoresOf(await trained);
    expect(naiveAuc(rows, future.deviants)).toBeGreaterThan(0.97);
    const wrong = rows.filter((row) => (row.verdict === "deviant") !== future.deviants.includes(row.case));
    expect(wrong.length).toBeLessThan(12);
  });

  test("learns it for running cases, from the event that shows it", async () => {
    const rows = scoresOf(await train(past.log, { labels: past.labels, ...method, prefixes: 6 }), {
      everyPrefix: true,
    });
    const aucAt = (prefix) =>
      naiveAuc(
        rows.filter((row) => row.prefix === prefix),
        future.deviants,
      );
    expect(aucAt(1)).toBeLessThan(0.7);
    expect(aucAt(3)).toBeGreaterThan(0.95);
  });

  test.each([undefined, ...LOSSES.filter((loss) => loss !== "mae" && isTriedFully)])(
    "learns from half of the deviants alone, with the loss %s",
    async (loss) => {
      const model = await train(past.log, { labels: past.deviants.filter((_, at) => at % 2), ...method, loss });
      expect(naiveAuc(scoresOf(model), future.deviants)).toBeGreaterThan(0.85);
    },
  );

  test("repeats under a seed on any number of threads, and differs under another", async () => {
    const options = { labels: past.deviants.slice(30), ...brief, seed: 5 };
    const model = await train(past.log, { ...options, threads: 1 });
    expect(await train(past.log, { ...options, threads: 3 })).toEqual(model);
    expect((await train(past.log, { ...options, seed: 6 })).parts).not.toEqual(model.parts);
  });

  test("survives saving and loading", async () => {
    const path = join(scratch, `${learner}.json`);
    await saveModel(await trained, path);
    const loaded = await loadModel(path);
    expect(loaded).toEqual(await trained);
    expect(scoresOf(loaded)).toEqual(scoresOf(await trained));
  });

  test("copes with tiny data", async () => {
    const { log, labels } = await plantedLog({ cases: 8, share: 0.5, seed: 3 });
    expectProbabilities(scoresOf(await train(log, { labels, learner })));
  });

  test("copes with constant data, and says that it learnt nothing", async () => {
    const log = await logFromEvents(Array.from({ length: 60 }, (_, id) => ({ case: id, activity: "A" })));
    const labels = log.caseIds.map((id) => ({ case: id, label: id % 4 ? "normal" : "deviant" }));
    const model = await train(log, { labels, learner });
    expect(model.report.quality.betterThanChance).toBe(false);
    for (const row of score(log, { model }))
      expect(row).toMatchObject({ score: expect.toSatisfy((value) => value < 0.5), verdict: "normal" });
  });

  test.runIf(isTriedFully).each([0.03, 0.97])("copes with a share of %d deviants", async (share) => {
    const { log, labels } = await plantedLog({ cases: 600, share, seed: 4 });
    const rows = scoresOf(await train(log, { labels, learner }));
    expectProbabilities(rows);
    expect(naiveAuc(rows, future.deviants)).toBeGreaterThan(0.85);
  });
});

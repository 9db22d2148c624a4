// npm run bench:papers -- --data DIR [--seeds N] [folino] [peeperkorn]
// Prints both papers' result tables as Markdown. docs/figures.md says what the data folder holds.
import { parseArgs } from "node:util";
import { evaluate } from "../dist/js/index.js";
import { printTable, readTask, short, tasksIn } from "./tasks.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { data: { type: "string" }, seeds: { type: "string", default: "1" } },
});
if (!values.data) throw new Error("Name the data folder with --data.");
const tasks = tasksIn(values.data);

async function resultsFor(name, options) {
  console.error(`Running ${name}`);
  const { log, labels, prefixes } = await readTask(tasks[name]);
  return (await evaluate(log, { labels, prefixes, seeds: Number(values.seeds), ...options })).results;
}

const TABLES = {
  /** AUC and F1 before the first question and after 8 rounds of 20. */
  async folino() {
    const names = ["hospital_m13", "hospital_m16", "sepsis_2", "sepsis_3"];
    const learners = ["soup", "avg", "median", "max", "single", "auto"];
    const byTask = [];
    for (const name of names) byTask.push(await resultsFor(name, { experiment: "expert", learners, baseline: false }));
    const row = (learner, round) =>
      byTask.map((results) => {
        const { metrics } = results.find((result) => result.series.startsWith(`${learner},`) && result.round === round);
        return `${short(metrics.auc.mean)} / ${short(metrics.f1.mean)}`;
      });
    const rows = learners.flatMap((learner) => [0, 8].map((round) => [learner, round, ...row(learner, round)]));
    printTable([["Learner", "Rounds", ...names], ...rows]);
  },

  /** The mean AUC over the nine logs, by learner, loss and hidden share. */
  async peeperkorn() {
    const all = [];
    for (const name of Object.keys(tasks).filter((own) => tasks[own].group === "bpic")) {
      all.push(...(await resultsFor(name, { experiment: "hidden", learners: ["lstm", "trees", "auto"] })));
    }
    const shares = [0, 0.25, 0.5, 0.75];
    const cell = (series, share) => {
      const aucs = all
        .filter((result) => result.series === series && result.x === share)
        .map(({ metrics }) => metrics.auc.mean);
      return short(aucs.reduce((total, auc) => total + auc) / aucs.length);
    };
    const rows = [...new Set(all.map(({ series }) => series))].map((series) => [
      series,
      ...shares.map((share) => cell(series, share)),
    ]);
    printTable([["Learner, loss", ...shares.map((share) => `${100 * share}% hidden`)], ...rows]);
  },
};

for (const name of positionals.length ? positionals : Object.keys(TABLES)) await TABLES[name]();

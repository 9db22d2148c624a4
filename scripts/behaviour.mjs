// Prints a digest of the scores, reasons and suggestions of every learner, so that two builds can be compared bit for bit.
// Usage: node scripts/behaviour.mjs LOG LABELS [PREFIXES]
import { createHash } from "node:crypto";
import { explain, readLabels, readLog, score, suggest, train } from "../dist/js/index.js";

const [logPath, labelsPath, prefixesText] = process.argv.slice(2);
const prefixes = prefixesText && Number(prefixesText);
const log = await readLog(logPath);
const labels = (await readLabels(labelsPath)).filter((_, at) => at % 2);
// The baseline of an explanation is a long sum, whose last bits depend on the order of its terms.
const steady = (key, value) =>
  /^(baseline|baselineScore|rest)$/.test(key) ? value.toFixed(9) : /otices$/.test(key) ? undefined : value;
const digest = (value) => createHash("sha256").update(JSON.stringify(value, steady)).digest("hex").slice(0, 12);

const NETWORKS = ["lstm", "soup", "avg", "median", "max", "single"];
const SETUPS = [
  ...["auto", "trees", "linear"].map((learner) => ({ learner })),
  ...NETWORKS.map((learner) => ({ learner, epochs: 5 })),
  { learner: "auto", labels: labels.filter(({ label }) => label === "deviant") },
  { learner: "trees", loss: "nnpu", encoding: ["activities", "patterns", "order"] },
];

console.log("no labels", digest((await suggest(log)).cases));
for (const setup of SETUPS) {
  const model = await train(log, { labels, prefixes, threads: 1, ...setup });
  const results = {
    report: model.report,
    scores: [...score(log, { model, everyPrefix: !!prefixes, uncertainty: true })],
    reasons: log.caseIds.slice(0, 3).map((id) => explain(log, { model, case: id, samples: 200 })),
    suggestions: (await suggest(log, { model, labels })).cases,
  };
  console.log(setup.learner, ...Object.entries(results).map(([name, result]) => `${name}=${digest(result)}`));
}

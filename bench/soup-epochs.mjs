// Trains a soup in a fresh process, and prints the seconds that its epochs took, validation included.

import { readLog } from "../src/ingest/read-log.ts";
import { readLabels } from "../src/labels/label-file.ts";
import { runJob } from "../src/learners/registry.ts";
import { fitModel } from "../src/training/fit-model.ts";

const [logPath, labelsPath] = process.argv.slice(2);
async function fit(job) {
  const started = performance.now();
  const fitted = runJob(job);
  console.log((performance.now() - started) / 1000);
  return fitted;
}

await fitModel(await readLog(logPath), { labels: await readLabels(labelsPath), learner: "soup" }, { fit });

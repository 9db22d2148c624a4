// npm run bench:auditor
// An auditor's week on the synthetic sample: 200,000 cases, with 40 known frauds or none, and 150 reviews in batches of 15.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { activeLearning, readLog, sample } from "../dist/js/index.js";

const out = mkdtempSync(join(tmpdir(), "offpath-bench-"));
try {
  const { log: path, frauds, known } = await sample({ out, cases: 200_000, seed: 7 });
  const log = await readLog(path);
  const oneScheme = [...frauds.keys()].filter((id) => frauds.get(id) === "self-approval").slice(0, 40);
  const oracle = async (cases) => cases.map((asked) => (frauds.has(asked.case) ? "deviant" : "normal"));
  for (const [start, labels] of Object.entries({
    "none known": [],
    "40 drawn at random": known,
    "40 self-approvals": oneScheme,
  })) {
    const found = {};
    for await (const { asked } of activeLearning(log, { labels, oracle, goal: "find", count: 15, rounds: 10 })) {
      for (const scheme of asked.map((answer) => frauds.get(answer.case) ?? "normal"))
        found[scheme] = (found[scheme] ?? 0) + 1;
    }
    console.log(`${start}:`, found);
  }
} finally {
  rmSync(out, { recursive: true });
}

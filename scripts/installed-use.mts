// What check-install.mjs compiles against the installed types, and runs.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { evaluate, loadModel, Monitor, readLabels, readLog, replay, sample, score, train } from "offpath";
import { htmlReport } from "offpath/report";

const BIN = join("node_modules", "offpath", "dist", "js", "main.js");
const offpath = (...args: string[]): string =>
  execFileSync(process.execPath, [BIN, ...args], { encoding: "utf8", stdio: "pipe" });

const out = mkdtempSync("run-");
const files = await sample({ out, cases: 300 });
const known = files.knownFrauds;
const [log, labels, modelFile] = [await readLog(files.log), await readLabels(known), join(out, "model.json")];
const model = await train(log, { labels, prefixes: 8, threads: 1 });
offpath("train", files.log, "--labels", known, "--prefixes", "8", "--threads", "2", "--out", modelFile);
assert.deepEqual([...score(log, { model: await loadModel(modelFile) })], [...score(log, { model })]);
assert.equal(offpath("score", files.log, "--model", modelFile, "--threads", "2").split("\n").length, 302);
offpath("features", files.log, "--out", join(out, "features.parquet"));
assert.ok(new Monitor({ model }).pushAll([...replay(log)]).some((result) => "alarm" in result && result.alarm));
assert.match(await htmlReport(await evaluate(log, { labels, learners: ["linear"], seeds: 2, threads: 2 })), /<svg/);
// @ts-expect-error: the types know the learners.
await assert.rejects(train(log, { labels, learner: "oracle" }));

// Only the converter's own process can give this message.
writeFileSync(join(out, "empty.parquet"), "PAR1");
await assert.rejects(readLog(join(out, "empty.parquet")), /Parquet file cannot be read/);

const args = ["review", files.log, "--labels", known, "--store", join(out, "store"), "--port", "0", "--no-open"];
const server = spawn(process.execPath, [BIN, ...args], { stdio: ["ignore", "pipe", "ignore"], timeout: 60_000 });
try {
  const url = String((await once(server.stdout, "data"))[0]).trim();
  const page = await (await fetch(url)).text();
  assert.ok((await fetch(new URL(/src="\/(.*?)"/.exec(page)?.[1] ?? "none", url))).ok);
  const next = await (await fetch(`${url}api/next`, { method: "POST", body: "{}" })).json();
  assert.ok(next.dossier.view.assessment.reasons.length);
} finally {
  server.kill();
  await once(server, "close");
}
console.log(`The installed package works on Node ${process.version}.`);

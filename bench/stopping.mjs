// npm run bench:stopping -- [DATA]
// A simulated reviewer hunts through the review API, and the estimate of the deviants left is held against the truth.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readLabels, review, sample } from "../dist/js/index.js";
import { client, untilTrained } from "./servers.mjs";

const [data] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "offpath-bench-"));
const runs = [];
for (const seed of [11, 12, 13]) {
  const files = await sample({ out: join(scratch, `sample ${seed}`), cases: 5000, seed });
  runs.push([`sample ${seed}`, files.log, files.labels]);
  // Known deviants are seldom a random sample: here they are all of one scheme.
  const [scheme] = files.frauds.values();
  const ofScheme = [...files.frauds.keys()].filter((id) => files.frauds.get(id) === scheme);
  runs.push([`one scheme ${seed}`, files.log, files.labels, ofScheme.slice(0, 15)]);
}
for (const [log, task] of data
  ? [["hospital", "hospital_821"], ["hospital", "hospital_822"], ["bpic2011_3"], ["bpic2015_4"], ["sepsis_3"]]
  : [])
  runs.push([task ?? log, join(data, "tasks", `${log}.csv.gz`), join(data, "tasks", `${task ?? log}.labels.csv`)]);

let [held, estimates] = [0, 0];
for (const [name, log, labelFile, given] of runs) {
  const truth = new Map((await readLabels(labelFile)).map((own) => [own.case, own.label]));
  const deviants = [...truth.keys()].filter((id) => truth.get(id) === "deviant");
  const known =
    given ?? Array.from({ length: 15 }, (_, at) => deviants[Math.floor(((at + 0.5) * deviants.length) / 15)]);
  const server = await review(log, { labels: known, port: 0, store: join(scratch, `${name}.review`) });
  const api = client(server.url);
  const cells = [];
  for (let turn = 1; turn <= 200; turn++) {
    const id = (await api("api/next", {})).dossier.view.case;
    await api("api/decisions", { case: id, action: truth.get(id) });
    if (turn % 10 === 0) await untilTrained(api);
    if (turn % 40) continue;
    const { left, advice } = await api("api/insights");
    const really = deviants.length - (await api("api/state")).counts.deviant;
    cells.push(
      `${really}: ${left ? `${left.estimate} (${left.low}-${left.high})` : "none"}${/stop/.test(advice.headline) ? " stop" : ""}`.padEnd(
        24,
      ),
    );
    estimates += Number(!!left);
    held += Number(!!left && left.low <= really && really <= left.high);
  }
  console.log(name.padEnd(14), ...cells);
  await server.close();
}
console.log(`Truth: estimate (range), every 40 reviews. The range held the truth ${held} times of ${estimates}.`);
rmSync(scratch, { recursive: true });

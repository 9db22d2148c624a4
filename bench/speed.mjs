// npm run bench -- [--data DIR] [--peer COMMAND] [--peer-timings COMMAND] [--runs N] [--cases N,...]
//   [--only LOG] [--write] [--note TEXT] [GROUP...]
// docs/figures.md says what the data folder holds and what the peer commands do. bench/timings.md explains the rest.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { range } from "../src/core/arrays.ts";
import { Random } from "../src/core/random.ts";
import { explain } from "../src/explain/explain.ts";
import { fitPlan } from "../src/features/fit-plan.ts";
import { LogEncoder } from "../src/features/rows/matrix.ts";
import { readLog } from "../src/ingest/read-log.ts";
import { train } from "../src/jobs/train.ts";
import { readLabels } from "../src/labels/label-file.ts";
import { matchLabels } from "../src/labels/labels.ts";
import { inWorkspace } from "../src/learners/kernels.ts";
import { CROSS_ENTROPY } from "../src/learners/loss.ts";
import { inputScales, sparseRows } from "../src/learners/neural/sparse-rows.ts";
import { Trainer } from "../src/learners/neural/trainer.ts";
import { binMatrix } from "../src/learners/trees/binning.ts";
import { boost } from "../src/learners/trees/boosting.ts";
import { caseLength } from "../src/log/log.ts";
import { timePages } from "./browser.mjs";
import { timeCommands } from "./commands.mjs";
import { timeMonitor, timeWorkers } from "./monitor.mjs";
import { timeBesidePeer } from "./peer.mjs";
import { timeReview } from "./review.mjs";
import { timeRoutes } from "./routes.mjs";
import { allSubjects, earlyModel, samples } from "./subjects.mjs";
import { timeSection } from "./table.mjs";
import { inTurns, median, OFFPATH, output, report, secondsOf } from "./timing.mjs";

const text = { type: "string" };
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    data: text,
    peer: text,
    "peer-timings": text,
    runs: { ...text, default: "7" },
    cases: text,
    only: text,
    write: { type: "boolean" },
    note: text,
  },
});
const runs = Number(options.runs);
const sizesOr = (...usual) => options.cases?.split(",").map(Number) ?? usual;
const scratch = mkdtempSync(join(tmpdir(), "offpath-bench-"));
const peerModel = `"${join(scratch, "peer-model")}"`;

const timed = (command) => () => secondsOf(() => output(command));
/** The first time that the peer's timing script prints. */
const peerTiming = (work) =>
  options["peer-timings"] && (() => Number(/: ([\d.]+) s/.exec(output(`${options["peer-timings"]} ${work}`))[1]));
const taskFile = (name) => join(options.data, "tasks", name);

/** The 48,333 prefixes of bpic2015_3, with their targets. */
async function permitPrefixes(families) {
  const log = await readLog(taskFile("bpic2015_3.csv.gz"));
  const { status } = matchLabels(log, await readLabels(taskFile("bpic2015_3.labels.csv")));
  const cases = range(status.length);
  const lengths = cases.map((caseIndex) => Math.min(40, caseLength(log, caseIndex)));
  const matrix = new LogEncoder(log, fitPlan({ log, cases, lengths }, { families })).prefixes(cases, lengths);
  const target = Float32Array.from(status);
  return { matrix, targets: { loss: CROSS_ENTROPY, target, weight: target.map(() => 1) } };
}

/** Writes the first 617 labels of hospital_m13, and returns the path. */
function hospitalLabels() {
  const path = join(scratch, "617.csv");
  writeFileSync(path, readFileSync(taskFile("hospital_m13.labels.csv"), "utf8").split("\n").slice(0, 618).join("\n"));
  return path;
}

/** In a process of its own, so that one log's memory does not count for the next. */
function timeLibrary(subject) {
  earlyModel(subject);
  return JSON.parse(execFileSync(process.execPath, ["bench/library.mjs", JSON.stringify(subject)]));
}

let subjects;
const section = (title, timeOne) => async () => {
  subjects ??= await allSubjects(scratch, { ...options, sizes: sizesOr(300, 10_000, 100_000) });
  await timeSection(title, subjects, timeOne, options);
};
const SECTIONS = {
  commands: section("Commands", timeCommands),
  library: section("Library", timeLibrary),
  routes: section("HTTP", timeRoutes),
  browser: section("Browser", timePages),
};

const GROUPS = {
  async start() {
    output(`${OFFPATH} sample --cases 100 --out "${scratch}"`);
    const commands = ['node -e ""', `${OFFPATH} --help`, `${OFFPATH} inspect "${join(scratch, "log.csv")}"`];
    const [empty, help, inspect] = await inTurns(3 * runs, ...commands.map(timed));
    report("--help, beyond an empty Node program", help - empty);
    report("inspect of 100 cases, beyond that program", inspect - empty);
  },

  async reading() {
    for (const name of ["Hospital_log", "Road_Traffic_Fines"]) {
      let megabytes = 0;
      const pass = (reader) => () => {
        const [seconds, peak] = JSON.parse(
          output(`node dist/bench/reading-pass.js ${reader} "${join(options.data, "logs", name)}.xes.gz"`),
        );
        megabytes = Math.max(megabytes, peak);
        return seconds;
      };
      const [ours, bare] = await inTurns(runs, pass("offpath"), pass("saxes"));
      report(
        `read ${name}.xes.gz`,
        ours,
        "",
        0,
        `${(ours / bare).toFixed(2)} times a bare saxes pass, ${Math.round(megabytes)} MB`,
      );
    }
  },

  async peer() {
    if (!options.peer) return console.log("The group peer needs --peer.");
    const tasks = options.data && {
      hospital: [taskFile("hospital.csv.gz"), "--labels", hospitalLabels()],
      permits: [taskFile("bpic2015_3.csv.gz"), "--labels", taskFile("bpic2015_3.labels.csv")],
    };
    await timeBesidePeer(scratch, options.peer, runs, tasks);
  },

  async trees() {
    // As near as offpath comes to the peer's features and settings. Its least leaf of 1 row is 1/36 of a case here.
    const { matrix, targets } = await permitPrefixes(["activities", "aggregation", "length", "case"]);
    const settings = {
      trees: 100,
      mostTrees: 100,
      depth: 6,
      rate: 0.1,
      caseShare: 0.8,
      featureShare: 0.7,
      l2: 0.03,
      leastWeight: 0.04,
    };
    const [ours] = await inTurns(runs, () => secondsOf(() => boost(binMatrix(matrix, 256), targets, settings, 1)));
    report("100 trees of depth 6 on those prefixes, 256 bins, 1 thread", ours, "XGBoost", peerTiming("trees")?.());
  },

  async networks() {
    const labels = hospitalLabels();
    const args = `train "${taskFile("hospital.csv.gz")}" --labels "${labels}" --learner soup --out`;
    const peerEpochs =
      options.peer && (() => Number(/: ([\d.]+) s/.exec(output(`${options.peer} ${args} ${peerModel}`))[1]));
    const ownEpochs = () =>
      Number(output(`node dist/bench/soup-epochs.js "${taskFile("hospital.csv.gz")}" "${labels}"`));
    const [ours, theirs] = await inTurns(runs, ownEpochs, peerEpochs);
    report("the soup's epochs, hospital, 617 labels", ours, "PyTorch", theirs);

    const { matrix, targets } = await permitPrefixes(["last", "length", "time", "case"]);
    const epoch = inWorkspace((workspace) => {
      const trainer = new Trainer(
        workspace,
        "lstm",
        sparseRows(matrix, inputScales(matrix)),
        targets,
        16,
        new Random(1),
      );
      return median(Array.from({ length: runs }, () => secondsOf(() => trainer.epoch(0.003))));
    });
    report("one LSTM epoch over the prefixes of bpic2015_3", epoch, "PyTorch", peerTiming("lstm")?.());
  },

  async lime() {
    const log = await readLog(taskFile("hospital.csv.gz"));
    const model = await train(log, { labels: await readLabels(taskFile("hospital_m16.labels.csv")), learner: "trees" });
    const [lime] = await inTurns(runs, () =>
      secondsOf(() => explain(log, { model, case: log.caseIds[0], method: "lime" })),
    );
    report("one LIME explanation of 5,000 samples, hospital", lime, "lime", peerTiming("lime")?.());
  },

  async review() {
    for (const { name, log, known, labels } of samples(scratch, sizesOr(200_000)))
      await timeReview(name, log, known, labels);
    if (options.data)
      await timeReview("hospital", taskFile("hospital.csv.gz"), hospitalLabels(), taskFile("hospital_m13.labels.csv"));
  },

  monitor: () => timeMonitor(scratch),
  workers: () => timeWorkers(scratch),

  ...SECTIONS,
};

try {
  if (!options.data) console.log("Without --data, only synthetic logs are timed.");
  for (const group of positionals.length ? positionals : Object.keys(options.data ? GROUPS : SECTIONS))
    await GROUPS[group]();
} finally {
  rmSync(scratch, { recursive: true });
}

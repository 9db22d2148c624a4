import { join } from "node:path";
import { Random } from "../src/core/random.ts";
import { writeAtomically } from "../src/core/write-file.ts";
import { measured, measuredPeer, median, output } from "./timing.mjs";

/** These run three times on each side, in turns. */
const PEERS_WORK = ["train", "train --prefixes 20", "score", "score --every-prefix", "suggest", "train, all labels"];

const cell = ({ seconds, megabytes }) => `${seconds.toFixed(2)} s ${megabytes} MB`.padStart(18);

/** Every command that reads a log. `known` is a file of labels, and `id` a case. */
function commandsFor(scratch, log, known, id, rule) {
  const [model, early] = ["finished.model", "early.model"].map((name) => join(scratch, name));
  return {
    inspect: ["inspect", log],
    label: ["label", log, "--deviant-if", rule],
    train: ["train", log, "--labels", known, "--out", model],
    "train --prefixes 20": ["train", log, "--labels", known, "--prefixes", 20, "--out", early],
    score: ["score", log, "--model", model],
    "score --every-prefix": ["score", log, "--model", early, "--every-prefix"],
    suggest: ["suggest", log, "--labels", known, "--goal", "find"],
    "suggest, no labels": ["suggest", log],
    "explain a case": ["explain", log, id, "--model", model],
    "explain the model": ["explain", log, "--model", model],
    "evaluate --seeds 1": ["evaluate", log, "--labels", known, "--seeds", 1],
    "monitor --replay": ["monitor", "--model", early, "--replay", log],
  };
}

function printColumns(titles, columns) {
  console.log("".padEnd(28), ...titles.map((title) => String(title).padStart(18)));
  for (const name of new Set(columns.flatMap(Object.keys)))
    console.log(name.padEnd(28), ...columns.map((column) => (column[name] ? cell(column[name]) : "".padStart(18))));
}

const timeAll = (commands) =>
  Object.fromEntries(Object.entries(commands).map(([name, args]) => [name, measured(args)]));

export function timeScale(scratch, sizes, peer) {
  const [log, known, labels] = ["log.csv", "known-frauds.txt", "labels.csv"].map((name) => join(scratch, name));
  const columns = sizes.map((cases) => {
    const sample = measured(["sample", "--cases", cases, "--out", scratch]);
    const commands = commandsFor(scratch, log, known, "PO-0000001", "Existence[Change Price]");
    commands["train, all labels"] = ["train", log, "--labels", labels, "--out", join(scratch, "full.model")];
    const column = { sample, ...timeAll(commands) };
    if (!peer || cases > 100_000) return column;
    // The peer reads only a table of labels.
    const table = join(scratch, "known.csv");
    output(`(echo case,label; sed s/$/,deviant/ "${known}") > "${table}"`);
    const forPeer = (arg) => (arg === known ? table : String(arg).replace(/\.model$/, ".peer"));
    for (const name of PEERS_WORK) {
      const runs = Array.from({ length: 3 }, () => [
        measured(commands[name]),
        measuredPeer(peer, commands[name].map(forPeer)),
      ]);
      [column[name], column[`peer: ${name}`]] = [0, 1].map((side) => ({
        seconds: median(runs.map((run) => run[side].seconds)),
        megabytes: median(runs.map((run) => run[side].megabytes)),
      }));
    }
    return column;
  });
  printColumns(
    sizes.map((cases) => `${cases} cases`),
    columns,
  );
}

/** Cases, their events, activities, and more columns. Every fiftieth case is deviant, and has a step of its own. */
const SHAPES = {
  "one long case": { cases: 2000, lengthOf: (at) => (at ? 10 : 100_000), activities: 20, more: () => [] },
  "5,000 activities": { cases: 20_000, lengthOf: () => 10, activities: 5000, more: () => [] },
  "300 columns": {
    cases: 5000,
    lengthOf: () => 10,
    activities: 20,
    more: (random) =>
      Array.from({ length: 300 }, (_, at) => (at % 2 ? random.below(1000) / 10 : `v${random.below(8)}`)),
  },
  "a million values": {
    cases: 200_000,
    lengthOf: () => 10,
    activities: 20,
    more: (random) => [`text ${random.below(1_300_000)}`],
  },
};

function* shapeLines({ cases, lengthOf, activities, more }) {
  const random = new Random(1);
  yield `${["case,activity,time,resource", ...more(random).map((_, at) => `column${at}`)]}\n`;
  for (let at = 0; at < cases; at++) {
    for (let event = 0; event < lengthOf(at); event++) {
      const activity = at % 50 === 0 && event === 3 ? "Odd" : `A${random.below(activities)}`;
      yield `${[`c${at}`, activity, new Date(1.7e12 + 6e5 * (at + event)).toISOString(), `r${random.below(50)}`, ...more(random)]}\n`;
    }
  }
}

export async function timeShapes(scratch, data) {
  const [log, known] = ["shape.csv", "known.txt"].map((name) => join(scratch, name));
  const columns = {};
  await writeAtomically(
    known,
    Array.from({ length: 30 }, (_, at) => `c${50 * at}\n`),
  );
  for (const [name, shape] of Object.entries(SHAPES)) {
    await writeAtomically(log, shapeLines(shape));
    columns[name] = timeAll(commandsFor(scratch, log, known, "c0", "Existence[Odd]"));
  }
  if (data) {
    const [fines, rule] = [join(data, "logs", "Road_Traffic_Fines.xes.gz"), "Existence[Appeal to Judge]"];
    const deviants = output(`node dist/js/main.js label "${fines}" --deviant-if "${rule}"`).match(/^.*(?=,deviant)/gm);
    await writeAtomically(
      known,
      deviants.filter((_, at) => at % 10 === 0).map((id) => `${id}\n`),
    );
    columns["Road Traffic Fines"] = timeAll(commandsFor(scratch, fines, known, deviants[0], rule));
  }
  printColumns(Object.keys(columns), Object.values(columns));
}

import { join } from "node:path";
import { measured, measuredPeer, median, output, printColumns } from "./timing.mjs";

/** These run three times on each side, in turns. */
const PEERS_WORK = [
  "train",
  "train --prefixes 20",
  "score",
  "score --every-prefix",
  "suggest",
  "train, all labels",
  "train, no labels",
];

/** Every command that reads a log. */
function commandsFor(scratch, { log, known, id, rule }) {
  const [model, early, usual] = ["finished.model", "early.model", "usual.model"].map((name) => join(scratch, name));
  return {
    inspect: ["inspect", log],
    label: ["label", log, "--deviant-if", rule],
    train: ["train", log, "--labels", known, "--out", model],
    "train --prefixes 20": ["train", log, "--labels", known, "--prefixes", 20, "--out", early],
    "train, no labels": ["train", log, "--out", usual],
    "score, no labels": ["score", log, "--model", usual],
    findings: ["findings", log],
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

function timeCommands(scratch, subject, peer) {
  const { log, known, labels, made } = subject;
  const commands = commandsFor(scratch, subject);
  if (labels) commands["train, all labels"] = ["train", log, "--labels", labels, "--out", join(scratch, "full.model")];
  const column = made ? { sample: made } : {};
  for (const [name, args] of Object.entries(commands)) column[name] = measured(args);
  if (!peer || subject.cases > 100_000) return column;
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
}

export function timeAllCommands(scratch, subjects, peer) {
  return printColumns(subjects, (subject) => timeCommands(scratch, subject, peer));
}

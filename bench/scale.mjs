import { join } from "node:path";
import { measured, printColumns } from "./timing.mjs";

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
    "score to Parquet": ["score", log, "--model", model, "--out", join(scratch, "scores.parquet")],
    "features to Parquet": ["features", log, "--model", model, "--out", join(scratch, "features.parquet")],
    suggest: ["suggest", log, "--labels", known, "--goal", "find"],
    "suggest, no labels": ["suggest", log],
    "explain a case": ["explain", log, id, "--model", model],
    "explain the model": ["explain", log, "--model", model],
    "evaluate --seeds 1": ["evaluate", log, "--labels", known, "--seeds", 1],
    "monitor --replay": ["monitor", "--model", early, "--replay", log],
  };
}

function timeCommands(scratch, subject) {
  const { log, labels, made } = subject;
  const commands = commandsFor(scratch, subject);
  if (labels) commands["train, all labels"] = ["train", log, "--labels", labels, "--out", join(scratch, "full.model")];
  const column = made ? { sample: made } : {};
  for (const [name, args] of Object.entries(commands)) column[name] = measured(args);
  return column;
}

export function timeAllCommands(scratch, subjects) {
  return printColumns(subjects, (subject) => timeCommands(scratch, subject));
}

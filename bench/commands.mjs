import { join } from "node:path";
import { measured } from "./timing.mjs";

/** Times every command that reads a log. */
export function timeCommands({ folder, log, known, labels, controls, early, id, rule, made }) {
  const out = (name) => ["--out", join(folder, name)];
  const [model, usual] = ["finished.model", "usual.model"].map((name) => join(folder, name));
  const commands = {
    inspect: ["inspect", log],
    label: ["label", log, "--deviant-if", rule],
    train: ["train", log, "--labels", known, "--out", model],
    "train --prefixes 20": ["train", log, "--labels", known, "--prefixes", 20, "--out", early],
    "train, no labels": ["train", log, "--out", usual],
    "train, all labels": labels && ["train", log, "--labels", labels, ...out("full.model")],
    score: ["score", log, "--model", model],
    "score --every-prefix": ["score", log, "--model", early, "--every-prefix"],
    "findings, with controls and a report": ["findings", log, "--controls", controls, ...out("findings.html")],
    "features to Parquet": ["features", log, "--model", model, ...out("features.parquet")],
    suggest: ["suggest", log, "--labels", known, "--goal", "find"],
    "explain a case": ["explain", log, id, "--model", model],
    "explain the model": ["explain", log, "--model", model],
    "evaluate, auto, one seed": ["evaluate", log, "--labels", known, "--seeds", 1, "--learners", "auto"],
    "monitor --replay": ["monitor", "--model", early, "--replay", log],
  };
  const column = { sample: made };
  for (const [name, args] of Object.entries(commands)) column[name] = args && measured(args);
  return column;
}

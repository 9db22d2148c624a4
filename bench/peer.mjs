// The everyday jobs as whole commands, each in turns with the peer.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { samples, shapeNamed } from "./subjects.mjs";
import { besidePeer, measured, report } from "./timing.mjs";

/** The peer reads only a table of labels. */
function asTable(known) {
  const ids = readFileSync(known, "utf8").trim().split("\n");
  writeFileSync(`${known}.csv`, `case,label\n${ids.map((id) => `${id},deviant\n`).join("")}`);
  return `${known}.csv`;
}

/** `tasks` has the arguments for the published logs, if their folder was given. */
export async function timeBesidePeer(scratch, peer, runs, tasks) {
  const model = (name) => join(scratch, `${name}.model`);
  const time = (work, ...args) => {
    const [ours, theirs] = besidePeer(peer, args, runs);
    report(work, ours.seconds, "peer", theirs.seconds, `${ours.megabytes} MB against ${theirs.megabytes} MB`);
  };
  for (const { name, log, labels, known } of samples(scratch, [100_000])) {
    const few = ["--labels", asTable(known)];
    time(`train, all labels, ${name}`, "train", log, "--labels", labels, "--out", model("all"));
    time("score with that model", "score", log, "--model", model("all"));
    time("train, no labels", "train", log, "--out", model("none"));
    time("train, 40 known frauds", "train", log, ...few, "--out", model("few"));
    time("train --prefixes 20, the same", "train", log, ...few, "--prefixes", 20, "--out", model("early"));
    time("score --every-prefix with that model", "score", log, "--model", model("early"), "--every-prefix");
    const [some, many] = [20, 2000].map((count) => measured(["suggest", log, ...few, "--count", count]));
    report("suggest --count 2000", many.seconds, "", 0, `${(many.cpu / some.cpu).toFixed(2)} times the CPU of 20`);
  }
  const { log, known } = await shapeNamed(scratch, "300 columns");
  time(
    "train --prefixes 20, 300 columns",
    "train",
    log,
    "--labels",
    asTable(known),
    "--prefixes",
    20,
    "--out",
    model("wide"),
  );
  if (!tasks) return;
  time("suggest, hospital, 617 labels", "suggest", ...tasks.hospital, "--count", 20);
  time("train --learner soup, the same", "train", ...tasks.hospital, "--learner", "soup", "--out", model("soup"));
  time("train --prefixes 40, bpic2015_3", "train", ...tasks.permits, "--prefixes", 40, "--out", model("permits"));
  time(
    "score --every-prefix with that model",
    "score",
    tasks.permits[0],
    "--every-prefix",
    "--model",
    model("permits"),
  );
}

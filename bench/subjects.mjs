// The logs that are timed. Each comes with a file of `known` deviants, the `id` of a case, and a `rule` for `label`.
import { join } from "node:path";
import { writeAtomically } from "../src/core/files/write-file.ts";
import { Random } from "../src/core/random.ts";
import { measured, OFFPATH, output } from "./timing.mjs";

export function* samples(scratch, sizes) {
  const [log, known, labels] = ["log.csv", "known-frauds.txt", "labels.csv"].map((name) => join(scratch, name));
  for (const cases of sizes) {
    const made = measured(["sample", "--cases", cases, "--out", scratch]);
    yield {
      name: `${cases} cases`,
      log,
      known,
      id: "PO-0000001",
      rule: "Existence[Change Price]",
      cases,
      labels,
      made,
    };
  }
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

const filesIn = (scratch) => ["shape.csv", "known.txt"].map((name) => join(scratch, name));

export async function shapeNamed(scratch, name) {
  const [log, known] = filesIn(scratch);
  await writeAtomically(known, [Array.from({ length: 30 }, (_, at) => `c${50 * at}`).join("\n")]);
  await writeAtomically(log, shapeLines(SHAPES[name]));
  return { name, log, known, id: "c0", rule: "Existence[Odd]" };
}

export async function* shapes(scratch, data) {
  for (const name of Object.keys(SHAPES)) yield shapeNamed(scratch, name);
  if (!data) return;
  const [, known] = filesIn(scratch);
  const [fines, rule] = [join(data, "logs", "Road_Traffic_Fines.xes.gz"), "Existence[Appeal to Judge]"];
  const deviants = output(`${OFFPATH} label "${fines}" --deviant-if "${rule}"`).match(/^.*(?=,deviant)/gm);
  await writeAtomically(known, [deviants.filter((_, at) => at % 10 === 0).join("\n")]);
  yield { name: "Road Traffic Fines", log: fines, known, id: deviants[0], rule };
}
